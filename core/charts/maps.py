"""Maps over two hyperparameters, and the bars of single cells."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Array
from ..diagnosis.signal import Signal
from ..diagnosis.verdicts import Verdict, judge
from ..experiments.sweep import Sweep
from ..experiments.two_way import TwoWayGrid
from ..wording.banners import verdict_label
from ..wording.measures import Measure
from ..wording.notes import parts_notes, ratio_notes
from ..words import capital, number, ratio_text, say
from .parts import layers_of
from .style import (
    BIAS,
    GOOD,
    INK,
    NOISE,
    TEST,
    VARIANCE,
    Chart,
    PlotlyDict,
    axis,
    bars,
    dots,
    faded,
    figure,
    image,
    short,
    text,
    ticks,
)

VERDICT_COLOURS = {Verdict.UNDERFIT: BIAS, Verdict.GOOD: GOOD, Verdict.OVERFIT: VARIANCE}
MOST_TICKS = 10
KEY = {"thickness": 12, "outlinewidth": 0}


def error_map(grid: TwoWayGrid, picked: int | None = None, marks: bool = True) -> Chart:
    measure, errors = Measure(grid), grid.metric.error(grid.test)
    # Past the constant predictor everything is equally useless, and one explosion would bleach the rest.
    low = float(np.nanmin(errors))
    high = max(min(np.nanmax(errors), grid.metric.error(grid.constant), 4 * low or np.inf), 1.1 * low, 1e-12)
    tips = [measure.say("map.error.tip", name=name, error=measure.test(i)) for i, name in enumerate(grid.names)]
    cells = _cells(grid, errors, [[0, faded(TEST, 0.04)], [1, TEST]], (low, high), tips, showscale=True, colorbar=KEY)
    notes = [say("map.error.capped", top=number(high))] if np.nanmax(errors) > high else []
    return Chart(measure.say("map.error.title"), say("map.error.about"), _map(grid, [cells], picked, marks), notes)


def ratio_map(grid: TwoWayGrid, picked: int | None = None, marks: bool = True) -> Chart:
    ratios = zip(grid.names, map(ratio_text, grid.ratio), strict=True)
    tips = [capital(say("map.ratio.tip", name=name, ratio=ratio)) for name, ratio in ratios]
    span = min(np.nanmin(grid.ratio, initial=1), 0.95), 1
    cells = _cells(
        grid, grid.ratio, [[0, VARIANCE], [1, faded(VARIANCE, 0.04)]], span, tips, showscale=True, colorbar=KEY
    )
    return Chart(say("map.ratio.title"), say("map.ratio.about"), _map(grid, [cells], picked, marks), ratio_notes(grid))


def verdict_map(grid: TwoWayGrid, picked: int | None = None) -> Chart:
    verdicts = judge(grid).verdicts
    found = [verdict for verdict in Verdict if verdict in verdicts]
    colours = [faded(VERDICT_COLOURS.get(verdict, NOISE), 0.5) for verdict in found]
    steps = [[(i + end) / len(found), colour] for i, colour in enumerate(colours) for end in (0, 1)]
    codes = np.array([found.index(verdict) if verdict else np.nan for verdict in verdicts])
    labels = zip(grid.names, map(verdict_label, verdicts), strict=True)
    tips = [capital(say("map.verdict.tip", name=name, verdict=label)) for name, label in labels]
    key = KEY | ticks(range(len(found)), map(verdict_label, found))
    cells = _cells(grid, codes, steps, (-0.5, len(found) - 0.5), tips, showscale=True, colorbar=key)
    return Chart(say("map.verdict.title"), say("map.verdict.about"), _map(grid, [cells], picked, True))


def cell_bars(grid: TwoWayGrid, picked: int, marks: bool = True) -> Chart:
    """The picked cell beside the best and the recommended."""
    shown = {say("map.bars.picked"): picked} | (_marked(grid) if marks else {})
    which, places = list(shown.values()), range(len(shown))
    traces = [
        bars(
            list(places),
            part[which],
            colour,
            name,
            [f"{text(capital(grid.names[i]))}<br>{name} {number(part[i])}" for i in which],
            width=0.6,
        )
        for name, part, colour in layers_of(grid)
    ]
    x_axis = axis("", (-0.6, len(shown) - 0.4), showgrid=False, **ticks(places, shown))
    drawn = figure(traces, x_axis, axis(capital(grid.loss.error_name), automargin=True), barmode="relative")
    return Chart(say("map.bars.title"), say("map.bars.about"), drawn, parts_notes(grid, which))


def _marked(grid: TwoWayGrid) -> dict[str, int]:
    judgement = judge(grid)
    marks = {
        "best": grid.best_index if judgement.signal == Signal.FOUND else None,
        "recommended": judgement.recommended,
    }
    return {say(f"map.marks.{id}"): i for id, i in marks.items() if i is not None}


def _cells(
    grid: TwoWayGrid,
    values: Array,
    colours: Sequence[object],
    span: tuple[float, float],
    tips: list[str],
    **more: object,
) -> PlotlyDict:
    places = [np.arange(len(side.values)) for side in grid.sides]
    cells = image(places, grid.as_image(np.where(grid.usable, values, np.nan)), colours, span, xgap=1, ygap=1, **more)
    hover = grid.as_image(np.array(list(map(text, tips)))).tolist()
    return cells | {"hoverinfo": "text", "hovertext": hover, "hoverongaps": False}


def _ticks(side: Sweep) -> PlotlyDict:
    every = -(-len(side.values) // MOST_TICKS)
    labels = [short(side.param.show(side.values[i]), 12) for i in side.along[::every]]
    return ticks(range(0, len(side.values), every), labels)


def _map(grid: TwoWayGrid, traces: list[PlotlyDict], picked: int | None, marks: bool) -> PlotlyDict:
    def place(i: int) -> list[list[int]]:
        return [[int(np.argsort(side.along)[at])] for side, at in zip(grid.sides, grid.cells[i], strict=True)]

    looks = (
        {"symbol": "star", "size": 11, "color": INK},
        {"symbol": "circle-open", "size": 19, "color": INK, "line": {"width": 2.5}},
    )
    for (name, i), marker in zip(_marked(grid).items() if marks else (), looks, strict=False):
        x_at, y_at = place(i)
        traces.append(dots(x_at, y_at, marker, name))
    shapes = []
    if picked is not None:
        (x,), (y,) = place(picked)
        corners = {"x0": x - 0.5, "x1": x + 0.5, "y0": y - 0.5, "y1": y + 0.5}
        shapes.append({"type": "rect", "line": {"color": INK, "width": 2.5}, **corners})
    x_axis, y_axis = (
        axis(
            text(side.param.label),
            (-0.5, len(side.values) - 0.5),
            showgrid=False,
            **_ticks(side),
        )
        for side in grid.sides
    )
    # With room for the colour key set aside, the plot does not shift when that is drawn.
    return figure(traces, x_axis, y_axis, shapes=shapes, margin={"l": 62, "r": 84, "t": 30, "b": 46})
