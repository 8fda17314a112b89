"""Each shared fit against plain scikit-learn refits on the same rounds."""

import warnings

import numpy as np
import pytest
from sklearn.compose import TransformedTargetRegressor
from sklearn.ensemble import (
    GradientBoostingClassifier,
    GradientBoostingRegressor,
    HistGradientBoostingClassifier,
    HistGradientBoostingRegressor,
    RandomForestClassifier,
    RandomForestRegressor,
)
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import Lasso, Ridge, RidgeClassifier
from sklearn.model_selection import validation_curve
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, PolynomialFeatures, StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import core
from core.data.splitters import FreshDraws
from tests.samples import blobs, splits, table_of

pytestmark = pytest.mark.usefixtures("no_refits")

X, LABELS = blobs(150, classes=3)
CLASSES, TWO = table_of(X, LABELS), table_of(X, LABELS % 2)
AMOUNTS = table_of(X, 50 + 9 * X[:, 0] * X[:, 1] + 5 * X[:, 2] + np.random.default_rng(1).normal(size=150))
ONE_INPUT = AMOUNTS.with_features(["f2"])
SCORING = {"accuracy": "accuracy", "mse": "neg_mean_squared_error", "log-loss": "neg_log_loss", "roc-auc": "roc_auc"}
NETWORK = {"random_state": 0, "learning_rate_init": 0.02, "n_iter_no_change": 10**9}


def refits(data, estimator, name, values, metric, rounds=1):
    pipeline = make_pipeline(StandardScaler(), estimator)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        scores = validation_curve(
            pipeline,
            data.X,
            data.y,
            param_name=f"{pipeline.steps[-1][0]}__{name}",
            param_range=values,
            cv=splits(data, rounds),
            scoring=SCORING[metric],
        )
    return np.abs(scores).mean(axis=2)


def assert_same(result, expected, **tolerance):
    assert np.array([result.train, result.test]) == pytest.approx(expected, **(tolerance or {"abs": 1e-9}))


@pytest.mark.parametrize(
    ("data", "model", "estimator", "name", "values", "metric"),
    [
        (CLASSES, "knn", KNeighborsClassifier(), "n_neighbors", range(1, 31), "accuracy"),
        (CLASSES, "knn", KNeighborsClassifier(), "n_neighbors", [1, 4, 20], "log-loss"),
        (TWO, "knn", KNeighborsClassifier(), "n_neighbors", [2, 7], "roc-auc"),
        (TWO, "knn", KNeighborsClassifier(), "n_neighbors", [1, 2, 7, 30, 4], "accuracy"),
        (AMOUNTS, "knn", KNeighborsRegressor(), "n_neighbors", [9, 1, 4], "mse"),
        (CLASSES, "forest", RandomForestClassifier(random_state=0), "n_estimators", [1, 2, 15], "accuracy"),
        (TWO, "forest", RandomForestClassifier(random_state=0), "n_estimators", [3, 8], "log-loss"),
        (AMOUNTS, "forest", RandomForestRegressor(random_state=0), "n_estimators", [1, 15], "mse"),
        (CLASSES, "boosting", GradientBoostingClassifier(random_state=0), "n_estimators", [1, 15], "log-loss"),
        (TWO, "boosting", GradientBoostingClassifier(random_state=0), "n_estimators", [1, 5, 30], "accuracy"),
        (AMOUNTS, "boosting", GradientBoostingRegressor(random_state=0), "n_estimators", [1, 30], "mse"),
        (CLASSES, "hist-boosting", HistGradientBoostingClassifier(min_samples_leaf=11), "max_iter", [1, 9], "log-loss"),
        (AMOUNTS, "hist-boosting", HistGradientBoostingRegressor(min_samples_leaf=11), "max_iter", [1, 20], "mse"),
        (CLASSES, "mlp", MLPClassifier(**NETWORK), "max_iter", [1, 7, 40], "log-loss"),
        (AMOUNTS, "ridge", Ridge(), "alpha", [1e-3, 10, 1e4], "mse"),
        (CLASSES, "ridge", RidgeClassifier(), "alpha", [1e-3, 10, 1e4], "accuracy"),
        (TWO, "ridge", RidgeClassifier(), "alpha", [1e-3, 1e3], "roc-auc"),
        (CLASSES, "svm", SVC(), "C", [0.1, 1, 100], "accuracy"),
        (TWO, "svm", SVC(), "gamma", [0.01, 1, 10], "roc-auc"),
        (AMOUNTS, "tree", DecisionTreeRegressor(random_state=0), "min_samples_leaf", [1, 5, 20], "mse"),
        (AMOUNTS, "lasso", Lasso(), "alpha", [1e-3, 0.5, 100], "mse"),
    ],
)
def test_a_shared_fit_equals_refits(data, model, estimator, name, values, metric):
    result = core.sweep(data, model, name, values, rounds=1, metric=metric)
    assert len(result.experiments) == 1
    assert_same(result, refits(data, estimator, name, list(values), metric))


