"""Where a tab's files are kept, with all that is made from them, and when they are deleted.

A locker outlives the tab's session. Only its key opens it, and only the tab has that.
"""

import logging
import secrets
import threading
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Literal, TypeVar, cast

from core.jobs.memory import give_back
from core.jobs.scheduler import shared_scheduler

from . import private_hooks

T = TypeVar("T")
Role = Literal["table", "test"]
# How long the files are kept for a tab that is away. It covers a laptop's sleep through a break.
KEEP_SECONDS = 20 * 60
# What is made from them is far larger, and can be made again.
MADE_SECONDS = 60
SWEEP_SECONDS = 2.0


@dataclass(frozen=True, eq=False, repr=False)
class File:
    name: str
    content: bytes


@dataclass
class Holder:
    """A visitor who has opened the locker. A reload or a copied tab adds one."""

    session: str
    last_seen: float = field(default_factory=time.monotonic)


class Locker:
    def __init__(self) -> None:
        self.key = secrets.token_urlsafe()
        self.files: dict[Role, File] = {}
        # A file that was dropped on the page, and has not yet been read.
        self.arriving: tuple[Role, File] | None = None
        # The link's keys for the table as it was last made, for a link that has none.
        self.choices: dict[str, str] = {}
        self._holders: dict[str, Holder] = {}
        self._last_seen = time.monotonic()
        self._made: dict[str, tuple[Hashable, object]] = {}

    @property
    def is_empty(self) -> bool:
        return not (self.files or self.arriving)

    def remember(self, slot: str, key: Hashable, make: Callable[[], T]) -> T:
        """A cache of one value a slot. Slots with equal keys share the value."""
        made = self._made  # if the locker is emptied meanwhile, the value goes with this dict
        found = next((entry for entry in list(made.values()) if entry[0] == key), None)
        if found is None:
            made.pop(slot, None)
            found = key, make()
        made[slot] = found
        return cast(T, found[1])

    def hold(self, visitor: str) -> None:
        with _lock:
            self._holders[visitor] = Holder(private_hooks.session_id())
            _lockers[self.key] = self

    def forget_what_was_made(self) -> None:
        """Here, in the workers' queue, and in every session that has shown it."""
        with _lock:
            for visitor in list(self._holders):
                self._release(visitor)
            self._made = {}

    def empty(self) -> None:
        self.files, self.arriving, self.choices = {}, None, {}
        self.forget_what_was_made()

    def _release(self, visitor: str) -> None:
        shared_scheduler().forget(visitor)
        # The settings hold no names, and without them the tab would open other data without a word.
        private_hooks.empty_session(self._holders.pop(visitor).session, keep="address")

    def _sweep(self, now: float) -> bool:
        """Whether anything was let go."""
        away = []
        for visitor, holder in self._holders.items():
            if private_hooks.is_connected(holder.session):
                holder.last_seen = self._last_seen = now
            elif now - holder.last_seen > MADE_SECONDS:
                away.append(visitor)
        for visitor in away:
            self._release(visitor)
        if not self._holders:
            self._made = {}
            if now - self._last_seen > KEEP_SECONDS or not self.files:
                self.empty()
                del _lockers[self.key]
                return True
        return bool(away)


_lockers: dict[str, Locker] = {}
_lock = threading.RLock()


def find_locker(key: str) -> Locker | None:
    with _lock:
        return _lockers.get(key)


def any_files() -> bool:
    return not all(locker.is_empty for locker in list(_lockers.values()))


def sweep() -> None:
    with _lock:
        freed = [locker._sweep(time.monotonic()) for locker in list(_lockers.values())]
    if any(freed):
        give_back()


def sweep_until(closed: threading.Event) -> None:
    while not closed.wait(SWEEP_SECONDS):
        try:
            sweep()
        except Exception:  # the files must still go at the next sweep
            logging.getLogger(__name__).exception("sweep")
