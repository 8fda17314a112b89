"""A sample of rows must not fall into step with their order."""

import numpy as np
import pytest

import core
from core.arrays import scattered


@pytest.mark.parametrize(("count", "most"), [(0, 5), (3, 5), (501, 500), (999, 500), (200_000, 2000)])
def test_a_sample_has_distinct_rising_rows_from_the_whole_range(count, most):
    rows = scattered(count, most)
    assert len(rows) == min(count, most)
    assert (np.diff([-1, *rows, count]) > 0).all()
    assert np.diff([-1, *rows, count]).max() <= 2 * -(-count // most) + 1


def drawn(data):
    return core.sweep(data, "knn", "n_neighbors", [1], rounds=1).snapshots(0)[0].train


def test_the_rows_that_are_drawn_show_both_classes_and_no_stripes():
    assert drawn(core.dataset("moons", n=2000)).y.mean() == pytest.approx(0.5, abs=0.06)
    filled, _ = np.histogram(drawn(core.dataset("sine", n=2000)).X, 100, (-1, 1))
    assert np.count_nonzero(filled) >= 95


def test_variance_does_not_depend_on_the_order_of_a_large_tables_rows():
    rng = np.random.default_rng(0)
    noisy = np.arange(4000) % 2
    X, y = np.column_stack([10.0 * noisy, rng.random(4000)]), noisy * rng.normal(size=4000)
    result = core.sweep(core.table(X, y, copies_together=False), "knn", "n_neighbors", [4], rounds=15)
    # Half of the rows have noise of variance 1, and a mean of four neighbours keeps a quarter of it.
    assert result.parts.variance[0] == pytest.approx(1 / 8, rel=0.15)
