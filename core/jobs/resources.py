"""How many workers this machine, or this container, can afford."""

import math
import os
from pathlib import Path

import loky
import psutil

from ..errors import InputError
from ..words import say

MB = 2**20
SERVER_BYTES = 290 * MB
WORKER_BYTES = 160 * MB
# The part of a worker that is libraries, which the server has loaded too.
SHARED_BYTES = 50 * MB
MOST_WORKERS = 8
# The rest is for the system and the browser.
MACHINE_SHARE = 0.75
LIMIT_VARIABLE = "OVERFIT_LAB_MEMORY"
CGROUPS = Path("/sys/fs/cgroup")


def memory_limit(cgroups: Path = CGROUPS) -> int:
    """Most of the machine's memory, or the container's if that is less (cgroups v2 and v1)."""
    files = (cgroups / "memory.max", cgroups / "memory" / "memory.limit_in_bytes")
    found = [file.read_text().strip() for file in files if file.is_file()]
    return min([int(psutil.virtual_memory().total * MACHINE_SHARE), *(int(text) for text in found if text.isdigit())])


def asked_limit() -> float:
    """What the host has set, if anything."""
    asked, least = os.environ.get(LIMIT_VARIABLE), (SERVER_BYTES + WORKER_BYTES) // MB
    if asked and (not asked.isdecimal() or int(asked) < least):
        raise InputError(say("jobs.bad-limit", value=asked, least=least))
    return int(asked) * MB if asked else math.inf


def resident_limit() -> int:
    """For the sum of the processes' resident sizes. The system counts their shared libraries only once."""
    return int(min(asked_limit(), memory_limit() + SHARED_BYTES * worker_counts()[0]))


def worker_counts(processors: int | None = None, memory: int | None = None) -> tuple[int, bool]:
    """The number of regular workers, and whether one more fits as a spare."""
    affordable = max(1, ((memory or int(min(memory_limit(), asked_limit()))) - SERVER_BYTES) // WORKER_BYTES)
    regular = min(processors or loky.cpu_count(), affordable, MOST_WORKERS)  # loky reads the container's quota
    return regular, affordable > regular
