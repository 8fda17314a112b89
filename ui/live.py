"""Results that sharpen while rounds arrive."""

import time
from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

import streamlit as st

from core.diagnosis.references import references
from core.errors import InputError
from core.experiments.experiment import Experiment
from core.experiments.first_look import first_looks, with_looks
from core.experiments.result import Result
from core.jobs.job import Job, seconds_left
from core.jobs.scheduler import shared_scheduler
from core.words import say

from . import private_hooks
from .display import remarks
from .form import Form
from .large_runs import may_run, offer_quick_sample, offer_sample
from .panel import Panel, Progress
from .turns import in_turn
from .visitor import Visitor, current_visitor

POLL_SECONDS, CROWDED_POLL_SECONDS = 0.5, 1.5
# A run that ends this soon is drawn once, whole. Otherwise its first round is drawn as soon as it comes.
WAIT_FOR_ALL, WAIT_FOR_FIRST = 0.1, 0.8
# With nothing to draw after this long, a sample is offered.
LONG_WAIT = 2
# In a crowd each visitor waits for their run to end, for so many seconds for each visitor. A short run waits longer,
# since it would be drawn twice in a moment.
REDRAW_SECONDS, SHORT_RUN_REDRAW_SECONDS = 0.04, 0.15
SHORT_RUN_SECONDS = 1
# Once every point is drawn, a round changes little, and on a laptop the browser's redraws slow the fits. So a picture
# then stands for this share of the run's age, up to so many seconds.
HELD_SHARE, LONGEST_HELD = 0.5, 1.5
R = TypeVar("R", bound=Result)


class Watch(Generic[R]):
    """A visitor's jobs for some questions, and the results so far."""

    def __init__(self, visitor: Visitor, questions: Sequence[R]) -> None:
        self._visitor, self._questions, self._started = visitor, questions, time.monotonic()
        self._results, self._rounds = list(questions), dict[str, int]()
        self._checked: list[Job] = []
        self._held_until = 0.0
        self._looks = first_looks(questions[0]).values()
        self.jobs = self._ask()

    def _ask(self) -> list[Job]:
        wanted = [*self._looks, *_in_order(self._questions, self._results)]
        return self._visitor.watch([] if self._visitor.stopped else wanted)

    def results(self) -> list[R]:
        """The same objects until a round arrives, so that what was worked out from them is kept."""
        now = time.monotonic()
        if now < self._held_until and not all(job.ended for job in self.jobs):
            return self._results
        records = self._visitor.stopped or {job.experiment.key: job.record() for job in self.jobs}
        if (rounds := {key: record.done for key, record in records.items()}) != self._rounds:
            first, *others = self._questions
            self._results, self._rounds = [with_looks(first, records), *(q.having(records) for q in others)], rounds
            if self._all_points_in:
                self._held_until = now + min(HELD_SHARE * (now - self._started), LONGEST_HELD)
        return self._results

    @property
    def _all_points_in(self) -> bool:
        return bool(self._rounds) and all(self._rounds.values())

    @property
    def _nearly_done(self) -> bool:
        return seconds_left(self.jobs) < SHORT_RUN_SECONDS

    def begun(self) -> bool:
        """Whether each question has something to draw."""
        waiting = {job.experiment.key for job in self.jobs if not (job.done or job.ended)}
        first, *others = (list(question.experiments) for question in self._questions)
        return not any(waiting >= {e.key for e in own} for own in ([*first, *self._looks], *others))

    def ended(self) -> bool:
        """A finished result may turn out to need reference fits, and those more."""
        while self._checked != self.jobs and all(job.ended for job in self.jobs):
            self.results()
            self._checked, self.jobs = self.jobs, self._ask()
        return all(job.ended for job in self.jobs)

    def slow_to_begin(self) -> bool:
        quickest = min((job.seconds(range(1)) for job in self.jobs[:2]), default=0)
        return not self.begun() and max(quickest, time.monotonic() - self._started) > LONG_WAIT

    def wait(self, condition: Callable[[], bool], seconds: float) -> None:
        deadline = time.monotonic() + seconds
        while not condition() and (left := deadline - time.monotonic()) > 0:
            if job := next((job for job in self.jobs if not job.ended), None):
                with in_turn(False):
                    job.finished.wait(min(left, seconds / 10))
            private_hooks.stop_if_overtaken()

    def wait_if_nearly_done(self) -> None:
        """One more picture would only put off the last."""
        if self._all_points_in and self._nearly_done:
            self.wait(self.ended, POLL_SECONDS)

    def wait_in_a_crowd(self) -> bool:
        """Whether there is a crowd."""
        if crowd := shared_scheduler().crowd:
            each = SHORT_RUN_REDRAW_SECONDS if self._nearly_done else REDRAW_SECONDS
            self.wait(self.ended, crowd * each)
        return bool(crowd)


