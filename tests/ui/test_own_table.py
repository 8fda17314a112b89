"""One set of choices about a visitor's table, through the real controls but without a browser."""

import logging
import os

import numpy as np
import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

from core.jobs import scheduler
from core.jobs.memory import shared_budget
from core.jobs.resources import MB
from tests.serving import ROOT
from ui.locker import File
from ui.pin import pin_note
from ui.quiet_log import keep_tables_out_of_the_log
from ui.visitor import Visitor

SCRIPT = f"""
import runpy, streamlit as st
from ui.data_controls import Sidebar, positive_class
from ui.navigation import navigation, page
from ui.model_controls import sweep_controls
from ui.pin import pin_button, pinned_spec

navigation()
if st.session_state["on"] == "your_data":
    runpy.run_path({os.fspath(ROOT / "pages" / "your_data.py")!r})
elif st.session_state["on"] == "pin":
    with page("explore") as form:
        spec = sweep_controls(form)
        st.session_state["runs"] = spec, pinned_spec(form, spec), form.notices
        pin_button(form)
else:
    st.session_state["table"] = None
    with page("explore") as form:
        sidebar = Sidebar(form)
        table = st.session_state["table"] = sidebar.data("sine")
        st.session_state["plan"] = sidebar.plan(table)
        st.session_state["positive"] = table.classes and positive_class(form, table)
"""


def clinic(rows=60):
    random = np.random.default_rng(0)
    ill = random.choice(["no", "yes"], rows, p=[0.7, 0.3])
    return pd.DataFrame(
        {
            "row": range(1, rows + 1),
            "day": pd.date_range("2024-01-01", periods=rows),
            "age": random.integers(20, 80, rows),
            "leak": (ill == "yes") + random.normal(0, 0.01, rows).round(3),
            "ward": random.integers(1, 7, rows),
            "ill": ill,
        }
    )


def csv(frame, **options):
    return frame.to_csv(index=False, **options).encode()


class Browsing:
    def __init__(self, link=None):
        self.app = AppTest.from_string(SCRIPT, default_timeout=60)
        self.app.session_state["visitor"] = self.visitor = Visitor()
        self.app.query_params.update(link or {})
        self.go_to("explore" if link else "your_data")

    def go_to(self, page):
        self.app.session_state["on"] = page
        assert not self.app.run().exception
        return self

    def upload(self, content, role="table"):
        self.visitor.locker.arriving = role, File("clinic.csv", content)
        return self.go_to("your_data")

    def control(self, label):
        return next(widget for widget in [*self.app.selectbox, *self.app.multiselect] if widget.label == label)

    def set(self, label, value):
        assert not self.control(label).set_value(value).run().exception
        return self

    @property
    def table(self):
        return self.go_to("explore").app.session_state["table"]

    @property
    def features(self):
        return [feature.name for feature in self.table.features]

    @property
    def link(self):
        return dict(self.app.session_state["address"].published)

    @property
    def text(self):
        return " ".join(element.proto.body for element in self.app.get("html"))


@pytest.fixture(autouse=True)
def no_workers(monkeypatch):
    monkeypatch.setattr(scheduler, "_shared", scheduler.Scheduler([]))


@pytest.fixture
def tab():
    return Browsing().upload(csv(clinic()))


def test_an_edit_on_one_page_undoes_nothing_from_the_other(tab):
    tab.go_to("explore").set("Features", ["2", "3", "5"]).set("Positive class", "1").go_to("your_data")
    assert (tab.control("Features").value, tab.control("Positive class").value) == (["2", "3", "5"], "1")
    tab.set("Read as categories", ["5"])
    assert tab.features == ["day", "age", "ward"]
    assert tab.table.features[2].categories
    assert tab.app.session_state["positive"] == 0

    tab.go_to("your_data").set("Target", "3")
    assert 'as asked: "leak".' in tab.text.replace("&quot;", '"')
    assert tab.features == ["day", "ward", "ill"]


