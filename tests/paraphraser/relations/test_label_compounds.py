import numpy as np
import pytest

from paraphraser.errors import ParaphraserError
from paraphraser.relations import (
    METHODS,
    WordNetSettings,
    classify,
    default_examples,
    group_examples,
)
from paraphraser.relations.evaluation import Split, cross_validation, evaluate, sweep
from paraphraser.relations.examples import commonest_first
from paraphraser.relations.settings import s_a, s_b, weighted_product


def examples(*lines):
    return group_examples(line.rsplit(" ", 1) for line in lines)


def nearest(compound, training, **settings):
    return classify([compound], training, method="wordnet", settings=WordNetSettings(**settings))[0]


MILK = examples("apple juice MATERIAL", "morning milk TIME")
KINDS = examples(
    *("steel gate MATERIAL", "clay jug MATERIAL", "silk tie MATERIAL"),
    *("summer fair TIME", "night train TIME", "morning swim TIME"),
)


def test_follow_the_papers_worked_examples():
    assert nearest("chocolate milk", MILK).relation == "MATERIAL"
    interest = examples("personal interest POSSESSOR", "bank interest CAUSE", "bank interest TOPIC")
    assert nearest("loan rate", interest).relations == ("CAUSE", "TOPIC")


def test_combine_similarities_as_the_equations_do():
    s1, s2 = np.array(0.5), np.array(0.8)
    assert s_a(s1, s2, 0.2) == pytest.approx(0.6 * 1.44 / 2)
    assert s_b(s1, s2, 0.2) == pytest.approx(2 * 0.6 * 1.44 / (0.6 + 1.44))
    assert weighted_product(s1, s2, 0.5) == pytest.approx(0.4)


def test_change_the_winner_with_alpha_only_when_weighted():
    def winners(formula):
        return [nearest("chocolate milk", MILK, formula=formula, alpha=a).relation for a in (0, 1)]

    assert winners("a") == ["MATERIAL", "MATERIAL"]
    assert winners("weighted") == ["TIME", "MATERIAL"]


@pytest.mark.parametrize("measure", ["wup", "lch", "jcn", "lin"])
@pytest.mark.parametrize("formula", ["a", "b", "weighted"])
def test_let_the_other_noun_decide_when_one_is_the_same_or_unknown(measure, formula):
    training = examples("apple blorp MATERIAL", "morning blorp TIME", "steel gate MATERIAL")
    assert nearest("evening blorp", training, measure=measure, formula=formula).relation == "TIME"
    assert nearest("evening fnord", training, measure=measure, formula=formula).relation == "TIME"


def test_get_the_commonest_relation_for_two_unknown_nouns():
    answer = nearest("blorp fnord", [*KINDS, *examples("dawn raid TIME")])
    assert answer.relation == "TIME"
    assert answer.evidence["not_in_wordnet"] == ["blorp", "fnord"]


def test_outvote_the_nearest_neighbour():
    training = examples("iron gate ODD", "steel door MATERIAL", "copper fence MATERIAL")
    assert nearest("iron gates", training).relation == "ODD"
    assert nearest("iron gates", training, neighbours=2).relation == "ODD"
    assert nearest("iron gates", training, neighbours=50).relation == "MATERIAL"


def test_bootstrap_from_confident_answers_only():
    def last(threshold):
        settings = WordNetSettings(bootstrap=threshold)
        compounds = ["orange juice", "orange soda"]
        return classify(compounds, MILK, method="wordnet", settings=settings)[-1].evidence

    assert last(0.95)["neighbours"][0]["compound"] == "orange juice"
    assert last(0.95)["round"] == 2
    assert last(1.1)["neighbours"][0]["compound"] == "apple juice"


@pytest.mark.parametrize("method", METHODS)
def test_learn_your_own_relations(method):
    compounds = ["Copper Kettles", "autumn picnic", "stainless steel sink"]
    together = classify(compounds, KINDS, method=method)
    assert [each.relation for each in together] == ["MATERIAL", "TIME", "MATERIAL"]
    [alone] = classify(["copper kettles"], KINDS[::-1], method=method)
    assert alone.score == pytest.approx(together[0].score, abs=1e-4)


@pytest.mark.parametrize("method", METHODS)
def test_learn_from_one_example(method):
    assert classify(["tin can"], KINDS[:1], method=method)[0].relation == "MATERIAL"
    assert classify([], KINDS, method=method) == []


def test_use_the_default_training_set():
    training = default_examples()
    assert len(commonest_first(training)) == 20
    assert len(training) > 600
    answers = classify(["exam anxiety", "printer tray"], method="wordnet")
    assert [each.relation for each in answers] == ["CAUSE", "CONTAINER"]


def test_evaluate_against_the_majority_baseline():
    test = examples(
        *("copper kettle MATERIAL", "autumn picnic TIME", "autumn picnic TOPIC"),
        *("evening stroll TIME", "wool sock TIME"),
    )
    result = evaluate([Split([*KINDS, *examples("tin can MATERIAL")], test)], method="wordnet")
    assert (result.accuracy.value, result.baseline.value) == (0.75, 0.25)
    assert (result.accuracy.low, result.accuracy.high) == pytest.approx((0.3006, 0.9544), abs=1e-4)
    by_relation = {name: each.value for name, each in result.by_relation.items()}
    assert by_relation == {"TIME": 2 / 3, "MATERIAL": 1, "TOPIC": 1}
    assert result.thresholds[0].accuracy == result.accuracy


def test_sweep_alpha():
    points = sweep([Split(MILK, examples("chocolate milk MATERIAL"))], WordNetSettings())
    accuracy = {(point.formula, point.alpha): point.accuracy.value for point in points}
    assert len(accuracy) == 33
    assert (accuracy["a", 0], accuracy["weighted", 0], accuracy["weighted", 1]) == (1, 0, 1)


def test_cross_validate_on_compounds_that_were_not_trained_on():
    splits = cross_validation(KINDS)
    assert sorted(each.pair for split in splits for each in split.test) == [e.pair for e in KINDS]
    assert all(set(split.training) == set(KINDS) - set(split.test) for split in splits)


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: classify(["milk"]), "not a compound"),
        (lambda: classify("olive oil"), "a list"),
        (lambda: classify(["olive " * 50]), "200 characters"),
        (lambda: classify(["olive oil"], []), "no labelled compounds"),
        (lambda: classify(["olive oil"], method="dobo"), "neural, wordnet"),
        (lambda: classify(["olive oil"], settings=WordNetSettings()), "wordnet only"),
        (lambda: classify(["olive oil"], KINDS * 5000), "at most 25,000"),
        (lambda: WordNetSettings(alpha=float("nan")), "from 0 to 1"),
        (lambda: WordNetSettings(neighbours=0), "1 or more"),
        (lambda: cross_validation(MILK), "at least 5"),
    ],
)
def test_be_refused_with_the_cause(attempt, message):
    with pytest.raises(ParaphraserError, match=message):
        attempt()
