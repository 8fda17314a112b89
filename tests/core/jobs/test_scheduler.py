import multiprocessing
import threading
import time
from concurrent.futures import Future
from dataclasses import replace
from functools import partial

import numpy as np
import psutil
import pytest
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression

import core
from core.api.printing import frame_of as table_from
from core.experiments.comparison import comparison_of
from core.experiments.plan import plan_for
from core.experiments.rounds import run_rounds
from core.experiments.running import run
from core.experiments.sweep import sweep_of
from core.jobs.job import Job, seconds_left
from core.jobs.memory import Budget
from core.jobs.resources import MB
from core.jobs.scheduler import Scheduler
from core.jobs.workers import Process
from tests.samples import blobs, table_of
from tests.waiting import until


def quick(seed=0, rounds=30, data=None):
    return sweep_of(*plan_for(data or core.dataset("moons"), seed=seed, rounds=rounds), "knn", "n_neighbors", [1, 9])


def endless():
    """Each fit takes minutes."""
    plan, metric = plan_for(core.dataset("digits"), rounds=4)
    return sweep_of(plan, metric, "mlp", "max_iter", [100_000], {"hidden_layer_sizes": 500})


def frame_of(spec, jobs):
    until(lambda: all(job.ended for job in jobs))
    return table_from(spec.having({job.experiment.key: job.record() for job in jobs}))


class Fake:
    """A worker in this process. It starts when its gate opens, and notes whose work it gets."""

    def __init__(self):
        self.gate, self.seeds, self.batches = threading.Event(), [], []

    def start(self):
        self.gate.wait()

    def submit(self, experiment, rounds):
        self.seeds.append(experiment.plan.seed)
        self.batches.append(rounds)
        future = Future()
        future.set_result(run_rounds(experiment, rounds))
        return future

    def stop(self):
        pass

    pid, tidy = None, stop


@pytest.fixture
def fake():
    worker = Fake()
    lab = Scheduler([worker], cache_bytes=1_000_000)
    yield lab, worker
    worker.gate.set()
    lab.close()


@pytest.fixture(scope="module")
def real():
    lab = Scheduler([Process(niceness=5), Process(niceness=5)])
    yield lab
    pids = [worker.pid for worker in lab.workers if worker.pid]
    lab.close()
    assert not any(map(psutil.pid_exists, pids))


def test_visitors_on_one_link_share_one_computation(fake):
    lab, worker = fake
    jobs = {lab.watch(f"visitor {i}", quick().experiments)[0] for i in range(30)}
    worker.gate.set()
    assert frame_of(quick(), jobs).equals(table_from(run(quick())))
    assert [number for batch in worker.batches for number in batch] == list(range(30))
    assert len(worker.batches) < len(list(quick().experiments[0].batches()))  # a crowd's batches go together


def test_a_worker_does_without_pandas_and_gives_way(real):
    frame_of(quick(), real.watch("visitor", quick().experiments))
    for worker in real.workers:
        process = psutil.Process(until(lambda worker=worker: worker.pid))
        assert process.nice() == psutil.Process().nice() + 5
        assert not any("pandas" in library.path for library in process.memory_maps())


def test_a_late_visitor_does_not_wait_for_a_long_run_to_end(fake):
    lab, worker = fake
    (long,) = lab.watch("first", quick(seed=1, rounds=5000).experiments)
    worker.gate.set()
    until(lambda: long.done > 50)
    frame_of(quick(2), lab.watch("second", quick(2).experiments))
    assert 1 not in worker.seeds[worker.seeds.index(2) :][:2]
    assert not long.ended


def test_a_changed_control_drops_the_old_run(fake):
    lab, worker = fake
    lab.watch("visitor", quick(1).experiments)
    jobs = lab.watch("visitor", quick(2).experiments)
    worker.gate.set()
    frame_of(quick(2), jobs)
    assert set(worker.seeds) == {2}


def test_finished_runs_are_kept_while_there_is_room_and_slow_ones_the_longest(fake):
    lab, worker = fake
    worker.gate.set()
    jobs = []
    for seed in range(25):
        jobs += lab.watch("visitor", quick(seed, rounds=2).experiments)
        until(jobs[-1].finished.is_set)
        jobs[-1].measured = 20 if seed == 0 else 0.1
    assert 0 < lab.registry.cached_bytes <= 1_000_000
    kept = [lab.watch("visitor", quick(seed, rounds=2).experiments) == [jobs[seed]] for seed in (23, 0, 1)]
    assert kept == [True, True, False]


def test_what_came_of_a_visitors_table_goes_with_the_visitor(fake):
    lab, worker = fake
    worker.gate.set()
    spec = quick(rounds=2, data=table_of(*blobs()))
    frame_of(spec, lab.watch("visitor", spec.experiments))
    lab.watch("visitor", [])
    assert lab.registry.cached_bytes > 0
    lab.forget("visitor")
    assert lab.registry.cached_bytes == 0


def test_a_killed_worker_costs_a_retry_and_changes_no_number(real, caplog):
    spec = quick(rounds=200)
    (job,) = real.watch("visitor", spec.experiments)
    until(lambda: job.done > 5 and all(worker.pid for worker in real.workers))
    psutil.Process(real.workers[0].pid).kill()
    assert not job.ended
    assert frame_of(spec, [job]).equals(table_from(run(spec)))
    assert caplog.text.count("A worker stopped") == 1


