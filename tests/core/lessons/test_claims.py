"""What the first nine lessons say in fixed words must hold for other seeds and at the ends of their controls."""

import re
from dataclasses import replace

import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier

from core.diagnosis.verdicts import judge
from core.experiments.comparison import comparison_of
from core.lessons.animals import BIRDS, MAMMALS
from core.lessons.gaussian_boundaries import harm_and_help
from core.lessons.inductive_bias import RULES, answers_by_round, rule_used
from core.lessons.titanic import distinct_rows
from tests.core.lessons.taking import Taken, finished, verdict


def test_every_rule_fits_the_examples_and_is_recognised_from_the_sorting():
    for rule in RULES.values():
        assert all(map(rule, BIRDS))
        assert not any(map(rule, MAMMALS))
    assert "were “has feathers”" in rule_used("ABBAB")
    assert "were “flies”" in rule_used("ABABA")
    assert "of your own" in rule_used("BABAB")


@pytest.mark.parametrize(("seed", "examples"), [(0, 3), (1, 2), (2, 4)])
def test_inductive_bias(seed, examples):
    taken = Taken("inductive-bias", seed, examples=examples)
    results = taken.results("learners")
    body, habit, both, colour = (answers_by_round(result) for result in results)
    assert all(result.train[0] == 1 for result in results)
    assert (body == [True, False, False, True, False]).all()
    assert (habit == [True, False, True, False, True]).all()
    assert 0 < both[:, 2].mean() < 1
    for rows, said in zip(results[-1].snapshots(0), colour, strict=True):
        by_colour = KNeighborsClassifier(1).fit(rows.train.X[:, -3:], rows.train.y).predict(rows.test.X[:, -3:])
        assert list(said) == list(by_colour == 0)
    assert (colour.std(axis=0) > 0).sum() >= 3
    assert "class B 100% of the time" in taken.text("learners")

    bias, variance, _ = taken.results("steady")[0].parts
    assert bias[0] > 2 * bias[1]
    assert variance[1] > 2 * variance[0] > 0
    assert "called variance" in taken.text("steady")


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("points", [20, 25, 60])
def test_under_and_over(seed, points):
    taken = Taken("under-and-over", seed, points=points)
    (sweep,) = taken.results("curve")
    chosen = sweep.values[judge(sweep).recommended]
    assert [verdict(sweep, degree) for degree in (1, chosen, 15)] == ["underfit", "good", "overfit"]
    assert (np.diff(sweep.train) <= 0).all()
    assert sweep.train[-1] < sweep.floor < sweep.test.min()
    assert sweep.train[0] > 2 * sweep.floor
    assert f"The ring marks degree {chosen}" in taken.text("curve")
    assert f"Degree {chosen} bends enough" in taken.text("three")
    assert re.search(r"R² is 0\.9[89]\d on training points and 0\.9[89]\d on test", taken.text("clean"))


@pytest.mark.parametrize(("seed", "k", "x1"), [(0, 5, 0.5), (1, 1, -1.0), (2, 99, 2.0), (3, 20, 0.0)])
def test_neighbours(seed, k, x1):
    taken = Taken("neighbours", seed, x1=x1)
    (sweep,) = taken.results("vote")
    assert (verdict(sweep, 1), verdict(sweep, 99), sweep.train[0]) == ("overfit", "underfit", 1)
    assert 5 < sweep.best < 50
    rows = sweep.plan.splitter.draw(0, seed).train
    votes = (k * KNeighborsClassifier(k).fit(rows.X, rows.y).predict_proba([[x1, 0.25]])[0]).round()
    text = taken.text("vote", at=k)
    assert f"class {votes.argmax()} wins by {votes.max():.0f} to {votes.min():.0f}" in text
    assert f"lowest at k = {sweep.best}. The ring marks k = {sweep.values[judge(sweep).recommended]}" in text
    assert f"At k = {sweep.best}," in taken.text("three")


@pytest.mark.parametrize("seed", range(3))
def test_titanic(seed):
    taken = Taken("titanic", seed)
    age, with_sex, with_class = taken.results("features")
    sex, _, fare = taken.results("values")
    assert (age.train[2:] < with_sex.train[2:]).all()
    assert (with_sex.train[2:] < with_class.train[2:]).all()
    assert np.ptp(sex.train) == np.ptp(sex.test) == 0
    assert abs(sex.gap[-1]) < 0.015 < 0.04 < min(age.gap[-1], with_sex.gap[-1], with_class.gap[-1])
    assert fare.gap[-1] > max(0.1, age.gap[-1])
    assert age.test_loss[-1] > age.test_loss[0] > fare.test_loss[0] > fare.test_loss[-1]
    assert "98, 166 and" in taken.text("features")
    assert "for fare" in taken.text("values")
    assert f"lowest at depth {with_class.best}," in taken.text("tree", at=seed % 3 + 1)


