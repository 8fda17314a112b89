import numpy as np
import pandas as pd
import pytest
from sklearn.dummy import DummyRegressor
from sklearn.ensemble import BaggingRegressor
from sklearn.linear_model import LinearRegression
from sklearn.neighbors import KNeighborsRegressor
from sklearn.tree import DecisionTreeRegressor

import core
from core.decomposition import classification_with_truth, disagreement, variance_of_votes
from core.wording.measures import bias_label
from tests.samples import table_of


def test_one_tree_and_ten_bagged_trees_match_scikit_learns_example():
    data = core.dataset("bumps", n=50, noise=0.1, inputs="random")
    tree = core.compare(data, ["tree"], rounds=400)
    bagged = core.compare(data, [BaggingRegressor(DecisionTreeRegressor())], rounds=100)
    # The published figures come from 50 repeats. Their error is about 0.001, and their bias² is not corrected.
    for result, published in ((tree, (0.0255, 0.0003, 0.0152)), (bagged, (0.0196, 0.0004, 0.0092))):
        assert (result.test[0], result.parts.variance[0]) == pytest.approx(published[::2], abs=0.0015)
        assert result.parts.bias[0] == pytest.approx(published[1], abs=0.0003)
        assert result.parts.noise[0] == pytest.approx(0.0098, abs=0.0003)


def test_two_points_of_a_sine_match_abu_mostafa():
    data = core.dataset("sine", n=2, noise=0, inputs="random")
    bias, variance, noise = core.sweep(data, "polynomial", "degree", [0, 1], rounds=3000).parts
    assert bias == pytest.approx([0.5, 0.207], abs=0.012)
    assert variance == pytest.approx([0.25, 1.676], rel=0.07)
    assert list(noise) == [0, 0]


def test_variance_matches_the_closed_forms_on_fixed_inputs():
    data, ks, degrees = core.dataset("sine", n=40, noise=0.5, inputs="fixed"), np.array([1, 3, 9]), np.array([0, 3, 9])
    assert core.sweep(data, "knn", "n_neighbors", ks, rounds=600).parts.variance == pytest.approx(0.25 / ks, rel=0.05)
    fitted = core.sweep(data, "polynomial", "degree", degrees, rounds=1500).parts.variance
    assert fitted == pytest.approx((degrees + 1) * 0.25 / 40, rel=0.08)


@pytest.mark.parametrize(
    ("n", "rounds", "errors", "tolerance"), [(8, 500, (0.24, 0.23, 0.17), 0.013), (200, 40, (0.13, 0.15, 0.15), 0.005)]
)
def test_gaussian_classifiers_match_the_reference(n, rounds, errors, tolerance):
    forms = ["full", "diagonal", "identity"]
    result = core.sweep(core.dataset("gaussians", n=n), "gaussian", "covariance", forms, rounds=rounds)
    assert 1 - result.test == pytest.approx(errors, abs=tolerance)
    assert result.parts.noise == pytest.approx(0.13, abs=0.003)
    assert result.parts.bias == pytest.approx([0, 0.02, 0.02], abs=0.006)
    if n == 8:
        assert result.parts.variance == pytest.approx([0.11, 0.08, 0.02], abs=tolerance)


@pytest.mark.parametrize(("id", "rounds"), [("moons", 1), ("moons", 2), ("sine", 1)])
def test_a_tree_is_not_given_a_variance_of_zero_for_want_of_fits(id, rounds):
    assert np.isnan(core.compare(core.dataset(id), ["tree"], rounds=rounds).parts).all()


@pytest.mark.parametrize(("id", "rounds"), [("moons", 3), ("moons", 12), ("sine", 2), ("sine", 12)])
def test_the_parts_add_up_to_the_test_error(id, rounds):
    result = core.sweep(core.dataset(id, noise=0.4), "tree", "max_depth", [1, 4, None], rounds=rounds)
    assert sum(result.parts) == pytest.approx(result.test_loss, abs=1e-12)
    assert (result.parts.bias >= 0).all()