def test_a_long_fit_neither_blocks_others_nor_outlasts_its_visitor(real):
    until(lambda: all(worker.pid for worker in real.workers))
    processes = [psutil.Process(worker.pid) for worker in real.workers]
    (slow,) = real.watch("slow", endless().experiments)
    until(lambda: len(slow.pending) < 4)
    assert frame_of(quick(7), real.watch("other", quick(7).experiments)).equals(table_from(run(quick(7))))
    assert slow.done == 0
    real.watch("slow", [])
    until(lambda: sum(process.is_running() for process in processes) == 1)


class Fatal(DummyClassifier):
    def fit(self, X, y):
        if multiprocessing.parent_process():  # and not in the trial fit that sets up the comparison
            psutil.Process().kill()
        return super().fit(X, y)


def test_a_fit_that_always_kills_its_worker_ends_with_a_message(real):
    plan, metric = plan_for(core.dataset("moons"), rounds=1)
    (job,) = real.watch("visitor", comparison_of(plan, metric, [Fatal()]).experiments)
    until(lambda: job.ended)
    assert "A worker stopped twice" in job.error


def test_a_failed_run_starts_again_on_request_and_for_a_newcomer(fake):
    lab, worker = fake
    healthy, worker.submit = worker.submit, None
    worker.gate.set()
    (job,) = lab.watch("first", quick().experiments)
    for try_again in (lambda: lab.retry("first"), lambda: lab.watch("second", quick().experiments)):
        until(lambda: job.error)
        assert lab.watch("first", quick().experiments)[0].error
        with lab._lock:
            try_again()
            assert job.error is None
    until(lambda: job.error)
    worker.submit = healthy
    lab.retry("second")
    assert frame_of(quick(), [job]).equals(table_from(run(quick())))


def test_every_value_gets_a_round_before_any_gets_a_second(fake):
    lab, worker = fake
    order, submit = [], worker.submit
    worker.submit = lambda e, rounds: order.append((rounds.start, e.model.params["C"])) or submit(e, rounds)
    spec = sweep_of(*plan_for(core.dataset("moons"), rounds=2), LogisticRegression(), "C", [1, 2, 3])
    jobs = lab.watch("visitor", spec.experiments)
    worker.gate.set()
    frame_of(spec, jobs)
    assert order == [(0, 1), (0, 2), (0, 3), (1, 1), (1, 2), (1, 3)]


def test_measured_rounds_at_both_ends_correct_the_estimate_for_the_values_between():
    plan, metric = plan_for(core.dataset("moons"), rounds=10)
    jobs = [Job(sweep_of(plan, metric, "logistic", "C", [C]).experiments[0]) for C in (1, 3, 2)]
    guess = jobs[0].experiment.seconds
    for job, left in zip(jobs, (9 * 7 + 2 * guess, 28 * 7), strict=False):
        job.add([replace(run_rounds(job.experiment, [0])[0], seconds=7)])
        assert seconds_left(jobs) == pytest.approx(left, rel=1e-3)


def with_room(megabytes, workers):
    """A scheduler whose budget has this much to give out."""
    lab = Scheduler(workers, budget=(budget := Budget(0)))
    budget.limit = megabytes * MB - budget.room
    return lab


def test_large_batches_take_turns_and_one_that_can_never_fit_is_refused():
    workers = [Fake(), Fake()]
    lab, claims = with_room(1000, workers), []

    def submit(plainly, *work):
        time.sleep(0.02)
        claims.append(lab.budget.claimed)
        return plainly(*work)

    for worker in workers:
        worker.submit = partial(submit, worker.submit)
    jobs = lab.watch("visitor", [quick(seed, rounds=1).experiments[0] for seed in range(5)])
    for job, megabytes in zip(jobs, (600, 600, 600, 600, 2000), strict=True):
        job.round_bytes = megabytes * MB
    for worker in workers:
        worker.gate.set()
    until(lambda: all(job.ended for job in jobs))
    lab.close()
    assert (claims, lab.budget.claimed) == ([600 * MB] * 4, 0)
    assert [bool(job.error) for job in jobs] == [False] * 4 + [True]
    assert "about 2.0 GB of memory" in jobs[-1].error


class Greedy(DummyClassifier):
    def fit(self, X, y):
        hoard = []
        while multiprocessing.parent_process() and len(hoard) < 100:
            hoard.append(np.ones(10 * MB, np.uint8))
            time.sleep(0.01)
        return super().fit(X, y)


def test_a_fit_that_was_underrated_is_stopped_before_memory_runs_out():
    lab = with_room(50, [Process(niceness=5)])
    (job,) = lab.watch("visitor", comparison_of(*plan_for(core.dataset("moons"), rounds=1), [Greedy()]).experiments)
    until(lambda: job.ended)
    lab.close()
    assert "MB of memory" in job.error
    assert 50 * MB < job.round_bytes < 1000 * MB


def test_the_spare_makes_way_for_a_file_that_needs_its_memory(monkeypatch):
    monkeypatch.setattr("core.jobs.scheduler.QUICK_SECONDS", 0.001)
    busy, spare, budget = Fake(), Fake(), Budget(0)
    busy.submit = spare.submit = lambda *_: Future()
    lab = Scheduler([busy], spare, budget=budget)
    budget.limit = 300 * MB - budget.room
    busy.gate.set()
    spare.gate.set()
    lab.watch("visitor", quick(rounds=1).experiments)
    until(lambda: budget.free < 150 * MB)
    with budget.claim(250 * MB):
        assert len(budget.worker_pids()) == 1
    lab.close()
