"""What the pages that set models side by side open on, hide and mend, without a browser."""

import base64
import json
import os
import re
import zlib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

import core
from core.diagnosis.outlook import overtaking
from core.diagnosis.references import all_experiments
from core.experiments.learning import learning_curve_of
from core.experiments.plan import plan_for
from core.experiments.running import run, run_experiments
from core.jobs import scheduler
from core.jobs.workers import Slot
from tests.serving import ROOT
from ui.locker import File
from ui.packing import Packer
from ui.panel import Progress
from ui.picking import next_tested
from ui.room import shared_query
from ui.visitor import Visitor

STEMS = ["bias_variance", "compare", "learning_curve"]


@pytest.fixture(autouse=True, scope="module")
def runs_end_before_they_are_drawn():
    with ThreadPoolExecutor(1) as executor, pytest.MonkeyPatch.context() as patch:
        patch.setattr(scheduler, "_shared", scheduler.Scheduler([Slot(executor)]))
        patch.setattr("ui.live.WAIT_FOR_ALL", 60)
        yield
        scheduler.shared_scheduler().close()


class Page:
    def __init__(self, stem, link, table=None):
        path = os.fspath(ROOT / "pages" / f"{stem}.py")
        source = f"import runpy, ui.navigation; ui.navigation.navigation(); runpy.run_path({path!r})"
        self.app = AppTest.from_string(source, default_timeout=60)
        self.app.session_state["visitor"] = visitor = Visitor()
        if table is not None:
            visitor.locker.files["table"] = File("table.csv", table.to_csv(index=False).encode())
        self.app.query_params.update(link)
        assert not self.app.run().exception

    @property
    def settings(self):
        return self.app.session_state["address"].published

    @property
    def html(self):
        return " ".join(part.proto.body for part in self.app.get("html") if not part.proto.body.startswith("<s"))

    @property
    def buttons(self):
        return [button.label for button in self.app.button]

    @property
    def frames(self):
        """How many of the slider's steps the browser was sent."""
        data = [json.loads(part.proto.json or "{}") for part in self.app.get("bidi_component")]
        (packed,) = (sent["packed"] for sent in data if "packed" in sent)
        return len(json.loads(zlib.decompress(base64.b64decode(packed)).splitlines()[0])["frames"])

    def press(self, label, position=0):
        assert not [b for b in self.app.button if b.label == label][position].click().run().exception


@pytest.fixture
def asked(monkeypatch):
    """The results that a page asks for, which are then not run."""
    results = []
    monkeypatch.setattr("ui.live.live", lambda form, specs, draw: results.extend(specs))
    return results


@pytest.mark.parametrize("carried", [{}, {"dataset": "sine", "model": "polynomial"}])
def test_the_learning_curve_opens_on_a_flexible_model_that_overtakes_a_simple_one(asked, carried):
    page = Page("learning_curve", {})
    if carried:
        page.app.session_state["address"].values = carried
        page.app.run()
    brief = [replace(curve, plan=replace(curve.plan, rounds=6, halves=False)) for curve in asked[-2:]]
    leader, sizes, changes = overtaking(*map(run, brief))
    assert (leader, changes) == (1, 1)
    assert len(sizes) == 2


def test_a_link_that_leaves_settings_out_keeps_the_defaults_that_it_was_written_for(asked):
    settings = Page("learning_curve", {"rounds": "3"}).settings
    assert (settings["dataset"], settings["model"], settings["versus"]) == ("spirals", "knn", "none")
    settings = Page("learning_curve", {"dataset": "sine"}).settings
    assert (settings["n"], settings["polynomial.degree"], settings["versus"]) == ("25", "3", "none")
    assert [Page("bias_variance", link).settings["b.degree"] for link in ({"seed": "1"}, {"present": "1"})] == [
        "12",
        "10",
    ]


def test_a_run_that_waits_for_reference_fits_does_not_read_as_finished():
    curve = run(learning_curve_of(*plan_for(core.dataset("sine"), rounds=2), "knn"))
    waiting = Progress([curve], False, print)
    assert waiting.running
    assert waiting.line == "Still checking against other settings: 0 of 2 rounds"
    whole = Progress([curve.having(run_experiments(all_experiments(curve)))], False, print)
    assert (whole.finished, whole.line) == (True, "2 of 2 rounds")


