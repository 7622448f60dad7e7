"""Looking things up in an index."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from paraphraser.corpus.errors import CorpusError
from paraphraser.corpus.layout import (
    STARTER_INDEX,
    SUMMARY_FILE,
    literal_path,
    read_summary,
    table_path,
)

UNSTABLE_COUNT = 5
"""Church and Hanks: mutual information means little for counts up to this."""

Side = Literal["subjects", "objects"]
Numbers = NDArray[np.integer]


def mutual_information(together: Any, phrase: Any, noun: Any, total: int) -> Any:
    """Dobó 4.1.1.4: log2(f(phrase, noun) N / (f(phrase) f(noun))), of counts or arrays of them."""
    return np.log2(together * float(total) / (phrase * noun))


@dataclass(frozen=True)
class Table:
    """Columns of word numbers, sorted by the first, and each row's count."""

    columns: tuple[Numbers, ...]
    counts: Numbers

    def rows(self, firsts: Numbers) -> Numbers:
        starts = np.searchsorted(self.columns[0], firsts, "left")
        lengths = np.searchsorted(self.columns[0], firsts, "right") - starts
        return np.repeat(starts - lengths.cumsum() + lengths, lengths) + np.arange(lengths.sum())

    @cached_property
    def margins(self) -> list[NDArray[Any]]:
        """For each column, the total count of each word."""
        return [np.bincount(column, weights=self.counts) for column in self.columns]

    @cached_property
    def total(self) -> int:
        return int(self.counts.sum())

    def mutual_information(self, rows: Numbers) -> NDArray[np.float64]:
        nouns, phrases = (self.margins[n][self.columns[n][rows]] for n in (0, 1))
        return mutual_information(self.counts[rows], phrases, nouns, self.total)


class ObjectForm(NamedTuple):
    determiner: str
    plural: bool


class Index:
    """Relations are read into memory when first needed. N-grams stay on disk."""

    def __init__(self, folder: Path) -> None:
        import duckdb

        self.folder = folder
        self.summary = read_summary(folder)
        self._database = duckdb.connect(config={"threads": 1, "memory_limit": "1GB"})
        self._database.execute("SET enable_progress_bar = false")
        self._tables: dict[str, Table] = {}

    def select(self, table: str, query: str, **parameters: object) -> list[NDArray[Any]]:
        """The columns that a query gives. It names the table as `{table}`."""
        import duckdb

        path = table_path(self.folder, table)
        source = f"read_parquet({duckdb.ConstantExpression(literal_path(path))})"
        try:
            with self._database.cursor() as cursor:
                result = cursor.execute(query.format(table=source), parameters or None)
                return list(result.fetchnumpy().values())
        except duckdb.Error as error:
            raise CorpusError(f"{path} is damaged or missing. Build the index again.") from error

    @cached_property
    def words(self) -> list[str]:
        return self.select("words", "FROM {table}")[0].tolist()

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return dict(zip(self.words, range(len(self.words)), strict=True))

    def numbers(self, words: Iterable[str]) -> Numbers:
        known = {self._numbers[word] for word in words if word in self._numbers}
        return np.array(sorted(known), dtype=np.int32)

    def table(self, name: str) -> Table:
        if name not in self._tables:
            *columns, counts = self.select(name, "FROM {table}")
            self._tables[name] = Table(tuple(columns), counts)
        return self._tables[name]

    def triples(
        self, subjects: Iterable[str], objects: Iterable[str]
    ) -> dict[tuple[str, ...], int]:
        """How often each (subject, phrase, object) among these nouns was seen."""
        table = self.table("triples")
        rows = table.rows(self.numbers(subjects))
        rows = rows[np.isin(table.columns[2][rows], self.numbers(objects))]
        keys = zip(*(self._spelt(column[rows]) for column in table.columns), strict=True)
        return dict(zip(keys, table.counts[rows].tolist(), strict=True))

    def pairs(self, side: Side, nouns: Iterable[str], above: int) -> tuple[list[str], Numbers]:
        """The phrases that had these nouns as subject, or as object, more often than `above`.

        Each has a row of counts: with the nouns, with any noun, of the nouns, and of all pairs.
        """
        table = self.table(side)
        rows = table.rows(self.numbers(nouns))
        phrases, places = np.unique(table.columns[1][rows], return_inverse=True)
        counts = np.bincount(places, weights=table.counts[rows])
        columns = np.broadcast_arrays(counts, table.margins[1][phrases], counts.sum(), table.total)
        kept = counts > above
        return self._spelt(phrases[kept]), np.column_stack(columns)[kept].astype(np.int64)

    @cached_property
    def passives(self) -> dict[str, str]:
        """For each verb seen with a direct object, its passive with "by"."""
        return dict(zip(*map(self._spelt, self.table("passives").columns), strict=True))

    def object_forms(self, nouns: Iterable[str]) -> Iterator[tuple[str, ObjectForm, int]]:
        """Each phrase, with a determiner and number that one of the nouns had as its object."""
        table = self.table("forms")
        rows = table.rows(self.numbers(nouns))
        phrases, forms = (self._spelt(column[rows]) for column in table.columns[1:])
        return zip(phrases, map(_object_form, forms), table.counts[rows].tolist(), strict=True)

    def _spelt(self, numbers: Numbers) -> list[str]:
        words = self.words
        return [words[number] for number in numbers.tolist()]


def open_index(folder: str | Path | None = None) -> Index:
    """The index in a folder, or the starter index. It is read once, unless it is rebuilt."""
    path = Path(folder).expanduser().resolve() if folder else STARTER_INDEX
    summary = path / SUMMARY_FILE
    return _opened(path, summary.stat().st_mtime_ns if summary.is_file() else None)


@lru_cache(4)
def _opened(folder: Path, _written: int | None) -> Index:
    return Index(folder)


@lru_cache(1024)
def _object_form(text: str) -> ObjectForm:
    determiner, _, number = text.partition("/")
    return ObjectForm(determiner, plural=bool(number))
