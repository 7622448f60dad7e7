import json

import numpy as np
import pandas as pd
import pytest
from nltk.metrics import AnnotationTask

from judging.stats import distances, icc, judges, kappa
from judging.stats.alpha import alpha_value
from judging.stats.estimate import jackknife
from judging.stats.tally import Ratings
from tests.ratings import KRIPPENDORFF_2011, N, from_matrix, simulated

SHROUT_FLEISS = [
    [9, 2, 5, 8],
    [6, 1, 3, 2],
    [8, 4, 6, 8],
    [7, 1, 2, 6],
    [10, 5, 6, 9],
    [6, 2, 4, 7],
]


def test_shrout_and_fleisss_example():
    found = icc.intraclass_correlations(from_matrix(SHROUT_FLEISS))
    assert [round(found[name].value, 2) for name in icc.NAMES] == [
        0.17,
        0.44,
        0.29,
        0.62,
        0.71,
        0.91,
    ]


def test_two_way_iccs_survive_a_few_gaps_but_not_a_sparse_design():
    gap = icc.intraclass_correlations(from_matrix([*SHROUT_FLEISS, [1, N, 3, 4]]))
    assert gap["icc3"].value == pytest.approx(0.71, abs=0.005)
    sparse = icc.intraclass_correlations(from_matrix(simulated(40, 8, missing=0.5)))
    assert sparse["icc2"].reason == icc.NOT_CROSSED
    assert sparse["icc1"].low < sparse["icc1"].value


def test_gwets_example_with_missing_ratings():
    tally = from_matrix(KRIPPENDORFF_2011).by_item
    assert kappa.fleiss_kappa(tally).value == pytest.approx(0.76117, abs=1e-5)
    assert kappa.gwet_ac(tally, 5, quadratic=False).value == pytest.approx(0.77544, abs=1e-5)
    assert kappa.brennan_prediger(tally, 5).value == pytest.approx(0.77273, abs=1e-5)


def test_ac2_follows_gwets_formula():
    matrix = simulated(30, 2)
    weights = 1 - np.subtract.outer(range(5), range(5)) ** 2 / 16
    shares = np.bincount(matrix.ravel().astype(int))[1:] / matrix.size
    chance = weights.sum() / 20 * (shares * (1 - shares)).sum()
    agreement = 1 - (np.diff(matrix) ** 2).mean() / 16
    found = kappa.gwet_ac(from_matrix(matrix).by_item, 5, quadratic=True)
    assert found.value == pytest.approx((agreement - chance) / (1 - chance))


@pytest.mark.parametrize(
    ("distance", "formula"),
    [
        (distances.nominal, lambda a, b: 1.0 * (a != b)),
        (distances.absolute, lambda a, b: abs(a - b)),
        (distances.squared, lambda a, b: (a - b) ** 2),
    ],
)
def test_cohens_kappa_uses_the_items_that_two_judges_share(distance, formula):
    matrix = simulated(80, 2, missing=0.15)
    shared = matrix[~np.isnan(matrix).any(axis=1)]

    def cohen(rows):
        first, second = rows.T
        return 1 - formula(first, second).mean() / formula(first[:, None], second).mean()

    left_out = np.array([cohen(np.delete(shared, i, axis=0)) for i in range(len(shared))])
    slow, found = (
        jackknife(cohen(shared), left_out),
        kappa.cohen_kappa(from_matrix(matrix), distance),
    )
    assert found.value == pytest.approx(slow.value)
    assert (found.low, found.high) == pytest.approx((slow.low, slow.high), abs=0.005)


def test_kappas_for_many_judges_equal_nltks():
    matrix = simulated(40, 4)
    task = AnnotationTask([(j, i, score) for (i, j), score in np.ndenumerate(matrix)])
    ratings = from_matrix(matrix)
    assert kappa.cohen_kappa(ratings, distances.nominal).value == pytest.approx(task.multi_kappa())
    assert kappa.fleiss_kappa(ratings.by_item).value == pytest.approx(task.pi())
    assert kappa.raw_agreement(ratings.by_item).value == pytest.approx(task.avg_Ao())


def test_overlap_counts_pairs_with_a_label_in_common():
    tally = from_matrix([[0b011, 0b110], [0b001, 0b100], [0b101, 0b101], [1, 2]]).by_item
    assert kappa.raw_agreement(tally, distances.disjoint).value == 0.5


def test_every_published_reference_case(research_data):
    folder = research_data / "ratings" / "reference"
    for name, answers in json.loads((folder / "expected.json").read_text()).items():
        rows = pd.read_csv(folder / f"{name}.csv")
        item, judge, code = (pd.factorize(rows[column])[0] for column in rows)
        score = rows["score"] if rows["score"].dtype.kind == "i" else code
        ratings = Ratings.of(item, judge, np.array(score, float))
        tally, points = ratings.by_item, len(ratings.values)
        for level, expected in answers["alpha_by_krippendorff_0.9.0"].items():
            assert alpha_value(tally, level) == pytest.approx(expected), (name, level)
        ours = {
            ("fleiss", "fleiss_kappa", "scott"): kappa.fleiss_kappa(tally),
            ("cohen", "conger"): kappa.cohen_kappa(ratings, distances.nominal),
            ("gwet",): kappa.gwet_ac(tally, points, quadratic=False),
            ("bp",): kappa.brennan_prediger(tally, points),
        }
        for keys, found in ours.items():
            for key in answers["published"].keys() & keys:
                published = np.ravel(answers["published"][key])[0]
                places = len(str(published)) - 2
                assert round(found.value, places) == published, (name, key)


@pytest.mark.parametrize("level", ["nominal", "ordinal", "interval", "ratio"])
@pytest.mark.parametrize(("panel", "missing"), [(4, 0.3), (50, 0.94)])
def test_alpha_without_each_judge_matches_computing_it_again(level, panel, missing):
    ratings = from_matrix(simulated(200, panel, missing=missing))
    slow = [alpha_value(ratings.select(ratings.judge != j).by_item, level) for j in range(panel)]
    tolerance = 5e-4 if level == "ordinal" and panel > 30 else 1e-10
    assert judges.alpha_without_each(ratings, level) == pytest.approx(slow, abs=tolerance)


def test_alpha_without_one_of_two_judges_is_undefined():
    assert np.isnan(judges.alpha_without_each(from_matrix(simulated(20, 2)), "interval")).all()


def test_a_guesser_and_a_straight_liner_agree_with_nobody():
    matrix = simulated(600, 6, signal=0.8)
    matrix[:, 4], matrix[:, 5] = np.random.default_rng(3).integers(1, 6, 600), 3
    found = judges.agreement_with_others(from_matrix(matrix), "interval")
    assert found[:4].min() > 0.45
    assert np.abs(found[4:]).max() < 0.05


def test_bias_compares_a_judge_with_others_on_the_same_items():
    found = judges.bias(from_matrix([[2, 1, N, N], [N, 4, 4, N], [5, N, 4, N], [N, N, N, 1]]))
    assert found == pytest.approx([1, -0.5, -0.5, N], nan_ok=True)