@pytest.mark.parametrize("stem", STEMS)
def test_homework_hides_the_verdict_and_the_findings_until_the_student_asks(stem):
    link = {"dataset": "sine", "rounds": "5", "model": "polynomial", "polynomial.degree": "1", "b.degree": "3"}
    page = Page(stem, link | {"models": "polynomial,knn", "versus": "knn", "verdict": "hide"})
    assert "Your turn" in page.html
    assert not re.search("lab-finding|Recommended|trade-off|More data|overtakes|never tests", page.html)
    page.press("Show the verdict")
    assert "verdict" not in page.settings
    assert "lab-finding" in page.html
    assert "5 of 5 rounds</div>" in page.html
    assert "Stop" not in page.buttons


def test_while_pages_queue_only_the_shown_step_is_sent_unless_the_others_are_packed_already(monkeypatch):
    monkeypatch.setattr("ui.stage._packer", Packer())
    sent = []
    for queued in (scheduler.CROWD + 1, scheduler.CROWD, scheduler.CROWD + 1):
        monkeypatch.setattr("ui.stage.waiting", lambda queued=queued: queued)
        sent.append(Page("bias_variance", {"rounds": "3"}).frames)
    assert sent == [1, 4, 4]


def test_share_gives_the_ordinary_page_or_homework_with_no_hint():
    settings = {"present": "1", "models": "knn,tree", "at": "3"}
    assert shared_query(settings, homework=False) == "models=knn,tree&at=3"
    assert shared_query(settings, homework=True) == "models=knn,tree&verdict=hide"


def test_the_row_picker_steps_over_rows_that_were_never_tested():
    tested = np.array([2, 303, 306, 307])
    assert [next_tested(tested, 303, asked) for asked in (304, 302, 307, 999, 1)] == [306, 2, 307, 307, 2]


def clinic():
    random = np.random.default_rng(0)
    age = random.integers(20, 80, 150)
    ill = age > 70
    days = pd.date_range("2024-01-01", periods=150)[random.permutation(150)]
    return pd.DataFrame(
        {"day": days, "age": age + random.normal(0, 9, 150), "leak": ill + random.normal(0, 0.01, 150), "ill": ill}
    )


@pytest.mark.parametrize("stem", STEMS)
def test_each_remedy_removes_its_finding(stem):
    link = {"dataset": "your-table", "rounds": "3", "model": "tree", "models": "tree", "metric": "accuracy"}
    page = Page(stem, link, clinic())
    assert "lab-answer warning" in page.html
    assert "lab-answer good" not in page.html
    for label in ("Leave that feature out", "Use that metric", "Test on the latest rows"):
        page.press(label)
        assert label not in page.buttons
    assert [page.settings[key] for key in ("without", "metric", "time")] == ["3", "roc-auc", "1"]


@pytest.mark.parametrize(
    ("stem", "link", "kept", "changed"),
    [
        ("compare", {"models": "logistic"}, "dataset", "models"),
        ("bias_variance", {"model": "logistic", "model_b": "logistic"}, "model", "model_b"),
        ("learning_curve", {"model": "logistic"}, "dataset", "model"),
        ("learning_curve", {"model": "knn", "versus": "logistic"}, "model", "versus"),
    ],
)
def test_the_better_setting_takes_the_place_of_the_side_that_it_is_about(stem, link, kept, changed):
    page = Page(stem, link | {"dataset": "circles", "n": "100", "rounds": "5"})
    before, offers = page.settings, page.buttons.count("Try the better setting")
    page.press("Try the better setting", -1)
    assert page.settings[kept] == before[kept]
    assert page.settings[changed] != before[changed]
    assert page.buttons.count("Try the better setting") == offers - 1


def test_minus_zero_in_a_link_is_zero():
    page = Page("lessons", {"lesson": "neighbours", "guess": "skip", "x1": "-0", "x2": "-0.0"})
    assert (page.settings["x1"], page.settings["x2"]) == ("0", "0")