def test_retyping_the_dates_keeps_the_time_split_or_says_why_not(tab):
    assert tab.table.time_column == "day"
    assert tab.go_to("your_data").set("Read as numbers", ["2"]).table.time_column == "day"
    assert "cannot put the rows in order" in tab.go_to("your_data").set("Read as categories", ["2"]).text
    assert tab.set("Test on the latest rows", "off").table.times is None


def test_a_link_restores_every_choice_and_holds_no_name(tab):
    tab.set("Target", "3").set("Task", "regression").set("Keep groups together", "5").set("Repeated rows", "apart")
    table = tab.set("Features", ["1", "2", "6"]).set("Header row", "1").table
    assert (table.target, table.group_column, tab.features) == ("age", "ward", ["row", "day", "ill"])
    assert not set(clinic()) & {part for text in tab.link.values() for part in text.split(",")}

    other = Browsing(tab.link)
    assert "needs that file" in other.text
    assert other.upload(csv(clinic())).table.fingerprint == table.fingerprint
    assert other.link == tab.link


def test_a_link_is_not_laid_over_another_file(tab):
    tab.set("Target", "3").go_to("explore")
    other = Browsing().upload(csv(clinic().add_prefix("x")))
    other.app.query_params.clear()
    other.app.query_params.update(tab.link)
    assert other.table is None
    assert "a file with other columns" in other.text
    assert other.upload(csv(clinic())).table.target == "age"
    assert "are not used" in Browsing(tab.link).upload(csv(clinic().add_prefix("x"))).text


def test_only_a_file_with_the_same_names_takes_over_the_choices(tab):
    assert tab.set("Target", "3").upload(csv(clinic(50))).table.target == "age"
    first, second = (csv(clinic(rows).drop(columns="day"), header=False) for rows in (60, 50))
    assert tab.upload(first).table.target == "column 5"
    assert tab.go_to("your_data").set("Target", "2").upload(first).table.target == "column 2"
    assert tab.upload(second).table.target == "column 5"


def test_a_link_to_other_data_loses_no_choice(tab):
    tab.set("Target", "3")
    for dataset in ("iris", "your-table"):
        tab.app.query_params.clear()
        tab.app.query_params["dataset"] = dataset
        table = tab.table
    assert table.target == "age"


def test_a_first_version_link_counts_the_default_features_of_the_target_that_is_chosen():
    frame = clinic()[["row", "ill", "day", "age", "leak", "ward"]]
    tab = Browsing({"dataset": "your-table", "features": "2,4", "positive": "1"}).upload(csv(frame))
    assert tab.set("Target", "2").features == ["age", "ward"]
    assert tab.app.session_state["positive"] == 0
    assert "features" not in tab.link
    assert Browsing(tab.link).upload(csv(frame)).features == ["age", "ward"]


def test_the_encoding_and_the_separator_are_named_and_can_be_set():
    rows = [f"{town}|{i};{'ab'[i % 2]}" for i, town in enumerate(["Łódź", "Kraków", "Gdańsk"] * 10)]
    tab = Browsing().upload("\n".join(["town|size;kind", *rows]).encode("cp1250"))
    assert "semicolons" in tab.text
    tab.set("Encoding", "cp1250").set("Separator", "bar")
    assert "cp1250" in tab.text
    assert list(tab.app.dataframe[0].value.iloc[0]) == ["Łódź", "0;a"]


def test_merges_and_missing_words_are_listed_and_undone_and_a_link_keeps_that():
    frame = clinic().assign(sex=["f", "m"] * 29 + ["F", "m"], note=["none", "mild", "severe", "n/a"] * 15)
    tab = Browsing().upload(csv(frame)).set("Target", "6")
    assert [feature.categories for feature in tab.table.features[-2:]] == [
        ("f", "m"),
        ("(missing)", "mild", "none", "severe"),
    ]
    merges, words = "Keep like spellings apart", "Keep words such as NA as labels"
    assert (tab.go_to("your_data").control(merges).options, tab.control(words).options) == (
        ["sex: F / f"],
        ["note: n/a"],
    )
    table = tab.set(merges, ["7"]).set(words, ["8"]).table
    assert [feature.categories for feature in table.features[-2:]] == [
        ("F", "f", "m"),
        ("mild", "n/a", "none", "severe"),
    ]
    assert Browsing(tab.link).upload(csv(frame)).table.fingerprint == table.fingerprint


