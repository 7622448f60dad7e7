import pytest
from hypothesis import given
from hypothesis import strategies as st

from paraphraser import CompoundError, ParaphraserError
from paraphraser.language.compound import parse_compound
from paraphraser.language.phrase import parse_phrase
from paraphraser.language.sentence import render


@pytest.mark.parametrize(
    ("text", "modifier", "head"),
    [
        ("  olive\u00a0 oil\t", "olive", "oil"),
        ("Olive Oil", "olive", "oil"),
        ("OLIVE OIL", "olive", "oil"),
        ("Paris hotels", "Paris", "hotels"),
        ("paris hotels", "Paris", "hotels"),
        ("Oxford Professor", "Oxford", "professor"),
        ("Mobile Phone", "mobile", "phone"),
        ("Crane operator", "crane", "operator"),
        ("IT department", "IT", "department"),
        ("X-ray machine", "X-ray", "machine"),
        ("Ice-Cream van", "ice-cream", "van"),
        ("cow’s milk", "cow", "milk"),
        ("3D printer", "3D", "printer"),
        ("C++ compiler", "C++", "compiler"),
        ("café owner", "café", "owner"),
        ("tin can", "tin", "can"),
        ("blorf snarg", "blorf", "snarg"),
    ],
)
def test_two_nouns_are_understood_however_they_are_typed(text, modifier, head):
    compound = parse_compound(text)
    assert (compound.modifier, compound.head) == (modifier, head)
    assert compound.text == " ".join(text.split())


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (" ", "is empty"),
        ("oil", "is one word"),
        ("plastic water bottle", "has 3 words"),
        ("the dog", "'the' is not a noun"),
        ("a dog", "'a' is not a noun"),
        ("12 34", "not an English word"),
        ("橄榄 油", "not an English word"),
        ("<b>olive</b> oil", "punctuation or symbols"),
        ("x" * 51 + " oil", "at most 50 characters"),
    ],
)
def test_anything_else_is_refused_with_the_reason(text, reason):
    with pytest.raises(CompoundError, match=reason):
        parse_compound(text)


WORDS = st.from_regex(r"[a-zA-Z0-9é'.-]{1,8}", fullmatch=True)


@given(WORDS, WORDS)
def test_whatever_is_accepted_can_be_put_in_a_sentence(modifier, head):
    try:
        compound = parse_compound(f"{modifier} {head}")
    except CompoundError as error:
        assert "not two nouns" in str(error)
    else:
        assert compound.head in render(compound, "be made of")


@pytest.mark.parametrize(
    ("written", "phrase"),
    [
        ("Is  made of", "be made of"),
        ("made of", "be made of"),
        ("found in", "be found in"),
        ("that contains", "contain"),
        ("of", "be of"),
        ("come from", "come from"),
        ("cut into", "cut into"),
        ("zorble at", "zorble at"),
    ],
)
def test_a_phrase_is_brought_to_the_papers_form(written, phrase):
    assert parse_phrase(written) == phrase


@pytest.mark.parametrize("written", [" ", "be " * 100])
def test_an_empty_or_endless_phrase_is_refused(written):
    with pytest.raises(ParaphraserError, match="phrase"):
        parse_phrase(written)
