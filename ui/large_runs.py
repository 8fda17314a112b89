"""A run that would take much time or memory asks first, and offers a sample."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import streamlit as st

from core.data.table import Table
from core.experiments.experiment import Experiment
from core.jobs.fit_memory import record_bytes, round_bytes
from core.jobs.job import seconds_left
from core.jobs.memory import NoRoom, amount, shared_budget
from core.jobs.resources import MB
from core.jobs.scheduler import shared_scheduler
from core.words import say

from .data_controls import SAMPLES
from .display import remarks
from .form import Form
from .visitor import Visitor

# Estimates are in worker time. They assume this many workers, so that a link behaves alike on any server.
USUAL_WORKERS = 2
LONG_RUN_SECONDS = 90
# A run that seems long is timed for this long, since an estimate can be far too high.
TRIAL_SECONDS = 15
LARGE_RUN_BYTES = 1000 * MB
# A sample for a quick look should take this long in all, but has at least so many rows.
QUICK_SECONDS, QUICK_SAMPLE = 10, 1000


@dataclass
class Trial:
    keys: set[str]
    started: float = field(default_factory=time.monotonic)
    seconds: float = 0

    @property
    def over(self) -> bool:
        return time.monotonic() - self.started > TRIAL_SECONDS


def may_run(form: Form, visitor: Visitor, experiments: Sequence[Experiment]) -> bool:
    """If not, the page says why, and what the visitor can do."""
    keys = {experiment.key for experiment in experiments}
    visitor.accepted &= keys
    new = [experiment for experiment in experiments if experiment.key not in visitor.accepted]
    if new and not (_memory_allows(form, visitor, new) and _time_allows(form, visitor, new)):
        return False
    visitor.accepted = keys
    return True


def _memory_allows(form: Form, visitor: Visitor, experiments: Sequence[Experiment]) -> bool:
    kept, local = sum(map(record_bytes, experiments)), shared_scheduler().budget is not None

    def needed(share: float = 1) -> float:
        return kept + (max(round_bytes(experiment, share) for experiment in experiments) if local else 0)

    budget, size = shared_budget(), needed()
    try:
        budget.require_room(size)
    except NoRoom as error:
        remarks([say("large-runs.no-room", needed=amount(size), free=amount(max(error.free, 0)))], "notice")
        # The sample is itself a copy, and the room moves a little.
        offer_sample(form, experiments, lambda share: needed(share) < 0.7 * min(budget.room, LARGE_RUN_BYTES))
        return False
    if size > LARGE_RUN_BYTES:
        remarks([say("large-runs.large", needed=amount(size))], "notice")
        _choices(form, visitor, experiments, lambda share: needed(share) < LARGE_RUN_BYTES)
    return size <= LARGE_RUN_BYTES


def _time_allows(form: Form, visitor: Visitor, experiments: Sequence[Experiment]) -> bool:
    if sum(experiment.seconds for experiment in experiments) / USUAL_WORKERS <= LONG_RUN_SECONDS:
        return True
    keys = {experiment.key for experiment in experiments}
    if "trial" not in st.session_state or st.session_state["trial"].keys != keys:
        st.session_state["trial"] = Trial(keys)
    trial: Trial = st.session_state["trial"]
    jobs = [] if trial.over else visitor.watch(experiments)

    def proves_short() -> bool:
        if jobs:
            trial.seconds = seconds_left(jobs) / USUAL_WORKERS
        return trial.seconds <= LONG_RUN_SECONDS

    if proves_short():
        return True

    @st.fragment(run_every=1 if jobs else None)
    def say_how_long() -> None:
        if jobs and (proves_short() or trial.over):
            form.address.keep()
            st.rerun()
        minutes = round(trial.seconds / 60)
        long = (
            say("large-runs.minutes", count=minutes) if minutes < 120 else say("large-runs.hours", count=minutes / 60)
        )
        remarks([long, *[say("large-runs.timing")] * bool(jobs)], "notice")

    say_how_long()
    # Time falls at least in proportion to the rows.
    _choices(form, visitor, experiments, lambda share: share * trial.seconds < LONG_RUN_SECONDS / 3, smallest=500)
    return False


def _choices(
    form: Form, visitor: Visitor, experiments: Sequence[Experiment], fits: Callable[[float], bool], smallest: int = 0
) -> None:
    def accept() -> None:
        visitor.accepted.update(experiment.key for experiment in experiments)
        form.address.keep()

    with st.container(horizontal=True):
        offer_sample(form, experiments, fits, smallest)
        st.button(say("large-runs.anyway"), on_click=accept)


def offer_quick_sample(form: Form, experiments: Sequence[Experiment]) -> None:
    """For a run that is slow to show anything. A lesson's table is fixed, and a small one waits only for others."""
    if "dataset" in form.used and experiments and experiments[0].plan.profile.rows > 2 * QUICK_SAMPLE:
        seconds = sum(experiment.seconds for experiment in experiments) / USUAL_WORKERS
        offer_sample(form, experiments, lambda share: share <= 0.5 and share * seconds < QUICK_SECONDS, QUICK_SAMPLE)


def offer_sample(
    form: Form, experiments: Sequence[Experiment], fits: Callable[[float], bool], smallest: int = 0
) -> None:
    """The largest sample whose share of the rows `fits`, or else the `smallest`."""
    data = experiments[0].plan.data
    rows = len(data.y) if isinstance(data, Table) else 0
    sizes = (size for size in reversed(SAMPLES) if size < rows > 200 and (size <= smallest or fits(size / rows)))
    if (size := next(sizes, None)) and st.button(say("large-runs.sample", rows=size), type="primary", key="sample"):
        form.address.change({"sample": str(size)})
        st.rerun()
