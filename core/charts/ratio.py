"""The overfitting ratio, or the gap, along a range."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Array
from ..experiments.result import Result
from ..experiments.rounds import TEST, TRAIN
from ..experiments.sweep import Sweep
from ..wording.notes import ratio_notes
from ..words import capital, number, say
from .axes import error_top, round_up, steady_top
from .curves import off_scale, sweep_axis
from .style import INK, NOISE, Chart, PlotlyDict, axis, figure, label, level, line, text

ABOUT_RATIO = say("plots.ratio.about")


def ratio_chart(sweep: Sweep, *, gap: bool = False, pinned: Sweep | None = None) -> Chart:
    x_axis, kind = sweep_axis(sweep, pinned), "gap" if gap else "ratio"
    metric, neutral, measure = sweep.metric, 0 if gap else 1, say(f"plots.{kind}.name")
    # The formula has the legend's place, and the chart of errors says what a dotted line is.
    lines = [(sweep, INK, "solid"), *([(pinned, NOISE, "dot")] if pinned else [])]
    low, high = (_gap_span if gap else ratio_span)([result for result, *_ in lines])
    traces: list[PlotlyDict] = []
    for result, colour, dash in lines:
        order = np.argsort(x := x_axis.places(result.places))
        x, y = x[order], (result.gap if gap else result.ratio)[order]
        tips = [f"{text(capital(result.names[i]))}<br>{measure} {number(v)}" for i, v in zip(order, y, strict=True)]
        looks = {"mode": "lines+markers", "marker": {"size": 6 if len(x) <= 25 else 4}}
        traces.append(line(x, np.minimum(y, 1e6 * high), colour, None, 2.5, dash, tips, **looks))
        traces += off_scale(x, y > high, high, tips, colour)
    # At the flexible end, where the curve is furthest from its line.
    end, anchor = (0, "left") if sweep.param.simpler == "high" else (1, "right")
    words = label(
        say("plots.ratio.none"), end, neutral, xref="paper", xanchor=anchor, yanchor="top" if gap else "bottom"
    )
    # Too long for the side of a low chart.
    formula = capital(metric.gap_formula if gap else metric.ratio_formula)
    above = label(text(formula), 1, 1, xref="paper", yref="paper", xanchor="right", yanchor="bottom", yshift=8)
    y_axis = axis(measure, (low, high), showgrid=False, ticks="outside")
    drawn = figure(traces, x_axis.spec, y_axis, shapes=[level(neutral)], annotations=[words, above])
    return Chart(say(f"plots.{kind}.title"), say(f"plots.{kind}.about"), drawn, [] if gap else ratio_notes(sweep))


def _first_round(result: Result) -> tuple[Array, Array]:
    return result.by_round(TRAIN)[0], result.by_round(TEST)[0]


def _most(arrays: Sequence[Array]) -> float:
    return float(np.nanmax(np.concatenate(arrays), initial=0))


def ratio_span(results: Sequence[Result]) -> tuple[float, float]:
    ratios = [result.ratio for result in results]
    first = [result.metric.ratio(*_first_round(result)) for result in results]
    drop = min(1, steady_top(*(max(0.04, 1 - np.nanmin(np.concatenate(r), initial=1)) for r in (first, ratios))))
    excess = min(_most(ratios) - 1, 2)
    return 1 - 1.03 * drop, 1 + (0.15 * drop if excess < 0.12 * drop else round_up(1.2 * excess))


def _gap_span(results: Sequence[Result]) -> tuple[float, float]:
    gaps = [result.gap for result in results]
    first = [result.metric.gap(*_first_round(result)) for result in results]
    ceiling = error_top(results, results[0].metric)
    top = min(ceiling, steady_top(*(max(_most(g), 0.05 * ceiling) for g in (first, gaps))))
    return -max(0.12 * top, 1.2 * _most([-g for g in gaps])), top
