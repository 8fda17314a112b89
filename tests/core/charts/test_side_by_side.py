"""The charts that set models beside each other."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

import core
from core.charts.compare import model_parts_chart, pareto_chart, scores_chart
from core.charts.labels import LineEnd, at_line_ends
from core.charts.learning import learning_chart, learning_ratio_chart
from core.charts.sides import training_set_steps
from core.charts.spread import fits_charts
from core.experiments import points
from core.experiments.comparison import comparison_of
from core.experiments.plan import plan_for
from core.experiments.running import run
from tests.core.charts.schema import assert_drawable, trace


def words(chart):
    return [label["text"] for label in chart.figure["layout"]["annotations"]]


@pytest.fixture(scope="module")
def diabetes():
    return run(comparison_of(*plan_for(core.dataset("diabetes"), rounds=3), ["tree", "ridge", "knn"]))


def test_models_are_sorted_by_test_score_each_with_its_train_test_and_ratio(diabetes):
    chart, order = scores_chart(diabetes), np.argsort(diabetes.test)
    assert words(chart)[:3] == [diabetes.names[i] for i in order] != list(diabetes.names)
    assert trace(chart, "Train")["x"] == pytest.approx(diabetes.train[order])
    assert trace(chart, "Test")["x"] == pytest.approx(diabetes.test[order])
    assert words(chart)[-3:] == [f"{diabetes.train[i] / diabetes.test[i]:.3f}" for i in order]
    bars = model_parts_chart(diabetes, ranked=True).figure["data"]
    assert sum(bar["x"] for bar in bars) == pytest.approx(diabetes.test[order])


@pytest.mark.parametrize("draw", [scores_chart, model_parts_chart, pareto_chart])
def test_nothing_is_said_of_a_model_that_has_not_run(diabetes, draw):
    waiting = diabetes.experiments[1].key
    chart = draw(diabetes.having({key: record for key, record in diabetes.records.items() if key != waiting}))
    assert_drawable(chart)
    said = [*words(chart), *chart.captions]
    assert {text for text in said if "Ridge" in text} <= {"Ridge: no result yet"}
    assert not [text for text in said if "nan" in text or "undefined" in text]


def test_a_slight_lead_takes_little_of_the_fronts_height_or_width():
    twins = core.compare(core.dataset("diabetes"), [("ridge", {"alpha": alpha}) for alpha in (1, 2)], rounds=3)
    layout = pareto_chart(twins).figure["layout"]
    assert 0 < np.ptp(twins.test) < np.ptp(layout["yaxis"]["range"]) / 20
    assert 0 < np.ptp(twins.ratio) < np.ptp(layout["xaxis"]["range"]) / 20


@pytest.mark.parametrize(("metric", "against"), [("accuracy", "f1"), ("log-loss", "accuracy")])
def test_the_front_numbers_no_score_that_is_better_than_perfect(metric, against):
    result = core.compare(core.dataset("moons", noise=0), ["tree", "logistic", "knn"], metric=metric, rounds=3)
    chart = pareto_chart(result, against)
    assert_drawable(chart)
    across, up = (chart.figure["layout"][name] for name in ("xaxis", "yaxis"))
    assert max(across["tickvals"]) == 1 < max(across["range"])
    assert up["tickvals"][0] == (metric == "accuracy")
    assert 3 <= sum(min(up["range"]) <= tick <= max(up["range"]) for tick in up["tickvals"]) <= 6


def test_one_position_shows_both_sides_on_the_same_training_set():
    plan, metric = plan_for(core.dataset("sine"), rounds=3)
    sides = {name: ("polynomial", {"degree": degree}) for name, degree in (("A", 1), ("B", 4))}
    result = run(comparison_of(replace(plan, snapshots=3), metric, sides))
    steps = training_set_steps(result, [fits_charts(plan.data, points.on_grid(result, i)) for i in range(2)])
    *fits, bars = steps.frame(steps.values.index("2")).charts
    rows = plan.splitter.draw(1, 0).train
    for chart, degree in zip(fits, (1, 4), strict=True):
        fit, dots = chart.figure["data"][-2:]
        assert dots["y"] == pytest.approx(rows.y)
        assert fit["y"] == pytest.approx(np.polyval(np.polyfit(rows.X[:, 0], rows.y, degree), fit["x"]), abs=1e-4)
    assert sum(bar["y"] for bar in bars.figure["data"]) == pytest.approx(result.test)


@pytest.mark.parametrize("rounds", [1, 2])
def test_a_sum_is_written_only_once_it_has_numbers(rounds):
    plan, metric = plan_for(core.dataset("auto-mpg", features=["horsepower"]), rounds=rounds)
    result = run(comparison_of(replace(plan, snapshots=rounds), metric, {"A": "ridge", "B": "tree"}))
    steps = training_set_steps(result, [fits_charts(plan.data, points.on_grid(result, i)) for i in range(2)])
    for chart in steps.frame(0).charts[:2]:
        assert [note[-1].isdigit() for note in chart.notes] == [True] * (rounds - 1)


def test_each_learning_curve_is_named_where_it_ends():
    curves = [core.learning_curve(core.dataset("moons"), model, [20, 80], rounds=2) for model in ("tree", "ridge")]
    ends = {label["text"]: label["y"] for label in learning_chart(curves).figure["layout"]["annotations"]}
    assert ends["B test:<br>Ridge"] == pytest.approx(1 - curves[1].test[-1])
    assert ends["A train"] == 0


def test_a_constant_predictor_off_the_learning_curves_scale_is_still_given():
    chart = learning_chart([core.learning_curve(core.dataset("moons"), "knn", [100, 200], rounds=2)])
    assert chart.figure["layout"]["yaxis"]["range"][1] < 0.5
    assert chart.captions == ["Constant predictor: 0.500, which is off the scale."]


def test_a_note_that_holds_for_one_learning_curve_names_it():
    data, options = core.dataset("friedman"), {"sizes": [70, 200], "rounds": 2, "metric": "r2"}
    curves = [core.learning_curve(data, model, **options) for model in ("ridge", ("polynomial", {"degree": 2}))]
    assert curves[1].test[0] < 0 < curves[0].test[0]
    assert learning_ratio_chart(curves).captions[0].startswith("B: There is no ratio for 70 rows")
    assert learning_ratio_chart(curves[1:]).captions[0].startswith("There is no ratio for 70 rows")


@pytest.mark.parametrize("y", [0, 0.5, 1, 7])
def test_names_of_lines_that_end_together_move_apart_and_stay_in_view(y):
    labels, _ = at_line_ends([LineEnd("Test", y)] * 6, (0, 1))
    places = [label["ay"] for label in labels]
    assert all(above - below > 0.065 for below, above in pairwise(places))
    assert -1e-9 <= places[0] < places[-1] <= 1
