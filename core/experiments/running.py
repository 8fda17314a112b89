"""Run experiments to the end: here, on this machine's processors, or on any `concurrent.futures.Executor`."""

import math
import multiprocessing
import sys
import time
from collections.abc import Generator, Iterable, Mapping
from concurrent.futures import BrokenExecutor, Executor, Future, as_completed
from contextlib import closing, suppress
from pickle import PicklingError
from typing import NamedTuple, TypeAlias, TypeVar

import loky
import psutil
import sklearn
from joblib.externals.loky.backend.context import ctx_loky
from tqdm import tqdm

from ..errors import require_whole
from .experiment import Experiment
from .record import Record, Recorder
from .result import Result
from .rounds import RoundOutcome, run_rounds

# Importing loky takes this name from joblib's copy of it. A user's own `n_jobs` would then print tracebacks.
multiprocessing.context._concrete_contexts["loky"] = ctx_loky  # type: ignore[attr-defined]

R = TypeVar("R", bound=Result)
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
# The seconds of work for which more processes pay, and those that new ones take to import scikit-learn.
WORTH_NEW_WORKERS, WORTH_WARM_WORKERS, START_SECONDS = 4.0, 0.02, 1.5
IDLE_SECONDS = 300
# Rough bytes for a worker, and for each encoded cell of its table.
WORKER_BYTES, CELL_BYTES = 250e6, 100
BAR_DELAY, BAR = 2, "{percentage:3.0f}%|{bar}| {elapsed}<{remaining}"


class Batch(NamedTuple):
    recorder: Recorder
    rounds: range


# The batches that are left, each with its estimated seconds, and those that have ended.
Work: TypeAlias = dict[Batch, float]
Ended: TypeAlias = Generator[tuple[Batch, list[RoundOutcome]], None, None]


def run(result: R, executor: Executor | None = None, n_jobs: int | None = None) -> R:
    done = result.having({**result.records, **run_experiments(result.experiments, executor, n_jobs)})
    done.require_scores()
    return done


def run_experiments(
    experiments: Iterable[Experiment], executor: Executor | None = None, n_jobs: int | None = None
) -> dict[str, Record]:
    recorders = [Recorder(experiment) for experiment in experiments]
    # In the order of the rounds, so that the first batches say how long the rest will take. Within a round the
    # longest go first, so that the workers end together.
    longest_first = sorted(recorders, key=lambda recorder: -recorder.experiment.round_seconds)
    batches = sorted((Batch(r, b) for r in longest_first for b in r.experiment.batches()), key=lambda b: b.rounds.start)
    work = {batch: batch.recorder.experiment.round_seconds * len(batch.rounds) for batch in batches}
    watched = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
    # A little over the sum, which rounding could otherwise pass.
    bar = tqdm(total=1.001 * sum(work.values()), bar_format=BAR, delay=BAR_DELAY, leave=False, disable=not watched)
    with bar, closing(_on(executor, work) if executor else _on_this_machine(work, n_jobs)) as ended:
        for batch, outcomes in ended:
            batch.recorder.add(outcomes)
            bar.update(work.pop(batch))
    return {recorder.experiment.key: recorder.record() for recorder in recorders}


class Workers:
    """Processes that serve one run after another. They do not import the user's script, so it needs no main guard."""

    def __init__(self) -> None:
        # Work done without them since they last ran. Many short runs pay for them as well as one long run.
        self.missed_seconds = 0.0
        self._greeting: Future[None] | None = None
        self._last_used = -math.inf

    def take_over(self, count: int, work: Work, seconds: float) -> bool:
        """Whether they should do the rest of the work, which looks this long. Until they are up, it goes on here."""
        if seconds < WORTH_WARM_WORKERS or len(work) < 2:
            return False
        if self._greeting is None or time.monotonic() - self._last_used > IDLE_SECONDS:
            if seconds + self.missed_seconds < WORTH_NEW_WORKERS:
                return False
            self._greeting, self._last_used = self._executor(count).submit(_greet), time.monotonic()
        return self._greeting.done() or seconds / len(work) > START_SECONDS

    def run(self, count: int, work: Work) -> Ended:
        executor = self._executor(count)
        try:
            # Given a cancelled future, loky would fail before it had stopped its workers.
            yield from _on(executor, work, cancel=False)
        except BaseException:  # after Ctrl-C too, no fit goes on
            executor.shutdown(kill_workers=True)
            self._greeting = None
            raise
        self.missed_seconds, self._last_used = 0, time.monotonic()

    @staticmethod
    def _executor(count: int) -> loky.ProcessPoolExecutor:
        return loky.get_reusable_executor(count, timeout=IDLE_SECONDS, env=ONE_THREAD)


_workers = Workers()


def _greet() -> None:
    """To find this, a worker imports the lab."""


def _on_this_machine(work: Work, n_jobs: int | None) -> Ended:
    """With no `n_jobs`, work begins here, and moves to all processors if that pays."""
    count = _process_count(work, n_jobs)
    left, estimated, spent = sum(work.values()), 0.0, 0.0
    while work:
        # A first fit is slow for reasons of its own, so the estimates keep a share in the pace.
        pace = (spent + 0.1) / (estimated + 0.1)
        if count > 1 and (n_jobs or _workers.take_over(count, work, left * pace)):
            # A user's estimator may not travel to another process. It still works in this one.
            with suppress(PicklingError, BrokenExecutor):
                yield from _workers.run(count, work)
            count = 1
            continue
        batch, seconds = next(iter(work.items()))
        started = time.monotonic()
        yield batch, run_rounds(batch.recorder.experiment, batch.rounds)
        taken = time.monotonic() - started
        left, estimated, spent = left - seconds, estimated + seconds, spent + taken
        _workers.missed_seconds += taken * (count > 1)


def _process_count(work: Work, n_jobs: int | None) -> int:
    processors = loky.cpu_count()
    if n_jobs is not None:
        asked = require_whole("n_jobs", n_jobs, -processors, 1024) or 1
        return 1 if multiprocessing.current_process().daemon else asked if asked > 0 else processors + 1 + asked
    if multiprocessing.parent_process() or not work:  # whoever started this process has shared out the processors
        return 1
    profile = next(iter(work)).recorder.experiment.plan.profile
    each = WORKER_BYTES + CELL_BYTES * profile.rows * profile.width
    return min(processors, int(psutil.virtual_memory().total / 2 / each))


def _on(executor: Executor, work: Work, cancel: bool = True) -> Ended:
    config = sklearn.get_config()
    futures = {executor.submit(_run_with, config, batch.recorder.experiment, batch.rounds): batch for batch in work}
    try:
        for future in as_completed(futures):
            yield futures.pop(future), future.result()
    finally:
        for future in futures if cancel else ():
            future.cancel()


def _run_with(config: Mapping[str, object], experiment: Experiment, rounds: range) -> list[RoundOutcome]:
    """scikit-learn's settings belong to a thread, and a user's pipeline may rely on them."""
    with sklearn.config_context(**config):
        return run_rounds(experiment, rounds)
