"""What belongs to one browser tab: its place in the lab's queue, and its own table."""

import threading
import uuid
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

import streamlit as st

from core.data.table import Table
from core.experiments.plan import Experiment
from core.experiments.tally import Summary
from core.jobs.job import Job
from core.jobs.lab import shared_lab

T = TypeVar("T")
# Long enough for a dropped connection to come back.
GRACE_SECONDS = 60
REMEMBERED = 6


@dataclass(frozen=True, repr=False)
class Upload:
    name: str
    content: bytes
    id: str = field(default_factory=lambda: uuid.uuid4().hex)


class Visitor:
    def __init__(self) -> None:
        self.id = uuid.uuid4().hex
        self.upload: Upload | None = None
        self.table: Table | None = None
        # The visitor's choices about the upload. They hold its column names, so they stay out of the address.
        self.table_choices: dict[str, Any] = {}
        # The rounds as they stood when Stop was pressed, by experiment.
        self.stopped: dict[str, Summary] = {}
        # The long run that the visitor has agreed to wait for.
        self.accepted: set[str] = set()
        self.watched_this_run = False
        self._remembered: dict[Hashable, Any] = {}
        self._farewell: threading.Timer | None = None

    def watch(self, experiments: Sequence[Experiment]) -> list[Job]:
        self.watched_this_run = True
        return shared_lab().watch(self.id, experiments)

    def remember(self, key: Hashable, make: Callable[[], T]) -> T:
        """A small cache that goes with the visitor, unlike `st.cache_data`."""
        value: T = self._remembered.pop(key) if key in self._remembered else make()
        self._remembered = dict([*self._remembered.items(), (key, value)][-REMEMBERED:])
        return value

    def drop_table(self) -> None:
        self.upload = self.table = None
        self.table_choices, self.stopped, self._remembered = {}, {}, {}
        shared_lab().forget(self.id)

    def arrive(self) -> "Visitor":
        if self._farewell:
            self._farewell.cancel()
        return self

    def leave(self) -> None:
        shared_lab().watch(self.id, [])
        if self.upload:
            self._farewell = threading.Timer(GRACE_SECONDS, self.drop_table)
            self._farewell.daemon = True
            self._farewell.start()


@st.cache_resource(scope="session", on_release=Visitor.leave, show_spinner=False)
def _connected(_visitor: Visitor) -> Visitor:
    """Streamlit releases a session's cache when its connection closes."""
    return _visitor.arrive()


def current_visitor() -> Visitor:
    if "visitor" not in st.session_state:
        st.session_state["visitor"] = Visitor()
    return _connected(st.session_state["visitor"])
