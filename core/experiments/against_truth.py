"""Bias and variance on a generator. Every round has fresh training rows, and the truth is known at its test inputs."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Array, Predictions
from ..data.base import Rows
from ..decomposition import Parts, classification_with_truth, regression_with_truth
from .decomposing import Decomposition, Measurement
from .experiment import Experiment

# After one round a full tree looks all bias.
ROUNDS_BEFORE_BARS = 10
# With fewer, variance is off by about this share ÷ √(rounds − 1), as measured on moons, spirals and sine.
DOUBT = 0.6


class AgainstTruth(Decomposition):
    def __init__(self, experiment: Experiment) -> None:
        assert experiment.plan.data.truth is not None
        self.truth, self.rounds = experiment.plan.data.truth, 0
        super().__init__(experiment)

    @staticmethod
    def measure(experiment: Experiment, number: int, train: Rows, test: Rows, predicted: Predictions) -> Measurement:
        return Measurement(test.positions, predicted.values[:, None])

    @staticmethod
    def packed(measurement: Measurement) -> Measurement:
        """Every round has the same inputs, and a generator's two classes take a bit each."""
        fits = measurement.fits[:, 0]
        return Measurement(np.empty(0, int), fits if fits.dtype.kind == "f" else np.packbits(fits, axis=1))

    def add(self, measurements: Sequence[Measurement], usable: Array) -> None:
        self.rounds += len(measurements)
        if self.votes.size:
            bits = np.array([measurement.fits for measurement in measurements]) * usable[:, :, None]
            self.counts += usable.sum(axis=0, dtype=np.int32)[:, None]
            self.votes[:, 1] += np.unpackbits(bits, axis=2, count=len(self.truth.X)).sum(axis=0, dtype=np.int32)
            self.votes[:, 0] = self.counts - self.votes[:, 1]
        else:
            for measurement, sound in zip(measurements, usable, strict=True):
                self.count(slice(None), measurement.fits, sound)

    def parts(self, loss: Array) -> Parts:
        truth, rounds = self.truth, np.maximum(self.counts, 1)
        if self.votes.size:
            with np.errstate(invalid="ignore"):  # a candidate that always failed has no votes
                parts = classification_with_truth(self.votes, truth.values.T)
        else:
            parts = regression_with_truth(self.mean, self.sample_variance, rounds, truth.values, truth.noise_variance)
        # One fit has no spread, and two have no majority to stray from.
        known = ~np.isnan(loss) & (self.counts[:, 0] >= (3 if self.votes.size else 2))
        known &= self.rounds >= min(ROUNDS_BEFORE_BARS, self.experiment.plan.rounds)
        return Parts(*(np.where(known, part, np.nan) for part in parts.mean().floored()))

    def variance_error(self, parts: Parts) -> Array:
        return abs(parts.variance) * (DOUBT / np.sqrt(self.rounds - 1) if 1 < self.rounds < ROUNDS_BEFORE_BARS else 0)