def test_neighbours_equal_refits_in_many_dimensions():
    data = core.dataset("redundant-1k")
    result = core.sweep(data, "knn", "n_neighbors", [1, 2, 30], rounds=2, scale=True)
    assert_same(result, refits(data, KNeighborsClassifier(), "n_neighbors", [1, 2, 30], "accuracy", 2))


def test_epochs_equal_refits_on_a_scaled_target():
    network = TransformedTargetRegressor(MLPRegressor(**NETWORK), transformer=StandardScaler())
    result = core.sweep(AMOUNTS, "mlp", "max_iter", [2, 30], rounds=1)
    assert_same(result, refits(AMOUNTS, network, "regressor__max_iter", [2, 30], "mse"), rel=1e-9)


def test_ridge_on_one_input_equals_refits_on_its_powers():
    powers = make_pipeline(MinMaxScaler((-1, 1)), PolynomialFeatures(15), Ridge())
    result = core.sweep(ONE_INPUT, "ridge", "alpha", [1e-4, 1], rounds=2)
    assert_same(result, refits(ONE_INPUT, powers, "ridge__alpha", [1e-4, 1], "mse", 2), rel=1e-6)


@pytest.mark.parametrize(
    ("model", "estimator", "params"),
    [
        ("tree", DecisionTreeRegressor(random_state=0), {}),
        ("forest", RandomForestRegressor(5, random_state=0), {"n_estimators": 5}),
    ],
)
def test_depths_equal_refits_where_splits_cannot_tie(model, estimator, params):
    depths = [1, 2, 3, 5, 8, None]
    result = core.sweep(ONE_INPUT, model, "max_depth", depths, rounds=1, params=params)
    assert_same(result, refits(ONE_INPUT, estimator, "max_depth", depths, "mse"))


def test_depths_are_close_to_refits_where_splits_tie():
    data, depths = core.dataset("redundant-1k"), [1, 3, 6, 10]
    expected = refits(data, DecisionTreeClassifier(random_state=0), "max_depth", depths, "accuracy", 15)
    assert_same(core.sweep(data, "tree", "max_depth", depths, rounds=15), expected, abs=0.006)


def test_degrees_equal_numpys_least_squares():
    data = core.dataset("sine", n=30)
    rows, result = FreshDraws(data).draw(0, 0), core.sweep(data, "polynomial", "degree", range(16), rounds=1)
    for degree in range(16):
        curve = np.polynomial.Legendre.fit(rows.train.X[:, 0], rows.train.y, degree)
        assert result.train[degree] == pytest.approx(np.mean((curve(rows.train.X[:, 0]) - rows.train.y) ** 2))
        assert result.test[degree] == pytest.approx(np.mean((curve(rows.test.X[:, 0]) - data.truth.values) ** 2) + 0.09)


def test_training_error_never_rises_with_degree_far_from_the_origin():
    x = np.random.default_rng(0).uniform(170, 520, 60)
    data = table_of(x, np.sin(x / 40) + np.random.default_rng(1).normal(0, 0.2, 60))
    result = core.sweep(data, "polynomial", "degree", range(1, 21), rounds=5, scale=False)
    assert (np.diff(result.by_round(0), axis=1) <= 1e-12).all()


def test_degree_n_minus_one_passes_through_every_point():
    result = core.sweep(core.dataset("sine", n=20, inputs="random"), "polynomial", "degree", [18, 19], rounds=5)
    assert result.train[0] > result.train[1] == 0


@pytest.mark.parametrize(
    ("id", "model", "name", "value", "others"),
    [
        ("titanic", "knn", "n_neighbors", 1, [2, 60]),
        ("titanic", "tree", "max_depth", 4, [1, 20]),
        ("iris", "forest", "n_estimators", 3, [1, 9]),
        ("iris", "boosting", "n_estimators", 3, [1, 9]),
        ("iris", "mlp", "max_iter", 5, [1, 30]),
        ("sine", "polynomial", "degree", 5, [1, 15]),
        ("diabetes", "lasso", "alpha", 0.1, [1e-3, 10]),
        ("iris", "svm", "C", 1, [0.01, 100]),
        ("diabetes", "svm", "gamma", 0.1, [1e-3, 10]),
        ("diabetes", "tree", "min_samples_leaf", 200, [1, 9]),
        ("iris", "random-features", "alpha", 0.1, [0, 10]),
    ],
)
def test_a_values_numbers_do_not_depend_on_the_range_around_it(id, model, name, value, others):
    alone, among = (core.sweep(core.dataset(id), model, name, [value, *more], rounds=2) for more in ([], others))
    assert among.to_frame().iloc[0].to_dict() == pytest.approx(alone.to_frame().iloc[0].to_dict(), nan_ok=True)
