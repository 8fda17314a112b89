"""Where candidates sit along x, and how high y reaches."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array
from ..experiments import statistics
from ..experiments.result import Result
from ..metrics import Metric
from ..models.params import Param
from ..words import capital, say
from .style import PlotlyDict, axis, short, text, ticks

SIZE = Param(name="size", words="size", scale="log", integer=True, default=None)
ROUND_TOPS = (1, 1.2, 1.4, 1.6, 1.8, 2, 2.5, 3, 3.5, 4, 4.5, 5, 5.5, 6, 7, 8, 9, 10)
MOST_TICKS = 10
# How many letters fit along the narrowest plot: one on a phone, or a small one on a projector.
LETTERS_ACROSS = 36


class ValueAxis:
    """A linear axis with its own ticks, so that numbers, logarithms, "unlimited" and words all fit."""

    def __init__(self, param: Param, values: Sequence[Any]) -> None:
        self._param = param
        self._numbers = sorted({value for value in values if not param.is_named(value)})
        self._words = [value for i, value in enumerate(values) if param.is_named(value) and value not in values[:i]]
        self._log = param.scale == "log" and all(number > 0 for number in self._numbers)
        places = [self._place(number) for number in self._numbers] or [0.0]
        self._first, self._last = places[0], places[-1]
        self._word_step = max((self._last - self._first) / 4, min(np.diff(places), default=1))

    def places(self, values: Sequence[Any]) -> Array:
        return np.array([self._place(value) for value in values], dtype=float)

    @cached_property
    def bar_width(self) -> float:
        steps = np.diff(np.sort(self.places([*self._numbers, *self._words])))
        return 0.85 * float(np.median(steps) if len(steps) else 1)

    @cached_property
    def span(self) -> tuple[float, float]:
        places = self.places([*self._numbers, *self._words])
        # A word after the numbers, such as "unlimited", needs room for its second half.
        worded = bool(self._numbers) and places.max() > self._last
        after = max(0.65 * self.bar_width, 0.6 * self._word_step * worded)
        return places.min() - 0.65 * self.bar_width, places.max() + after

    @property
    def spec(self) -> PlotlyDict:
        marked = [*self._marked_numbers, *self._words]
        title = self._param.label
        if self._log and len(self._numbers) > 2:
            title = say("plots.axes.log", label=title)
        labels = [short(self._param.show(value), 16) for value in marked]
        return axis(
            text(title),
            self.span,
            showgrid=False,
            ticks="outside",
            tickangle=0 if self._numbers else "auto",
            **ticks(self.places(marked), labels),
        )

    def _place(self, value: Any) -> float:
        if not self._param.is_named(value):
            return math.log10(value) if self._log else float(value)
        position = self._words.index(value)
        if not self._numbers:
            return position
        return self._first - self._word_step if value == 0 else self._last + (position + 1) * self._word_step

    @cached_property
    def _marked_numbers(self) -> list[Any]:
        numbers = self._numbers
        if not numbers:
            return []
        longest = max(len(self._param.show(number)) for number in numbers)
        most = min(MOST_TICKS, 1 + int(LETTERS_ACROSS / (longest + 1)))
        if len(numbers) > most and (self._log or self._param.integer):
            numbers = self._param.values(numbers[0], numbers[-1], most)
        marked, letter = numbers[:1], np.ptp(self.span) / LETTERS_ACROSS
        for number in numbers[1:]:
            room = 1.5 + (len(self._param.show(number)) + len(self._param.show(marked[-1]))) / 2
            if self._place(number) - self._place(marked[-1]) >= room * letter:
                marked.append(number)
        return marked


def round_up(value: float, tops: Sequence[float] = ROUND_TOPS) -> float:
    if not 0 < value < math.inf:
        return 1.0
    power = 10.0 ** math.floor(math.log10(value))
    return next(top * power for top in tops if top * power >= value * (1 - 1e-9))


def steady_top(first: float, now: float) -> float:
    """The top that the first round suggests, kept for as long as it suits the mean of all rounds."""
    top = round_up(1.18 * first)
    return top if 1.03 * now <= top <= 2.2 * now else round_up(1.1 * now)


def error_reach(errors: Array, constant: float, best: float, headroom: float) -> float:
    """How high an axis of these errors must reach. Explosions are cut off, or they would flatten the U."""
    peak = np.nanmax(errors, initial=0)
    peak = min(peak, max(headroom * constant, 2 * best))
    return float(max(peak, constant) if constant <= 2 * peak or peak == 0 else peak)


def error_top(results: Sequence[Result], metric: Metric) -> float:
    tests, trains = ([result.errors(side, metric) for result in results if result.usable.any()] for side in (1, 0))
    constants = results[0].constant_errors(metric)
    headroom = 2.5 if results[0].subject is None else 1.1  # bars have no U to flatten

    def reach(rounds: slice) -> float:
        test, train = (np.concatenate([statistics.mean(e[rounds]) for e in side]) for side in (tests, trains))
        constant = float(np.nan_to_num(statistics.mean(constants[rounds])))
        errors = np.concatenate([test, train])
        # These cannot explode, and a constant answer may have no error in them at all.
        best = np.inf if metric.one_sided else np.nanmin(test, initial=np.inf)
        return error_reach(errors, constant, best, headroom)

    return steady_top(reach(slice(1)), reach(slice(None)))


@dataclass(frozen=True)
class Scale:
    """How errors are shown: as they are, or turned into scores."""

    title: str
    name: str
    offset: float = 0.0
    factor: float = 1.0

    def __call__(self, errors: ArrayLike) -> Any:
        return self.offset + self.factor * np.asarray(errors, dtype=float)

    def span(self, top: float) -> list[float]:
        return sorted(self([-0.03 * top, top]))

    @property
    def rises(self) -> bool:
        return self.factor > 0


def scale_for(result: Result, scores: bool, metric: Metric | None = None) -> Scale:
    metric = metric or result.metric
    if not scores:
        name = metric.error_name
        return Scale(capital(name), name)
    if metric.higher_is_better:
        return Scale(capital(metric.name), metric.name, metric.error(0.0), -1)
    return Scale(say("plots.axes.skill-title"), say("plots.axes.skill"), 1, -1 / (result.constant or 1))
