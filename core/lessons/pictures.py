"""The kinds of picture that several lessons share."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar

import numpy as np

from ..arrays import Array
from ..charts.curves import error_chart, off_scale, sweep_axis
from ..charts.distributions import error_histograms
from ..charts.fit import FitCharts, fit_figure
from ..charts.plane import class_dots, input_axis, target_axis, truth_trace
from ..charts.steps import Frame, Steps, marked
from ..charts.style import GOOD, NOISE, TRAIN, Chart, PlotlyDict, axis, blank, dots, figure, line
from ..charts.tiles import tiled
from ..data.grid import grid_for
from ..experiments.comparison import Comparison
from ..experiments.plan import RoundPlan
from ..experiments.result import Result
from ..experiments.sweep import Sweep
from ..wording.banners import Banner, value_banner
from ..words import capital, entries, number, say

R = TypeVar("R", bound=Result)
TRAINING_SETS = 3
# The colour of validation rows and scores.
VALIDATION = GOOD


def without_verdict(result: R, snapshots: int = 0) -> R:
    """It needs no reference fits, and no fits on halves."""
    plan = replace(result.plan, halves=False, snapshots=snapshots or result.plan.snapshots)
    return replace(result, checked=False, plan=plan)


def remark(id: str, **fields: object) -> Banner:
    """A banner that is no verdict, from the `label` and the `text` under `id`."""
    return Banner(entries(id)["label"], "neutral", capital(say(f"{id}.text", **fields)))


def titled(id: str, drawn: PlotlyDict, notes: Sequence[str] = (), **fields: object) -> Chart:
    """A chart with the `title` and the `about` under `id`."""
    return Chart(say(f"{id}.title", **fields), say(f"{id}.about"), drawn, notes)


def still(banner: Banner | None, *charts: Chart, columns: int | None = None) -> Steps:
    """A picture with no slider."""
    return Steps("", [""], [""], lambda _: Frame(banner, charts), columns=columns or len(charts))


def stepping(name: str, values: Sequence[float], frame: Callable[[int], Frame], start: int = 0) -> Steps:
    texts = [f"{value:g}" for value in values]
    return Steps(say("lessons.inspect", name=name), texts, [f"{value:,}" for value in values], frame, start)


def along(
    sweep: Sweep,
    left: Callable[[int], Chart] | None = None,
    right: Chart | None = None,
    banner: Callable[[int], Banner] | None = None,
    start: int = 0,
) -> Steps:
    """A slider over a sweep. Unless others are given, it moves the verdict, the fit and a marker on the curves."""
    first = left or FitCharts(sweep)
    curves, places = right or error_chart(sweep), sweep_axis(sweep).places(sweep.values)

    def frame(i: int) -> Frame:
        return Frame(banner(i) if banner else value_banner(sweep, i), [first(i), marked(curves, places, i)])

    steps = stepping(sweep.param.label, sweep.values, frame, start)
    return replace(steps, names=[sweep.param.show(value) for value in sweep.values])


def sample_chart(plan: RoundPlan) -> Chart:
    """The first training set, with no fit."""
    data, grid, rows = plan.data, grid_for(plan.data), plan.splitter.draw(0, plan.seed).train
    assert grid is not None
    if data.classes:
        points = class_dots(data, rows.X, rows.y)
    else:
        points = [dots(rows.X[:, 0], rows.y, {"color": TRAIN, "size": 8, "symbol": "square"}, say("lessons.train"))]
    up = input_axis(grid, 1) if data.classes else target_axis(data)
    return titled("lessons.sample", figure([*points, *truth_trace(data, grid)], input_axis(grid, 0), up))


def three_fits(sweep: Sweep, positions: Sequence[int]) -> Chart:
    fits = [fit_figure(sweep.data, sweep.snapshots(i)[0]) for i in positions]
    return titled("lessons.three-fits", tiled([fits], [capital(sweep.names[i]) for i in positions]))


def training_set_grid(result: Comparison) -> Chart:
    """A column for each model, and a row for each of the first training sets."""
    kept = [result.snapshots(i) for i in range(len(result.names))]
    rows = [
        [fit_figure(result.data, fits[n], test_rows=False) if n < len(fits) else blank() for fits in kept]
        for n in range(TRAINING_SETS)
    ]
    names = [say("lessons.grid.row", number=n + 1) for n in range(TRAINING_SETS)]
    return titled("lessons.grid", tiled(rows, result.names, names))


def histogram_row(result: Comparison) -> Chart:
    charts = error_histograms(result)
    drawn = tiled([[chart.figure for chart in charts]], result.names)
    drawn["layout"]["showlegend"] = False
    drawn["layout"]["margin"]["t"] -= 26
    return titled("lessons.histograms", drawn)


class Curve(NamedTuple):
    errors: Array
    colour: str
    name: str | None = None
    width: float = 2.5


def error_lines(x: Array, curves: Sequence[Curve], across: PlotlyDict, up: PlotlyDict) -> PlotlyDict:
    """For errors that are not a result's own train and test. Those above the axis `up` are marked."""
    traces, top = [], up["range"][1]
    for errors, colour, name, width in curves:
        tips = [number(error) for error in errors]
        looks: PlotlyDict = {"mode": "lines+markers", "marker": {"size": 2.2 * width}}
        traces.append(line(x, np.minimum(errors, 50 * top), colour, name, width, hover=tips, **looks))
        traces += off_scale(x, errors > top, top, tips, colour)
    return figure(traces, across, up)


def against_a_coin(x: Array, curves: Sequence[Curve], across: PlotlyDict) -> PlotlyDict:
    """Error rates where nothing can be learnt, so that an honest one is a half."""
    drawn = error_lines(x, curves, across, axis(say("lessons.error-rate"), (-0.02, 0.85)))
    drawn["data"].insert(0, line(across["range"], [0.5, 0.5], NOISE, say("lessons.coin"), 1.5, "dash"))
    return drawn


def plus(chart: Chart, *traces: PlotlyDict) -> Chart:
    return replace(chart, figure=chart.figure | {"data": [*chart.figure["data"], *traces]})


def without_baselines(chart: Chart) -> Chart:
    """Where a curve would run through their labels, and the lesson does not speak of them."""
    return replace(chart, figure=chart.figure | {"layout": chart.figure["layout"] | {"shapes": [], "annotations": []}})
