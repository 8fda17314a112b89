"""Outcomes, in whatever order they arrive, folded into a record of the rounds so far."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ..arrays import Array
from ..decomposition import Parts
from ..metrics import Metric, loss_metric
from ..models.configured import Trouble
from . import statistics
from .experiment import Experiment
from .rounds import RESAMPLED, TEST, RoundOutcome, decomposition_for
from .snapshots import Snapshot


@dataclass(frozen=True)
class Record:
    """The first `done` rounds of an experiment. It does not change when more arrive."""

    experiment: Experiment
    # By metric's id: round × column × side, with the columns of a `RoundOutcome`.
    scores: dict[str, Array]
    parts: Parts
    variance_error: Array
    # By round: processor time to fit and predict.
    seconds: Array
    # For each candidate, the number of rounds with each trouble.
    troubles: tuple[Counter[Trouble], ...]
    snapshots: tuple[Snapshot, ...]

    @property
    def done(self) -> int:
        return len(self.seconds)

    @property
    def finished(self) -> bool:
        return self.done == self.experiment.plan.rounds

    def of_candidates(self, metric: Metric, side: int) -> Array:
        return self.scores[metric.id][:, :-2, side]


class Recorder:
    """Rounds are folded in their own order, so sums do not depend on which worker was quickest."""

    def __init__(self, experiment: Experiment) -> None:
        self.experiment = experiment
        self._waiting: dict[int, RoundOutcome] = {}
        self._scores: list[Array] = []
        self._seconds: list[float] = []
        self._snapshots: list[Snapshot] = []
        self._troubles: list[Counter[Trouble]] = [Counter() for _ in range(experiment.candidates)]
        self._decomposition = decomposition_for(experiment.plan)(experiment)
        self._last: Record | None = None

    @property
    def done(self) -> int:
        return len(self._seconds)

    @property
    def nbytes(self) -> int:
        return self._decomposition.nbytes + sum(
            part.nbytes for kept in (self._scores, self._snapshots) for part in kept
        )

    def add(self, outcomes: Iterable[RoundOutcome]) -> None:
        self._waiting |= {outcome.number: outcome for outcome in outcomes}
        measurements, usable = [], []
        while outcome := self._waiting.pop(self.done, None):
            self._scores.append(outcome.scores)
            self._snapshots += [outcome.snapshot] if outcome.snapshot else []
            for counter, trouble in zip(self._troubles, outcome.troubles, strict=True):
                if trouble:
                    counter[trouble] += 1
            measurements.append(outcome.measurement)
            usable.append([not (trouble and trouble.failed) for trouble in outcome.troubles])
            self._seconds.append(outcome.seconds)
        if measurements:
            self._decomposition.add(measurements, np.array(usable))
        if self.done == self.experiment.plan.rounds:
            self.record()
            self._decomposition.forget_points()

    def record(self) -> Record:
        if self._last is None or self._last.done != self.done:
            self._last = self._folded()
        return self._last

    def _folded(self) -> Record:
        plan = self.experiment.plan
        table = np.reshape(self._scores, (self.done, len(plan.metrics), self.experiment.candidates + 2, 4))
        if self.done == plan.rounds:  # a finished run is kept for long, so it holds its scores once
            self._scores = list(table)
        # A fixed test set has one score, whatever the round. Its halves give that score the spread that it deserves.
        test, resampled = table[..., TEST], table[..., RESAMPLED]
        if not np.array_equal(test, resampled, equal_nan=True):
            spread = resampled - statistics.mean(resampled) + statistics.mean(test)
            table[..., TEST] = np.where(np.isnan(spread), statistics.mean(test) + 0 * test, spread)
        scores, loss = {m.id: table[:, i] for i, m in enumerate(plan.metrics)}, loss_metric(plan.data.task)
        parts = self._decomposition.parts(loss.error(statistics.mean(scores[loss.id][:, :-2, TEST])))
        return Record(
            self.experiment,
            scores,
            parts,
            self._decomposition.variance_error(parts),
            np.array(self._seconds),
            tuple(counter.copy() for counter in self._troubles),
            tuple(self._snapshots),
        )
