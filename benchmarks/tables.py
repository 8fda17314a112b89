"""A visitor's own table: time and memory from the file to a verdict."""

import tempfile
import time
from pathlib import Path

import loky
import numpy as np
import pandas as pd
import psutil

import core
from tests.oversized import write_oversized

from .usage import memory_samples

COLUMNS = ("File", "Size", "`read_table`", "`table`", "Tree sweep", "Extra memory at peak")
WRITERS = {"csv": pd.DataFrame.to_csv, "parquet": pd.DataFrame.to_parquet, "xlsx": pd.DataFrame.to_excel}
FILES = (("csv", 10_000), ("csv", 100_000), ("parquet", 100_000), ("xlsx", 10_000))


def customers(rows):
    """20 columns: 15 of numbers, three of labels, one of dates, and the target."""
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(rows, 15)).round(4)).add_prefix("measure ")
    for name in ("region", "plan", "channel"):
        frame[name] = random.choice([f"{name} {letter}" for letter in "abcde"], rows)
    frame["joined"] = pd.Timestamp("2020-01-01") + pd.to_timedelta(random.integers(2000, size=rows), "D")
    risk = frame["measure 0"] * frame["measure 1"] + frame["measure 2"] + random.normal(size=rows)
    return frame.assign(churn=np.where(risk > 0, "yes", "no"))


def timed(work):
    start = time.perf_counter()
    return work(), f"{time.perf_counter() - start:.2f} s"


def to_a_verdict(path):
    core.read_table(b"a,b\n1,2\n")  # loads the libraries
    with memory_samples(lambda: [psutil.Process()], every=0.02) as memory:
        frame, reading = timed(lambda: core.read_table(path))
        data, preparing = timed(lambda: core.table(frame, "churn"))
        result, sweeping = timed(lambda: core.sweep(data, "tree", "max_depth", range(1, 21)))
    return reading, preparing, f"{sweeping}, {result.done} rounds", f"{max(memory) - memory[0]:.0f} MB"


def slowest_refusal(folder):
    waits = []
    for path in folder.iterdir():
        start = time.perf_counter()
        try:
            core.read_table(path)
        except core.InputError:
            waits.append(time.perf_counter() - start)
    return f"Slowest refusal of {len(waits)} files past the limits", "", f"{max(waits):.2f} s", "", "", ""


def measure():
    for kind, rows in FILES:
        # A new process each time, because freed memory is kept and would hide the next peak.
        with tempfile.TemporaryDirectory() as folder, loky.ProcessPoolExecutor(1) as executor:
            WRITERS[kind](customers(rows), path := Path(folder) / f"customers.{kind}", index=False)
            size = f"{path.stat().st_size / 2**20:.1f} MB"
            yield f"`.{kind}`, {rows:,} rows", size, *executor.submit(to_a_verdict, path).result()
    with tempfile.TemporaryDirectory() as folder:
        write_oversized(Path(folder))
        yield slowest_refusal(Path(folder))
