"""How many workers this machine, or this container, can afford."""

from pathlib import Path

import loky
import psutil

MB = 2**20
SERVER_BYTES = 290 * MB
WORKER_BYTES = 200 * MB
MOST_WORKERS = 8
CGROUPS = Path("/sys/fs/cgroup")


def memory_limit(cgroups: Path = CGROUPS) -> int:
    """The machine's memory, or the container's if that is less (cgroups v2 and v1)."""
    files = (cgroups / "memory.max", cgroups / "memory" / "memory.limit_in_bytes")
    limits = [file.read_text().strip() for file in files if file.is_file()]
    return min([psutil.virtual_memory().total, *(int(limit) for limit in limits if limit.isdigit())])


def worker_counts(processors: int | None = None, memory: int | None = None) -> tuple[int, bool]:
    """The number of regular workers, and whether one more fits as a spare."""
    affordable = max(1, ((memory or memory_limit()) - SERVER_BYTES) // WORKER_BYTES)
    regular = min(processors or loky.cpu_count(), affordable, MOST_WORKERS)  # loky reads the container's quota
    return regular, affordable > regular
