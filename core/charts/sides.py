"""Two settings side by side, with one slider that takes both through the same training sets."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..experiments import points
from ..experiments.comparison import Comparison
from ..wording.notes import sum_formula, sum_in_numbers
from ..words import entries, say
from .axes import error_top, round_up
from .parts import stacked
from .spread import MOST_FITS, BySet
from .steps import Frame, Steps
from .style import Chart, axis, ticks

SIDES: list[str] = entries("bias-variance.sides")


def sum_chart(result: Comparison) -> Chart:
    x = np.arange(len(result.names), dtype=float)
    x_axis = axis("", (-0.6, len(x) - 0.4), showgrid=False, **ticks(x, result.names))
    top = min(error_top([result], result.loss), round_up(1.08 * np.nanmax(result.test_loss, initial=0)))
    return replace(stacked(result, x, x_axis, 0.7, top), title=say("bias-variance.sum.title"))


def training_set_steps(result: Comparison, sides: Sequence[BySet]) -> Steps:
    """The first position shows all the sets together. Under each side stands its sum, and beside them are the bars."""
    count, bars = min(MOST_FITS, result.plan.rounds), sum_chart(result)
    snapshots = [points.snapshots_by_round(result, i) for i in range(len(sides))]
    titles = [
        say("bias-variance.side", side=side, model=candidate.model.description)
        for side, candidate in zip(result.names, result.candidates, strict=True)
    ]
    sums = [
        [say("bias-variance.sum.written", formula=sum_formula(result), numbers=numbers)] if numbers else []
        for numbers in (sum_in_numbers(result, i) for i in range(len(sides)))
    ]

    def frame(position: int) -> Frame:
        charts = [
            replace(chart(by_round.get(position - 1)), title=title, notes=written)
            for chart, by_round, title, written in zip(sides, snapshots, titles, sums, strict=True)
        ]
        return Frame(charts=[*charts, replace(bars, notes=())], text=bars.notes)

    numbers = range(1, count + 1)
    names = [say("bias-variance.sets.all"), *(say("bias-variance.sets.one", number=n, count=count) for n in numbers)]
    return Steps(say("bias-variance.sets.label"), ["all", *map(str, numbers)], names, frame, columns=3)
