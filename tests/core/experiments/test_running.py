import io
import multiprocessing
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import redirect_stderr
from pathlib import Path

import psutil
import pytest
import sklearn
from sklearn.compose import make_column_transformer
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import core
from core.experiments import running

# No main guard, and estimators that exist nowhere else.
SCRIPT = """
import os, pathlib, signal, sys, threading, time
import joblib, numpy
from sklearn.linear_model import Ridge
import core
from core.experiments import running

signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's background job starts with it ignored
running.loky.cpu_count = lambda: 2
running.WORTH_NEW_WORKERS = running.WORTH_WARM_WORKERS = running.START_SECONDS = 0
folder, data, lock, parent = pathlib.Path(sys.argv[1]), core.dataset("diabetes"), threading.Lock(), os.getpid()

class Signing(Ridge):
    def fit(self, X, y):
        (folder / f"fit-{os.getpid()}").touch()
        return super().fit(X, y)

class Unpicklable(Ridge):
    def fit(self, X, y):
        with lock:
            return super().fit(X, y)

class Endless(Ridge):
    def fit(self, X, y):
        if os.getpid() != parent:
            (folder / f"endless-{os.getpid()}").touch()
            time.sleep(300)
        return super().fit(X, y)

def scores(model, **options):
    return core.sweep(data, model, "alpha", [1, 100], rounds=4, **options).test.tolist()

alone = scores(Ridge(), n_jobs=1)
print(scores(Signing()) == alone, flush=True)
# The script's own workers go on as before. joblib sends so large an array by a file, which it must keep track of.
assert joblib.Parallel(2)(map(joblib.delayed(len), [numpy.ones(10**6)] * 8)) == [10**6] * 8
try:
    scores(Endless(), n_jobs=2)
except KeyboardInterrupt:
    print("interrupted", scores(Unpicklable()) == alone, flush=True)
"""


@pytest.mark.skipif(os.name != "posix", reason="It sends a signal.")
def test_a_plain_script_uses_workers_for_the_same_numbers_and_stops_them_on_ctrl_c(tmp_path):
    (script := tmp_path / "script.py").write_text(SCRIPT)
    environment = {**os.environ, "PYTHONPATH": str(Path(core.__file__).parents[1])}
    with subprocess.Popen([sys.executable, script, tmp_path], env=environment, stdout=-1, stderr=-1, text=True) as run:
        try:
            deadline = time.monotonic() + 90
            while not any(tmp_path.glob("endless-*")) and run.poll() is None and time.monotonic() < deadline:
                time.sleep(0.05)
            run.send_signal(signal.SIGINT)
            printed, errors = run.communicate(timeout=30)
        finally:
            run.kill()
    assert (printed.splitlines(), errors) == (["True", "interrupted True"], "")
    fitted, endless = ({int(f.name.split("-")[1]) for f in tmp_path.glob(f"{kind}-*")} for kind in ("fit", "endless"))
    assert fitted - {run.pid}
    assert not any(map(psutil.pid_exists, endless))


def test_workers_start_once_the_work_would_pay_for_them_and_take_over_when_they_are_up(monkeypatch):
    monkeypatch.setattr(running, "WORTH_NEW_WORKERS", 4)
    monkeypatch.setattr(running, "WORTH_WARM_WORKERS", 0.02)
    greetings, workers, work = [], running.Workers(), dict.fromkeys(range(10), 1)

    class Starting:
        def submit(self, _):
            greetings.append(running.Future())
            return greetings[-1]

    workers._executor = lambda count: Starting()
    assert (workers.take_over(2, work, 1), len(greetings)) == (False, 0)
    workers.missed_seconds = 3.5
    assert (workers.take_over(2, work, 1), len(greetings)) == (False, 1)
    assert workers.take_over(2, work, 100)
    greetings[0].set_result(None)
    assert [workers.take_over(2, work, seconds) for seconds in (0.01, 1)] == [False, True]
    assert len(greetings) == 1


@pytest.mark.parametrize(("n_jobs", "count"), [(1, 1), (3, 3), (-1, 8), (-2, 7)])
def test_n_jobs_counts_as_in_scikit_learn(n_jobs, count, monkeypatch):
    monkeypatch.setattr(running.loky, "cpu_count", lambda: 8)
    assert running._process_count({}, n_jobs) == count


def test_a_run_inside_another_programs_worker_starts_none_of_its_own(monkeypatch):
    monkeypatch.setattr(multiprocessing, "parent_process", object)
    monkeypatch.setattr(running._workers, "take_over", lambda *_: pytest.fail("It asked for workers."))
    assert core.sweep(core.dataset("iris"), "knn", "n_neighbors", rounds=3).finished


def test_scikit_learns_settings_go_with_the_work():
    by_name = make_pipeline(StandardScaler(), make_column_transformer(("passthrough", ["x0"])), Ridge())
    with sklearn.config_context(transform_output="pandas"), ThreadPoolExecutor(1) as executor:
        here, there = (
            core.sweep(core.dataset("sine"), by_name, "ridge__alpha", [1], rounds=2, executor=on).test
            for on in (None, executor)
        )
    assert here == there


@pytest.mark.parametrize("terminal", [True, False])
def test_only_a_terminal_gets_a_progress_bar(terminal, monkeypatch):
    monkeypatch.setattr(running, "BAR_DELAY", 0)
    screen = io.StringIO()
    screen.isatty = lambda: terminal
    with redirect_stderr(screen):
        core.sweep(core.dataset("iris"), "knn", "n_neighbors", rounds=3)
    assert ("0%|" in screen.getvalue()) == terminal
