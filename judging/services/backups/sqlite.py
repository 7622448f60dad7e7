"""Snapshots of a site on SQLite."""

from collections.abc import Callable
from pathlib import Path

from django.db import connection

from judging.services.backups.snapshots import Migrations, opened


def take(snapshot: Path, applied: Migrations) -> None:
    """One read transaction, which in WAL mode holds up no writer."""
    with connection.cursor() as cursor:
        cursor.execute("VACUUM INTO %s", [str(snapshot)])


def put(snapshot: Path, check: Callable[[], None]) -> None:
    """One write transaction, so a running site sees the old data and then the new."""
    check()
    connection.ensure_connection()
    with opened(snapshot) as file, connection.wrap_database_errors:
        file.backup(connection.connection)
