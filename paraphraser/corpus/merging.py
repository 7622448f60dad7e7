"""Adding up the shards' counts with DuckDB, which spills to disk what memory cannot hold."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import duckdb

from paraphraser.corpus.errors import CorpusError
from paraphraser.corpus.layout import TABLES, literal_path, table_path

MEMORY_LIMIT = "1GB"
THREADS = 2
STEPS = len(TABLES) + 3

_LOAD = """
    CREATE TABLE counts AS FROM read_csv(
        $files, delim = '\t', quote = '', escape = '', skip = 1, header = false,
        auto_detect = false,
        columns = {n: 'BIGINT', kind: 'VARCHAR', c0: 'VARCHAR', c1: 'VARCHAR', c2: 'VARCHAR'})
"""
_WORDS = """
    CREATE TABLE words AS
    SELECT (row_number() OVER (ORDER BY word) - 1)::INTEGER AS id, word
    FROM (SELECT DISTINCT unnest([c0, c1, c2]) AS word FROM counts WHERE kind != 'ngrams')
    WHERE word IS NOT NULL
"""
# Single words are all kept: their total is the size of the corpus.
_NGRAMS = """
    SELECT c0 AS text, sum(n)::BIGINT AS count FROM counts WHERE kind = 'ngrams'
    GROUP BY text HAVING sum(n) >= {minimum} OR NOT contains(text, ' ') ORDER BY text
"""
_SIZE = "SELECT coalesce(sum(n), 0) FROM counts WHERE kind = 'ngrams' AND NOT contains(c0, ' ')"


def merge(
    counts: Sequence[Path],
    folder: Path,
    scratch: Path,
    *,
    ngram_minimum: int,
    step_done: Callable[[], object],
) -> tuple[int, dict[str, int]]:
    """Write the tables. Gives the number of words in the corpus, and of rows in each table."""
    queries = {table: _summed(table) for table in TABLES} | {
        "words": "SELECT word FROM words ORDER BY id",
        "ngrams": _NGRAMS.format(minimum=int(ngram_minimum)),
    }
    settings: dict[str, Any] = {
        "memory_limit": MEMORY_LIMIT,
        "threads": THREADS,
        "preserve_insertion_order": False,
    }
    rows = {}
    try:
        with duckdb.connect(scratch / "counts.duckdb", config=settings) as database:
            database.execute("SET enable_progress_bar = false")
            database.execute(_LOAD, {"files": [literal_path(path) for path in counts]})
            database.execute(_WORDS)
            step_done()
            for table, query in queries.items():
                rows[table] = _write(database, query, table_path(folder, table))
                step_done()
            return database.execute(_SIZE).fetchall()[0][0], rows
    except duckdb.Error as error:
        raise CorpusError(f"The counts could not be merged: {error}") from error


def _summed(table: str) -> str:
    columns = list(enumerate(TABLES[table]))
    names = ", ".join(f'w{n}.id AS "{column}"' for n, column in columns)
    joins = " ".join(f"JOIN words w{n} ON w{n}.word = c{n}" for n, _ in columns)
    return (
        f"SELECT {names}, sum(n)::BIGINT AS count FROM counts {joins} "
        f"WHERE kind = '{table}' AND n > 0 GROUP BY ALL ORDER BY ALL"
    )


def _write(database: duckdb.DuckDBPyConnection, query: str, path: Path) -> int:
    options = "FORMAT parquet, COMPRESSION zstd, COMPRESSION_LEVEL 9, PARQUET_VERSION v2"
    copied = database.execute(f"COPY ({query}) TO $path ({options})", {"path": str(path)})
    return copied.fetchall()[0][0]