def live(
    form: Form,
    questions: Sequence[R],
    draw: Callable[[Panel, list[R]], None],
    enough: Callable[[list[R]], bool] | None = None,
) -> None:
    """Run the questions, and call `draw` with their results so far until they end.

    `enough` is for a page whose first picture needs more, or less, than one candidate's first round of each question.
    """
    form.show_notices()
    visitor = current_visitor()
    if not may_run(form, visitor, _in_order(questions, questions)):
        return
    if not {experiment.key for question in questions for experiment in question.experiments} <= set(visitor.stopped):
        visitor.stopped = {}
    watch = Watch(visitor, questions)

    def has_picture() -> bool:
        return watch.ended() or (enough(watch.results()) if enough else watch.begun())

    watch.wait(watch.ended, WAIT_FOR_ALL)
    crowded = watch.wait_in_a_crowd()
    watch.wait(has_picture, WAIT_FOR_FIRST - WAIT_FOR_ALL)
    polling, first_call, slow = not watch.ended(), True, False

    def stop_or_resume() -> None:
        visitor.stopped = {job.experiment.key: job.record() for job in watch.jobs}
        form.address.keep()
        st.rerun()

    def shortcut() -> None:
        if slow:
            offer_quick_sample(form, [job.experiment for job in watch.jobs])

    @st.fragment(run_every=(CROWDED_POLL_SECONDS if crowded else POLL_SECONDS) if polling else None)
    def poll() -> None:
        nonlocal first_call, slow
        if polling and not first_call:
            watch.wait_in_a_crowd()
            watch.wait_if_nearly_done()
            watch.wait(has_picture, POLL_SECONDS / 2)
            if watch.ended():
                form.address.keep()
                st.rerun()  # only a full run ends the polling
        slow = slow or watch.slow_to_begin()
        with in_turn():
            try:
                results = _checked(watch)
                draw(Panel(form, Progress(results, bool(visitor.stopped), stop_or_resume, shortcut)), results)
            except InputError as error:
                remarks([str(error)], "problem")
                if any(job.error for job in watch.jobs):
                    _offer_retry(form, visitor, watch.jobs)
        if not first_call:
            form.address.publish(form.used)
        first_call = False

    poll()


def _in_order(questions: Sequence[Result], results: Sequence[Result]) -> list[Experiment]:
    """The order of each round: coarse to fine across a range, so that its shape shows early, and then references."""
    parts = [*questions, *(part for result in results for part in references(result).all)]
    return list({experiment.key: experiment for part in parts for experiment in part.coarse_to_fine}.values())


def _checked(watch: Watch[R]) -> list[R]:
    for job in watch.jobs:
        if job.error:
            raise InputError(job.error)
    results = watch.results()
    for result in results:
        if result.finished:
            result.require_scores()
    return results


def _offer_retry(form: Form, visitor: Visitor, jobs: Sequence[Job]) -> None:
    with st.container(horizontal=True):
        offer_sample(form, [job.experiment for job in jobs], lambda share: share <= 0.5)
        if st.button(say("large-runs.retry")):
            shared_scheduler().retry(visitor.id)
            form.address.keep()
            st.rerun()
