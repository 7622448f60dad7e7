import pytest

from paraphraser.corpus.extraction import facts
from paraphraser.corpus.patterns import clause_of, matching_pattern
from paraphraser.corpus.sentence import tagged_word

TAGS = {
    "VBN": "made been",
    "VBZ": "makes comes is has",
    "VBG": "making coming",
    "VB": "make come be have",
    "IN": "of from out",
    "DT": "the",
    "JJ": "good",
    "MD": "will",
    "WDT": "that",
    "NN": "mill flour",
}
TAG = {word: tag for tag, words in TAGS.items() for word in words.split()}
# One n-gram for each of Dobó's patterns, in his order.
BETWEEN = [
    ("made of", "be made of"),
    ("makes the", "make"),
    ("comes from", "come from"),
    ("is making", "make"),
    ("has made", "make"),
    ("that makes", "make"),
    ("of the", "be of"),
    ("made of good", "be made of"),
    ("made out of", "be made out of"),
    ("makes the good", "make"),
    ("comes from the", "come from"),
    ("comes out of", "come out of"),
    ("has been making", "make"),
    ("is making the", "make"),
    ("is coming from", "come from"),
    ("has made the", "make"),
    ("has made from", "make from"),
    ("is made of", "be made of"),
    ("will make the", "make"),
    ("will come from", "come from"),
    ("will be making", "make"),
    ("that has made", "make"),
    ("of the good", "be of"),
]


def tagged(text):
    return [tagged_word(word, TAG[word]) for word in text.split()]


@pytest.mark.parametrize(("number", "example"), list(enumerate(BETWEEN, 1)))
def test_each_pattern_gives_its_phrase(number, example):
    between, phrase = example
    words = tagged(f"mill {between} flour")
    assert matching_pattern(words) == number
    assert ("triples", "mill", phrase, "flour") in facts(clause_of(words))


@pytest.mark.parametrize("text", ["mill made the flour", "the mill makes flour"])
def test_other_ngrams_give_nothing(text):
    assert clause_of(tagged(text)) is None


def test_a_verb_that_wordnet_lacks_gives_nothing():
    mill, _, the, flour = tagged("mill makes the flour")
    assert clause_of([mill, tagged_word("zorps", "VBZ"), the, flour]) is None
