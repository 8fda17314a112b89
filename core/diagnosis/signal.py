"""Whether a result beats always giving the same answer."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr, stdtrit

from ..experiments import statistics
from ..experiments.result import Result
from ..memo import once_each

# In standard errors: for an honest choice, and for the best candidate, which was picked for being best.
HONEST, PICKED = 2, 3
# With fewer rounds than these, a standard error is a rough guess, and only a clear case is decided either way.
STEADY_ROUNDS = 5
ROUNDS_TO_DENY = 3
# With fewer than these, a signal is sure only by Student's t. Else one table of pure noise in ten would show one.
AMPLE_ROUNDS = 10


class Signal(IntEnum):
    NONE = 0
    UNKNOWN = 1
    FOUND = 2


class _Test(NamedTuple):
    rounds: int
    score: float
    margin: float

    @property
    def passed(self) -> bool:
        return self.rounds > 1 and self.score > self.margin * (1 if self.rounds >= STEADY_ROUNDS else 2)


@once_each
def _tests(result: Result) -> list[_Test]:
    """The first is of the best candidate."""
    judge, gains = result.metric.judge, result.gains[:, result.contenders]
    best = gains[:, np.nan_to_num(statistics.mean(gains), nan=-np.inf).argmax()]
    tests = [(best, PICKED), (result.constant_errors(judge) - result.errors_after_choosing(judge), HONEST)]
    if statistics.count(best) < STEADY_ROUNDS:
        tests.append((statistics.mean(gains.T), HONEST))  # the average candidate has less luck in it than any one
    return [
        _Test(int(statistics.count(gain)), float(statistics.standard_score(gain, result.plan.overlap)), margin)
        for gain, margin in tests
    ]


def signal_in(result: Result) -> Signal:
    if not result.usable.any():
        return Signal.UNKNOWN
    if any(test.passed for test in _tests(result)):
        return Signal.FOUND
    rounds, score, _ = _tests(result)[0]
    return Signal.UNKNOWN if rounds < ROUNDS_TO_DENY or (rounds < STEADY_ROUNDS and score > 1) else Signal.NONE


def is_sure(result: Result, picked: bool = False) -> bool:
    """Whether it finds a signal that needs no other run to back it. `picked`: it is the best of another run."""
    tests = _tests(result)[: 1 if picked else None] if result.usable.any() else []
    if not any(test.passed for test in tests):
        return False
    return not STEADY_ROUNDS <= tests[0].rounds < AMPLE_ROUNDS or any(
        test.score > stdtrit(test.rounds - 1, ndtr(test.margin)) for test in tests
    )
