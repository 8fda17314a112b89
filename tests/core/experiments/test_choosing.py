import numpy as np
import pytest
from scipy.stats import ttest_1samp

from core.experiments import statistics
from core.experiments.choosing import good_zone, verdicts


def rounds_around(means, sd):
    """Four rounds whose means and sample standard deviation are exactly these."""
    return np.array(means) + sd * np.sqrt(3 / 4) * np.array([[1], [-1], [1], [-1]])


def test_the_zone_spans_the_values_within_a_standard_error():
    errors = rounds_around([0.40, 0.215, 0.225, 0.20, 0.21, 0.23], sd=0.04)
    zone = good_zone(errors, constant=0.5, overlap=0)
    assert (zone.first, zone.best, zone.last, zone.tolerance) == (1, 3, 4, pytest.approx(0.02))
    assert verdicts(np.linspace(0.4, 0, 6), errors.mean(axis=0), zone) == ["underfit", *["good"] * 4, "overfit"]


def test_overlapping_splits_widen_the_zone():
    zone = good_zone(rounds_around([0.23, 0.20], sd=0.04), constant=0.5, overlap=3 / 7)
    assert (zone.first, zone.tolerance) == (0, pytest.approx(0.04 * np.sqrt(1 / 4 + 3 / 7)))


def test_two_percent_of_the_gain_counts_when_that_is_more():
    zone = good_zone(rounds_around([0.125, 0.115, 0.1], sd=0.001), constant=1.1, overlap=0)
    assert (zone.first, zone.tolerance) == (1, pytest.approx(0.02))


def test_statistics_pass_over_missing_rounds():
    values = np.random.default_rng(0).normal(size=(12, 3))
    values[[1, 5], 0] = np.nan
    assert statistics.spread(values) == pytest.approx(np.nanstd(values, axis=0, ddof=1))
    assert statistics.quantile(values, 0.9) == pytest.approx(np.nanquantile(values, 0.9, axis=0))
    high = ttest_1samp(values, 0, nan_policy="omit").confidence_interval().high
    assert statistics.mean(values) + statistics.margin(values, 0) == pytest.approx(high)
