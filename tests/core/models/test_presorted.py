import numpy as np
import pytest
from sklearn.tree import DecisionTreeRegressor

from core.models.presorted import Presorted, pays_to_presort


def grown(rows, residuals, depth, seed=0):
    return Presorted(np.ascontiguousarray(rows, np.float32), len(residuals), depth, np.random.RandomState(seed))(
        residuals
    )


def squared_error(residuals, leaves):
    return sum(residuals[leaves == leaf].var() * (leaves == leaf).sum() for leaf in set(leaves))


@pytest.mark.parametrize("seed", range(8))
def test_each_level_takes_the_split_that_scikit_learn_finds_best_in_each_node(seed):
    rng = np.random.default_rng(seed)
    smooth = rng.normal(size=(60, 3))
    X = np.column_stack([smooth, smooth.round(), smooth[:, 0] > 1, np.ones(60), 1e-9 * smooth[:, 1]])[:, seed % 4 :]
    residuals = (smooth[:, 0] + rng.normal(size=60)).round(0 if seed % 2 else 9) + 100 * (seed > 3)
    above = np.zeros(60, int)
    for depth in range(1, 8):
        leaves, means = grown(X, residuals, depth)
        assert means == pytest.approx([residuals[leaves == leaf].mean() for leaf in range(len(means))])
        for rows in (above == node for node in set(above)):
            best = DecisionTreeRegressor(max_depth=1).fit(X[rows], residuals[rows]).apply(X[rows])
            assert len(set(leaves[rows])) == len(set(best))
            assert squared_error(residuals[rows], leaves[rows]) == pytest.approx(squared_error(residuals[rows], best))
        above = leaves


def test_new_rows_get_scikit_learns_predictions_where_no_splits_tie():
    rng = np.random.default_rng(0)
    rows = rng.uniform(-1, 1, (2000, 4)).round(2)
    residuals = rows[:1000].sum(axis=1) + rng.normal(0, 0.1, 1000)
    leaves, means = grown(rows, residuals, 4)
    assert means[leaves] == pytest.approx(DecisionTreeRegressor(max_depth=4).fit(rows[:1000], residuals).predict(rows))


def test_equally_good_columns_are_taken_equally_often():
    rows = np.array([[0, 0], [1, 1], [2, 2], [0, 2]])
    leaves = np.array([grown(rows, np.array([0.0, 0, 1]), 1, seed)[0] for seed in range(200)])
    assert 0.4 < (leaves[:, 3] == leaves[:, 0]).mean() < 0.6


def test_only_many_distinct_values_are_worth_presorting():
    X = np.random.default_rng(0).normal(size=(350, 20))
    assert [pays_to_presort(inputs) for inputs in (X, X[:50], X[:, :2], X > 0)] == [True, False, False, False]
