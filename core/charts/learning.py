"""The charts of one or two learning curves. Lines are named at their ends."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..arrays import Array
from ..experiments import rounds, statistics
from ..experiments.learning import LearningCurve
from ..metrics import Metric
from ..wording.notes import ratio_notes
from ..words import capital, number, say
from .axes import SIZE, ValueAxis, error_top, round_up, scale_for
from .curves import line_in_band, off_scale
from .labels import LineEnd, at_line_ends
from .parts import stacked
from .sides import SIDES
from .style import INK, NOISE, TEST, TRAIN, Chart, PlotlyDict, axis, figure, level, line, ticks

DASHES = ("solid", "dash")


def _size_axis(curves: Sequence[LearningCurve]) -> tuple[ValueAxis, PlotlyDict]:
    """Marked at sizes that were tried, and few enough for a phone."""
    sizes = sorted({size for curve in curves for size in curve.sizes}, reverse=True)
    values, marked = ValueAxis(SIZE, sizes), sizes[:: -(-len(sizes) // (5 if sizes[0] < 1000 else 3))]
    return values, values.spec | ticks(values.places(marked), [f"{size:,}" for size in marked])


def _named_figure(
    traces: Sequence[PlotlyDict],
    x_axis: PlotlyDict,
    y_axis: PlotlyDict,
    ends: Sequence[LineEnd],
    levels: Sequence[PlotlyDict],
) -> PlotlyDict:
    labels, room = at_line_ends(ends, y_axis["range"])
    drawn = figure(traces, x_axis, y_axis | {"automargin": True}, shapes=levels, annotations=labels, showlegend=False)
    drawn["layout"]["margin"] |= {"r": room, "t": 12}
    return drawn


def _top(curves: Sequence[LearningCurve], metric: Metric) -> float:
    """No room is kept for the constant predictor, which would squeeze the place where two curves cross."""
    peak = max(np.nanmax(statistics.mean(curve.errors(rounds.TEST, metric)), initial=0) for curve in curves)
    return min(error_top(curves, metric), round_up(1.25 * peak))


def _last(values: Array) -> float:
    known = values[~np.isnan(values)]
    return float(known[-1]) if len(known) else np.nan


def _short_names(curves: Sequence[LearningCurve]) -> Iterator[str]:
    """What tells two curves apart: their models, or else the main hyperparameter."""
    one_model = len({curve.model.model.id for curve in curves}) == 1
    for model in (curve.model for curve in curves):
        yield model.main.mention(model.params[model.main.name]) if one_model and model.main else model.model.name


def learning_chart(curves: Sequence[LearningCurve], *, scores: bool = False) -> Chart:
    first, (sizes, x_axis) = curves[0], _size_axis(curves)
    scale, top = scale_for(first, scores), _top(curves, first.metric)
    traces, ends, levels, notes = [], [], [], []
    for curve, side, dash, model in zip(curves, SIDES, DASHES, _short_names(curves), strict=False):
        for rows, id, colour, width in ((rounds.TRAIN, "train", TRAIN, 2), (rounds.TEST, "test", TEST, 3.5)):
            name = say(f"learning.curves.{id}-of", side=side) if len(curves) > 1 else say(f"learning.curves.{id}")
            traces += line_in_band(
                curve, rows, sizes.places(curve.sizes), scale, top, name, 0.1, dash=dash, width=width
            )
            if len(curves) > 1 and rows == rounds.TEST:
                name = say("learning.curves.test-named", side=side, model=model)
            ends.append(LineEnd(name, _last(scale(statistics.mean(curve.errors(rows)))), colour))
    for id, score, dash in (("constant", first.constant, "dash"), ("floor", first.floor, "dot")):
        name, error = say(f"learning.curves.{id}"), first.metric.error(score)
        if error <= top:
            levels.append(level(scale(error), NOISE, dash))
            ends.append(LineEnd(name, scale(error)))
        elif not np.isnan(error):
            notes.append(say("learning.curves.off-scale", name=name, value=number(float(scale(error)))))
    drawn = _named_figure(traces, x_axis, axis(scale.title, scale.span(top)), ends, levels)
    title = say("learning.curves.scores" if scores else "learning.curves.errors")
    return Chart(title, say("learning.curves.about"), drawn, notes)


def learning_ratio_chart(curves: Sequence[LearningCurve], *, gap: bool = False) -> Chart:
    metric, id, neutral = curves[0].metric, "gap" if gap else "ratio", 0 if gap else 1
    (sizes, x_axis), measure = _size_axis(curves), say(f"learning.{id}.name")
    formula = metric.gap_formula if gap else metric.ratio_formula
    lines = [curve.gap if gap else curve.ratio for curve in curves]
    ceiling, everything = error_top(curves, metric) if gap else 3, np.concatenate(lines)
    low, high = np.nanmin(everything, initial=neutral), min(np.nanmax(everything, initial=neutral), ceiling)
    room = 0.08 * round_up(max(high - low, 0.02 * ceiling))
    traces, ends = [], [LineEnd(say("learning.overfitting.none"), neutral)]
    for curve, y, side, dash in zip(curves, lines, SIDES, DASHES, strict=False):
        x, name = sizes.places(curve.sizes), side if len(curves) > 1 else measure
        tips = [
            say("learning.overfitting.tip", size=size, measure=measure, value=number(value))
            for size, value in zip(curve.names, y, strict=True)
        ]
        looks = {"mode": "lines+markers", "marker": {"size": 6}}
        traces.append(line(x, np.minimum(y, 1e6 * ceiling), INK, name, 2.5, dash, tips, **looks))
        traces += off_scale(x, y > high + room, high + room, tips, INK)
        ends.append(LineEnd(name, _last(y), INK))
    drawn = _named_figure(traces, x_axis, axis(capital(formula), (low - room, high + room)), ends, [level(neutral)])
    about = say(f"learning.{id}.about", formula=formula)
    return Chart(say(f"learning.{id}.title"), about, drawn, [] if gap else _lettered([*map(ratio_notes, curves)]))


def _lettered(notes: Sequence[list[str]]) -> list[str]:
    """Each curve's notes. One that does not hold for every curve names its own."""
    shared = [note for note in notes[0] if all(note in own for own in notes)]
    apart = ((side, note) for side, own in zip(SIDES, notes, strict=False) for note in own if note not in shared)
    return [*(say("learning.side", side=side, text=note) for side, note in apart), *shared]


def learning_parts_charts(curves: Sequence[LearningCurve]) -> list[Chart]:
    (sizes, x_axis), top = _size_axis(curves), _top(curves, curves[0].loss)
    return [stacked(curve, sizes.places(curve.sizes), x_axis, sizes.bar_width, top) for curve in curves]
