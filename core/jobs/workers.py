"""Places to run a batch: a process of our own, or a slot on someone else's executor."""

import os
from concurrent.futures import Executor, Future
from typing import Protocol

import loky

from ..experiments.experiment import Experiment
from ..experiments.rounds import RoundOutcome, run_rounds
from ..experiments.running import ONE_THREAD
from .memory import give_back
from .settling import settle_in


class Worker(Protocol):
    # Its process, if it has one on this machine.
    pid: int | None

    def start(self) -> None:
        """Return once a batch would begin at once."""

    def submit(self, experiment: Experiment, rounds: range) -> Future[list[RoundOutcome]]: ...

    def tidy(self) -> None:
        """Free what the last batches left behind."""

    def stop(self) -> None:
        """Give up what is running. `start` may follow."""


class Process:
    """Only killing a worker stops a fit, and that breaks its executor. So each has an executor to itself."""

    def __init__(self, niceness: int) -> None:
        self._niceness = niceness
        self._executor: loky.ProcessPoolExecutor | None = None
        self.pid: int | None = None

    def start(self) -> None:
        if self._executor is None:
            # An initializer, not a task: a server that is killed now would never send the task.
            settling = {"initializer": settle_in, "initargs": (os.getpid(), self._niceness)}
            self._executor = loky.ProcessPoolExecutor(max_workers=1, env=ONE_THREAD, **settling)
            self.pid = self._executor.submit(os.getpid).result()

    def submit(self, experiment: Experiment, rounds: range) -> Future[list[RoundOutcome]]:
        assert self._executor is not None
        return self._executor.submit(run_rounds, experiment, rounds)

    def tidy(self) -> None:
        if self._executor is not None:
            self._executor.submit(give_back).result()

    def stop(self) -> None:
        executor, self._executor, self.pid = self._executor, None, None
        if executor is not None:
            executor.shutdown(kill_workers=True)


class Slot:
    """One batch at a time on a shared executor. A batch that has begun there runs to its end."""

    def __init__(self, executor: Executor) -> None:
        self._executor = executor
        self.pid: int | None = None
        self._future: Future[list[RoundOutcome]] | None = None

    def start(self) -> None:
        """The executor's owner has started it."""

    def submit(self, experiment: Experiment, rounds: range) -> Future[list[RoundOutcome]]:
        future = self._executor.submit(run_rounds, experiment, rounds)
        self._future = future
        future.add_done_callback(lambda _: setattr(self, "_future", None))
        return future

    def tidy(self) -> None:
        """That is up to the executor's owner."""

    def stop(self) -> None:
        if future := self._future:
            future.cancel()
