"""Your data: load a table, and say what to predict from it."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.data import builtin
from core.data.table import OWN_TABLE, Table
from core.errors import InputError
from core.ingest.columns import Column
from core.wording.banners import Banner
from core.wording.notes import data_notes
from core.words import named, say
from ui.data_controls import positive_class
from ui.display import banner, bullets, remarks, text_table
from ui.form import Form
from ui.locker import KEEP_SECONDS, File
from ui.navigation import PAGES, page, page_file
from ui.own_table import OpenQuestion, OtherFile, OwnTable
from ui.table_keys import TABLE_KEYS, TIED_TO_DATA
from ui.upload import NO_CHOICES, offer, receive, remove, uploader
from ui.visitor import Visitor, current_visitor

PREVIEW_ROWS = 20
SAMPLE = Path(builtin.__file__).parent / "csv" / "penguins.csv"


def empty_page(form: Form, visitor: Visitor) -> None:
    values = form.address.values
    if values.get("dataset") == OWN_TABLE:
        remarks([say("your-data.link-waits")], "notice")
        form.used |= {key: values[key] for key in ("dataset", *TABLE_KEYS, *TIED_TO_DATA) if key in values}
    file = File(SAMPLE.name, SAMPLE.read_bytes())
    remarks([say("your-data.sample-about")], "prose")
    with st.container(horizontal=True):
        st.button(
            say("your-data.use-sample"), on_click=offer, args=(form, visitor, "table", file), icon=":material/table:"
        )
        st.download_button(
            say("your-data.save-sample"), file.content, file.name, on_click="ignore", icon=":material/download:"
        )


def choose_own_table(form: Form) -> None:
    values = form.address.values
    if values.get("dataset") != OWN_TABLE:
        for key in TIED_TO_DATA:
            values.pop(key, None)
    values["dataset"] = form.used["dataset"] = OWN_TABLE
    form.reset_when("dataset", OWN_TABLE, ())


def rows(*names: str) -> dict[str, DeltaGenerator]:
    return {name: st.container(horizontal=True) for name in names}


def file_page(form: Form, visitor: Visitor, file: File) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        remarks([say("your-data.file", name=file.name)], "prose")
        st.button(say("your-data.remove"), icon=":material/delete:", on_click=remove, args=(form, visitor))
    outcome = st.container()
    places = rows("questions", "reading")
    first_rows = st.container()
    places |= rows("target", "features", "split")
    test_file, done = st.container(), st.container()
    places |= rows("answers", "words", "spellings")
    columns = st.container()
    own = OwnTable(form, file, places | rows("types"))
    with outcome:
        try:
            with st.spinner(say("your-data.reading")):
                table = own.prepare()
        except InputError as error:
            remarks([str(error)], "notice" if isinstance(error, OpenQuestion) else "problem")
            if isinstance(error, OtherFile):
                form.button(say("your-data.use-loaded"), NO_CHOICES)
            values = form.address.values
            form.used |= {key: values[key] for key in TABLE_KEYS if key in values and key not in form.used}
        else:
            ready(table)
    if own.frame is not None:
        with first_rows:
            top = own.frame.head(PREVIEW_ROWS)
            text_table([(name, top[name].to_list()) for name in top], height=178)
        with done:
            notes(own, own.frame)
    if form.used.get("test") == "file":
        with test_file:
            uploader(form, visitor, "test")
            if second := visitor.locker.files.get("test"):
                remarks([say("your-data.test-file", name=second.name)], "prose")
    if own.columns:
        with columns:
            column_table(own)
    if own.table and own.table.classes and "features" not in form.address.values:
        with places["target"]:
            positive_class(form, own.table)


def ready(table: Table) -> None:
    size = {"count": len(table.features), "rows": len(table.y), "target": table.target}
    if table.classes:
        text = say("your-data.ready-classes", classes=len(table.classes), **size)
    else:
        text = say("your-data.ready-number", **size)
    banner(Banner(say("your-data.ready"), "good", text))
    with st.container(horizontal=True):
        for stem in (stem for stem in PAGES if stem not in ("lessons", "your_data")):
            st.page_link(page_file(stem), label=PAGES[stem], icon=":material/arrow_forward:")


def role(own: OwnTable, column: Column) -> str:
    table, feature = own.table, column.name in own.features
    if column.name == own.target:
        return say("your-data.role.target")
    if table and column.name == table.group_column:
        return say("your-data.role.group-and-feature" if feature else "your-data.role.group")
    if table and column.name == table.time_column:
        return say("your-data.role.time-and-feature" if feature else "your-data.role.time")
    if feature:
        return say("your-data.role.feature")
    if column.name in own.removed:
        return say("your-data.role.removed")
    if column.left_out:
        return say("your-data.role.left-out", reason=say(f"columns.left-out.{column.left_out}"))
    if column.name == own.marks:
        return say("your-data.role.test")
    return say("your-data.role.unused" if table else "your-data.role.undecided")


def column_table(own: OwnTable) -> None:
    columns: Sequence[Column] = own.columns
    cells = {
        "name": [column.name for column in columns],
        "type": [say(f"your-data.type.{column.type}") for column in columns],
        "role": [role(own, column) for column in columns],
        "distinct": [column.distinct for column in columns],
        "missing": [column.missing for column in columns],
    }
    text_table([(say(f"your-data.heading.{id}"), values) for id, values in cells.items()])


def notes(own: OwnTable, frame: pd.DataFrame) -> None:
    sentences = list(frame.attrs["notes"])
    if table := own.table:
        sentences = [*table.notes, *data_notes(table)]
        if own.removed:
            sentences.append(say("your-data.removed", names=named(own.removed)))
    st.markdown(f"**{say('your-data.notes')}**")
    bullets(sentences or [say("your-data.no-notes")])


with page("your_data") as form:
    visitor = current_visitor()
    visitor.locker.hold(visitor.id)
    st.header(PAGES["your_data"], anchor=False)
    remarks([say("your-data.privacy", minutes=round(KEEP_SECONDS / 60))])
    uploader(form, visitor, "table")
    if visitor.locker.arriving:
        with st.spinner(say("your-data.reading")):
            receive(form, visitor)
    if file := visitor.locker.files.get("table"):
        choose_own_table(form)
        file_page(form, visitor, file)
    else:
        empty_page(form, visitor)
