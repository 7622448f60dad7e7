"""A snapshot is the site's data at one moment, as an SQLite file."""

import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path

from django.core.exceptions import ValidationError
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from judging.services.database import standing_in

# A session's key is as good as a password, and nothing in either table is worth keeping.
TRANSIENT_TABLES = ("django_session", "evalsite_cache")
# A snapshot is thrown away after any failure, so it need not survive one.
UNGUARDED = "PRAGMA synchronous=OFF; PRAGMA secure_delete=ON; PRAGMA cache_size=-200000"

Migrations = set[tuple[str, str]]


@contextmanager
def opened(snapshot: Path) -> Iterator[sqlite3.Connection]:
    """Gives values as they are stored, without Django's conversions."""
    with closing(sqlite3.connect(snapshot)) as file, file:
        file.executescript(UNGUARDED)
        yield file


def as_default_database(snapshot: Path) -> AbstractContextManager[None]:
    options = {"init_command": UNGUARDED}
    return standing_in(
        {"ENGINE": "django.db.backends.sqlite3", "NAME": snapshot, "OPTIONS": options}
    )


def tables_in(file: sqlite3.Connection) -> dict[str, dict[str, str]]:
    """The tables that hold the site's data, with each column's declared type."""
    names = file.execute(
        "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite_%'"
    ).fetchall()
    return {
        name: dict(file.execute("SELECT name, lower(type) FROM pragma_table_info(?)", [name]))
        for (name,) in names
        if name != "django_migrations"
    }


def migration_state(what: str) -> tuple[Migrations, Migrations]:
    """The default database's applied and pending migrations."""
    loader = MigrationExecutor(connection).loader
    applied, known = set(loader.applied_migrations), set(loader.graph.nodes)
    if (
        unknown := applied
        - known
        - {old for new in loader.replacements.values() for old in new.replaces}
    ):
        raise ValidationError(
            f"{what} is from a newer release of Evalsite: it has the migration "
            f"{'.'.join(min(unknown))}. Upgrade first."
        )
    return applied, known - applied


def create_tables(snapshot: Path, migrations: Migrations) -> None:
    with as_default_database(snapshot):
        executor = MigrationExecutor(connection)
        everything = executor.migration_plan(executor.loader.graph.leaf_nodes())
        plan = [step for step in everything if (step[0].app_label, step[0].name) in migrations]
        executor.migrate([], plan)
