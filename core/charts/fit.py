"""What one fit looks like."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from ..arrays import Array, scattered
from ..data.base import Dataset
from ..data.grid import Grid, grid_for
from ..experiments.result import Result
from ..experiments.snapshots import Snapshot
from ..words import say
from .plane import (
    boundary,
    category_ticks,
    class_dots,
    coordinates,
    in_view,
    input_axis,
    regions,
    target_axis,
    target_span,
    truth_trace,
)
from .style import (
    INK,
    NOISE,
    OFF_SCALE,
    TEST,
    TRAIN,
    VARIANCE,
    Chart,
    PlotlyDict,
    axis,
    blank,
    dots,
    faded,
    figure,
    image,
    joined,
    label,
    line,
    short,
    text,
)

ABOUT = say("plots.fit.about")
SHOWN_TEST_ROWS = 100
# On each side of predicted against actual. Every dot moves at every step, and more would not keep up with a hand.
MOVING_ROWS = 200
SHORT_CLASS_LIST = 10


def fit_chart(result: Result, i: int, number: int = 0) -> Chart:
    """The fit of a sweep's candidate `i` in round `number`."""
    chart = FitCharts(result, number)(i)
    if not chart.figure["data"]:
        return chart
    return replace(chart, notes=[" ".join(dict.fromkeys([say("plots.fit.round", number=number + 1), *chart.notes]))])


def fit_figure(data: Dataset, picture: Snapshot, test_rows: bool = True) -> PlotlyDict:
    return Backdrop(data, picture, test_rows).under(picture)


def can_overlay(data: Dataset) -> bool:
    """Whether a fit is a line, so that many can be drawn at once."""
    return len(data.features) == 1 or (len(data.features) == 2 and bool(data.classes))


class FitCharts:
    """Of each candidate of a sweep in one round. `others` holds fits to other training rows, to be drawn faintly."""

    def __init__(self, result: Result, number: int = 0, others: Result | None = None, test_rows: bool = True) -> None:
        self._result, self._number, self._others, self._test_rows = result, number, others, test_rows
        self._backdrop: Backdrop | None = None

    def __call__(self, i: int) -> Chart:
        result, number = self._result, self._number
        (record, j), title = result.record_of(i), say("plots.fit.title", name=result.names[i])
        if record.done <= number or np.isnan(result.by_round(0, result.loss)[number, i]):
            return Chart(
                title, ABOUT, blank(), [say("plots.fit.none" if record.done > number else "plots.fit.waiting")]
            )
        picture, notes = record.snapshots[number].of(j), []
        backdrop = self._backdrop = self._backdrop or Backdrop(result.data, picture, self._test_rows)
        others = [other.on_grid for other in self._others.snapshots(i)[1:]] if self._others else []
        if faint := [fit for fit in others if fit is not None]:
            notes.append(say("plots.fit.others", count=len(faint)))
        if backdrop.grid and np.isnan(picture.train.X).any():
            notes.append(say("plots.fit.gaps"))
        if backdrop.grid and picture.on_grid is not None:
            sampled = len(picture.train) < result.plan.profile.rows
        else:
            # Its counts would otherwise seem to contradict the mean error.
            notes += [say("plots.fit.round", number=number + 1)] * bool(result.data.classes)
            sampled = not result.data.classes and max(len(picture.train), len(picture.test)) > MOVING_ROWS
        if sampled:
            notes.append(say("plots.fit.sample"))
        return Chart(title, ABOUT, backdrop.under(picture, faint), notes)


class Backdrop:
    """The axes, rows and truth that all fits to the same rows share."""

    def __init__(self, data: Dataset, rows: Snapshot, test_rows: bool = True) -> None:
        self._data, self._rows, self._test_rows = data, rows, test_rows
        self.grid = grid_for(data)

    def under(self, picture: Snapshot, others: Sequence[Array] = ()) -> PlotlyDict:
        """`others` are more fits on the grid."""
        data, grid, fit = self._data, self.grid, picture.on_grid
        if grid is None or fit is None:
            return (_confusion if data.classes else _predicted_against_actual)(data, picture)
        rows, truth, layout = self._shared
        if not can_overlay(data):
            return {"data": [_surface(data, grid, fit), *rows], "layout": layout}
        paths = [self._path(grid, other) for other in others]
        across, up = (joined(path[i] for path in paths) for i in (0, 1))
        faint = [line(across, up, faded(VARIANCE, 0.5), width=1.2)] if paths else []
        own = self._path(grid, fit) if data.classes else _curve(data, grid, picture)
        drawn = line(*own, VARIANCE, say("plots.fit.line"), 2.5 if data.classes else 3)
        shading = [regions(grid, fit, len(data.classes))] if data.classes else []
        return {"data": [*shading, *faint, *rows, drawn, *truth], "layout": layout}

    def _path(self, grid: Grid, fit: Array) -> tuple[Array, Array]:
        """A fit as a line: its curve, or the borders between its classes."""
        x, classes = grid.axes[0], len(self._data.classes)
        if not classes:
            return x, in_view(fit, self._data)
        if len(grid.axes) == 2:
            return boundary(grid, fit)
        cuts = ((x[1:] + x[:-1]) / 2)[fit[1:] != fit[:-1]]
        return joined([cut, cut] for cut in cuts), joined([-0.5, classes - 0.5] for _ in cuts)

    @cached_property
    def _shared(self) -> tuple[list[PlotlyDict], list[PlotlyDict], PlotlyDict]:
        data, grid, rows = self._data, self.grid, self._rows
        assert grid is not None
        if data.classes:
            traces = class_dots(data, rows.train.X, rows.train.y)
        elif len(grid.axes) == 1:
            traces = [*[_test_dots(data, rows)] * self._test_rows, training_dots(data, rows)]
        else:
            traces = [_dots_on_surface(data, rows)]
        y_axis = target_axis(data) if len(grid.axes) == 1 else input_axis(grid, 1)
        return traces, truth_trace(data, grid), figure([], input_axis(grid, 0), y_axis)["layout"]


