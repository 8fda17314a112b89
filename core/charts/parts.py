"""Stacked bars of bias², variance and noise."""

import numpy as np

from ..arrays import Array
from ..experiments.result import Result
from ..experiments.sweep import Sweep
from ..wording.measures import bias_label
from ..wording.notes import parts_notes
from ..words import capital, number, say
from .axes import scale_for
from .curves import held_top, off_scale, sweep_axis
from .style import BIAS, INK, NOISE, VARIANCE, Chart, PlotlyDict, axis, bars, figure, text

ABOUT = say("plots.parts.about")


def layers_of(result: Result) -> list[tuple[str, Array, str]]:
    """Each part's name, values and colour, from the bottom of a bar up."""
    bias, variance, noise = result.parts
    layers = [(bias_label(result), bias, BIAS), (say("verdicts.variance"), variance, VARIANCE)]
    return [(say("plots.parts.noise"), noise, NOISE)] * result.knows_truth + layers


def parts_chart(sweep: Sweep, *, pinned: Sweep | None = None) -> Chart:
    x_axis, top = sweep_axis(sweep, pinned), held_top(sweep, pinned, sweep.loss)
    return stacked(sweep, x_axis.places(sweep.values), x_axis.spec, x_axis.bar_width, top)


def stacked(result: Result, x: Array, x_axis: PlotlyDict, width: float, top: float) -> Chart:
    layers = layers_of(result)
    tips = [
        "<br>".join([text(capital(name)), *(f"{part} {number(values[i])}" for part, values, _ in layers[::-1])])
        for i, name in enumerate(result.names)
    ]
    # Where neighbours are closer than most, as at the end of a range, bars narrow and never overlap.
    room = np.abs(x[:, None] - x) + np.diag(np.full(len(x), np.inf))
    widths = np.minimum(width, 0.92 * room.min(axis=1))
    traces = [bars(x, np.minimum(values, 2 * top), colour, part, tips, width=widths) for part, values, colour in layers]
    traces += off_scale(x, np.nansum(np.maximum(result.parts, 0), axis=0) > top, top, tips, INK)
    bottom = 1.15 * np.nanmin(result.parts.variance, initial=0)
    y_axis = axis(scale_for(result, False, result.loss).title, (min(bottom, -0.03 * top), top))
    return Chart(
        say("plots.parts.title"), ABOUT, figure(traces, x_axis, y_axis, barmode="relative"), parts_notes(result)
    )
