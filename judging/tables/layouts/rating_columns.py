"""Telling the columns that hold ratings from those that only stand beside them."""

import re
from collections import Counter

from judging.tables.errors import TableError, quoted, quoted_list
from judging.tables.layouts.grid import Grid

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
