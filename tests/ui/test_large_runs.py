import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from streamlit.testing.v1 import AppTest

from core.experiments.experiment import Experiment
from core.jobs import scheduler
from core.jobs.memory import shared_budget
from core.jobs.resources import MB
from core.jobs.workers import Slot
from tests.waiting import until


def a_page():
    import streamlit as st

    from ui.live import live
    from ui.model_controls import sweep_controls
    from ui.navigation import page

    def draw(panel, results):
        panel.status()
        st.text(len(results[0].data.y))

    with page("explore") as form:
        live(form, [sweep_controls(form)], draw)


@pytest.fixture
def slot(monkeypatch):
    with ThreadPoolExecutor(1) as executor:
        monkeypatch.setattr(scheduler, "_shared", scheduler.Scheduler([slot := Slot(executor)]))
        yield slot
        scheduler.shared_scheduler().close()


def opened(**link):
    app = AppTest.from_function(a_page, default_timeout=60)
    app.query_params.update({"dataset": "redundant-5k", "rounds": "1"} | link)
    assert not app.run().exception
    return app


def says(app, words):
    return any(words in element.proto.body for element in app.get("html"))


def press(app, start):
    next(button for button in app.button if button.label.startswith(start)).click().run()
    assert not app.exception


def test_a_run_that_only_seemed_long_starts_by_itself(slot, monkeypatch):
    monkeypatch.setattr(Experiment, "round_seconds", 1000.0)
    gate, submit = threading.Event(), slot.submit
    slot.submit = lambda *work: gate.wait(20) and submit(*work)
    app = opened(model="logistic", values="1,2")
    gate.set()
    assert says(app, "may take about")
    assert not app.text
    until(lambda: app.run().text)


def test_a_large_run_with_nothing_to_draw_offers_a_sample_while_it_goes_on(slot, monkeypatch):
    monkeypatch.setattr("ui.live.LONG_WAIT", 0)
    gate, submit = threading.Event(), slot.submit
    slot.submit = lambda *work: gate.wait(20) and submit(*work)
    app = opened(model="logistic", values="3")
    offered = [button.label for button in app.button]
    press(app, "Use a sample")
    gate.set()
    assert {"Stop", "Use a sample of 2,000 rows"} <= set(offered)
    assert app.text[0].value == "2000"


def test_a_run_that_memory_cannot_hold_offers_a_sample_that_it_can(slot, monkeypatch):
    budget = shared_budget()
    monkeypatch.setattr(scheduler.shared_scheduler(), "budget", budget)
    monkeypatch.setattr(type(budget), "room", 60 * MB)
    app = opened(model="random-features", values="600")
    assert says(app, "the server has 60 MB free")
    assert not any(button.label == "Run it anyway" for button in app.button)
    press(app, "Use a sample")
    assert 100 <= int(app.text[0].value) < 5000


def test_a_run_whose_worker_died_can_be_tried_again(slot):
    healthy, slot.submit = slot.submit, None
    app = opened(model="logistic", values="1")
    until(lambda: says(app.run(), "A worker stopped twice"))
    slot.submit = healthy
    press(app, "Try again")
    assert app.text[0].value == "5000"
