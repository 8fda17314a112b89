"""The package as the Dockerfile installs it, used from outside the checkout."""

import json
import os
import shutil
import site
import subprocess
import venv
from contextlib import ExitStack
from pathlib import Path

import pytest

import core
from tests.browser.driving import Tab
from tests.serving import ROOT, free_port, running, serve
from tests.waiting import until

DOCKERFILE = [line.split(maxsplit=1) for line in (ROOT / "Dockerfile").read_text().splitlines() if line]
ON_A_CLUSTER = """
import json, sys, threading, time
import psutil
from distributed import Client
from overfit_lab import core

with Client(sys.argv[1]) as client:
    client.wait_for_workers(2)
    pids = client.run(lambda: psutil.Process().pid)

    def kill_a_busy_worker():
        while len(client.get_task_stream()) < 4:
            time.sleep(0.01)
        busy = next(address for address, tasks in client.processing().items() if tasks)
        psutil.Process(pids[busy]).kill()

    client.get_task_stream()
    threading.Thread(target=kill_a_busy_worker).start()
    data = core.dataset("titanic")
    result = core.sweep(data, "tree", "max_depth", [2, 9], rounds=200, executor=client.get_executor())
    print(json.dumps([len(client.nthreads()), result.to_frame().to_json(double_precision=15)]))
"""


def instruction(name):
    return next(text for keyword, text in DOCKERFILE if keyword == name)


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """How to run a command there. Only the dependencies are borrowed from this environment, to save a download."""
    folder = tmp_path_factory.mktemp("image")
    for line in (ROOT / ".dockerignore").read_text().splitlines():
        if line.startswith("!"):
            source, copy = ROOT / line[1:], folder / "source" / line[1:]
            copy.parent.mkdir(parents=True, exist_ok=True)
            (shutil.copytree if source.is_dir() else shutil.copy)(source, copy)
    venv.create(folder / "python", symlinks=True)
    packages = next((folder / "python").glob("lib/python3.*/site-packages"))
    (packages / "borrowed.pth").write_text("\n".join(site.getsitepackages()))
    env = os.environ | {"PATH": f"{folder}/python/bin:{os.environ['PATH']}", "PYTHONPATH": ""}
    offline = {"PIP_NO_BUILD_ISOLATION": "0", "PIP_NO_INDEX": "1", "PIP_QUIET": "1"}
    subprocess.run(instruction("RUN"), shell=True, check=True, cwd=folder / "source", env=env | offline)
    shutil.rmtree(folder / "source")
    assert {path.name for path in packages.iterdir() if path.suffix == ""} == {"overfit_lab"}
    return {"cwd": folder, "env": env}


@pytest.fixture(scope="module")
def scheduler(home):
    address = f"tcp://127.0.0.1:{free_port()}"
    local = ["--no-dashboard", "--dashboard-address", "127.0.0.1:0", "--host", "127.0.0.1"]
    dask = [Path(home["cwd"]) / "python/bin/python", "-m", "dask"]
    with ExitStack() as stack:
        stack.enter_context(running([*dask, "scheduler", *local, "--port", address.rpartition(":")[2]], **home))
        for _ in range(2):
            _, log = stack.enter_context(
                running([*dask, "worker", address, *local, "--nthreads=1", "--no-nanny"], **home)
            )
        until(lambda: "Registered to" in log.read_text())
        yield address


def test_the_dockerfiles_command_passes_its_health_check_and_shows_the_titanic(home, browser):
    assert instruction("USER") != "root"
    port = free_port()
    there = {"cwd": home["cwd"], "env": home["env"] | {"HOST": "127.0.0.1", "PORT": str(port)}}
    health_check = instruction("HEALTHCHECK").partition("CMD ")[2]
    with serve(["sh", "-c", instruction("CMD")], port, **there) as server:
        assert subprocess.run(health_check, shell=True, **there).returncode == 0
        tab = Tab(browser, f"{server.url}/?dataset=titanic&rounds=3").finished()
        tab.shows("Good fit")
        # These show that the package's own settings were found.
        assert tab.page.get_by_text("Deploy").count() == 0
        assert "usage statistics" not in server.log
        tab.page.close()
    assert subprocess.run(health_check, shell=True, capture_output=True, **there).returncode != 0


def test_the_app_on_a_cluster_shows_the_local_numbers(home, scheduler, browser):
    with serve(["overfit-lab", "--scheduler", scheduler, "--no-browser", "--port"], **home) as server:
        tab = Tab(browser, f"{server.url}/?dataset=moons&model=knn&from=1&to=9").finished()
        local = core.sweep(core.dataset("moons"), "knn", "n_neighbors", range(1, 10))
        # The chart sums the same rounds in another order.
        assert tab.curve() == pytest.approx(local.errors().mean(axis=0), rel=1e-14)
        assert server.process.children() == []
        tab.page.close()


def test_a_cluster_gives_the_local_numbers_though_a_worker_is_killed_midway(home, scheduler):
    workers, frame = json.loads(subprocess.check_output(["python", "-c", ON_A_CLUSTER, scheduler], **home))
    local = core.sweep(core.dataset("titanic"), "tree", "max_depth", [2, 9], rounds=200)
    assert (workers, frame) == (1, local.to_frame().to_json(double_precision=15))


def test_an_unreachable_scheduler_gets_a_clear_message(home):
    address = f"tcp://127.0.0.1:{free_port()}"
    ended = subprocess.run(["overfit-lab", "--scheduler", address], capture_output=True, text=True, **home)
    assert ended.returncode == 1
    assert ended.stderr.startswith(f"overfit-lab: No Dask scheduler answers at {address}.")
