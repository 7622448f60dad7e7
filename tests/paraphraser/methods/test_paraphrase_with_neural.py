import subprocess
import sys

import pytest

from paraphraser import CompoundError, ParaphraserError, paraphrase, paraphrase_many, rank
from paraphraser.methods.neural.variety import varied

# None of these is among the compounds that the parameters were fitted on.
EXPECTED = {
    "walnut oil": "oil that is made from walnuts",
    "sewage pipe": "a pipe that carries sewage",
    "physics tutors": "tutors who teach physics",
    "measles virus": "a virus that causes measles",
}


@pytest.fixture(scope="module")
def batch():
    return dict(zip(EXPECTED, paraphrase_many(list(EXPECTED)), strict=True))


@pytest.mark.parametrize("compound", EXPECTED)
def test_an_unseen_compound_gets_its_plain_meaning(batch, compound):
    found = batch[compound]
    assert EXPECTED[compound] in [each.text for each in found]
    assert found[0].score >= found[1].score >= found[2].score > 0
    assert found[0].confidence > 0.5 and not found[0].doubtful


def test_a_result_does_not_depend_on_the_batch_or_on_how_many_are_asked_for(batch):
    assert paraphrase("measles virus") == batch["measles virus"]
    more = paraphrase("Sewage Pipe", top=5)
    assert [(each.phrase, each.score) for each in more[:3]] == [
        (each.phrase, each.score) for each in batch["sewage pipe"]
    ]


@pytest.mark.parametrize("compound", ["red tape", "glimber zonkle"])
def test_an_idiom_or_nonsense_is_answered_but_marked_doubtful(compound):
    assert [each.doubtful for each in paraphrase(compound)] == [True] * 3


def test_any_phrase_can_be_ranked_and_is_echoed():
    phrases = ["zorble at", "Is made of", "marry", "marry", "<|endoftext|>"]
    ranked = rank("steel frame", phrases)
    assert sorted(each.phrase for each in ranked) == sorted(set(phrases))
    assert (ranked[0].phrase, ranked[0].text) == ("Is made of", "a frame that is made of steel")
    assert ranked[-1].score > 0
    assert rank("steel frame", phrases[::-1]) == ranked


def test_scores_compare_across_compounds():
    [apt], [absurd] = (rank(each, ["be made of"]) for each in ("steel frame", "physics tutor"))
    assert apt.score > 10 * absurd.score


def test_a_long_list_is_ranked_whole():
    verbs = "carry eat sing marry paint teach hold smell drain read love count wash fold sell"
    ranked = rank("sewage pipe", [*verbs.split(), "be for"])
    assert len({each.score for each in ranked}) == 16
    assert "carry" in [each.phrase for each in ranked[:2]]


def test_a_second_reading_displaces_a_third_near_copy():
    scores = {"be made of": 9, "be made from": 8, "be made with": 7, "taste like": 3}
    assert [phrase for phrase, _ in varied(scores, 3)] == [
        "be made of",
        "be made from",
        "taste like",
    ]


def test_bad_input_is_refused_before_any_work(tmp_path):
    with pytest.raises(CompoundError, match="one word"):
        paraphrase_many(["olive oil", "oil"])
    with pytest.raises(ParaphraserError, match="at least one"):
        paraphrase("olive oil", top=0)
    with pytest.raises(ParaphraserError, match="no method 'magic'"):
        paraphrase("olive oil", method="magic")
    with pytest.raises(ParaphraserError, match="no option 'beams'"):
        paraphrase("olive oil", beams=3)
    (tmp_path / "fit.npz").write_text("not parameters")
    with pytest.raises(ParaphraserError, match="evalsite fit"):
        paraphrase("olive oil", parameters=tmp_path / "fit.npz")


def test_paraphrasing_imports_nothing_heavy():
    script = (
        "import sys, paraphraser; assert 'onnxruntime' not in sys.modules;"
        "paraphraser.paraphrase('olive oil'); print(*sys.modules)"
    )
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"lightgbm", "torch", "spacy", "pandas", "scipy", "huggingface_hub"} & set(modules)


def test_both_directions_of_one_verb_are_not_offered_together():
    scores = {"be caused by": 9, "cause": 8, "come from": 4}
    assert [phrase for phrase, _ in varied(scores, 2)] == ["be caused by", "come from"]
