"""What a decomposition does: it measures each round in a worker, and sums the measurements into parts."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Array, Predictions, scattered
from ..data.base import Rows
from ..decomposition import Parts
from .experiment import Experiment
from .plan import RoundPlan


@dataclass(frozen=True)
class Measurement:
    # The test rows that are watched from round to round, and candidate × fit × row: what was predicted for them.
    positions: Array
    fits: Array
    # Metric × candidate: scores from the training rows alone, to choose by.
    validation: Array | float = np.nan
    # Figures by candidate, which the decomposition names and averages over the rounds.
    figures: dict[str, Array] | None = None


def watched_rows(plan: RoundPlan) -> Array:
    """Those whose spread is kept. With few rounds, few of a table's are tested twice, so it takes more."""
    rows = len(plan.data.reference_rows[1])
    return scattered(rows, max(2000, 30_000 // plan.rounds) if plan.profile.of_table else rows)


class Decomposition(ABC):
    """Keeps each watched point's spread of predictions: the votes for each class, or a running mean and variance."""

    def __init__(self, experiment: Experiment) -> None:
        plan = experiment.plan
        self.experiment, self.watched, classes = experiment, watched_rows(plan), len(plan.data.classes)
        points = len(self.watched)
        self.counts: Array = np.zeros((experiment.candidates, points), np.int32)
        self.votes: Array = np.zeros((experiment.candidates, classes, points), np.int32)
        self.mean, self._squares = np.zeros((2, experiment.candidates, 0 if classes else points))

    @staticmethod
    @abstractmethod
    def measure(experiment: Experiment, number: int, train: Rows, test: Rows, predicted: Predictions) -> Measurement:
        """`train` is shuffled, and `predicted` is what the fit to it gave for `test`."""

    @staticmethod
    def packed(measurement: Measurement) -> Measurement:
        """As it leaves the worker, and as `add` gets it."""
        return measurement

    @abstractmethod
    def add(self, measurements: Sequence[Measurement], usable: Array) -> None:
        """Of some rounds. `usable` is round × candidate: whether the fit did not fail."""

    @abstractmethod
    def parts(self, loss: Array) -> Parts:
        """By candidate, given its mean test loss. NaN until there are enough rounds."""

    @abstractmethod
    def variance_error(self, parts: Parts) -> Array:
        """By candidate: the standard error that few rounds leave in its variance."""

    def count(self, points: Array | slice, values: Array, usable: Array) -> None:
        self.counts[:, points] += usable[:, None]
        for label in range(self.votes.shape[1]):
            self.votes[:, label, points] += (values == label) & usable[:, None]
        if self.mean.size:  # Welford's method
            step = (values - self.mean[:, points]) * usable[:, None]
            self.mean[:, points] += step / np.maximum(self.counts[:, points], 1)
            self._squares[:, points] += step * (values - self.mean[:, points])

    def forget_points(self) -> None:
        """They are most of a run's memory, and of no use once its parts are known."""
        self.counts = self.votes = self.mean = self._squares = np.empty(0)

    @property
    def sample_variance(self) -> Array:
        return self._squares / np.maximum(self.counts - 1, 1)

    @property
    def nbytes(self) -> int:
        return self.counts.nbytes + self.votes.nbytes + 2 * self.mean.nbytes
