"""Every sweep that Explore offers on a loaded table of 20,000 rows: how soon it draws, or offers a sample."""

import tempfile
from pathlib import Path

import core

from .catalogue import sweeps_of
from .stopwatch import timed_tab
from .tables import customers
from .usage import seconds_until_quiet

COLUMNS = ("Sweep", "First", "After")
ROWS = 20_000


def measure():
    frame, waits = customers(ROWS), {"Draws": [], "Offers a sample": []}
    amounts = frame.drop(columns="churn").assign(spend=frame["measure 0"] * frame["measure 1"] + frame["measure 2"])
    with timed_tab() as timed, tempfile.TemporaryDirectory() as folder:
        page = timed.tab.page
        for table in (frame, amounts):
            table.to_csv(path := Path(folder) / f"{table.columns[-1]}.csv", index=False)
            page.goto(f"{timed.server.url}/your_data")
            timed.tab.idle()
            page.set_input_files("input[type=file]", path)
            timed.tab.shows(path.name)
            timed.tab.answer.filter(has_text=path.stem).wait_for()
            for sweep in sweeps_of(core.table(table, path.stem)):
                page.goto(f"{timed.server.url}/_stcore/health")  # ends the last run
                seconds_until_quiet(timed.server)
                page.goto(f"{timed.server.url}/?dataset=your-table&{sweep}")
                page.wait_for_function("watch.first || watch.offered", polling=100)
                drawn, offered = page.evaluate("[watch.first, watch.offered]")
                first, seconds = ("Draws", drawn) if drawn else ("Offers a sample", offered)
                waits[first].append(seconds)
                yield f"`{sweep}`, for `{path.stem}`", first, f"{seconds:.1f} s"
    for first, seconds in waits.items():
        yield f"Slowest, of {len(seconds)}", first, f"{max(seconds, default=0):.1f} s"
