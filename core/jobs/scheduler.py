"""The fair queue between visitors' jobs and the workers."""

import logging
import math
import threading
import time
from collections.abc import Callable, Sequence
from concurrent import futures
from dataclasses import dataclass
from functools import cache

from ..experiments.experiment import Experiment
from ..experiments.rounds import RoundOutcome
from ..words import say
from .job import Job
from .memory import SMALL_BYTES, Budget, NoRoom, resident, shared_budget
from .registry import Registry
from .resources import MB, WORKER_BYTES, worker_counts
from .workers import Process, Worker

CACHE_BYTES = 32 * MB
QUICK_SECONDS = TURN_SECONDS = 0.5
# With more visitors than this at work, redraws and trips to a worker take the time that the fits need.
CROWD, CROWDED_BATCH_SECONDS = 4, 0.2
# A new worker takes about this long to start, so a fit that is no longer wanted may finish if it is short.
PATIENCE_SECONDS = 1.5
# How often a running batch is looked at. A fit can take tens of megabytes in this time.
WATCH_SECONDS = 0.025
# Memory that nobody has claimed may still be in use for a moment.
MOST_REFUSALS = 30


@dataclass(eq=False)
class RunningBatch:
    job: Job
    batch: range
    estimate: float
    started: float
    # The memory that was claimed for it.
    claim: float

    @property
    def seconds(self) -> float:
        return time.monotonic() - self.started

    @property
    def slow(self) -> bool:
        return max(self.estimate, self.seconds) > QUICK_SECONDS

    @property
    def long(self) -> bool:
        """Worth a spare's memory. On a busy machine, a quick batch can be slow by the clock."""
        return self.estimate > QUICK_SECONDS or self.seconds > PATIENCE_SECONDS


