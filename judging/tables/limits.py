"""How much one file may hold."""

from judging.tables.errors import TableError

MAX_BYTES = 300_000_000
MAX_ROWS = 3_000_000
MAX_COLUMNS = 20_000
MAX_CELLS = 30_000_000
MAX_TEXT_LENGTH = 20_000
MAX_SYSTEM_LENGTH = 200
MAX_RANK = 1_000_000
MAX_SCORE = 10**12
MAX_CATEGORIES = 1_000
# A set of labels is a bit mask in a float, whose whole numbers are exact up to 2 ** 53.
MAX_COMBINED_LABELS = 52


def check_bytes(size: int, what: str = "The file") -> None:
    if size > MAX_BYTES:
        raise TableError(f"{what} is larger than the limit of {MAX_BYTES // 10**6} MB.")


def check_shape(rows: int, columns: int) -> None:
    for size, limit, unit in (
        (rows, MAX_ROWS, "rows"),
        (columns, MAX_COLUMNS, "columns"),
        (rows * columns, MAX_CELLS, "cells, empty ones included"),
    ):
        if size > limit:
            raise TableError(f"The table is larger than the limit of {limit:,} {unit}.")
