"""Each direct fit against the estimator that it stands for, prediction by prediction."""

import warnings
from dataclasses import replace

import numpy as np
import pytest
from sklearn.exceptions import ConvergenceWarning
from sklearn.tree import DecisionTreeClassifier

import core
from core.data.encoding import Encoder
from core.experiments.plan import plan_for
from core.experiments.sweep import default_values, sweep_of
from core.models import boosting, fitting, private_hooks, svm, trees
from core.models.catalogue import models_for
from core.models.configured import Trouble, configure
from core.models.fitting import FitData
from tests.samples import blobs, table_of

# Ties and duplicates, three classes, a target far from unit size, and one input.
DATA = {id: core.dataset(id).sample(320) for id in ("titanic", "penguins", "diabetes")} | {"sine": core.dataset("sine")}
BRIEF = {"forest": {"n_estimators": 4}, "boosting": {"n_estimators": 8}, "mlp": {"max_iter": 30}}
BRIEF["hist-boosting"] = {"max_iter": 12}


def problem_of(data, **options):
    plan, _ = plan_for(data, **options)
    rows = plan.splitter.draw(0, 0)
    encode = Encoder(rows.train.X, data.features, plan.profile.scale)
    query = encode(np.vstack([rows.train.X, rows.test.X]))
    return FitData(encode(rows.train.X), rows.train.y, query, len(data.classes), bool(data.classes)), plan.profile


def assert_as_refits(model, problem, name=None, values=()):
    found, troubles = model.predict(problem, 7, name, values)
    for i, setting in enumerate(model.along(name, values)):
        with warnings.catch_warnings(record=True, action="always") as caught:
            estimator = setting.estimator(7).fit(problem.X, problem.y)
        assert troubles[i] == (Trouble(False) if any(w.category is ConvergenceWarning for w in caught) else None)
        decided = np.full(len(problem.query), True)
        if problem.classes:
            scores = (getattr(estimator, "predict_proba", None) or estimator.decision_function)(problem.query)
            scores = np.column_stack([-scores, scores]) if scores.ndim == 1 else scores
            np.testing.assert_allclose(found.scores[i][:, estimator.classes_], scores, atol=1e-7)
            # Between equal rows of different classes, least squares ends in a tie that only rounding settles.
            decided = np.ptp(scores, axis=1) > 1e-9 if model.source == "random-features" else decided
        expected = estimator.predict(problem.query)
        np.testing.assert_allclose(found.values[i][decided], expected[decided], rtol=1e-6, atol=1e-6)


def _direct_sweeps():
    for id, data in DATA.items():
        profile = plan_for(data)[0].profile
        for model in models_for(profile).values():
            if model.direct(profile) is not fitting.refit:
                yield from ((id, model.id, n) for n in model.params_for(profile) if n not in model.shared(profile))