class Scheduler:
    """The visitor who has had the least worker time goes next, with the first of their jobs that is fewest rounds on.

    Slow fits never take every worker. The `spare` starts when the first one does, and runs only quick
    batches. With no spare, the last of several workers is kept for them. With a `budget`, a large batch
    waits until its memory is free, and the spare makes way for it.
    """

    def __init__(
        self,
        workers: Sequence[Worker],
        spare: Worker | None = None,
        cache_bytes: int = CACHE_BYTES,
        budget: Budget | None = None,
    ) -> None:
        self.workers, self.spare, self.budget = list(workers), spare, budget
        self._spare_in_use = False
        everyone = [*workers, *([spare] if spare else [])]
        if budget:
            budget.regular_workers = len(workers)
            budget.worker_pids = lambda: [worker.pid for worker in (everyone if self._spare_in_use else workers)]
        self.registry = Registry(cache_bytes)
        self._running: list[RunningBatch] = []
        self._untidy: set[Worker] = set()
        self._ready: set[Worker] = set()
        self._waiting_since: dict[str, float] = {}
        self._closed = False
        self._lock = threading.RLock()
        self._work_changed = threading.Condition(self._lock)
        self._threads = [
            threading.Thread(target=self._serve, args=(worker,), daemon=True, name="overfit-lab-worker")
            for worker in everyone
        ]
        for thread in self._threads:
            thread.start()

    @classmethod
    def local(cls) -> "Scheduler":
        regular, spare = worker_counts()
        workers = [Process(niceness=10) for _ in range(regular)]
        return cls(workers, Process(niceness=0) if spare else None, budget=shared_budget())

    def watch(self, visitor: str, experiments: Sequence[Experiment]) -> list[Job]:
        """Run these for the visitor, in place of whatever ran for them before."""
        with self._lock:
            before = self.registry.watching.get(visitor)
            jobs = self.registry.watch(visitor, experiments)
            if not jobs:
                self._waiting_since.pop(visitor, None)
            elif jobs != before:
                self._waiting_since[visitor] = time.monotonic()
                self._work_changed.notify_all()
            return jobs

    def retry(self, visitor: str) -> None:
        with self._lock:
            for job in self.registry.watching.get(visitor, ()):
                job.error = None
            self._work_changed.notify_all()

    def forget(self, visitor: str) -> None:
        with self._lock:
            self.watch(visitor, [])
            self.registry.forget(visitor)

    @property
    def crowd(self) -> int:
        """How many visitors are at work, or 0 if they are too few to be a crowd."""
        with self._lock:
            busy = sum(not all(job.ended for job in jobs) for jobs in self.registry.watching.values())
        return busy if busy > CROWD else 0

    def close(self) -> None:
        with self._lock:
            self._closed = True
            self._work_changed.notify_all()
        for thread in self._threads:
            thread.join()

    def _serve(self, worker: Worker) -> None:
        while not self._closed:
            if worker is self.spare and not self._spare_in_use:
                with self._lock:
                    self._wait_until(lambda: any(run.long for run in self._running) and self._room_for_spare)
                    self._spare_in_use = True
                    self._work_changed.notify_all()
                continue
            try:
                self._serve_one(worker)
            except Exception as error:
                # Only the kind is logged: the message could quote a visitor's table.
                logging.getLogger(__name__).warning("A worker could not start: %s", type(error).__name__)
                worker.stop()
                time.sleep(PATIENCE_SECONDS)
        worker.stop()

    def _serve_one(self, worker: Worker) -> None:
        worker.start()
        with self._lock:
            self._ready.add(worker)
            run = self._begin(worker)
        if run is None:
            if worker in self._untidy:
                self._untidy.discard(worker)
                worker.tidy()
            self._wait_until(lambda: self._next_job(worker) is not None or self._in_the_way(worker))
            if self._in_the_way(worker):
                self._restart(worker)
                self._spare_in_use = False
            return
        outcomes = None
        try:
            outcomes = self._attempt(worker, run)
            if outcomes is not None:
                run.job.add(outcomes)
            if run.claim and resident(worker.pid) > WORKER_BYTES + SMALL_BYTES / 2:
                worker.tidy()
            elif run.job.private:
                self._untidy.add(worker)
        finally:
            self._end(run, outcomes is not None)

    @property
    def _memory_is_wanted(self) -> bool:
        with self._lock:
            jobs = (job for jobs in self.registry.watching.values() for job in jobs)
            return self.budget is not None and (self.budget.waiting > 0 or any(job.refusals for job in jobs))

    @property
    def _room_for_spare(self) -> bool:
        return self.budget is None or (self.budget.free > WORKER_BYTES and not self._memory_is_wanted)

    def _in_the_way(self, worker: Worker) -> bool:
        return worker is self.spare and (self._memory_is_wanted or (self.budget is not None and self.budget.exhausted))

    def _begin(self, worker: Worker) -> RunningBatch | None:
        job = self._next_job(worker)
        if job is None:
            return None
        claim = job.round_bytes if job.round_bytes >= SMALL_BYTES and self.budget else 0
        if claim and self.budget and not self.budget.take(claim):
            job.refusals += 1
            if claim > self.budget.room or job.refusals > MOST_REFUSALS:
                job.error, job.refusals = str(NoRoom(claim, self.budget.free)), 0
            self._work_changed.wait(0.1)
            return None
        job.refusals = 0
        batch = job.next_batch(CROWDED_BATCH_SECONDS if self.crowd else 0)
        run = RunningBatch(job, batch, job.seconds(batch), time.monotonic(), claim)
        job.served += run.estimate
        self._running.append(run)
        if run.slow:
            self._work_changed.notify_all()
        return run

    def _end(self, run: RunningBatch, done: bool) -> None:
        with self._lock:
            self._running.remove(run)
            run.job.served += run.seconds - run.estimate
            if self.budget:
                self.budget.release(run.claim)
            if not done:
                run.job.pending.appendleft(run.batch)
            for visitor, jobs in self.registry.watching.items():
                if run.job in jobs:
                    self._waiting_since[visitor] = time.monotonic()
            if run.slow or run.claim or not done:
                self._work_changed.notify_all()

    def _attempt(self, worker: Worker, run: RunningBatch) -> list[RoundOutcome] | None:
        """None if the run was given up. A worker that dies gets one more try."""
        for _ in range(2):
            try:
                worker.start()
                future = worker.submit(run.job.experiment, run.batch)
                while not futures.wait([future], timeout=WATCH_SECONDS).done:
                    if self._outgrew_its_claim(worker, run) or self._should_give_up(run):
                        self._restart(worker)
                        return None
                return future.result()
            except Exception as error:
                logging.getLogger(__name__).warning("A worker stopped: %s", type(error).__name__)
                self._restart(worker)
        run.job.error = say("jobs.lost-worker")
        return None

    def _outgrew_its_claim(self, worker: Worker, run: RunningBatch) -> bool:
        """Only once memory runs out. The job then tries again with a larger claim, if there is room for one."""
        grown = resident(worker.pid) - WORKER_BYTES
        if not self.budget or grown < run.claim + SMALL_BYTES or not self.budget.exhausted:
            return False
        run.job.round_bytes = max(run.job.round_bytes, 1.5 * grown)
        return True

    def _restart(self, worker: Worker) -> None:
        with self._lock:
            self._ready.discard(worker)
        worker.stop()

    def _wait_until(self, condition: Callable[[], bool]) -> None:
        with self._lock:
            while not (self._closed or condition()):
                # A batch also turns slow by the clock alone, and the server frees memory without a word.
                self._work_changed.wait(QUICK_SECONDS / 2 if self._running else 1)

    def _next_job(self, worker: Worker) -> Job | None:
        slow_runs = sum(run.slow for run in self._running)
        if worker is self.spare and not slow_runs and self._ready.issuperset(self.workers):
            return None
        slow_at_once = len(self.workers) if self._spare_in_use else max(len(self.workers) - 1, 1)
        quick_only = worker is self.spare or slow_runs >= slow_at_once
        affordable = cache(self._affordable)
        for jobs in sorted(self.registry.watching.values(), key=_turns_had):
            ready = (
                job
                for job in jobs
                if job.pending and job.error is None
                if not quick_only or job.seconds(job.pending[0]) <= QUICK_SECONDS
                if job.round_bytes < SMALL_BYTES or job.round_bytes <= affordable()
            )
            if job := min(ready, key=lambda job: job.pending[0].start, default=None):
                return job
        return None

    def _affordable(self) -> float:
        """The largest batch that is worth beginning. With nothing to wait for, one that is too large is refused."""
        if self.budget is None or not (self.budget.claimed or self.budget.waiting):
            return math.inf
        return 0 if self.budget.waiting else self.budget.free

    def _should_give_up(self, run: RunningBatch) -> bool:
        with self._lock:
            if self._closed:
                return True
            if run.seconds < PATIENCE_SECONDS:
                return False
            return not self.registry.is_watched(run.job) or self._crowds_someone_out(run)

    def _crowds_someone_out(self, run: RunningBatch) -> bool:
        """Whether this is the newest of one visitor's long fits, while another has long had no worker."""
        if not self._ready.issuperset(self.workers):
            return False
        newest_of_several = starved = False
        for visitor, jobs in self.registry.watching.items():
            runs = [other for other in self._running if other.job in jobs]
            newest_of_several |= len(runs) > 1 and runs[-1] is run
            waiting = not runs and any(job.pending and job.error is None for job in jobs)
            starved |= waiting and time.monotonic() - self._waiting_since[visitor] > PATIENCE_SECONDS
        return newest_of_several and starved


def _turns_had(jobs: Sequence[Job]) -> float:
    """Whole turns, so that short runs end one after another. Each is then drawn while the next is fitted."""
    return sum(job.served for job in jobs) // TURN_SECONDS


_shared: Scheduler | None = None
_shared_lock = threading.Lock()


def shared_scheduler(make: Callable[[], Scheduler] = Scheduler.local) -> Scheduler:
    """The one lab of this server. The first call makes it."""
    global _shared
    with _shared_lock:
        if _shared is None:
            _shared = make()
        return _shared
