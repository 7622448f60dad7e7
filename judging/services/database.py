"""The database as a whole, rather than its rows."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.contrib.contenttypes.models import ContentType
from django.db import InterfaceError, OperationalError, connection, connections
from django.db.utils import ConnectionHandler
from filelock import FileLock

# Raised while the database is restarting, locked, full or breaking a deadlock.
OUTAGES = (OperationalError, InterfaceError)
SCHEMA_LOCK = 0x5C4E


@contextmanager
def schema_lock() -> Iterator[None]:
    """One process at a time, on whichever host, may migrate or restore."""
    if connection.vendor == "sqlite":
        with FileLock(f"{connection.settings_dict['NAME']}.lock"):
            yield
        return
    # Closing this connection releases the lock, whatever became of the usual one.
    holder = connections.create_connection("default")
    try:
        holder.cursor().execute("SELECT pg_advisory_lock(%s)", [SCHEMA_LOCK])
        yield
    finally:
        holder.close()


@contextmanager
def standing_in(database: dict[str, Any]) -> Iterator[None]:
    """Make another database this thread's default, so that even a data migration acts on it."""
    usual = connections["default"]
    connections["default"] = other = ConnectionHandler({"default": database})["default"]
    ContentType.objects.clear_cache()
    try:
        yield
    finally:
        connections["default"] = usual
        ContentType.objects.clear_cache()
        other.close()
