from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier

import core
from core.experiments.rounds import TEST
from core.wording.notes import general_notes, training_error_note
from tests.samples import blobs, table_of


def test_neighbours_on_the_redundant_table_match_the_reference():
    result = core.sweep(core.dataset("redundant-1k"), "knn", "n_neighbors", range(1, 31))
    assert result.test[[2, -1]] == pytest.approx([0.92, 0.89], abs=0.01)
    assert result.test[2] == pytest.approx(result.test.max(), abs=0.003)
    assert (np.diff(result.ratio[[0, 2, 9, 29]]) > 0).all()
    assert result.verdict(30) == "underfit"


def test_depths_on_the_redundant_table_match_the_reference():
    result = core.sweep(core.dataset("redundant-1k"), "tree", "max_depth", range(1, 21))
    assert result.test[[0, -1]] == pytest.approx([0.77, 0.86], abs=0.007)
    assert (np.diff(result.ratio[:12]) < 0).all()
    assert 5 <= result.recommended <= 9
    assert list(result.to_frame()) == [
        "value",
        "train",
        "test",
        "train_sd",
        "test_sd",
        "gap",
        "ratio",
        "bias",
        "variance",
        "noise",
    ]
    assert result.to_frame().noise.isna().all()


def test_titanic_matches_the_reference():
    def errors(*features):
        result = core.sweep(core.dataset("titanic", features=features), "tree", "max_depth", range(1, 21))
        return 1 - result.train, 1 - result.test

    assert np.array(errors("sex")) == pytest.approx(0.22, abs=0.007)
    assert np.array(errors("age"))[:, [0, -1]].ravel() == pytest.approx([0.37, 0.33, 0.37, 0.40], abs=0.012)
    assert np.array(errors("age", "sex"))[:, -1] == pytest.approx([0.19, 0.24], abs=0.007)
    train, test = errors("age", "sex", "pclass")
    assert (train[-1], test.min(), test[2]) == pytest.approx((0.15, 0.21, 0.21), abs=0.01)


def test_double_descent_has_its_spike_and_is_not_called_underfit_there():
    data = core.dataset("linear", n=40, noise=0.3)
    result = core.sweep(data, "random-features", "width", [2, 10, 20, 30, 40, 80, 400], rounds=100)
    assert result.test[[2, -1]] == pytest.approx([0.30, 0.25], abs=0.04)
    assert np.median(result.by_round(TEST)[:, 4]) > 10 * result.test[2]
    assert result.test[4] > 100
    assert [result.verdict(width) for width in (2, 40, 400)] == ["underfit", "overfit", "good"]


def test_the_same_seed_gives_the_same_numbers_in_any_order_of_work():
    def frame(seed, executor=None):
        options = {"rounds": 12, "seed": seed, "executor": executor}
        return core.sweep(core.dataset("bumps"), "tree", "min_samples_leaf", [1, 3, 9], **options).to_frame()

    with ThreadPoolExecutor(3) as executor:
        assert frame(1, executor).equals(frame(1))
    assert not frame(2).equals(frame(1))


@pytest.mark.parametrize("labels", [("no", "yes"), (-1, 1), (False, True)])
def test_any_labels_work_and_keep_their_names(labels):
    X, y = blobs()
    data = table_of(X, np.array(labels)[y])
    assert data.classes == tuple(map(str, labels))
    scores = [core.sweep(d, "knn", "n_neighbors", [5], rounds=3).test for d in (data, table_of(X, y))]
    assert scores[0] == scores[1]


def test_a_class_of_one_row_is_named_and_the_run_goes_on():
    data = table_of(blobs(100)[0], ["a", "b"] * 49 + ["a", "lonely"])
    result = core.sweep(data, "tree", "max_depth", [1, 3], rounds=5, metric="log-loss")
    assert np.isfinite(result.test).all()
    assert '"lonely" has only one row' in general_notes(result)[0]


def test_the_range_ends_at_the_largest_k_that_fits():
    result = core.sweep(table_of(*blobs(30)), "knn", "n_neighbors", range(1, 51), rounds=3)
    assert result.values == tuple(range(1, 22))
    assert result.to_frame().drop(columns="noise").notna().all(axis=None)
    assert "The range ends at k = 21" in result.notices[0]


def test_zero_training_error_is_explained_and_so_is_its_absence():
    clean, twins = (core.sweep(core.dataset(id), "knn", "n_neighbors", [1], rounds=2) for id in ("moons", "titanic"))
    assert clean.train[0] == 1 > twins.train[0]
    assert "its own nearest neighbour" in training_error_note(clean, 0)
    assert "same features but different targets" in training_error_note(twins, 0)


@pytest.mark.parametrize(("metric", "said"), [("accuracy", True), ("log-loss", False)])
def test_training_error_is_called_zero_only_in_a_metric_that_shows_it(metric, said):
    result = core.sweep(core.dataset("breast-cancer"), "boosting", "n_estimators", [60], rounds=1, metric=metric)
    assert result.train_loss[0] == 0
    assert (training_error_note(result, 0) is not None) == said


def test_one_round_of_a_generator_has_no_other_to_choose_for_it():
    assert np.isnan(core.sweep(core.dataset("sine"), "polynomial", "degree", rounds=1).expected)


@pytest.mark.parametrize("seed", range(3))
def test_shuffled_labels_give_no_signal(seed):
    X, y = blobs(200)
    data = table_of(X, np.random.default_rng(seed).permutation(y))
    result = core.sweep(data, "forest", "max_depth", [1, 4, None], params={"n_estimators": 10}, rounds=10)
    assert set(result.verdicts) == {"no-signal"}


