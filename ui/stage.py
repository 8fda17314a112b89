"""A slider whose every position is already in the browser, with the banner, numbers and charts that follow it."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from typing import NamedTuple

import streamlit as st

from core.charts.steps import Frame, Steps, packed
from core.data.table import OWN_TABLE
from core.jobs.scheduler import CROWD, shared_scheduler

from .form import NOT_TRIED, Fault, Form, as_text, within
from .packing import Packer
from .panel import PRESENTING_SCALE, Panel
from .plot import OnPick
from .scripts import send
from .turns import waiting
from .visitor import current_visitor

# The packer's debt, in seconds, up to which every frame is sent.
MOST_DEBT_UNASKED, MOST_DEBT_ASKED = 1, 2
# A class opens the same few links, so their frames are packed once for all.
_packer = Packer()


class Switch(NamedTuple):
    """Buttons beside a chart's title that set a key of the link. The first option is the default."""

    key: str
    options: Mapping[str, str]


def stage(
    panel: Panel,
    key: str,
    steps: Steps | None,
    *,
    on_pick: Mapping[int, OnPick] | None = None,
    switches: Mapping[int, Switch] | None = None,
    layout: str = "",
) -> int:
    """Returns the position that the link's `key` holds. With no steps, the last charts stay, dimmed.

    `on_pick` and `switches` go by a chart's position. `layout` is a class for style sheets.
    """
    form, state, on_pick, switches = panel.form, st.session_state, on_pick or {}, switches or {}
    if state.pop(f"changed-{key}", False):
        st.rerun()  # a pick or a switch may move what is outside this part of the page

    def acted() -> None:
        act = state[f"position-{key}"].get("act") or {}
        state[f"in-use-{key}"] = "move" in act or "more" in act
        if "move" in act:
            state[f"move-{key}"] = act["move"]
            form.address.change({key: str(act["value"])})
        if (pick := act.get("pick")) and pick["chart"] in on_pick:
            on_pick[pick["chart"]](pick["point"])
        if (switch := act.get("switch")) and any(switch["key"] == known.key for known in switches.values()):
            form.address.change({switch["key"]: str(switch["value"])})
        state[f"changed-{key}"] = bool(pick or switch)

    i = 0
    content: dict[str, object] = {"banner": asdict(panel.so_far(None)), "looks": {"layout": layout}}
    if steps:
        i, steps = _position(form, key, steps), _as_given_now(panel, steps)
        layout = layout or steps.layout
        panel.staged = replace(steps, start=i, layout=layout)
        views = {
            chart: {"key": name, "options": [*options.items()], "value": form.used.get(name, next(iter(options)))}
            for chart, (name, options) in switches.items()
        }
        looks = {"layout": layout, "picks": [*on_pick], "switches": views}
        content = {"packed": _packed(panel, key, steps, i, state.get(f"in-use-{key}", False)), "looks": looks}
        content["settled"] = not panel.progress.running
    elif key in form.address.values:
        form.used[key] = form.address.values[key]
    if not panel.progress.running:
        state.pop(f"in-use-{key}", None)

    # Streamlit does not send a large element again while it is unchanged, so the position travels apart.
    place = {"value": steps and steps.values[i], "move": state.get(f"move-{key}")}
    send("position", key, place, acted)
    send("frames", key, content)
    return i


def _position(form: Form, key: str, steps: Steps) -> int:
    """Until the slider is moved, it follows `steps.start`."""
    text = form.read(key, lambda text: nearest(text, steps.values), "", optional=True)
    return steps.values.index(text) if text else steps.start


def nearest(text: str, values: Sequence[str]) -> tuple[str, Fault | None]:
    """A parser for one of `values`. A number between them gives way to the nearest."""
    if text in values:
        return text, None
    numbers: dict[float, str] = {}
    for value in values:
        with suppress(ValueError):
            numbers[float(value)] = value
    asked, fault = within(min(numbers), max(numbers), False)(text)
    found = numbers[min(numbers, key=lambda number: abs(number - asked))]
    return found, fault if as_text(float(found)) == as_text(asked) else NOT_TRIED


def _as_given_now(panel: Panel, steps: Steps) -> Steps:
    def frame(i: int) -> Frame:
        whole = steps.frame(i)
        return replace(whole, banner=None if panel.hides_verdict or not whole.banner else panel.so_far(whole.banner))

    return replace(steps, frame=frame)


def _packed(panel: Panel, key: str, steps: Steps, i: int, asked: bool) -> str:
    """Frames follow from the address and the rounds that are done.

    While rounds arrive, every frame would change at every poll, and a crowd needs the time for its first pictures.
    Then only frame `i` is sent, until the browser has `asked` for the rest. A server that is behind with its
    packing sends one frame for each move.
    """
    form, progress = panel.form, panel.progress
    settings = tuple(sorted(item for item in form.used.items() if item[0] != key))
    rounds = tuple((record.experiment.key, record.done) for record in (*progress.records, *progress.checks))
    identity = key, steps.label, settings, rounds
    private = any(result.data.id == OWN_TABLE for result in progress.results)
    crowded = shared_scheduler().crowd or waiting() > CROWD
    busy = _packer.debt > MOST_DEBT_ASKED if asked else _packer.debt > MOST_DEBT_UNASKED or crowded
    affordable = not busy or private or (identity, None) in _packer
    only = None if affordable and (asked or not progress.running) else i

    def pack() -> str:
        return packed(steps, None if only is None else [only], PRESENTING_SCALE if form.presenting else 1)

    if private:
        return current_visitor().remember(f"frames: {key}", (identity, only), pack)
    return _packer.packed((identity, only), pack, optional=only is None)