@pytest.mark.parametrize(("odd", "label"), [(">100", "Cells such as >100"), ("-200", "Codes such as −200")])
def test_a_doubtful_target_is_asked_about_without_python(odd, label):
    frame = clinic().assign(level=[odd if i % 10 == 0 else 20.5 + i % 17 for i in range(60)])
    tab = Browsing().upload(csv(frame)).set("Target", "7")
    assert "Choose whether" in tab.text
    assert "Pass" not in tab.text
    assert tab.table is None
    assert len(tab.go_to("your_data").set(label, "missing").table.y) == 54
    assert len(tab.go_to("your_data").set(label, "number").table.y) == 60


def test_the_test_rows_come_from_a_second_file_or_a_column():
    frame = clinic().drop(columns=["row", "day"])
    tab = Browsing().upload(csv(frame[:45])).set("Test rows", "file")
    assert "Load that file" in tab.text
    assert set(tab.app.dataframe[-1].value["c2"]) == {"target", "not settled yet"}
    two_files = tab.upload(csv(frame[45:]), "test").table
    assert two_files.test_rows.tolist() == [False] * 45 + [True] * 15
    assert (two_files.source, two_files.encode_rows) == (None, None)

    marked = frame.assign(part=["train"] * 45 + ["test"] * 15)
    one_file = tab.upload(csv(marked)).set("Target", "4").set("Test rows", "5").table
    assert one_file.fingerprint == two_files.fingerprint
    assert list(tab.visitor.locker.files) == ["table"]


def test_folds_test_each_row_once_and_a_time_split_never_trains_on_the_future():
    tab = Browsing({"dataset": "your-table", "cv": "4"}).upload(csv(clinic())).go_to("explore")
    plan = tab.app.session_state["plan"]
    rounds = [plan.splitter.draw(number, plan.seed) for number in range(plan.rounds)]
    assert [rows.train.positions.max() < rows.test.positions.min() for rows in rounds] == [True] * 4

    plan = tab.go_to("your_data").set("Test on the latest rows", "off").go_to("explore").app.session_state["plan"]
    tested = [plan.splitter.draw(number, plan.seed).test.positions for number in range(plan.rounds)]
    assert (len(tested), sorted(np.concatenate(tested))) == (4, list(range(60)))
    assert "test_share" not in tab.link


def test_a_file_that_memory_cannot_hold_is_refused_and_the_old_one_stays(tab, monkeypatch):
    monkeypatch.setattr(budget := shared_budget(), "limit", budget.limit - budget.room + 50 * MB)
    tab.upload(b"a,b,c,d\n" * 1_500_000)
    assert "MB of memory" in tab.text
    assert len(tab.table.y) == 60


def test_the_log_has_no_message_of_an_error_while_a_file_is_loaded(tab, caplog):
    plain, name = logging.getLogRecordFactory(), "zebrafinch"
    keep_tables_out_of_the_log()
    try:
        raise KeyError(name)
    except KeyError:
        logging.getLogger("lab").exception("Uncaught")
    finally:
        logging.setLogRecordFactory(plain)
    assert "KeyError" in caplog.text
    assert name not in caplog.text


def test_a_pin_keeps_its_table_through_an_edit_says_what_differs_and_hides_in_other_units(tab):
    tab.set("Target", "3").go_to("pin").app.button(key="pin").click().run()
    before = tab.app.session_state["runs"][0]
    tab.go_to("your_data").set("Features", ["2", "5", "6"]).go_to("pin")
    now, pinned, _ = tab.app.session_state["runs"]
    assert pinned.experiments[0].key == before.experiments[0].key != now.experiments[0].key
    assert pin_note(pinned, now) == "Pinned run · Extra features: leak"

    tab.go_to("your_data").set("Target", "4").go_to("pin")
    assert tab.app.session_state["runs"][1:] == (
        None,
        ["The pinned run is in the units of another target, so it is hidden."],
    )
