import numpy as np
import pytest
from scipy.stats import sem

from core.experiments import choosing, statistics

SWING = np.sqrt(3 / 4) * np.array([1, -1, 1, -1])


def excess(behind, sd, overlap=0.0):
    """Four rounds with much luck in common, in which the differences have exactly this mean and spread."""
    best = 0.2 + 0.1 * SWING[::-1]
    return choosing.excess((best + 0.2 * behind + sd * SWING)[:, None], best, np.full(4, 0.5), overlap)


@pytest.mark.parametrize(
    ("behind", "sd", "tied", "good"),
    [
        (0.02, 0.02, True, True),
        (0.02, 0.002, False, True),
        (0.04, 0.2, False, True),
        (0.10, 0.06, False, True),
        (0.10, 0.02, False, False),
        (0.20, 0.50, False, False),
    ],
)
def test_a_tie_needs_both_bounds_and_good_needs_one(behind, sd, tied, good):
    found = excess(behind, sd)
    assert (found.tied[0], found.good[0]) == (tied, good)


def test_the_standard_error_is_of_paired_differences_with_the_overlap_term():
    assert excess(0.1, 0.04, 3 / 7).standard_error == pytest.approx(0.04 * np.sqrt(1 / 4 + 3 / 7))


def test_no_choice_falls_on_a_candidate_that_has_a_wild_round():
    test = np.tile([0.30, 0.25], (10, 1))
    test[3, 1] = 1e6
    constant, validation = np.full(10, 0.5), np.tile([0.3, 0.2], (10, 1))
    assert test[range(len(test)), choosing.chosen_by_other_rounds(test, constant)] == pytest.approx(0.3)
    assert test[range(len(test)), choosing.chosen_by_validation(test, validation, constant)] == pytest.approx(0.3)


def test_statistics_pass_over_missing_rounds():
    values = np.random.default_rng(0).normal(size=(12, 3))
    values[[1, 5], 0] = np.nan
    assert statistics.spread(values) == pytest.approx(np.nanstd(values, axis=0, ddof=1))
    assert statistics.quantile(values, 0.9) == pytest.approx(np.nanquantile(values, 0.9, axis=0))
    assert statistics.standard_error(values, 0) == pytest.approx(sem(values, nan_policy="omit"))
