"""Train and test error along a range of values or of training sizes."""

from collections.abc import Sequence
from functools import partial
from itertools import compress, groupby
from typing import Any

import numpy as np

from ..arrays import Array
from ..diagnosis.signal import Signal
from ..diagnosis.verdicts import Verdict, judge
from ..experiments import rounds, statistics
from ..experiments.result import Result
from ..experiments.sweep import Sweep
from ..memo import once_each
from ..metrics import Metric
from ..wording.banners import verdict_label
from ..wording.notes import tie_notes
from ..words import capital, number, say
from .axes import Scale, ValueAxis, error_top, scale_for
from .baselines import LETTER, baselines
from .style import (
    BIAS,
    CLEAR,
    GOOD,
    INK,
    OFF_SCALE,
    TEST,
    TRAIN,
    VARIANCE,
    Chart,
    PlotlyDict,
    axis,
    dots,
    faded,
    figure,
    label,
    line,
    text,
)

ABOUT = say("plots.curves.about")
SIDES_OF_A_SPLIT = {"train": rounds.TRAIN, "test": rounds.TEST}
ZONE_COLOURS = {Verdict.UNDERFIT: BIAS, Verdict.OVERFIT: VARIANCE}
# The share of the height that is kept for the zones' names, above the reach of any line.
NAMES_STRIP = 0.12


def sweep_axis(sweep: Sweep, pinned: Sweep | None = None) -> ValueAxis:
    if pinned and sweep.param.scale != "categorical":
        return ValueAxis(sweep.param, [*sweep.values, *pinned.values])
    return _own_axis(sweep)


@once_each
def _own_axis(sweep: Sweep) -> ValueAxis:
    return ValueAxis(sweep.param, [sweep.values[i] for i in sweep.along])


def held_top(sweep: Sweep, pinned: Sweep | None, metric: Metric) -> float:
    """The pinned run's axis, unless even the best of the new run would leave it."""
    if pinned and np.nanmin(statistics.mean(sweep.errors(metric=metric))) < 0.85 * error_top([pinned], metric):
        return error_top([pinned], metric)
    return error_top([sweep], metric)


def error_chart(
    sweep: Sweep,
    *,
    scores: bool = False,
    pinned: Sweep | None = None,
    top: float | None = None,
    zones: bool = True,
    marks: bool = True,
) -> Chart:
    """`zones` shade the verdicts, and `marks` point at the best and the recommended value."""
    x_axis, scale = sweep_axis(sweep, pinned), scale_for(sweep, scores)
    x, top = x_axis.places(sweep.values), top or held_top(sweep, pinned, sweep.metric)
    (train_band, *train), (test_band, *test) = (
        line_in_band(sweep, side, x, scale, top, say(f"plots.{id}")) for id, side in SIDES_OF_A_SPLIT.items()
    )
    traces = [train_band, test_band, *train, *test]
    if pinned:
        traces += _overlay(pinned, x_axis.places(pinned.values), scale_for(pinned, scores), top)
    if marks and judge(sweep).signal == Signal.FOUND:
        chosen = (
            (say("plots.curves.best"), sweep.best_index, {"symbol": "star", "size": 11, "color": INK}),
            (
                say("plots.curves.recommended"),
                judge(sweep).recommended,
                {"symbol": "circle-open", "size": 17, "color": GOOD, "line": {"width": 3}},
            ),
        )
        shown = scale(sweep.metric.error(sweep.test))
        traces += [dots(x[[i]], shown[[i]], marker, name) for name, i, marker in chosen if i is not None]
    shapes, labels = baselines([sweep], x_axis, scale, top)
    y_axis = axis(scale.title, scale.span(top), showgrid=False, ticks="outside")
    if zones:
        shading, names = _zones(sweep, x, x_axis)
        shapes, labels, y_axis = shapes + shading, labels + names, y_axis | {"domain": [0, 1 - NAMES_STRIP]}
    drawn = figure(traces, x_axis.spec, y_axis, shapes=shapes, annotations=labels)
    notes = [say("plots.axes.skill-note")] * (scores and not sweep.metric.higher_is_better)
    return Chart(say("plots.curves.score" if scores else "plots.curves.error"), ABOUT, drawn, notes + tie_notes(sweep))


