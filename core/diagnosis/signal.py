"""Whether a result beats always giving the same answer."""

from enum import IntEnum

import numpy as np

from ..experiments import statistics
from ..experiments.result import Result
from ..memo import once_each

# In standard errors: for an honest choice, and for the best candidate, which was picked for being best.
HONEST, PICKED = 2, 3
# With fewer rounds than these, a standard error is a rough guess, and only a clear case is decided either way.
STEADY_ROUNDS = 5
ROUNDS_TO_DENY = 3


class Signal(IntEnum):
    NONE = 0
    UNKNOWN = 1
    FOUND = 2


@once_each
def signal_in(result: Result) -> Signal:
    if not result.usable.any():
        return Signal.UNKNOWN
    judge, gains = result.metric.judge, result.gains[:, result.contenders]
    best = gains[:, np.nan_to_num(statistics.mean(gains), nan=-np.inf).argmax()]
    chosen = result.constant_errors(judge) - result.errors_after_choosing(judge)
    rounds, score = statistics.count(best), statistics.standard_score(best, result.plan.overlap)
    tests = [(best, PICKED), (chosen, HONEST)]
    if rounds < STEADY_ROUNDS:
        tests.append((statistics.mean(gains.T), HONEST))  # the average candidate has less luck in it than any one
    for gain, margin in tests:
        needed = margin if statistics.count(gain) >= STEADY_ROUNDS else 2 * margin
        if statistics.count(gain) > 1 and statistics.standard_score(gain, result.plan.overlap) > needed:
            return Signal.FOUND
    return Signal.UNKNOWN if rounds < ROUNDS_TO_DENY or (rounds < STEADY_ROUNDS and score > 1) else Signal.NONE
