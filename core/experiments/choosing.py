"""The one paired rule by which candidates tie, and choosing without the test rows. Errors are round × candidate."""

from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

from ..arrays import Array
from . import statistics

# As shares of the best error: a tie; good whatever the noise; and good if the noise could explain it.
TIED, GOOD, DOUBTFUL = 0.03, 0.05, 0.15
# Where the best error is next to zero, so are those shares. This share of the constant's error is then nothing.
NOTHING = 1e-4
# For classes this share is still good. With two even ones, it is one test row in a thousand.
SLIGHT = 2e-3
# Twice the best error is too much for luck, once it is also this share of the constant's error.
VAST = 0.05
# It is proof with so many rounds.
ROUNDS_TO_TRUST = 5
# A candidate that ever does this many times worse than the constant predictor has had a wild round.
WILD = 2
FOLDS = 5
# In standard errors. With only two, the test rows would help to choose, and pure noise would seem two points better.
BEYOND_DOUBT = 5


@dataclass(frozen=True)
class Excess:
    """Each candidate's mean test error over that of a yardstick, with the standard error of the paired differences."""

    mean: Array
    standard_error: Array
    yardstick: float
    constant: float
    slight: float
    rounds: Array

    @property
    def nothing(self) -> float:
        return NOTHING * self.constant

    def under(self, share: float) -> Array:
        return self.mean <= share * self.yardstick + self.nothing

    @property
    def within_noise(self) -> Array:
        """The rounds cannot tell the two apart."""
        return self.mean <= self.standard_error + self.nothing

    @property
    def vast(self) -> Array:
        """Nobody takes this for luck, even where a wild round has blown up the standard error."""
        return ~self.under(1) & (self.mean > VAST * self.constant)

    @property
    def could_be_luck(self) -> Array:
        return self.within_noise & ~self.vast

    @property
    def proven(self) -> Array:
        """By a t-test at 5%, which allows for the rough standard error of a few rounds. Or by its size."""
        tested = self.mean > stdtrit(self.rounds - 1, 0.975) * self.standard_error + self.nothing
        return tested | (self.vast & (self.rounds >= ROUNDS_TO_TRUST))

    @property
    def ruled_out(self) -> Array:
        return self.proven & (self.mean > BEYOND_DOUBT * self.standard_error)

    @property
    def tied(self) -> Array:
        return self.within_noise & self.under(TIED)

    @property
    def good(self) -> Array:
        return self.under(GOOD) | (self.within_noise & self.under(DOUBTFUL)) | (self.mean <= self.slight)


def excess(errors: Array, yardstick: Array, constant: Array, overlap: float, classes: bool = False) -> Excess:
    """`yardstick` and `constant` are errors by round."""
    level = float(statistics.mean(yardstick))
    # One wild round makes a standard error as large as the mean that it spoils. The shares bound what that excuses.
    noise = statistics.standard_error(paired := errors - yardstick[:, None], overlap)
    scale, rounds = float(np.nan_to_num(statistics.mean(constant))), statistics.count(paired)
    return Excess(statistics.mean(errors) - level, noise, level, scale, SLIGHT * scale * classes, rounds)


def chosen_by_other_rounds(test: Array, constant: Array) -> Array:
    """Where rounds are independent, each takes the candidate that the other folds prefer. With no others, -1."""
    if len(test) == 1:
        return np.array([0 if test.shape[1] == 1 else -1])
    tame, fold, chosen = _tame(test, constant), np.arange(len(test)) % FOLDS, np.zeros(len(test), int)
    for held in range(min(FOLDS, len(test))):
        others = fold != held
        means = np.where(tame, np.nan_to_num(statistics.mean(test[others]), nan=np.inf), np.inf)
        tied = excess(test[others], test[others, means.argmin()], constant[others], 0).tied & tame
        chosen[fold == held] = tied.argmax()
    return chosen


def chosen_by_validation(test: Array, validation: Array, constant: Array) -> Array:
    """Each round takes the first candidate that ties with the best of its validation errors. Without any, -1."""
    if test.shape[1] == 1:
        return np.zeros(len(test), int)
    known = np.where(_tame(test, constant) & ~np.isnan(validation), validation, np.inf)
    best = known.min(axis=1, keepdims=True)
    return np.where(np.isfinite(best[:, 0]), (known <= (1 + TIED) * best).argmax(axis=1), -1)


def _tame(test: Array, constant: Array) -> Array:
    """The recommendation sees every round, and would never take a candidate that explodes in one. Nor may this."""
    worst = np.nanmax(test, axis=0, initial=0)
    return worst <= max(WILD * statistics.mean(constant), WILD * worst.min())
