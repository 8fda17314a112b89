"""The array type, samples of rows, and the form that predictions take everywhere."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Task = Literal["classification", "regression"]


@lru_cache(maxsize=32)
def scattered(count: int, most: int) -> Array:
    """Up to `most` rising positions below `count`, one from each equal stretch. They are the same every time.

    Every n-th row would not do: where classes take turns, or rows go by the hour, those would all be alike.
    """
    edges = np.arange(min(count, most) + 1) * count // max(min(count, most), 1)
    positions = np.random.default_rng(0).integers(edges[:-1], edges[1:])
    positions.flags.writeable = False
    return positions


@dataclass(frozen=True)
class Predictions:
    """`values` is candidates × rows. `scores`, if wanted, adds an axis of classes."""

    values: Array
    scores: Array | None = None

    def rows(self, which: slice | Array) -> "Predictions":
        return Predictions(self.values[:, which], None if self.scores is None else self.scores[:, which])

    def repeated(self, rows: int) -> "Predictions":
        """From those for one row."""
        return Predictions(self.values.repeat(rows, 1), None if self.scores is None else self.scores.repeat(rows, 1))

    def candidates(self, which: Array) -> "Predictions":
        return Predictions(self.values[which], None if self.scores is None else self.scores[which])

    @staticmethod
    def join(parts: Sequence["Predictions"], axis: int = 0) -> "Predictions":
        scores = [part.scores for part in parts if part.scores is not None]
        values = np.concatenate([part.values for part in parts], axis)
        return Predictions(values, np.concatenate(scores, axis) if scores else None)


@dataclass(frozen=True)
class Truth:
    """A generator's fixed test inputs, with the true function or the class probabilities there."""

    X: Array
    values: Array
    noise_variance: float