def line_in_band(
    result: Result, side: int, x: Array, scale: Scale, top: float, name: str, shade: float = 0.16, **looks: Any
) -> list[PlotlyDict]:
    """The band that holds most rounds, the mean, and a mark wherever a test error is above `top`."""
    order, tested = np.argsort(x), side == rounds.TEST
    x, errors, colour = x[order], result.errors(side)[:, order], TEST if tested else TRAIN
    mean, low, high = statistics.mean(errors), statistics.quantile(errors, 0.1), statistics.quantile(errors, 0.9)
    tip = partial(say, "plots.curves.tip", measure=scale.name, side=name)
    tips = [
        tip(value=text(capital(result.names[i])), mean=number(shown), low=number(a), high=number(b))
        for i, shown, a, b in zip(order, scale(mean), *np.sort([scale(low), scale(high)], axis=0), strict=True)
    ]
    known = ~np.isnan(mean)
    edges = scale(np.minimum(np.concatenate([high[known], low[known][::-1]]), 50 * top))
    marker = {"size": 6 if len(x) <= 25 else 4, "symbol": "circle" if tested else "square"}
    shown = scale(np.minimum(mean, 1e6 * top))
    traces = [
        line(np.concatenate([x[known], x[known][::-1]]), edges, CLEAR, fill="toself", fillcolor=faded(colour, shade)),
        line(x, shown, colour, name, hover=tips, mode="lines+markers", marker=marker, **looks),
    ]
    return traces + (off_scale(x, mean > top, scale(top), tips, colour, scale.rises) if tested else [])


def off_scale(
    x: Array, off: Array, edge: float, tips: Sequence[str], colour: str, above: bool = True
) -> list[PlotlyDict]:
    """Marks at the `edge` for the points that are `off`, if any are."""
    marker = {"symbol": "triangle-up" if above else "triangle-down", "size": 10, "color": colour}
    looks = {"cliponaxis": False, "showlegend": False}
    return [dots(x[off], np.full(off.sum(), edge), marker, OFF_SCALE, [*compress(tips, off)], **looks)] * bool(
        off.any()
    )


def _overlay(pinned: Sweep, x: Array, scale: Scale, top: float) -> list[PlotlyDict]:
    order = np.argsort(x)
    return [
        line(
            x[order],
            scale(np.minimum(pinned.metric.error(scores), 1e6 * top))[order],
            faded(colour, 0.5),
            name,
            dash="dot",
        )
        for scores, colour, name in ((pinned.train, TRAIN, None), (pinned.test, TEST, say("plots.pinned")))
    ]


def _zones(sweep: Sweep, x: Array, x_axis: ValueAxis) -> tuple[list[PlotlyDict], list[PlotlyDict]]:
    order = np.argsort(x)
    left, right = x_axis.span
    outer = 0.65 * x_axis.bar_width
    edges = np.concatenate([[x.min() - outer], (x[order][1:] + x[order][:-1]) / 2, [x.max() + outer]])
    shapes, widest = [], dict[Verdict, tuple[float, float]]()
    for verdict, run in groupby(range(len(x)), lambda i: judge(sweep).verdicts[order[i]]):
        if verdict is None or verdict not in ZONE_COLOURS:
            continue
        members = list(run)
        start, end = float(edges[members[0]]), float(edges[members[-1] + 1])
        fill = {"layer": "below", "fillcolor": faded(ZONE_COLOURS[verdict], 0.14), "line": {"width": 0}}
        shapes.append({"type": "rect", "x0": start, "x1": end, "yref": "paper", "y0": 0, "y1": 1, **fill})
        widest[verdict] = max(widest.get(verdict, (0, 0)), (start, end), key=lambda ends: ends[1] - ends[0])

    # One name for each colour, since a noisy curve can have many narrow zones. They stand apart, and inside the plot.
    names = [verdict_label(verdict) for verdict in widest]
    middles = np.array([(sum(ends) / 2 - left) / (right - left) for ends in widest.values()])
    half = LETTER * max(map(len, names), default=0) / 2
    if len(middles) == 2 and np.ptp(middles) < 2 * half:
        middles = np.clip(middles.mean(), 2 * half, 1 - 2 * half) + half * np.sign(middles - middles.mean())
    above = {"xref": "paper", "yref": "paper", "xanchor": "center", "yanchor": "middle"}
    places = zip(names, np.clip(middles, half, 1 - half), strict=True)
    return shapes, [label(name, middle, 1 - NAMES_STRIP / 2, **above) for name, middle in places]