def training_dots(data: Dataset, picture: Snapshot) -> PlotlyDict:
    rows = picture.train
    marker = {"color": TRAIN, "size": 8 if len(rows) <= 100 else 5, "symbol": "square"}
    return dots(coordinates(rows.X, data.features)[0], rows.y, marker, say("plots.fit.training-rows"))


def _test_dots(data: Dataset, picture: Snapshot) -> PlotlyDict:
    rows, marker = picture.test[scattered(len(picture.test), SHOWN_TEST_ROWS)], {"color": faded(TEST, 0.45), "size": 5}
    return dots(coordinates(rows.X, data.features)[0], rows.y, marker, say("plots.fit.test-rows"))


def _curve(data: Dataset, grid: Grid, picture: Snapshot) -> tuple[Array, Array]:
    assert picture.on_grid is not None
    # Steep fits turn between grid points, so the curve also runs through the predictions for its own rows.
    x, fit = grid.axes[0], picture.on_grid
    if not data.features[0].categories:
        x, fit = np.append(x, picture.train.X[:, 0]), np.append(fit, picture.on_train)
    order = np.argsort(x)
    return x[order], in_view(fit[order], data)


def _colour_span(data: Dataset) -> tuple[float, float]:
    return float(data.reference_rows[1].min()), float(data.reference_rows[1].max())


def _surface(data: Dataset, grid: Grid, fit: Array) -> PlotlyDict:
    key = {"title": {"text": short(data.target), "side": "right"}, "thickness": 12, "outlinewidth": 0}
    z = grid.as_image(fit).astype(np.float32)
    return image(grid.axes, z, "Viridis", _colour_span(data), showscale=True, colorbar=key)


def _dots_on_surface(data: Dataset, picture: Snapshot) -> PlotlyDict:
    low, high = _colour_span(data)
    colours = {"color": picture.train.y, "colorscale": "Viridis", "cmin": low, "cmax": high}
    across, up = coordinates(picture.train.X, data.features)
    marker = colours | {"size": 7, "line": {"color": "white", "width": 1}}
    return dots(across, up, marker, say("plots.fit.over-surface"))


def _side_by_side(traces: list[PlotlyDict], x_axis: PlotlyDict, y_axis: PlotlyDict) -> PlotlyDict:
    headings = [
        label(f"<b>{name}</b>", x, 1, xref="paper", yref="paper", xanchor="center", yanchor="bottom")
        for name, x in ((say("plots.train"), 0.235), (say("plots.test"), 0.765))
    ]
    left, right = x_axis | {"domain": [0, 0.47]}, x_axis | {"domain": [0.53, 1], "anchor": "y"}
    return figure(traces, left, y_axis, xaxis2=right, annotations=headings, showlegend=False)


def _confusion(data: Dataset, picture: Snapshot) -> PlotlyDict:
    assert picture.confusion is not None
    places, names, traces = np.arange(len(data.classes)), [text(name) for name in data.classes], []
    for counts, colour, x_axis in zip(picture.confusion, (TRAIN, TEST), ("x", "x2"), strict=True):
        tips = [
            [
                say("plots.fit.cell", actual=actual, predicted=predicted, count=count)
                for predicted, count in zip(names, row, strict=True)
            ]
            for actual, row in zip(names, counts, strict=True)
        ]
        shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
        cells = image(
            (places, places),
            shares,
            [[0, faded(colour, 0.04)], [1, faded(colour, 0.7)]],
            (0, 1),
            xaxis=x_axis,
            xgap=2,
            ygap=2,
        )
        cells |= {"hoverinfo": "text", "hovertext": tips}
        if len(places) <= SHORT_CLASS_LIST:
            few = len(places) <= 4
            cells |= {
                "text": np.where((counts > 0) | few, counts.astype(str), "").tolist(),
                "texttemplate": "%{text}",
                "textfont": {"color": INK, "size": 15 if few else 9},
            }
        traces.append(cells)
    marks, span = category_ticks(data.classes) | {"showgrid": False}, (-0.5, len(places) - 0.5)
    across, up = axis(say("plots.fit.predicted"), span, **marks), axis(say("plots.fit.actual"), span[::-1], **marks)
    return _side_by_side(traces, across, up)


def _predicted_against_actual(data: Dataset, picture: Snapshot) -> PlotlyDict:
    span, rows, traces = target_span(data), picture, []
    sides = (
        (rows.train.y, picture.on_train, TRAIN, "x"),
        (rows.test.y, picture.on_test, TEST, "x2"),
    )
    for all_actual, all_predicted, colour, x_axis in sides:
        some = scattered(len(all_actual), MOVING_ROWS)
        actual, predicted = all_actual[some], all_predicted[some]
        off = (predicted < span[0]) | (predicted > span[1])
        symbols = np.where(off, np.where(predicted > span[1], "triangle-up", "triangle-down"), "circle").tolist()
        marker = {"color": faded(colour, 0.55), "size": 5, "symbol": symbols if off.any() else "circle"}
        traces += [
            line(span, span, NOISE, width=1.5, dash="dash", xaxis=x_axis),
            dots(
                actual,
                np.clip(predicted, *span),
                marker,
                OFF_SCALE if off.any() else None,
                xaxis=x_axis,
                cliponaxis=False,
            ),
        ]
    across, up = (say(f"plots.fit.{side}-target", target=short(data.target, 20)) for side in ("actual", "predicted"))
    return _side_by_side(traces, axis(across, span), axis(up, span))
