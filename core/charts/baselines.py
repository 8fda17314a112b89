"""The constant predictor and the noise floor, as level lines on a chart of errors."""

from collections.abc import Sequence

import numpy as np

from ..experiments.result import Result
from ..words import number, say
from .axes import Scale, ValueAxis
from .style import NOISE, PlotlyDict, label, level

# As shares of the plot: the height of a label, and the width of a letter.
TALL, LETTER = 0.11, 0.02


def baselines(
    results: Sequence[Result], x_axis: ValueAxis, scale: Scale, top: float
) -> tuple[list[PlotlyDict], list[PlotlyDict]]:
    """Shapes and labels. Each label takes the first place where it crosses no curve."""
    first, (left, right) = results[0], x_axis.span
    across, curves = np.linspace(0, 1, 41), []
    for result in results:
        x = (x_axis.places(result.places) - left) / (right - left)
        order = np.argsort(x)
        curves += [np.interp(across, x[order], first.metric.error(s)[order] / top) for s in (result.train, result.test)]
    heights = np.array(curves)

    def placed(words: str, error: float) -> PlotlyDict:
        width = min(LETTER * len(words), 0.9)

        def crossings(place: tuple[float, int]) -> int:
            start, side = place
            middle = error / top + side * TALL / 2
            under = heights[:, (across >= start - 0.02) & (across <= start + width + 0.02)]
            outside = not 0 < middle < 1 - TALL / 2
            on_curves = (under.min(axis=1) < middle + TALL) & (under.max(axis=1) > middle - TALL)
            return 100 * outside + int(on_curves.sum())

        starts = (0.5 - width / 2, 1 - width, *np.linspace(0.01, 1 - width, 8).tolist())
        places = [(start, side) for start in starts for side in (1, -1)]
        start, side = next((place for place in places if not crossings(place)), None) or min(places, key=crossings)
        anchor = "bottom" if (side > 0) == scale.rises else "top"
        return label(words, start + width / 2, scale(error), xref="paper", xanchor="center", yanchor=anchor)

    constant, floor = first.metric.error(np.array([first.constant, first.floor]))
    shapes, labels = [], []
    if constant <= top:
        shapes.append(level(scale(constant)))
        labels.append(placed(say("plots.baselines.constant"), constant))
    elif not np.isnan(constant):
        side = "above" if scale.rises else "below"
        words = say(f"plots.baselines.constant-{side}", value=number(float(scale(constant))))
        labels.append(placed(words, (1 - TALL) * top))
    if floor <= top:
        shapes.append(level(scale(floor), NOISE, "dot"))
        labels.append(placed(say("plots.baselines.floor"), floor))
    return shapes, labels
