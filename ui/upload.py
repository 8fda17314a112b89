"""Taking a visitor's file, and the controls that say how to read it."""

import threading
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import pandas as pd
import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from core import read_table
from core.data.limits import MAX_BYTES, MAX_COLUMNS, MAX_ROWS
from core.data.reading import Ambiguous, sheet_names
from core.data.values import DECIMALS, ORDERS

from .display import remarks
from .form import Form, distinct_labels
from .visitor import Upload, Visitor

T = TypeVar("T")
HEADER_ROWS = 30
READINGS = {"decimal": ("Decimal mark", DECIMALS), "day_first": ("Order in dates", ORDERS)}
# Reading a large file takes several times its size in memory.
_ONE_FILE_AT_A_TIME = threading.Lock()


class Choices:
    """Controls for the visitor's table. Their values hold its column names, so they stay out of the address."""

    def __init__(self, form: Form, values: dict[str, Any]) -> None:
        self._form, self.values = form, values

    def one(self, key: str, label: str, options: Mapping[T, str], default: T, help: str | None = None) -> T:
        value: T = self.values[key] if key in self.values and self.values[key] in options else default
        listed, labels = list(options), distinct_labels({str(i): text for i, text in enumerate(options.values())})
        shown = str(listed.index(value))
        self._show(st.selectbox, key, shown, label, labels, lambda new: listed[int(new)], help)
        return value

    def optional(self, key: str, label: str, none: str, options: Mapping[T, str], help: str | None = None) -> T | None:
        """`none` names the default, which is to choose nothing."""
        return self.one(key, label, dict([(None, none), *options.items()]), None, help)

    def several(self, key: str, label: str, options: list[str], default: list[str], help: str) -> list[str]:
        value = [name for name in self.values.get(key, default) if name in options]
        labels = distinct_labels({str(i): name for i, name in enumerate(options)})
        shown = [str(options.index(name)) for name in value]
        self._show(st.multiselect, key, shown, label, labels, lambda new: [options[int(i)] for i in new], help)
        return value

    def _show(
        self,
        widget: Callable[..., Any],
        key: str,
        shown: Any,
        label: str,
        labels: dict[str, str],
        read: Callable[[Any], Any],
        help: str | None,
    ) -> None:
        state_key = f"table:{hash((key, *labels.values()))}"
        st.session_state[state_key] = shown

        def changed() -> None:
            self.values[key] = read(st.session_state[state_key])
            self._form.address.keep()

        widget(label, list(labels), format_func=labels.get, key=state_key, on_change=changed, help=help)


def uploader(form: Form, visitor: Visitor) -> None:
    """The file moves out of the widget at once: its bytes then have one owner, and outlast a change of page."""
    key = f"upload-{st.session_state.setdefault('uploads', 0)}"

    def take() -> None:
        if file := st.session_state[key]:
            visitor.upload = Upload(file.name, file.getvalue())
            context = get_script_run_ctx()
            assert context is not None
            context.uploaded_file_mgr.remove_session_files(context.session_id)
            st.session_state["uploads"] += 1
        form.address.keep()

    label = f"CSV, TSV, text, Excel or Parquet, up to {MAX_ROWS:,} rows and {MAX_COLUMNS} columns"
    st.file_uploader(label, key=key, on_change=take, max_upload_size=MAX_BYTES >> 20)


def read_upload(form: Form, visitor: Visitor, upload: Upload) -> pd.DataFrame | None:
    """None while a question about the file is open."""
    choices = Choices(form, upload.reading)
    options: dict[str, Any] = {}
    places = iter(st.columns(4))
    sheets = visitor.remember("sheets", upload.id, lambda: sheet_names(upload.content))
    if len(sheets) > 1:
        with next(places):
            options["sheet"] = choices.optional("sheet", "Sheet", "Automatic", {name: name for name in sheets})
    with next(places):
        rows: dict[Any, str] = {"auto": "Automatic", None: "No header"}
        rows |= {number: f"Row {number}" for number in range(1, HEADER_ROWS + 1)}
        about = "The row that names the columns. Rows above it are skipped."
        options["header"] = choices.one("header", "Header row", rows, "auto", about)

    def ask(option: str) -> None:
        label, readings = READINGS[option]
        with next(places):
            options[option] = choices.optional(option, label, "Choose", readings)

    for option in READINGS:
        if choices.values.get(option) is not None:
            ask(option)
    try:
        with st.spinner("Reading the file"):
            return visitor.remember("frame", (upload.id, *options.items()), lambda: _read(upload, options))
    except Ambiguous as question:
        ask(question.option)
        remarks([str(question)], "notice")
        return None


def _read(upload: Upload, options: Mapping[str, Any]) -> pd.DataFrame:
    with _ONE_FILE_AT_A_TIME:
        return read_table(upload.content, name=upload.name, **options)
