import re
from dataclasses import replace

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier

import core
from core.charts import compare, distributions, spread
from core.charts.curves import error_chart
from core.charts.fit import fit_chart
from core.charts.learning import learning_chart, learning_parts_charts, learning_ratio_chart
from core.charts.parts import parts_chart
from core.charts.plane import boundary
from core.charts.ratio import ratio_chart
from core.charts.style import OFF_SCALE, to_json
from core.charts.tree import tree_chart
from core.data.grid import grid_for
from core.experiments import points
from core.experiments.comparison import comparison_of
from core.experiments.plan import plan_for
from core.experiments.running import run
from tests.core.charts.schema import assert_drawable, trace
from tests.samples import HOSTILE_TARGET, hostile_frame

KINDS = [
    ("sine", None, "mse"),
    ("moons", None, "log-loss"),
    ("friedman", None, "r2"),
    ("titanic", ["age"], "accuracy"),
    ("titanic", ["sex", "age"], "f1"),
    ("auto-mpg", ["horsepower", "weight"], "mae"),
    ("digits", None, "accuracy"),
]


@pytest.mark.parametrize(("id", "features", "metric"), KINDS)
def test_every_chart_of_a_sweep_is_valid(id, features, metric):
    sweep = core.sweep(core.dataset(id, features=features), "knn", "n_neighbors", [1, 3, 9], rounds=2, metric=metric)
    charts = [error_chart(sweep, scores=True, pinned=sweep), ratio_chart(sweep, pinned=sweep)]
    for chart in [*charts, ratio_chart(sweep, gap=True), parts_chart(sweep), fit_chart(sweep, 1)]:
        assert_drawable(chart)
        assert chart.figure["layout"]["xaxis"]["title"]["text"]


@pytest.mark.parametrize(("id", "features", "metric"), KINDS[:4])
def test_every_chart_of_the_other_pages_is_valid(id, features, metric):
    data = core.dataset(id, features=features)
    plan, chosen = plan_for(data, rounds=3, metric=metric)
    result = run(comparison_of(replace(plan, snapshots=3), chosen, ["knn", "tree"]))
    rows, grid, one = points.on_rows(result), points.on_grid(result), result.snapshots(0)[1]
    curves = [core.learning_curve(data, model, [20, 40], rounds=2, metric=metric) for model in ("knn", "tree")]
    charts = [
        compare.scores_chart(result),
        compare.model_parts_chart(result),
        distributions.rows_charts(result, rows, 0)(one),
    ]
    charts += [compare.pareto_chart(result, against) for against in ("ratio", "time", metric)]
    charts += [*distributions.error_histograms(result), learning_chart(curves), learning_ratio_chart(curves)]
    charts += [
        *learning_parts_charts(curves),
        *distributions.point_charts(result, [rows.fits[:, 0]], rows.truth[0], "x"),
    ]
    if id == "sine":
        charts += [spread.fits_charts(data, grid, 5)(one), *spread.along_x_charts([grid], 5)]
    if id == "moons":
        charts.append(spread.boundaries_charts(data, grid, 5)(one))
        maps = spread.disagreement_chart, spread.wrong_majority_chart
        charts += [*(make(data, grid, 5) for make in maps), spread.boundary_density_chart(data, grid)]
    for chart in charts:
        assert_drawable(chart)


def test_the_charts_show_the_results_numbers():
    sweep = core.sweep(core.dataset("moons"), "knn", "n_neighbors", [9, 1, 3], rounds=10)
    frame = sweep.to_frame().sort_values("value")
    assert trace(error_chart(sweep), "Test")["y"] == pytest.approx(1 - frame.test.to_numpy())
    assert trace(error_chart(sweep, scores=True), "Train")["y"] == pytest.approx(frame.train.to_numpy())
    assert ratio_chart(sweep).figure["data"][0]["y"] == pytest.approx(frame.ratio.to_numpy())
    assert sum(bar["y"] for bar in parts_chart(sweep).figure["data"]) == pytest.approx(1 - sweep.test)


def test_an_exploding_fit_leaves_the_u_readable_and_is_marked():
    sweep = core.sweep(core.dataset("sine", inputs="random"), "polynomial", "degree", range(1, 16))
    chart = error_chart(sweep)
    assert chart.figure["layout"]["yaxis"]["range"][1] < 1 < 1000 < sweep.test[-1]
    assert trace(chart, OFF_SCALE)["x"][-1] == 15
    assert "off the scale" in chart.captions[0]


def test_unlimited_and_words_get_their_own_ticks():
    def ticks(name, values):
        sweep = core.sweep(core.dataset("iris"), "tree", name, values, rounds=2)
        return error_chart(sweep).figure["layout"]["xaxis"]["ticktext"]

    assert ticks("max_depth", [1, 3, None]) == ["1", "3", "unlimited"]
    assert ticks("criterion", ["entropy", "gini"]) == ["Gini", "entropy"]


def test_a_pinned_run_holds_the_axis():
    noisy, clean = (
        core.sweep(core.dataset("moons", noise=s), "knn", "n_neighbors", [1, 9], rounds=5) for s in (0.5, 0.2)
    )
    alone, held, own = (
        chart.figure["layout"]["yaxis"]["range"]
        for chart in (error_chart(noisy), error_chart(clean, pinned=noisy), error_chart(clean))
    )
    assert alone == held != own


def test_a_boundary_lies_where_the_class_changes():
    grid = grid_for(core.dataset("moons"))
    x, y = boundary(grid, (np.hypot(*grid.points.T) < 1).astype(int))
    assert np.hypot(x, y)[~np.isnan(x)] == pytest.approx(1, abs=0.04)


def test_the_drawn_tree_is_scikit_learns():
    plan, _ = plan_for(core.dataset("titanic", features=["pclass", "sibsp"]))
    rows = plan.splitter.draw(0, 0)
    oracle = DecisionTreeClassifier(max_depth=2).fit(rows.train.X, rows.train.y)
    leaves = oracle.apply(rows.train.X)
    words = [label["text"] for label in tree_chart(plan, 2).figure["layout"]["annotations"]]
    assert [int(word.split()[-1]) for word in words if " of " in word] == list(np.unique_counts(leaves).counts)
    assert (oracle.tree_.feature[0], words[0]) == (0, f"Cabin class ≤ {int(oracle.tree_.threshold[0])}?")


@pytest.mark.parametrize("features", [slice(1), slice(2)])
def test_a_users_words_reach_plotly_as_text(features):
    frame = hostile_frame()
    data = core.table(frame, HOSTILE_TARGET, features=list(frame)[features])
    spec = to_json(fit_chart(core.sweep(data, "tree", "max_depth", [2], rounds=1), 0).figure)
    assert "&lt;" in spec
    assert not re.search(r"<|\\u003c(?!br>)", spec)
