"""One experiment in progress, shared by everyone who asks for the same."""

import threading
from collections import deque
from collections.abc import Sequence

from ..data.table import OWN_TABLE
from ..experiments.experiment import Experiment
from ..experiments.record import Record, Recorder
from ..experiments.rounds import RoundOutcome
from .fit_memory import round_bytes

OVERHEAD_BYTES = 50_000
SCORING_SECONDS = 1e-3


class Job:
    def __init__(self, experiment: Experiment) -> None:
        self.experiment = experiment
        self.pending: deque[range] = deque(experiment.batches())
        # Worker time that the job has had or been promised.
        self.served = 0.0
        # Processor time of the rounds so far, as measured and as it was estimated.
        self.measured = self.estimated = 0.0
        # The memory of a round. It is raised when one takes more.
        self.round_bytes = round_bytes(experiment)
        # How many times in a row that memory was not to be had.
        self.refusals = 0
        self.error: str | None = None
        self.askers: set[str] = set()
        self._recorder = Recorder(experiment)
        self.finished = threading.Event()
        self._lock = threading.Lock()

    @property
    def done(self) -> int:
        return self._recorder.done

    @property
    def ended(self) -> bool:
        return self.finished.is_set() or self.error is not None

    @property
    def private(self) -> bool:
        return self.experiment.plan.data.id == OWN_TABLE

    @property
    def nbytes(self) -> int:
        """Without its table, which other jobs share."""
        with self._lock:
            return OVERHEAD_BYTES + self._recorder.nbytes

    def seconds(self, batch: range) -> float:
        return self.experiment.round_seconds * len(batch) * (self.measured / self.estimated if self.estimated else 1)

    def next_batch(self, seconds: float) -> range:
        """With those that follow it, as far as they fit in `seconds`."""
        batch = self.pending.popleft()
        while self.pending and self.pending[0].start == batch.stop:
            if self.seconds(longer := range(batch.start, self.pending[0].stop)) > seconds:
                break
            batch = longer
            self.pending.popleft()
        return batch

    def add(self, outcomes: list[RoundOutcome]) -> None:
        with self._lock:
            self._recorder.add(outcomes)
        plan = self.experiment.plan
        # An outcome times its full-size fit. One on a half takes about half as long.
        whole = 1 + plan.halves_cost / 2
        self.measured += sum(SCORING_SECONDS + whole * outcome.seconds for outcome in outcomes)
        self.estimated += self.experiment.round_seconds * len(outcomes)
        if self.done == plan.rounds:
            self.finished.set()

    def record(self) -> Record:
        with self._lock:
            return self._recorder.record()


def seconds_left(jobs: Sequence[Job]) -> float:
    """Worker time. The rounds that have run correct the estimate, also for their model's other jobs."""
    seconds = 0.0
    for model in {job.experiment.model.model.id for job in jobs}:
        own = [job for job in jobs if job.experiment.model.model.id == model]
        # The quickest fit reports first, so it speaks for the others only with the range's other end.
        known = all(job.estimated for job in own[:2])
        usual = sum(job.measured for job in own) / sum(job.estimated for job in own) if known else 1
        for job in own:
            left = job.seconds(range(job.done, job.experiment.plan.rounds))
            seconds += left if job.estimated else left * usual
    return seconds
