import math

import pytest

from paraphraser.hits import estimate, hit_source
from paraphraser.hits.base import HitCountError, Query
from paraphraser.models.language_model import log_probabilities
from tests.corpora import conllu, index_of, seen


def sentence(text):
    return conllu(" ".join(f"{word}/_/X/0/root" for word in text.split()))


@pytest.fixture(scope="module")
def local(tmp_path_factory):
    texts = ["bees make honey"] * 3 + ["bees make the honey", "bees make very good honey"]
    texts += ["the pots are made of the clay", "pots are made of the tin"]
    corpus = "".join(map(sentence, texts))
    return hit_source("index", index_of(tmp_path_factory.mktemp("hits"), corpus))


@pytest.mark.parametrize(
    ("query", "count"),
    [
        (Query("Bees"), 5),
        (Query("bees make", "honey"), 3),
        (Query("bees make", "honey", 1), 4),
        (Query("bees make", "honey", 2), 5),
        (Query("bees make", "wax", 2), 0),
        (Query("pots are made of", "clay", 1), 1),
        (Query("pots are made of", "glass", 1), 0),
        (Query("bees make", "h.ney|.*'"), 0),
    ],
)
def test_the_index_counts_words_and_wildcards(local, query, count):
    assert local.counts([query, Query("bees make", "the")]) == [count, 1]


def test_a_source_says_what_it_cannot_do(local):
    for source, wildcards in ((local, 3), (hit_source("estimate"), 2)):
        with pytest.raises(HitCountError, match=f"cannot do queries with {wildcards} wildcards"):
            source.counts([Query("bees make", "honey", wildcards)])


def test_an_index_without_ngrams_gives_an_error_and_no_zeros(tmp_path):
    with pytest.raises(HitCountError, match="no n-grams"):
        hit_source("index", index_of(tmp_path, seen("bee", "make", "honey")))


def test_an_estimate_is_the_floor_of_a_probability_times_the_corpus_size():
    texts = [" cake contains apple", " cake contains the apple", " cake contains an apple"]
    expected = sum(map(math.exp, log_probabilities(texts, estimate.PROMPT))) * 10**13
    queries = [Query("cake contains", "apple", 1), Query("cake resigns beneath", "apple", 1)]
    assert hit_source().counts(queries) == [math.floor(expected), 0]
    assert expected > 1