def test_titanic_gaps_follow_distinct_values_and_not_the_number_of_features():
    taken = Taken("titanic", first="sex", then="pclass", last="embarked", rounds=10)
    coarse, fare = taken.results("features")[2], taken.results("values")[2]
    assert distinct_rows(fare) > 200 > 25 > distinct_rows(coarse)
    assert fare.gap[-1] > 0.1 > 0.025 > coarse.gap[-1]
    assert "tell 2, 6 and" in taken.text("features")


@pytest.mark.parametrize(
    ("seed", "metric"),
    list(
        enumerate(
            ["accuracy", "balanced-accuracy", "precision", "recall", "f1", "roc-auc", "log-loss", "average-precision"]
        )
    ),
)
def test_ratio(seed, metric):
    taken = Taken("ratio", seed, score=metric, by=["ratio", "gap"][seed % 2], rounds=10)
    (knn,), (tree,), (rivals,) = map(taken.results, ("knn", "tree", "useless"))
    assert rivals.ratio[0] == pytest.approx(1, abs=0.005)
    assert not rivals.beats_constant[0]
    assert knn.ratio[0] < knn.ratio[-1]
    assert knn.gap[0] > knn.gap[-1]
    assert tree.ratio[0] > tree.ratio[-1]
    assert tree.metric.ratio_formula in taken.text("tree")
    assert f"best at k = {knn.best}" in taken.text("knn")
    assert ("favours one class" in taken.text("useless")) == (metric in ("precision", "recall", "f1"))


def test_five_models_match_the_reference():
    taken = Taken("five-models", rounds=3)
    (result,) = taken.results("splits")
    assert [model.source for model, _ in result.candidates] == ["knn", "svm", "forest", "mlp", "naive-bayes"]
    assert result.train == pytest.approx([0.964, 0.961, 1, 1, 0.857], abs=0.005)
    # Both sides are means of few splits, and one split's standard deviation is 0.006.
    assert result.test == pytest.approx([0.940, 0.948, 0.959, 0.941, 0.855], abs=0.012)
    assert "The forest wins 3 of the 3 splits" in taken.text("splits")
    assert "The forest tests better than the SVM, but it overfits more" in taken.text("front")


@pytest.mark.parametrize("seed", [1, 2])
def test_five_models_trade_holds_for_other_seeds(seed):
    (spec,) = Taken("five-models", seed).scenes["splits"].specs
    pair = comparison_of(replace(spec.plan, halves=False), spec.metric, ["svm", "forest"])
    result = finished(replace(pair, checked=False), rounds=4)
    assert 0.005 < result.test[1] - result.test[0] < 0.02
    assert result.front().all()


@pytest.mark.parametrize(("seed", "noise", "winner"), [(0, 0.2, "Cubic"), (1, 0.2, "Cubic"), (2, 0.6, "Fitted line")])
def test_four_fits(seed, noise, winner):
    taken = Taken("four-fits", seed, scatter=noise)
    (result,) = taken.results("grid")
    (poor, better, cubic, line), variance = result.parts[:2]
    assert cubic < 0.005 < line < better < poor
    assert line == pytest.approx(16 / 175, abs=0.004)  # the best line's squared distance from 2x³ − x/2
    assert variance[0] == variance[1] == 0 < variance[3] < variance[2]
    assert np.ptp(result.errors()[:, :2], axis=0).max() == 0
    assert result.errors().min() >= result.floor
    assert all(f"{winner} beats" in taken.text(scene) for scene in taken.scenes)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("points", "winner"), [(8, "Identity covariance"), (200, "Full covariance")])
def test_gaussian_boundaries(seed, points, winner):
    taken = Taken("gaussian-boundaries", seed, points=points)
    (result,) = taken.results("grid")
    assert result.best == winner
    assert result.parts.bias.argmin() == 0
    assert result.parts.variance[0] > result.parts.variance[2]
    harm, help = harm_and_help(result, 2)
    assert harm - help == pytest.approx(result.parts.variance[2])
    assert min(harm, help) > 0
    assert ("a steady model beats the true form" in taken.text("grid")) == (points == 8)
    assert "boundary bias" in taken.text("haze")
    assert winner in taken.text("sum")


@pytest.mark.parametrize(("seed", "points", "alpha"), [(0, 40, 0.03), (1, 30, 0.1), (2, 60, 1e-4)])
def test_double_descent(seed, points, alpha):
    taken = Taken("double-descent", seed, points=points, ridge=alpha)
    plain, ridge = taken.results("ridge")
    spike = plain.index(points)
    assert abs(plain.test.argmax() - spike) <= 1
    assert plain.train[spike:] == pytest.approx(0, abs=0.002)
    assert plain.test[0] > plain.test[:spike].min() > plain.test[-1]
    assert plain.test[spike] > 30 * ridge.test[spike]
    assert f"With {points} features the model only just fits" in taken.text("spike")
    assert ("the spike is gone" in taken.text("ridge")) == (alpha > 0.01)
