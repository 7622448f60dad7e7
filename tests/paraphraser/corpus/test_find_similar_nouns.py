from math import log, log2, sqrt

import pytest

from paraphraser.corpus.index import open_index
from paraphraser.corpus.similar import similar_nouns
from tests.corpora import index_of, seen

SUBJECTS = [
    ("cat", "eat", 8),
    ("cat", "purr", 6),
    ("dog", "eat", 10),
    ("dog", "bite", 7),
    ("dog", "purr", 2),
    ("car", "need", 60),
    ("yak", "eat", 5),
]
CAT_MI = [log2(8 * 98 / (14 * 23)), log2(6 * 98 / (14 * 8))]
DOG_MI = [log2(10 * 98 / (19 * 23)), log2(7 * 98 / (19 * 7))]
SHARED_INFORMATION = -log(3 / 4) - log(2 / 4)


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    lines = "".join(seen(noun, verb, "-", times) for noun, verb, times in SUBJECTS)
    return open_index(index_of(tmp_path_factory.mktemp("similar"), lines))


@pytest.mark.parametrize(
    ("measure", "weights", "expected"),
    [
        ("lin", "mi", 2 * SHARED_INFORMATION / (2 * SHARED_INFORMATION - log(1 / 4))),
        ("cosine", "frequency", (80 + 12) / sqrt(100 * 153)),
        ("dice-lin", "frequency", 2 * (80 + 12) / (100 + 153)),
        ("dice-nakov", "frequency", 2 * (8 + 2) / (14 + 19)),
        ("dice-nakov", "mi", 2 * min(CAT_MI[0], DOG_MI[0]) / sum(CAT_MI + DOG_MI)),
    ],
)
def test_each_measure_follows_its_formula_and_skips_rare_nouns(index, measure, weights, expected):
    found = similar_nouns(index, "Cats", measure=measure, weights=weights)
    assert found == [("dog", pytest.approx(expected))]


def test_an_unknown_noun_is_like_nothing(index):
    assert similar_nouns(index, "zebra") == []
