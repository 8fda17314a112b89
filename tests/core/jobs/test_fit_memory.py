import pickle
import tracemalloc

import numpy as np
import pytest

import core
from core.experiments.plan import plan_for
from core.experiments.record import Recorder
from core.experiments.rounds import run_rounds
from core.experiments.sweep import sweep_of
from core.jobs.fit_memory import record_bytes, round_bytes
from tests.samples import table_of

# Rows, features, classes, and a sweep in which each takes much memory.
CASES = [
    (4000, 60, 2, "ridge", "alpha", [1, 10], None),
    (4000, 60, 2, "logistic", "C", [1], None),
    (4000, 60, 2, "naive-bayes", "var_smoothing", [1e-9], None),
    (200, 300, 2, "gaussian", "covariance", ["full"], None),
    (3000, 5, 0, "polynomial", "degree", [4], None),
    (3000, 5, 0, "random-features", "width", [150], None),
    (3000, 3, 12, "tree", "max_depth", range(1, 21), "log-loss"),
    (2000, 3, 0, "knn", "n_neighbors", range(1, 201), None),
    (3000, 60, 2, "boosting", "n_estimators", [2], None),
    (1500, 40, 2, "hist-boosting", "max_iter", [2], None),
    (1500, 3, 3, "svm", "C", [1], None),
]


@pytest.mark.parametrize(("rows", "width", "classes", "model", "param", "values", "metric"), CASES)
def test_the_estimate_covers_what_a_round_allocates(rows, width, classes, model, param, values, metric):
    random = np.random.default_rng(0)
    y = random.integers(classes, size=rows).astype(str) if classes else random.normal(size=rows)
    table = table_of(random.normal(size=(rows, width)), y, task="classification" if classes else None)
    (experiment,) = sweep_of(*plan_for(table, rounds=3, metric=metric), model, param, list(values)).experiments
    tracemalloc.start()
    try:
        outcomes = run_rounds(pickle.loads(pickle.dumps(experiment)), [0])
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < round_bytes(experiment) < 10 * peak
    recorder = Recorder(experiment)
    recorder.add(outcomes)
    assert recorder.nbytes < record_bytes(experiment)


def test_a_finished_run_holds_little_more_than_the_cache_counts():
    (experiment,) = sweep_of(*plan_for(core.dataset("moons")), "knn", "n_neighbors", range(1, 100)).experiments
    sent = pickle.dumps(run_rounds(experiment, range(30)))
    tracemalloc.start()
    try:
        recorder = Recorder(experiment)
        recorder.add(pickle.loads(sent))
        held, _ = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert recorder.nbytes < held < 1.2 * recorder.nbytes
