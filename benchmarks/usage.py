"""The memory and processor time of a server with its workers."""

import threading
import time
from contextlib import contextmanager, suppress

import psutil

MB = 2**20


def total(processes, reading):
    amounts = []
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            amounts.append(reading(process))
    return sum(amounts)


def megabytes(processes):
    """Resident memory. Libraries that the processes share count once for each, so this errs high."""
    return total(processes, lambda process: process.memory_info().rss) / MB


def processor_seconds(processes):
    return total(processes, lambda process: sum(process.cpu_times()[:2]))


def seconds_until_quiet(server, window=0.5):
    """Until a window in which the server and its workers use under a fifth of one core."""
    start = time.perf_counter()
    while True:
        family, opened = server.family, time.perf_counter()
        before = processor_seconds(family)
        time.sleep(window)
        if server.family == family and processor_seconds(family) - before < window / 5:
            return opened - start


@contextmanager
def memory_samples(processes, every=0.2):
    """Yields a list, which grows until the block ends. `processes` is called for each sample."""
    samples, ended = [megabytes(processes())], threading.Event()

    def sample():
        while not ended.wait(every):
            samples.append(megabytes(processes()))

    thread = threading.Thread(target=sample)
    thread.start()
    try:
        yield samples
    finally:
        ended.set()
        thread.join()