@pytest.mark.usefixtures("no_refits")
@pytest.mark.parametrize(("id", "model", "name"), list(_direct_sweeps()))
def test_a_direct_fit_predicts_what_the_estimator_does(id, model, name):
    problem, profile = problem_of(DATA[id])
    model = configure(model, BRIEF.get(model), profile)
    values = default_values(model, model.param(name))
    assert_as_refits(model, problem, name, list(dict.fromkeys([values[0], values[len(values) // 2], values[-1]])))


@pytest.mark.usefixtures("no_refits")
@pytest.mark.parametrize(
    "model", ["tree", "forest", "boosting", "hist-boosting", "svm", "mlp", "naive-bayes", "logistic"]
)
def test_a_class_that_the_training_rows_lack_is_never_predicted(model):
    (X, y), (_, profile) = blobs(90, classes=4), problem_of(DATA["penguins"])
    for kept in (y != 1, y > 1):
        assert_as_refits(configure(model, BRIEF.get(model), profile), FitData(X[kept], y[kept], X, 4, True))


@pytest.mark.usefixtures("no_refits")
def test_a_network_stops_where_scikit_learns_does():
    for id in ("penguins", "sine"):
        problem, profile = problem_of(DATA[id])
        model = configure("mlp", {"hidden_layer_sizes": 8, "learning_rate_init": 0.05}, profile)
        assert model.predict(problem, 7)[1] == [None]
        assert_as_refits(model, problem)


@pytest.mark.usefixtures("no_refits")
@pytest.mark.parametrize("id", ["penguins", "diabetes"])
def test_an_svm_too_large_for_a_kernel_matrix_predicts_the_same_in_blocks(id, monkeypatch):
    monkeypatch.setattr(svm, "MOST_KERNEL_ROWS", 10)
    monkeypatch.setattr(fitting, "CELLS_AT_ONCE", 1)
    problem, profile = problem_of(DATA[id])
    assert_as_refits(configure("svm", None, profile), problem, "gamma", [0.01, "scale", 3.0])


@pytest.mark.usefixtures("no_refits")
def test_an_svm_with_bumps_narrower_than_the_rounding_of_its_distances():
    X, y = blobs(80)
    X = np.tile(X, 3) * [1e7, *[1] * (3 * X.shape[1] - 1)]
    problem, profile = problem_of(table_of(np.vstack([X, X]), np.tile(y, 2)), scale=False)
    assert_as_refits(configure("svm", None, profile), problem, "gamma", [1e-15, 1.0])


@pytest.mark.usefixtures("no_refits")
def test_bins_from_a_sample_of_the_rows_follow_the_seed():
    X = np.random.default_rng(0).normal(size=(200_001, 1))
    model = configure("hist-boosting", {"max_iter": 1}, problem_of(DATA["sine"])[1])
    assert_as_refits(model, FitData(X, X[:, 0], X[:500], 0, False))


@pytest.mark.usefixtures("no_refits")
@pytest.mark.parametrize(("rows", "bins"), [(400, 127), (2000, 255)])
def test_a_small_half_of_histogram_boosting_has_half_the_bins(rows, bins):
    X = np.random.default_rng(0).normal(size=(rows, 2))
    model = configure("hist-boosting", {"max_iter": 3}, problem_of(DATA["sine"])[1])
    found, _ = model.predict(FitData(X, X.sum(axis=1), -X, 0, half=True), 7)
    twin = model.estimator(7).set_params(max_bins=bins).fit(X, X.sum(axis=1))
    assert found.values[0] == pytest.approx(twin.predict(-X))


@pytest.mark.usefixtures("no_refits")
@pytest.mark.parametrize("leaf_size", [8, 20, 60])
def test_a_half_of_histogram_boosting_is_scikit_learns_whichever_way_its_leaves_are_summed(leaf_size):
    X = np.random.default_rng(0).normal(size=(600, 3))
    y = np.exp(X[:, 0]) - np.exp(-X[:, 1])  # skewed both ways, so that leaves split off on either side
    model = configure("hist-boosting", {"max_iter": 10, "min_samples_leaf": leaf_size}, problem_of(table_of(X, y))[1])
    found, _ = model.predict(FitData(X, y, X, 0, half=True), 7)
    assert found.values[0] == pytest.approx(model.estimator(7).set_params(max_bins=127).fit(X, y).predict(X))


@pytest.mark.usefixtures("no_refits")
@pytest.mark.parametrize("classes", [0, 2, 3])
def test_a_presorted_half_boosts_as_scikit_learn_does_where_no_splits_tie(classes, monkeypatch):
    rng = np.random.default_rng(0)
    X = rng.uniform(-1, 1, (1500, 3))
    y = X.sum(axis=1) + rng.normal(0, 0.3, len(X))
    problem, profile = problem_of(table_of(X, np.digitize(y, [0, 1][: classes - 1]).astype(str) if classes else y))
    monkeypatch.setattr(boosting, "tree_grower", None)
    assert_as_refits(configure("boosting", {"n_estimators": 5, "max_depth": 2}, profile), replace(problem, half=True))


def test_quick_values_share_rounds_and_slow_ones_do_not_wait_for_each_other():
    plan, metric = plan_for(core.dataset("titanic"))
    assert len(sweep_of(plan, metric, "logistic", "C").experiments) == 1
    assert {e.candidates for e in sweep_of(plan, metric, "mlp", "alpha").experiments} == {1}


def test_a_value_that_fails_leaves_the_others_of_its_bundle_alone():
    problem, profile = problem_of(DATA["sine"])
    model = configure("mlp", {"max_iter": 5}, profile)
    with np.errstate(all="ignore"):
        found, troubles = model.predict(problem, 0, "learning_rate_init", [0.01, 1e300])
    assert [trouble.failed for trouble in troubles] == [False, True]
    assert "non-finite" in troubles[1].reason
    alone, _ = model.with_params({"learning_rate_init": 0.01}).predict(problem, 0)
    assert found.values[0] == pytest.approx(alone.values[0])


def test_the_private_hooks_are_where_they_were():
    X, y = blobs(60, classes=3)
    shape = {"criterion": "gini", "depth": 3, "leaf_size": 2, "features": 2}
    tree = private_hooks.tree_grower(X.astype(np.float32), 3, np.random.RandomState(0), **shape)(y, None)
    twin = DecisionTreeClassifier(max_depth=3, min_samples_leaf=2, max_features=2, random_state=0).fit(X, y)
    assert np.array_equal(tree.threshold, twin.tree_.threshold)
    loss = private_hooks.log_loss(2)
    assert loss.gradient(np.ones(1), loss.link.link(np.array([0.25]))) == pytest.approx(-0.75)


def test_if_a_private_hook_moves_the_numbers_stay(monkeypatch):
    problem, profile = problem_of(DATA["titanic"])
    monkeypatch.setattr(trees, "tree_grower", None)
    assert_as_refits(configure("forest", BRIEF["forest"], profile), problem, "n_estimators", [1, 3])
