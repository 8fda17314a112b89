"""The memory that the server and its workers may use, and who may take what is left of it."""

import ctypes
import gc
import os
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache

import psutil

from ..errors import InputError
from ..words import say
from .resources import MB, WORKER_BYTES, resident_limit

# Never given out. It is for the pool's helper processes, new visitors, small fits, and estimates that run low.
RESERVE_BYTES = 110 * MB
# With only this much left, a fit that has outgrown its claim is stopped.
LAST_BYTES = 75 * MB
# Work that needs less than this takes it from the reserve, and never waits.
SMALL_BYTES = 32 * MB
PATIENCE_SECONDS = 10
M_ARENA_MAX = -8  # see mallopt(3)


class NoRoom(InputError):
    def __init__(self, needed: float, free: float) -> None:
        super().__init__(say("jobs.no-room", needed=amount(needed), free=amount(max(free, 0))))
        self.needed, self.free = needed, free


class Budget:
    """What is in use is measured, so it counts every file, table and result. What is about to be used is claimed."""

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.claimed = 0
        # How many wait to claim. Large fits give way to them.
        self.waiting = 0
        # The process of each worker, or None for one that has not started.
        self.worker_pids: Callable[[], list[int | None]] = list
        # A spare makes way, so only these take up room for good.
        self.regular_workers = 0
        self._lock = threading.Lock()

    @property
    def used(self) -> int:
        """Libraries that the processes share count once for each, so this errs high."""
        return resident(os.getpid()) + sum(max(resident(pid), WORKER_BYTES) for pid in self.worker_pids())

    @property
    def exhausted(self) -> bool:
        return self.used > self.limit - LAST_BYTES

    @property
    def free(self) -> float:
        return self.limit - RESERVE_BYTES - self.used - self.claimed

    @property
    def room(self) -> float:
        """About the most that will be free once the work in hand has ended."""
        return self.limit - RESERVE_BYTES - resident(os.getpid()) - WORKER_BYTES * self.regular_workers

    def take(self, size: float) -> bool:
        with self._lock:
            if size > self.free:
                return False
            self.claimed += int(size)
            return True

    def release(self, size: float) -> None:
        with self._lock:
            self.claimed -= int(size)

    @contextmanager
    def claim(self, size: float) -> Iterator[None]:
        """For work in the server. It waits a little for other work to end, and otherwise raises `NoRoom`."""
        if size < SMALL_BYTES:
            yield
            return
        self.wait_to_take(size)
        try:
            yield
        finally:
            give_back()
            self.release(size)

    def require_room(self, size: float) -> None:
        if size >= SMALL_BYTES and size > self.room:
            give_back()
            if size > (room := self.room):
                raise NoRoom(size, room)

    def wait_to_take(self, size: float) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        with self._lock:
            self.waiting += 1
        try:
            while not self.take(size):
                self.require_room(size)
                if time.monotonic() > deadline:
                    raise NoRoom(size, self.free)
                time.sleep(0.1)
        finally:
            with self._lock:
                self.waiting -= 1


@cache
def shared_budget() -> Budget:
    return Budget(resident_limit())


def resident(pid: int | None) -> int:
    with suppress(psutil.NoSuchProcess):
        return int(psutil.Process(pid).memory_info().rss) if pid else 0
    return 0


def amount(size: float) -> str:
    return say("jobs.gigabytes", size=size / 2**30) if size >= 1000 * MB else say("jobs.megabytes", size=size / MB)


def give_back() -> None:
    """Return to the system what is no longer in use. Each allocator would keep it for later."""
    gc.collect()
    if pyarrow := sys.modules.get("pyarrow"):
        pyarrow.default_memory_pool().release_unused()
    _ask_glibc("malloc_trim", 0)


def share_one_heap() -> None:
    """Every run of a page is a new thread. With a heap for each, what one has freed is of no use to the others.

    It must come before the server's threads: once there are nine heaps, their limit is fixed.
    """
    _ask_glibc("mallopt", M_ARENA_MAX, 1)


def _ask_glibc(name: str, *arguments: int) -> None:
    if sys.platform == "linux" and (function := getattr(ctypes.CDLL(None), name, None)):
        function(*arguments)
