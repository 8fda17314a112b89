"""Taking results away. Files are made when they are asked for."""

from collections.abc import Callable, Sequence

import streamlit as st

from core.charts.steps import Steps
from core.charts.style import Chart
from core.data.table import Table
from core.experiments.result import Result
from core.export.report import report
from core.export.script import script
from core.export.script_data import TABLE_FILE, needs_table_file
from core.export.spreadsheet import results_csv, table_csv
from core.jobs.memory import NoRoom, shared_budget
from core.wording.banners import Banner
from core.wording.findings import Finding
from core.words import say

# A cell is held as an object, then as text, then as bytes.
CELL_BYTES = 100


def downloads(
    results: Sequence[Result],
    answer: Banner | None,
    findings: Sequence[Finding],
    notes: Sequence[str],
    charts: Sequence[Chart],
    staged: Steps | None,
    verdicts: bool,
) -> None:
    data = results[0].data
    with st.container(horizontal=True, key="downloads"):
        _offer("numbers", lambda: results_csv(results, verdicts), "overfit-lab.csv", "text/csv")
        _offer(
            "report", lambda: report(results, answer, findings, notes, charts, staged), "overfit-lab.html", "text/html"
        )
        _offer("script", lambda: script(results), "overfit_lab_experiment.py", "text/x-python")
        if isinstance(data, Table) and needs_table_file(data):
            _offer("table", lambda: table_csv(data), TABLE_FILE, "text/csv", CELL_BYTES * data.X.size)


def _offer(id: str, make: Callable[[], str | bytes], name: str, mime: str, size: float = 0) -> None:
    """`size` is the memory that making it takes."""

    def within_budget() -> str | bytes:
        with shared_budget().claim(size):
            return make()

    refusal = None
    try:
        shared_budget().require_room(size)
    except NoRoom as error:
        refusal = str(error)
    label, about = say(f"downloads.{id}.label"), refusal or say(f"downloads.{id}.help")
    icon = ":material/download:"
    st.download_button(
        label, within_budget, name, mime, help=about, on_click="ignore", icon=icon, disabled=bool(refusal)
    )
