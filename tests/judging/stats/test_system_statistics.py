import numpy as np
import pytest
from scipy import stats

from benchmarks import coverage
from judging.stats import correlation, permutation, planning, variance_filter
from judging.stats.estimate import mean_over_prompts, proportion
from tests.ratings import N, from_matrix, simulated


def test_correlations_by_prompt_equal_scipys():
    random = np.random.default_rng(1)
    x, y = random.integers(1, 6, (2, 20, 8)).astype(float)
    pairs = (np.repeat(np.arange(20), 8), x.ravel(), y.ravel(), 20)
    spearman = [stats.spearmanr(a, b).statistic for a, b in zip(x, y, strict=True)]
    assert correlation.spearman_by(*pairs) == pytest.approx(spearman)
    assert correlation.pearson_by(*pairs) == pytest.approx(stats.pearsonr(x, y, axis=1).statistic)
    assert correlation.kl_by(*pairs) == pytest.approx(stats.entropy(x, y, base=2, axis=1))


def test_a_pooled_correlation_has_an_interval_like_fishers():
    x, noise = np.random.default_rng(1).normal(size=(2, 500))
    found, expected = (
        correlation.pooled_pearson(x, x + noise, np.arange(500)),
        stats.pearsonr(x, x + noise),
    )
    assert found.value == pytest.approx(expected.statistic)
    assert (found.low, found.high) == pytest.approx(expected.confidence_interval(), abs=0.01)
    ranks = correlation.pooled_spearman(x, noise, np.arange(500))
    assert ranks.value == pytest.approx(stats.spearmanr(x, noise).statistic)


def test_repeating_a_prompts_outputs_does_not_narrow_its_interval():
    values = np.random.default_rng(1).normal(size=30)
    found = mean_over_prompts(np.repeat(values, 5), np.repeat(np.arange(30), 5))
    assert (found.low, found.high) == pytest.approx(
        stats.ttest_1samp(values, 0).confidence_interval()
    )


@pytest.mark.parametrize("hits", [0, 7, 20])
def test_shares_have_wilsons_interval(hits):
    found = proportion(hits, 20)
    expected = stats.binomtest(hits, 20).proportion_ci(method="wilson")
    assert (found.low, found.high) == pytest.approx(expected)


@pytest.mark.parametrize(("pairs", "tolerance"), [(9, 1e-12), (60, 0.02), (1100, 0.02)])
def test_the_permutation_test_agrees_with_scipys(pairs, tolerance):
    gaps = np.random.default_rng(4).choice([-2, -1, 1, 2], pairs) / 3 + 0.5 / pairs**0.5
    expected = stats.permutation_test(
        (gaps,), np.sum, permutation_type="samples", n_resamples=4000, rng=1, batch=500
    )
    assert permutation.paired_permutation_p(gaps, 1) == pytest.approx(
        expected.pvalue, abs=tolerance
    )


def test_no_differences_give_a_p_of_one():
    assert permutation.paired_permutation_p(np.zeros(30), 1) == 1


def test_equal_systems_are_told_apart_one_time_in_twenty():
    alarms, covered = coverage.equal_systems(np.random.default_rng(1), 800, 50)
    assert (alarms, covered) == pytest.approx((0.05, 0.95), abs=0.02)


def test_holms_correction():
    adjusted = permutation.holm(np.array([0.01, 0.04, 0.03, 0.005]))
    assert adjusted == pytest.approx([0.03, 0.06, 0.06, 0.02])


def test_an_sd_exactly_at_the_threshold_is_dropped():
    sd = variance_filter.sample_sd(from_matrix([[0.1, 0.1, 0.1, 0.4], [0.3, N, N, N]]).by_item)
    assert variance_filter.dropped(sd, 0.15).tolist() == [True, False]


@pytest.mark.parametrize(("judges", "lifted"), [(5, 0.17), (3, 0.49)])
def test_the_filter_lifts_random_judges(judges, lifted):
    ratings = from_matrix(np.random.default_rng(1).integers(1, 6, (4000, judges)))
    found = variance_filter.alpha_by_chance(ratings, "interval", 1.5, seed=1)
    assert found.value == pytest.approx(lifted, abs=0.02)


def test_shuffling_keeps_the_ratings_and_each_items_number_of_them():
    ratings = from_matrix(simulated(50, 5, missing=0.3)).pairable()
    (dealt,) = variance_filter.shuffles(ratings, 1, seed=1)
    assert sorted(dealt.sizes) == sorted(ratings.by_item.sizes)
    assert dealt.margins.tolist() == ratings.by_item.margins.tolist()


def test_prompts_for_a_difference_match_the_textbook_paired_test():
    spread = planning.Spread(variance=1, noise=0.75, judges=3)
    assert planning.prompts_for_difference(spread, 3, 0.5) == 34
    assert spread.with_judges(9) == 0.5
