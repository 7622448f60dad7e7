from math import log, log2

import pytest
from hypothesis import given
from hypothesis import strategies as st

from paraphraser import ParaphraserError, paraphrase, rank
from paraphraser.language.compound import parse_compound
from paraphraser.methods import dobo
from paraphraser.methods.dobo.queries import QueryStyle, queries
from paraphraser.methods.dobo.search import Candidate
from paraphraser.methods.dobo.validation import validated
from tests.corpora import ListedHits, index_of, seen

# In WordNet, "wolf" is a sister of "dog", "canine" its hypernym, and "auto" a synonym of "car".
CORPUS = [
    seen("bed", "suit", "dog", 8),
    seen("bed", "hold", "dog", 4),
    seen("bed", "suit", "wolf", 32),
    seen("bed", "shelter", "wolf", 20),
    seen("sofa", "please", "canine", 1),
    seen("bed", "please", "canine", 2),
    seen("band", "give", "concert", 3),
    seen("factory", "build", "auto", 2),
    seen("mill", "grind", "-", 6),
    seen("-", "grind", "flour", 7),
    seen("mill", "need", "-", 9),
    seen("-", "need", "flour", 5),
    seen("truck", "carry", "wolf", 1),
    seen("hut", "have", "-", 6),
    seen("hut", "own", "-", 100),
    seen("-", "have", "straw", 6),
    seen("king", "have", "-", 100),
]
SUBJECT_PAIRS, OBJECT_PAIRS = 294, 91
PLAIN = QueryStyle(inflections=False, pronouns=False, tenses=1, wildcards=0)


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    return index_of(tmp_path_factory.mktemp("dobo"), "".join(CORPUS))


@pytest.fixture
def scores(index):
    def run(compound, **options):
        options = {"validate": "no", "fallback": "no", "index": index} | options
        return {p.phrase: p.score for p in paraphrase(compound, method="dobo", top=9, **options)}

    return run


@pytest.fixture
def hits(monkeypatch):
    source = ListedHits({})
    monkeypatch.setattr(dobo, "hit_source", lambda *_: source)
    return source.hits


def test_triples_score_their_frequency_whatever_the_nouns_number(scores):
    assert scores("Dog beds", substitutes="none") == {"suit": 8, "hold": 4}


@pytest.mark.parametrize("search", ["triples", "pairs"])
def test_a_passive_with_by_comes_from_the_reversed_compound(scores, search):
    found = scores("band concert", substitutes="none", search=search, cutoff=0)
    assert list(found) == ["be given by"]


def test_pairs_join_their_mutual_information_above_the_cutoff(scores):
    subject, object_ = log2(6 * SUBJECT_PAIRS / (6 * 15)), log2(7 * OBJECT_PAIRS / (7 * 12))
    options = {"search": "pairs", "substitutes": "none"}
    assert scores("flour mill", **options) == {"grind": pytest.approx(subject * object_)}
    assert scores("flour mill", combine="sum", **options) == {
        "grind": pytest.approx(subject + object_)
    }
    assert set(scores("flour mill", cutoff=4, **options)) == {"grind", "need"}


def test_pairs_rarer_than_chance_are_dropped(scores):
    assert scores("straw hut", search="pairs", substitutes="none") == {}


def test_sister_words_are_rescaled_to_follow_the_nouns_own_phrases(scores):
    assert scores("dog bed") == {"suit": 8, "hold": 4, "shelter": 20 * 4 / 40}
    assert scores("dog bed", merge="no") == {"suit": 40, "shelter": 20, "hold": 4}


def test_synonyms_hypernyms_and_similar_words_stand_in(scores):
    assert scores("car factory", substitutes="synonyms") == {"build": 2}
    assert scores("dog bed", substitutes="hypernyms", merge="no")["please"] == 2
    assert scores("dog bed", substitutes="similar", merge="no")["shelter"] == 20


def test_both_nouns_or_one_at_a_time_are_replaced(scores):
    assert scores("dog car") == {"carry": 1}
    assert scores("dog car", substitute="one") == {}
    assert scores("dog truck", substitute="one") == {"carry": 1}


def test_validation_rescores_and_drops_phrases_without_hits(scores, hits):
    hits |= {"bed holds * dogs": 90, "beds hold * dog": 9, "bed suits * dog": 1}
    assert scores("dog bed", validate="yes") == pytest.approx(
        {"hold": log(4 + 1) * log(99 + 1), "suit": log(8 + 1) * log(1 + 1)}
    )


def test_the_fallback_answers_only_where_the_search_does_not_and_says_so(index, hits):
    hits |= {"mill grinds * flour": 500, "bed suits * dog": 500}
    [fallen] = paraphrase("flour mill", method="dobo", index=index)
    [found] = paraphrase("dog bed", method="dobo", index=index)
    assert (fallen.text, fallen.doubtful) == ("a mill that grinds flour", True)
    assert (found.doubtful, found.evidence["triples"]) == (False, {"bed suit dog": 8})
    assert paraphrase("flour mill", method="dobo", index=index, fallback="no") == []


@given(st.lists(st.tuples(st.floats(0.001, 50), st.integers(0, 10**6)), min_size=1, max_size=40))
def test_stopping_early_gives_what_looking_everything_up_would(figures):
    figures.sort(reverse=True)
    found = [Candidate(f"hold {n}", score, {}) for n, (score, _) in enumerate(figures)]
    source = ListedHits({f"bed holds {n} dog": hits for n, (_, hits) in enumerate(figures)})
    expected = sorted((log(s + 1) * log(h + 1) for s, h in figures if h), reverse=True)[:3]
    best = validated(parse_compound("dog bed"), found, 3, source, PLAIN)
    assert [each.score for each in best] == pytest.approx(expected)


def test_query_variants():
    def texts(**changes):
        style = QueryStyle(**vars(PLAIN) | changes)
        return [str(query) for query in queries(parse_compound("apple pie"), "be made of", style)]

    assert texts(inflections=True, wildcards=2) == [
        f"{start} made of * * {end}"
        for start in ("pie is", "pies are")
        for end in ("apple", "apples")
    ]
    assert texts(pronouns=True) == [f"pie {w} is made of apple" for w in ("that", "which", "who")]
    assert texts(tenses=5) == [
        f"pie {verb} made of apple" for verb in ("is", "is being", "has been", "was", "will be")
    ]


def test_given_phrases_are_ranked_by_hits_with_no_zero(hits):
    hits["bed holds * dogs"] = 12
    ranked = rank("dog bed", ["eat", "holds"], method="dobo")
    assert [(each.phrase, each.score) for each in ranked] == [("holds", 12), ("eat", 0.001)]


def test_a_variant_that_the_source_cannot_do_is_refused_before_any_work():
    with pytest.raises(ParaphraserError, match="cannot do queries with 7 wildcards"):
        paraphrase("zzz qqq", method="dobo", wildcards=7)
