"""Whether more rows would help, from the slope of a learning curve and the variance that is left."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from ..experiments import statistics
from ..experiments.learning import LearningCurve

# A doubling of the rows is worth it if it removes this share of the error.
WORTHWHILE = 0.05
# A model has made a start once it removes this share of the constant predictor's error.
A_START = 0.2
FEWEST_ROUNDS = 3


class Outlook(StrEnum):
    HELPS = "would-help"
    DOES_NOT_HELP = "would-not-help"
    TOO_EARLY = "too-early"


@dataclass(frozen=True)
class Prospect:
    outlook: Outlook
    # The id of the reason.
    because: str
    # The slope runs from the candidate `earlier` to `last`, which has about twice the rows.
    earlier: int
    last: int
    variance_share: float


def prospect(curve: LearningCurve) -> Prospect:
    last, smaller = curve.best_index, np.flatnonzero(curve.usable)[:-1]
    share = float(curve.parts.variance[last] / (curve.test_loss[last] or 1))
    if not len(smaller):
        return Prospect(Outlook.TOO_EARLY, "one-size", last, last, share)
    doublings = np.log2(curve.sizes[last] / np.array(curve.sizes))
    earlier = int(smaller[np.abs(doublings[smaller] - 1).argmin()])
    return Prospect(*_outlook(curve, earlier, last, doublings[earlier], share), earlier, last, share)


def _outlook(curve: LearningCurve, earlier: int, last: int, doublings: float, share: float) -> tuple[Outlook, str]:
    error, gains = curve.metric.error(curve.test)[last], curve.errors()[:, earlier] - curve.errors()[:, last]
    gain, margin = statistics.mean(gains), 2 * statistics.standard_error(gains, curve.plan.overlap)
    worthwhile, little_variance = WORTHWHILE * doublings * error, share < WORTHWHILE
    if curve.done < FEWEST_ROUNDS or np.isnan(share):
        return Outlook.TOO_EARLY, "few-rounds"
    if error <= 1e-12:
        return Outlook.DOES_NOT_HELP, "no-error"
    if gain > max(margin, worthwhile):
        # A falling curve with no variance left has either just levelled off, or is shedding bias.
        shedding_bias = curve.parts.bias[earlier] - curve.parts.bias[last] >= WORTHWHILE * curve.test_loss[last]
        if shedding_bias or not little_variance:
            return Outlook.HELPS, "falling"
    elif not little_variance:
        if gain < -max(margin / 2, worthwhile):
            return Outlook.TOO_EARLY, "rising"
        if gain + margin >= worthwhile:
            return Outlook.TOO_EARLY, "unclear"
    # A model that is held back by too few rows, or has learnt nothing yet, is flat too, and may still take off.
    model = curve.model
    if any(p.counts_rows and model.params.get(p.name, 0) > max(1, curve.sizes[last] / 10) for p in model.model.params):
        return Outlook.TOO_EARLY, "blunt"
    start = A_START * statistics.mean(curve.constant_errors(curve.metric.judge))
    has_learnt = curve.beats_constant[last] and statistics.mean(curve.gains)[last] > start
    # Where the truth is known, so is the error that would be left with no variance at all.
    hopeless = curve.knows_truth and curve.test_loss[last] * (1 - share) > (1 - A_START) * curve.constant_loss
    if not (has_learnt or (model.model.fixed_form and (little_variance or hopeless))):
        return Outlook.TOO_EARLY, "not-started"
    return Outlook.DOES_NOT_HELP, "no-variance" if little_variance else "flat"


class Overtaking(NamedTuple):
    # The curve that leads at the end, if the rounds can tell.
    leader: int | None
    # The two between which it last took the lead, if it ever trailed.
    sizes: list[int]
    changes_of_lead: int


def overtaking(first: LearningCurve, second: LearningCurve) -> Overtaking:
    a, b = (dict(zip(np.compress(c.usable, c.sizes), c.errors().T[c.usable], strict=True)) for c in (first, second))
    sizes = sorted(a.keys() & b.keys())
    if not sizes or not statistics.differ(a[sizes[-1]], b[sizes[-1]], first.plan.overlap):
        return Overtaking(None, [], 0)
    lead = np.sign([statistics.mean(b[size]) - statistics.mean(a[size]) for size in sizes])
    behind, changes = np.flatnonzero(lead == -lead[-1]), np.count_nonzero(np.diff(lead[lead != 0]))
    return Overtaking(int(lead[-1] < 0), sizes[behind[-1] : behind[-1] + 2] if len(behind) else [], int(changes))