class OneColumn(ClassifierMixin, BaseEstimator):
    """1-NN on one column."""

    def __init__(self, column=0):
        self.column = column

    def fit(self, X, y):
        self.x_, self.y_ = X[:, self.column], y
        return self

    def predict(self, X):
        return self.y_[np.abs(X[:, [self.column]] - self.x_).argmin(axis=1)]


def test_expected_is_honest_where_the_best_score_flatters():
    scores = []
    for seed in range(60):
        rng = np.random.default_rng(seed)
        data = table_of(rng.normal(size=(40, 30)), rng.permutation(40) % 2)
        result = core.sweep(data, OneColumn(), "column", range(30), rounds=2, scale=False)
        scores.append((result.expected, result.test.max()))
    expected, best = np.mean(scores, axis=0)
    assert expected == pytest.approx(0.5, abs=0.035)  # 2.5 standard errors
    assert best > 0.65


def test_expected_does_not_choose_a_value_that_the_curve_rules_out():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(2000, 2))
    # A half learns half as much under these penalties, so on halves the two are within 3%.
    result = core.sweep(table_of(X, X[:, 0] + rng.normal(0, 0.1, 2000)), "ridge", "alpha", [35_000, 70_000], rounds=5)
    assert 1.03 < result.test[1] / result.test[0] < 1.05
    assert result.errors_after_choosing(result.metric).mean() == pytest.approx(result.test[1])
    assert result.expected == pytest.approx(result.test[0])


def test_expected_is_never_better_than_the_best():
    result = core.sweep(core.dataset("penguins"), "logistic", "C", metric="roc-auc", rounds=10)
    assert result.expected <= result.test.max() < 1


def test_doubling_every_row_leaves_the_test_error_as_it_was():
    X, y = blobs(300, spread=1.1)
    tables = table_of(X, y), table_of([*X, *X], [*y, *y]), table_of([*X, *X], [*y, *y], copies_together=False)
    once, twice, leaky = (1 - core.sweep(table, "knn", "n_neighbors", [1]).test[0] for table in tables)
    assert twice == pytest.approx(once, abs=0.02)
    assert leaky < once / 2


def test_equal_passengers_are_split_as_different_people():
    titanic = core.dataset("titanic")
    frame = pd.DataFrame({"pclass": titanic.X[:, 0], "sex": titanic.X[:, 1], "survived": titanic.y})
    data = core.table(frame, "survived")
    assert data.groups is None
    assert 1 - core.sweep(data, "tree", "max_depth", [1]).test[0] == pytest.approx(0.22, abs=0.01)


def test_an_outside_estimator_takes_its_order_from_training_error():
    outside, ours = (
        core.sweep(core.dataset("moons"), model, "n_neighbors", [1, 15, 99], rounds=10)
        for model in (KNeighborsClassifier(), "knn")
    )
    assert outside.verdicts == ours.verdicts == ["overfit", "good", "underfit"]
    assert outside.test == pytest.approx(ours.test)


def test_a_value_that_fails_or_stalls_is_reported_and_the_rest_go_on():
    data = core.dataset("wine")
    failing = core.sweep(data, DecisionTreeClassifier(), "max_depth", [-1, 3], rounds=3)
    assert list(np.isnan(failing.test)) == [True, False]
    assert failing.best == 3
    assert "failed for max_depth = -1 in up to 3 rounds" in general_notes(failing)[0]
    stalling = core.sweep(data, LogisticRegression(), "max_iter", [1, 500], rounds=3, scale=True)
    assert np.isfinite(stalling.test).all()
    assert "In up to 3 of the rounds, the fit did not converge for max_iter = 1" in general_notes(stalling)[0]


def test_a_result_shows_as_a_table_and_plots():
    result = core.sweep(core.dataset("iris"), "tree", "max_depth", [1, 3, None], rounds=3)
    assert list(result.to_frame().value) == [1, 3, None]
    assert "<table" in result._repr_html_()
    assert next(trace for trace in result.plot().data if trace.name == "Test").y == pytest.approx(1 - result.test)


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        (("nonsense", "k", [1]), {}, "no model 'nonsense'"),
        (("lasso", "alpha", [1]), {}, "lasso cannot do classification"),
        (("knn", "depth", [1]), {}, "no hyperparameter of knn named 'depth'"),
        (("knn", "n_neighbors", []), {}, "no values"),
        (("knn", "n_neighbors", range(10**9)), {}, "too many values"),
        (("knn", "n_neighbors", [0]), {}, "n_neighbors is 0"),
        (("knn", "n_neighbors", [500]), {}, "too large"),
        (("knn", "n_neighbors", [1]), {"metric": "mse"}, "not a metric for classification"),
        (("knn", "n_neighbors", [1]), {"rounds": 0}, "rounds is 0"),
        (("knn", "n_neighbors", [1]), {"positive": "rose"}, "no class 'rose'"),
        (("svm", "C", [1]), {"metric": "log-loss"}, "needs probabilities"),
        ((DecisionTreeClassifier(), "max_depth", [-1]), {"rounds": 1}, "Every fit failed"),
    ],
)
def test_bad_input_names_its_cause(arguments, options, message):
    with pytest.raises(core.InputError, match=message):
        core.sweep(core.dataset("iris"), *arguments, **options)
