"""The order of neighbours and their majority, against a stable sort of every distance."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from core.models.nearest import most_are_marked, nearest


def by_sorting(X, query, k):
    return cdist(query, X, "sqeuclidean").argsort(axis=1, kind="stable")[:, :k]


def assert_exact(X, query, k, order):
    assert (nearest(X, query, k) == order).all()
    ks = np.arange(k, 0, -1)
    for share in (0, 0.1, 0.5, 1):
        marked = np.random.default_rng(0).random(len(X)) < share
        marked[:2] = True, False
        most = [2 * marked[order[:, :each]].sum(axis=1) > each for each in ks]
        assert (most_are_marked(X, marked, query, ks) == most).all()


@pytest.mark.parametrize("scale", [1, 1e-25, 1e12, 1e19, 1e30])
@pytest.mark.parametrize(("rows", "columns", "k"), [(2, 1, 1), (256, 2, 30), (257, 3, 5), (40, 9, 40), (3000, 2, 12)])
def test_the_order_is_exact_at_any_scale(rows, columns, k, scale):
    rng = np.random.default_rng(rows)
    X = scale * (rng.normal(size=(rows, columns)) + 100)
    query = np.vstack([X[:200], scale * (3 * rng.normal(size=(300, columns)) + 100)])
    assert_exact(X, query, k, by_sorting(X, query, k))


def test_rows_too_close_for_single_precision_are_told_apart():
    rng = np.random.default_rng(0)
    X = np.repeat(rng.normal(size=(50, 2)), 4, axis=0) + 1e-6 * rng.normal(size=(200, 2))
    X[0] = 1e4
    assert_exact(X, X[1:], 3, by_sorting(X, X[1:], 3))


def test_the_earlier_row_wins_a_tie_whatever_the_rounding():
    X = np.random.default_rng(0).integers(0, 12, (150, 2))
    assert_exact(X * 0.1, X * 0.1, 9, by_sorting(X, X, 9))
