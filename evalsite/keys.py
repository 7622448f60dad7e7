"""The key that signs sessions and links, where SECRET_KEY gives none.

Every host must have the same one, and a copy of the database alone should not give it away.
"""

import hmac
import secrets
from contextlib import closing
from functools import cache
from pathlib import Path
from typing import Any

from django.db import connections
from django.utils.functional import lazy
from filelock import FileLock

from evalsite.home import private_file

SALT_LOCK = 0x5A17


def default_secret_key(database: dict[str, Any], folder: Path) -> Any:
    if database["ENGINE"] == "django.db.backends.sqlite3":
        return key_on_disk(folder)
    # Lazy, since the database cannot be reached until the settings have been read.
    return lazy(shared_key, str)(database["PASSWORD"])


def key_on_disk(folder: Path) -> str:
    with FileLock(folder / "secret-key.lock"):
        path = private_file(folder / "secret-key")
        if not path.read_text():
            path.write_text(secrets.token_urlsafe(48))
        return path.read_text()


@cache
def shared_key(password: str) -> str:
    """From a random value in the database, and the database's password, which no dump holds."""
    # A connection of its own, so that no caller's rollback can undo the making of the salt.
    with closing(connections.create_connection("default")) as own, own.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [SALT_LOCK])
        cursor.execute(
            "CREATE TABLE IF NOT EXISTS evalsite_salt AS "
            "SELECT concat(gen_random_uuid(), gen_random_uuid()) AS salt"
        )
        cursor.execute("SELECT salt FROM evalsite_salt")
        return hmac.new(cursor.fetchone()[0].encode(), password.encode(), "sha256").hexdigest()
