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
