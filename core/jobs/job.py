"""One experiment in progress, shared by everyone who asks for the same."""

import threading
from collections import deque

from ..data.table import OWN_TABLE, Table
from ..experiments.plan import Experiment, Unit
from ..experiments.rounds import Outcome
from ..experiments.tally import Summary, Tally

OVERHEAD_BYTES = 50_000


class Job:
    def __init__(self, experiment: Experiment) -> None:
        self.experiment = experiment
        self.pending: deque[list[Unit]] = deque(experiment.batches())
        # Worker time that the job has had or been promised.
        self.served = 0.0
        # Measured over estimated time, to correct a poor estimate.
        self.slowness = 1.0
        self.error: str | None = None
        self.askers: set[str] = set()
        self._tally = Tally(experiment)
        self._summary: Summary | None = None
        self._lock = threading.Lock()

    @property
    def done(self) -> int:
        return self._tally.done

    @property
    def ended(self) -> bool:
        return self.done == self.experiment.plan.rounds or self.error is not None

    @property
    def private(self) -> bool:
        return self.experiment.plan.data.id == OWN_TABLE

    @property
    def nbytes(self) -> int:
        data = self.experiment.plan.data
        with self._lock:
            return OVERHEAD_BYTES + 2 * self._tally.nbytes + (data.X.nbytes if isinstance(data, Table) else 0)

    def seconds(self, batch: list[Unit]) -> float:
        return self.experiment.batch_seconds(batch) * self.slowness

    def add(self, outcomes: list[Outcome]) -> None:
        with self._lock:
            self._tally.add(outcomes)

    def summary(self) -> Summary:
        with self._lock:
            if self._summary is None or self._summary.done != self.done:
                self._summary = self._tally.summary()
            return self._summary
