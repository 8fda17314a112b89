"""Pages are drawn one at a time.

Threads that draw at once spend much of their time passing the interpreter around. And a class that opens a lesson
together would make its cached tables once for each student.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

# After this long, a run goes on without its turn.
LONGEST_WAIT = 10

_turn = threading.Lock()
_thread = threading.local()
_waiting: set[int] = set()


def waiting() -> int:
    """How many runs wait for their turn."""
    return len(_waiting)


@contextmanager
def in_turn(wanted: bool = True) -> Iterator[None]:
    """Hold the turn or, with `False`, leave it to others. Afterwards all is as it was."""
    before = getattr(_thread, "holds", False)
    _hold(wanted)
    try:
        yield
    finally:
        _hold(before)


def _hold(wanted: bool) -> None:
    if wanted == getattr(_thread, "holds", False):
        return
    if not wanted:
        _turn.release()
        _thread.holds = False
        return
    _waiting.add(threading.get_ident())
    _thread.holds = _turn.acquire(timeout=LONGEST_WAIT)
    _waiting.remove(threading.get_ident())
