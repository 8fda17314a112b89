"""What a new worker does first. This file must import nothing that imports scikit-learn."""

import contextlib
import gc
import os
import signal
import sys
import threading
import time
from importlib import import_module

import psutil

SESSION_NICENESS = "/proc/self/autogroup"


def settle_in(server_pid: int, niceness: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server, which then stops us
    threading.Thread(target=_exit_with, args=(server_pid,), daemon=True).start()
    # scikit-learn loads pandas if it can. No round needs it, and it would be a third of a worker's memory.
    sys.modules["pandas"] = None  # type: ignore[assignment]
    import_module("..experiments.rounds", __package__)
    del sys.modules["pandas"]
    gc.freeze()  # the libraries' objects need no more searching
    _give_way(niceness)


def _give_way(niceness: int) -> None:
    """To the server, and to a browser on the same machine."""
    if not niceness or not hasattr(os, "nice"):
        return
    os.nice(niceness)
    # Linux shares out processors by session first, and niceness counts only within one. See sched(7).
    with contextlib.suppress(OSError), open(SESSION_NICENESS, "r+b", buffering=0) as session:
        os.setsid()
        while session.write(str(niceness).encode()) is None:  # it takes one change in a tenth of a second
            time.sleep(0.1)


def _exit_with(server_pid: int) -> None:
    """A server that is killed cannot stop its workers, so they watch it."""
    with contextlib.suppress(psutil.NoSuchProcess):
        server = psutil.Process(server_pid)
        while server.is_running() and server.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.5)
    os._exit(0)
