"""Results that sharpen while rounds arrive."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

import streamlit as st

from core.diagnosis.references import all_experiments
from core.errors import InputError
from core.experiments.experiment import Experiment
from core.experiments.result import Result
from core.jobs.job import Job, seconds_left
from core.jobs.scheduler import shared_scheduler
from core.words import say

from . import private_hooks
from .display import remarks
from .form import Form
from .large_runs import may_run, offer_sample
from .panel import Panel, Progress
from .visitor import Visitor, current_visitor

POLL_SECONDS, CROWDED_POLL_SECONDS = 0.5, 1.5
# A run that ends this soon is drawn once, whole. Otherwise its first round is drawn as soon as it comes.
WAIT_FOR_ALL, WAIT_FOR_FIRST = 0.1, 0.3
# With more visitors than this at work, redraws take the time that the fits need. Each then waits for its run to end,
# for so many seconds for each visitor. A short run waits longer, since it would be drawn twice in a moment.
CROWD = 4
REDRAW_SECONDS, SHORT_RUN_REDRAW_SECONDS = 0.04, 0.15
SHORT_RUN_SECONDS = 1
LONGEST_TURN_WAIT = 10
R = TypeVar("R", bound=Result)
_drawing = threading.Lock()


def live(form: Form, specs: Sequence[R], draw: Callable[[Panel, list[R]], None]) -> None:
    """Run the specs, and call `draw` with their results so far until they end."""
    form.show_notices()
    visitor = current_visitor()
    if not may_run(form, visitor, _in_order(specs)):
        return
    keys = {experiment.key for spec in specs for experiment in spec.experiments}
    if not keys <= set(visitor.stopped):
        visitor.stopped = {}
    jobs: list[Job] = []
    checked: list[Job] = []

    def results_so_far() -> list[R]:
        records = visitor.stopped or {job.experiment.key: job.record() for job in jobs}
        return [spec.having(records) for spec in specs]

    def watch(results: Sequence[Result]) -> None:
        jobs[:] = visitor.watch([] if visitor.stopped else _in_order(results))

    def ended() -> bool:
        """A finished result may turn out to need reference fits."""
        nonlocal checked
        if checked != jobs and all(job.ended for job in jobs):
            checked = list(jobs)
            watch(results_so_far())
        return all(job.ended for job in jobs)

    watch(specs)
    _wait(jobs, ended, WAIT_FOR_ALL)
    crowded = _wait_in_a_crowd(jobs, ended)
    _wait(jobs, lambda: any(job.done or job.ended for job in jobs) or not jobs, WAIT_FOR_FIRST - WAIT_FOR_ALL)
    polling = not ended()
    first_call = True

    def stop_or_resume() -> None:
        visitor.stopped = {job.experiment.key: job.record() for job in jobs}
        form.address.keep()
        st.rerun()

    @st.fragment(run_every=(CROWDED_POLL_SECONDS if crowded else POLL_SECONDS) if polling else None)
    def poll() -> None:
        if polling and not first_call:
            _wait_in_a_crowd(jobs, ended)
            if ended():
                form.address.keep()
                st.rerun()  # only a full run ends the polling
        with _in_turn():
            redraw()

    def redraw() -> None:
        nonlocal first_call
        results = results_so_far()
        try:
            _check(jobs, results)
            draw(
                Panel(form, Progress(results, bool(visitor.stopped), stop_or_resume)),
                results,
            )
        except InputError as error:
            remarks([str(error)], "problem")
            if any(job.error for job in jobs):
                _offer_retry(form, visitor, jobs)
        if not first_call:
            form.address.publish(form.used)
        first_call = False

    poll()


def _in_order(results: Sequence[Result]) -> list[Experiment]:
    """The order of each round: coarse to fine across a range, so that its shape shows early, and then references."""
    own = [experiment for result in results for experiment in result.coarse_to_fine]
    return list({e.key: e for e in (*own, *(e for result in results for e in all_experiments(result)))}.values())


def _check(jobs: Sequence[Job], results: Sequence[Result]) -> None:
    for job in jobs:
        if job.error:
            raise InputError(job.error)
    for result in results:
        if result.finished:
            result.require_scores()


@contextmanager
def _in_turn() -> Iterator[None]:
    """Threads that draw at once spend half their time passing the interpreter around. Nobody waits for long."""
    got_turn = _drawing.acquire(timeout=LONGEST_TURN_WAIT)
    try:
        yield
    finally:
        if got_turn:
            _drawing.release()


def _wait_in_a_crowd(jobs: Sequence[Job], ended: Callable[[], bool]) -> bool:
    """Whether there is a crowd."""
    visitors = shared_scheduler().busy_visitors
    if visitors > CROWD:
        each = SHORT_RUN_REDRAW_SECONDS if seconds_left(jobs) < SHORT_RUN_SECONDS else REDRAW_SECONDS
        _wait(jobs, ended, visitors * each)
    return visitors > CROWD


def _wait(jobs: Sequence[Job], condition: Callable[[], bool], seconds: float) -> None:
    deadline = time.monotonic() + seconds
    while not condition() and (left := deadline - time.monotonic()) > 0:
        if job := next((job for job in jobs if not job.ended), None):
            job.finished.wait(min(left, seconds / 10))
        private_hooks.stop_if_overtaken()


def _offer_retry(form: Form, visitor: Visitor, jobs: Sequence[Job]) -> None:
    with st.container(horizontal=True):
        offer_sample(form, [job.experiment for job in jobs], lambda share: share <= 0.5)
        if st.button(say("large-runs.retry")):
            shared_scheduler().retry(visitor.id)
            form.address.keep()
            st.rerun()