def test_a_constant_that_is_off_by_two_has_squared_bias_four():
    X = np.random.default_rng(0).normal(size=60)
    data = table_of(X, 5 + 1e-9 * X, task="regression")
    result = core.compare(data, [DummyRegressor(strategy="constant", constant=7)], rounds=3)
    assert (result.parts.bias[0], result.parts.variance[0]) == pytest.approx((4, 0))
    assert bias_label(result).startswith("Bias²")


def surface(count, rng):
    X = rng.random((count, 3))
    return X, 10 * np.sin(np.pi * X[:, 0] * X[:, 1]) + 5 * X[:, 2] + rng.normal(size=count)


@pytest.mark.parametrize(
    ("model", "oracle"),
    [(("knn", {"n_neighbors": 1}), KNeighborsRegressor(1)), (("ridge", {"alpha": 1e-6}), LinearRegression())],
)
@pytest.mark.parametrize(("options", "tables", "tolerance"), [({}, 36, 0.1), ({"cv": 5}, 20, 0.25)])
def test_a_table_gives_the_variance_of_fresh_full_size_training_sets(model, oracle, options, tables, tolerance):
    """One table's estimate is off by about a fifth. Folds measure it on five sixths of their training rows."""
    rng = np.random.default_rng(0)
    results = [core.compare(table_of(*surface(300, rng)), [model], scale=False, **options) for _ in range(tables)]
    X, _ = surface(1000, rng)
    fits = [oracle.fit(*surface(results[0].plan.profile.rows, rng)).predict(X) for _ in range(400)]
    measured = np.mean([result.parts.variance[0] for result in results])
    assert measured == pytest.approx(np.var(fits, axis=0, ddof=1).mean(), rel=tolerance)


@pytest.mark.parametrize("split", [{}, {"groups": "g"}, {"time": "g"}])
@pytest.mark.parametrize("classes", [False, True])
def test_a_tables_bars_add_up_to_its_curve_up_to_the_largest_k(split, classes):
    X, y = surface(90, np.random.default_rng(1))
    frame = pd.DataFrame(X).assign(y=y > np.median(y) if classes else y, g=np.arange(90) * 7 % 30)
    result = core.sweep(
        core.table(frame, "y", features=[0, 1, 2], **split), "knn", "n_neighbors", range(1, 99), rounds=6
    )
    assert result.values[-1] >= 57
    assert result.parts.bias + result.parts.variance == pytest.approx(result.test_loss, abs=1e-12)
    assert np.min(result.parts[:2]) >= 0


def test_the_bars_of_auto_mpg_are_as_flat_as_its_curve():
    result = core.sweep(core.dataset("auto-mpg", features=["horsepower"]), "polynomial", "degree", range(2, 11))
    assert np.ptp(result.parts.bias) < 0.1 * result.test.min()
    assert result.parts.variance.max() < 0.1 * result.test.min()


def test_class_variance_equals_the_one_hot_formulas():
    fits = np.random.default_rng(0).integers(3, size=(6, 200))
    one_hot = np.eye(3)[fits]
    assert disagreement(fits[0], fits[1], 3) == pytest.approx(((one_hot[0] - one_hot[1]) ** 2).sum(axis=1) / 4)
    assert variance_of_votes(one_hot.sum(axis=0).T) == pytest.approx(one_hot.var(axis=0, ddof=1).sum(axis=1) / 2)


def test_variance_is_negative_where_the_majority_is_wrong_and_a_tie_counts_half():
    parts = classification_with_truth(np.array([[3, 2], [1, 2]]), np.array([[0.1, 0.1], [0.9, 0.9]]))
    assert np.array(parts) == pytest.approx(np.array([[0.8, 0.4], [-0.2, 0], [0.1, 0.1]]))
