"""One verdict for each candidate, from the evidence at its own value. Everything here is in errors."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from ..arrays import Array
from ..experiments import choosing, statistics
from ..experiments.choosing import Excess
from ..experiments.result import Result
from ..memo import once_each
from ..models.configured import ConfiguredModel
from .references import beats, excess_over, references
from .signal import Signal, is_sure, signal_in

# Variance alone makes a candidate overfit if it is this much of the excess, as in a forest of one tree.
MOSTLY = 0.8
# A candidate whose gap is under this share of its test error treats both sets alike, however much it varies.
REAL_GAP = 0.2


class Verdict(StrEnum):
    UNDERFIT = "underfit"
    GOOD = "good"
    OVERFIT = "overfit"
    NO_SIGNAL = "no-signal"
    TOO_EARLY = "too-early"


@dataclass(frozen=True)
class Yardstick:
    """What candidates are set against: the best of them, at `position`, or else a reference fit."""

    model: ConfiguredModel
    position: int | None
    train: float
    test: float
    loss: float
    variance: float
    # Over the constant predictor, in the metric that can tell.
    gain: float
    excess: Excess


@dataclass(frozen=True)
class Judgement:
    signal: Signal
    yardstick: Yardstick
    # None where the fits failed, or have not run.
    verdicts: list[Verdict | None]
    # Where the range holds a good value, and there is evidence enough.
    recommended: int | None
    # Another model that is clearly better, though the verdicts do not go by it.
    better: Yardstick | None
    # Every round and every reference fit is in.
    settled: bool


@once_each
def judge(result: Result) -> Judgement:
    if result.judged is not result:
        return judge(result.judged)
    found = references(result)
    settled = all(part.finished for part in (result, *found.all))
    own_signal = signal_in(result)
    same, others = found.leaders
    signal = Signal.FOUND if same or others else own_signal
    sure = any(is_sure(part, picked=part in found.reruns) for part in (result, *found.all))
    if (signal == Signal.FOUND and not sure) or (signal == Signal.NONE and not settled):
        signal = Signal.UNKNOWN

    yardstick = _yardstick(result, same if same and beats(same, result) else result)
    rival = _yardstick(result, others) if others and beats(others, result) else None
    better = rival if rival and rival.test < (1 - choosing.GOOD) * yardstick.test else None
    # A model that finds under half of what another does has not learnt the pattern.
    if better and (result.alone or yardstick.gain < better.gain / 2 or not (own_signal == Signal.FOUND or same)):
        yardstick, better = better, None

    everywhere = {Signal.NONE: Verdict.NO_SIGNAL, Signal.UNKNOWN: Verdict.TOO_EARLY}.get(signal)
    by_evidence = _by_evidence(result, yardstick)
    verdicts = [(everywhere or v) if usable else None for v, usable in zip(by_evidence, result.usable, strict=True)]
    preferred = result.preferred_index
    return Judgement(
        signal, yardstick, verdicts, preferred if verdicts[preferred] == Verdict.GOOD else None, better, settled
    )


def _by_evidence(result: Result, yardstick: Yardstick) -> list[Verdict]:
    excess, good = yardstick.excess, yardstick.excess.good
    # A lone zigzag, as at an even k, is luck or ties.
    line = result.along
    good[line[1:-1]] |= good[line[:-2]] & good[line[2:]] & excess.under(choosing.DOUBTFUL)[line[1:-1]]
    overfit = overfits(result, yardstick)
    return [
        Verdict.GOOD if g else Verdict.OVERFIT if o else Verdict.UNDERFIT for g, o in zip(good, overfit, strict=True)
    ]


def overfits(result: Result, yardstick: Yardstick) -> Array:
    """Whether a candidate's excess comes of a wider gap or of variance, and not of worse training error."""
    worse_training = result.metric.error(result.train) - yardstick.train
    more_loss, more_variance = result.test_loss - yardstick.loss, result.parts.variance - yardstick.variance
    by_variance = (more_loss > 0) & (more_variance > MOSTLY * more_loss) & has_real_gap(result)
    # Only where a fit misses some of its rows is training error no measure of how closely it follows them.
    by_variance[by_variance] = [result.candidates[i].model.bootstraps for i in np.flatnonzero(by_variance)]
    return (worse_training < yardstick.excess.mean / 2) | by_variance


def may_be_luck(result: Result, i: int) -> bool:
    """Of a poor verdict. An overfit that has only its excess to show for it must have that proven."""
    judgement = judge(result)
    excess, fits_closer = judgement.yardstick.excess, result.metric.error(result.train)[i] < judgement.yardstick.train
    bare = judgement.verdicts[i] == Verdict.OVERFIT and not (fits_closer and has_real_gap(result)[i])
    return bool(excess.could_be_luck[i] or (bare and not excess.proven[i]))


def has_real_gap(result: Result) -> Array:
    return result.gap > REAL_GAP * result.metric.error(result.test)


def _yardstick(result: Result, holder: Result) -> Yardstick:
    i = holder.best_index
    return Yardstick(
        holder.candidates[i].model,
        i if holder is result else None,
        holder.metric.error(holder.train[i]),
        holder.metric.error(holder.test[i]),
        holder.test_loss[i],
        holder.parts.variance[i],
        statistics.mean(holder.gains)[i],
        excess_over(result, holder),
    )
