import platform
import subprocess
import sys

import psutil
import pytest

from core import InputError
from core.jobs.resources import MB, memory_limit, resident_limit, worker_counts


@pytest.mark.parametrize(
    ("processors", "megabytes", "counts"),
    [(2, 690, (2, False)), (2, 2700, (2, True)), (8, 512, (1, False)), (1, 2000, (1, True)), (64, 10**6, (8, True))],
)
def test_workers_follow_processors_and_memory(processors, megabytes, counts):
    assert worker_counts(processors, megabytes * MB) == counts


@pytest.mark.parametrize("file", ["memory.max", "memory/memory.limit_in_bytes"])
def test_a_containers_memory_limit_counts(file, tmp_path):
    (tmp_path / "memory").mkdir()
    (tmp_path / file).write_text(f"{512 * MB}\n")
    assert memory_limit(tmp_path) == 512 * MB
    (tmp_path / file).write_text("max\n")
    assert memory_limit(tmp_path) == int(psutil.virtual_memory().total * 0.75)


def test_the_host_can_set_a_lower_limit(monkeypatch):
    monkeypatch.setenv("OVERFIT_LAB_MEMORY", "600")
    assert (resident_limit(), worker_counts()) == (600 * MB, (1, False))
    monkeypatch.setenv("OVERFIT_LAB_MEMORY", "1g")
    with pytest.raises(InputError, match="whole number of megabytes"):
        resident_limit()


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="Only glibc gives each thread a heap.")
def test_threads_share_one_heap():
    script = """
import ctypes, threading
from core.jobs.memory import share_one_heap
def heaps_with(count):
    together = threading.Barrier(count + 1)
    for _ in range(count):
        threading.Thread(target=lambda: (bytearray(10_000), together.wait())).start()
    together.wait()
    ctypes.CDLL(None).malloc_stats()
share_one_heap()
heaps_with(1)
heaps_with(12)
"""
    report = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stderr
    few, many, _ = (part.count("Arena") for part in report.split("Total"))
    assert few == many
