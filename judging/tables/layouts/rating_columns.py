"""Telling the columns that hold ratings from those that only stand beside them."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from judging.tables.errors import TableError, quoted, quoted_list
from judging.tables.layouts.grid import Grid
from judging.tables.points import read_points

SUMMARY = r"mean|average|avg|median|mode|sum|total|sd|std|stdev|variance|majority|consensus"
DETAIL = (
    r"gold|comments?|notes?|remarks?|feedback|age|gender|sex|consent|e ?mail|time|timestamp|date"
    r"|duration|seconds|list|group|batch|block|order|position|trial|condition|index|count"
)
OWNER = r"judge|rater|annotator|participant|your|start|end|completion|response|lead|word|\w+ \d+"
# Narrow on purpose: in a matrix of compounds, "ice age" and "gold ring" are items.
BESIDE_RATINGS = re.compile(
    rf"(({OWNER}) )?({DETAIL})( (\d+|id|no|number|address|label|score|standard))?"
    rf"|(\w+ )?({SUMMARY})( (score|rating|label|vote))?"
    r"|(created|updated) at|attention check.*|n|min|max|agreement"
)
ABOUT_THE_JUDGE = re.compile(
    r"\b(your (age|gender|sex|name|level|(native|first) language|english|nationality|education)"
    r"|how old are you|are you a native|native speaker\W*$|(you|i) consent|agree to (take|partic)"
    r"|attention check|any (other |further )?(comments|feedback))",
    re.IGNORECASE,
)
CRITERIA = re.compile(
    r"fluency|adequacy|coherence|grammaticality|relevance|naturalness|informativeness|consistency"
    r"|accuracy|faithfulness|clarity|readability|simplicity|correctness|helpfulness|repetition"
)
# A survey's main question is taken to be the one that this share of its columns open with.
MAIN_QUESTION_SHARE = 0.7


def words_of(name: str) -> list[str]:
    return re.findall(r"[^\W\d_]+|\d+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def usable(grid: Grid, taken: set[int]) -> list[int]:
    """The columns that hold something, and are not known to hold anything else."""
    return [
        column
        for column in grid.columns
        if column not in taken and column not in grid.aside and grid.sample(column)
    ]


def without_asides(grid: Grid, columns: list[int]) -> list[int]:
    """Leave out summaries, timings and questions about the judge, going by their names."""

    def is_aside(column: int) -> bool:
        name = " ".join(words_of(grid.names[column].removeprefix("Answer.")))
        return bool(BESIDE_RATINGS.fullmatch(name) or ABOUT_THE_JUDGE.search(grid.wording(column)))

    return [column for column in columns if not is_aside(column)]


def without_ids(grid: Grid, columns: list[int]) -> list[int]:
    """Leave out columns such as "term_id", and the row numbers that pandas and R write first."""

    def is_id(column: int) -> bool:
        if grid.names[column] in ("", "Unnamed: 0"):
            return any(grid.names) and column == 0
        return words_of(grid.names[column])[-1:] == ["id"]

    return [column for column in columns if not is_id(column)]


def for_question(grid: Grid, columns: list[int], question: str) -> list[int]:
    """The columns of one question, where a matrix asks several about each item."""
    texts = {n: f"{grid.names[n]} {grid.wording(n)}".casefold() for n in columns}
    if question:
        if chosen := [column for column in columns if question.casefold() in texts[column]]:
            return chosen
        raise TableError(
            f"--question is {quoted(question)}, but no column's name or wording has those words. "
            f"The columns are {grid.listed(columns)}.",
            "question",
        )
    mentioned = [set(CRITERIA.findall(text)) for text in texts.values()]
    everywhere = set.intersection(*mentioned) if mentioned else set()
    criteria = Counter(word for words in mentioned for word in words - everywhere)
    if len(criteria) > 1 and 2 * criteria.total() > len(columns):
        raise TableError(
            f"The columns answer different questions: {quoted_list(list(criteria))}. "
            f"Choose one, as in --question {next(iter(criteria))}.",
            "question",
        )
    return columns


def numeric(grid: Grid, columns: Sequence[int]) -> dict[int, np.ndarray]:
    """The numbers in each column that holds mostly numbers."""
    samples = {column: grid.sample(column) for column in columns}
    points = read_points({cell for cells in samples.values() for cell in cells}, True)
    numbers = {
        n: [points[cell] for cell in cells if cell in points] for n, cells in samples.items()
    }
    return {n: np.array(found) for n, found in numbers.items() if 2 * len(found) > len(samples[n])}


def alike(grid: Grid, columns: list[int]) -> list[int]:
    """The larger group of columns on one scale: of numbers, or of the same labels."""
    numbers = numeric(grid, columns)
    words = {n: [cell.casefold() for cell in grid.sample(n)] for n in columns if n not in numbers}
    spread = Counter(word for cells in words.values() for word in set(cells))
    labelled = [
        column
        for column, cells in words.items()
        if 2 * sum(spread[cell] > 1 for cell in cells) > len(cells)
    ]
    chosen = labelled if len(labelled) > len(numbers) else on_one_range(numbers)
    # Where only a scale's ends have words, one column may be all words and the next all numbers.
    known = {cell.casefold() for column in chosen for cell in grid.sample(column)}
    others = words if chosen is not labelled else {n: grid.sample(n) for n in columns}
    joining = [
        column
        for column, cells in others.items()
        if 2 * sum(cell.casefold() in known for cell in cells) >= len(cells)
    ]
    return sorted({*chosen, *joining})


def on_one_range(numbers: dict[int, np.ndarray]) -> list[int]:
    """Leave out a column, such as an age, that mostly runs far above the others' scale."""
    if len(numbers) < 3:
        return list(numbers)
    high = np.quantile([values.max() for values in numbers.values()], 0.75, method="lower")
    if high > 100:
        return list(numbers)
    far = max(2 * high, 7) if high <= 11 else 200

    def is_off_scale(values: np.ndarray) -> bool:
        above = values[values > high]
        # One value many times over is a code for missing, which is questioned later.
        return values.max() > far and len(set(above)) > 1 and len(above) >= 0.4 * len(values)

    return [column for column, values in numbers.items() if not is_off_scale(values)]


def of_main_question(grid: Grid, columns: list[int]) -> list[int]:
    """Leave out a survey's other questions, where most columns open with the same words."""
    if not grid.wordings or len(columns) < 5:
        return columns
    openings = {
        column: tuple(word for word in words_of(grid.wording(column)) if not word.isdigit())[:3]
        for column in columns
    }
    opening, count = Counter(openings.values()).most_common(1)[0]
    if len(opening) < 3 or count < MAIN_QUESTION_SHARE * len(columns):
        return columns
    return [column for column in columns if openings[column] == opening]
