"""Packed frames, shared between visitors, and the share of the server's time that packing may take."""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable

CACHE_BYTES = 16_000_000
SHARE_OF_TIME = 0.25


class Packer:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock, self._paid_at = clock, clock()
        self._cache: OrderedDict[Hashable, str] = OrderedDict()
        self._lock = threading.Lock()

    def __contains__(self, identity: Hashable) -> bool:
        return identity in self._cache

    @property
    def debt(self) -> float:
        """The seconds of recent packing beyond its share."""
        return max(self._paid_at - self._clock(), 0) * SHARE_OF_TIME

    def spend(self, seconds: float) -> None:
        with self._lock:
            self._paid_at = max(self._paid_at, self._clock()) + seconds / SHARE_OF_TIME

    def packed(self, identity: Hashable, pack: Callable[[], str], optional: bool) -> str:
        """Only what is `optional` counts against the share."""
        if (found := self._cache.get(identity)) is None:
            started = time.thread_time()
            found = pack()
            self.spend((time.thread_time() - started) * optional)
        with self._lock:
            self._cache[identity] = found
            self._cache.move_to_end(identity)
            while sum(map(len, self._cache.values())) > CACHE_BYTES:
                self._cache.popitem(last=False)
        return found
