"""The compounds and queries are examples from Darbinyan 2010."""

import pytest

from paraphraser import ParaphraserError, paraphrase, rank
from paraphraser.methods import darbinyan, parse_options
from paraphraser.methods.darbinyan.search import top_hypernyms
from tests.corpora import ListedHits, index_of, seen

VERBS = ["add", "ban", "bear", "cover", "eat", "hide", "hold", "keep", "love", "own", "view", "win"]
CORPUS = [
    seen("cake", "contain", "sugar", 2),
    seen("box", "contain", "apple", 3, tag="NNS"),
    seen("box", "contain", "apple", 1, article="an"),
    seen("product", "use", "-"),
    seen("product", "please", "-"),
    seen("-", "use", "fiber"),
    *[seen("-", verb, "european") for verb in ("please", "meet", "greet")],
    # The later a verb, the more it is tied to these two nouns.
    *[seen("pie", verb, "pear") + seen("man", verb, "hat", 20 - n) for n, verb in enumerate(VERBS)],
]
NGRAMS = "cake\t10\ncake contains\t2\ncontains\t8\ncontains apple\t4\n"


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    return index_of(tmp_path_factory.mktemp("darbinyan"), "".join(CORPUS), NGRAMS)


@pytest.fixture
def source(monkeypatch):
    source = ListedHits({})
    monkeypatch.setattr(darbinyan, "hit_source", lambda *_: source)
    return source


@pytest.fixture
def scores(index, source):
    def run(compound, **options):
        found = paraphrase(compound, method="darbinyan", index=index, **options)
        return {each.phrase: each.score for each in found}

    return run


def test_a_phrase_of_both_nouns_is_queried_in_the_forms_seen(scores, source):
    source.hits |= {"cake contains apples": 5, "cake contains an apple": 2}
    assert scores("apple cake") == {"contain": 7}
    assert sorted(source.asked) == ["cake contains an apple", "cake contains apples"]


def test_a_phrase_without_hits_is_eliminated(scores):
    assert scores("apple cake") == {}


def test_the_unrelated_hypernym_is_eliminated(scores):
    assert top_hypernyms("jute") == ["fiber", "european"]
    assert set(scores("jute product", sequence="mi")) == {"use"}
    assert set(scores("jute product", sequence="mi", hypernyms="both")) == {"use", "please"}
    assert scores("jute product", sequence="mi", hypernyms="none") == {}


def test_mutual_information_and_the_bigram_model_follow_her_formulas(scores):
    assert scores("apple cake", sequence="mi") == {"contain": pytest.approx(2 / 6 * 4 / 6)}
    assert scores("apple cake", sequence="bigram") == {"contain": pytest.approx(2 / 10 * 4 / 8)}


def test_hits_keep_ten_mutual_information_five_and_hits_three(scores, source):
    source.hits |= {f"pie {verb}s pear": 100 - n for n, verb in enumerate(VERBS)}
    assert list(scores("pear pie")) == ["hide", "hold", "keep"]
    assert len(source.asked) == len(VERBS)
    assert list(scores("pear pie", sequence="mi:2, hits")) == ["view", "win"]


def test_a_passive_is_queried_without_be_as_in_her_table(index, source):
    rank("apple cake", ["be made with", "be like"], method="darbinyan", index=index)
    assert {"cake made with apples", "cake is like an apple"} <= set(source.asked)


@pytest.mark.parametrize("sequence", ["", "hits:0", "web", "hits,,mi", "mi," * 20 + "mi"])
def test_a_bad_sequence_is_refused(sequence):
    with pytest.raises(ParaphraserError, match="sequence must be"):
        parse_options("darbinyan", {"sequence": sequence})
