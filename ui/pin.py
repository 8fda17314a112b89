"""A pinned run. It is the settings of another run, so that a link holds it too."""

from dataclasses import replace
from urllib.parse import parse_qsl, urlencode

import streamlit as st

from core.errors import InputError
from core.experiments.sweep import Sweep
from core.export.settings import settings_of
from core.words import first_few, say

from .address import Address
from .form import Form
from .model_controls import sweep_controls

VIEW_SETTINGS = ("pin", "at", "show", "measure", "fit", "present", "verdict", "back")


def pinned_spec(form: Form, spec: Sweep) -> Sweep | None:
    query = form.read("pin", lambda text: (text, None), "", optional=True)
    if not query:
        return None
    try:
        pinned = sweep_controls(Form(Address(dict(parse_qsl(query))), draw=False))
    except InputError:
        form.notices.append(say("explore.pin.lost"))
        return None
    if (pinned.param.label, pinned.metric) != (spec.param.label, spec.metric):
        form.notices.append(say("explore.pin.other-axes"))
    elif not spec.data.classes and (pinned.data.id, pinned.data.target) != (spec.data.id, spec.data.target):
        form.notices.append(say("explore.pin.other-units"))
    else:
        return replace(pinned, checked=False)
    return None


def pin_note(pinned: Sweep, spec: Sweep) -> str:
    """What the pinned run has that this one has not."""
    theirs, ours = (dict(settings_of([sweep], progress=False)) for sweep in (pinned, spec))
    differing = {
        name: theirs.get(name, say("report.none")) for name in theirs | ours if theirs.get(name) != ours.get(name)
    }
    if pinned.data.id != spec.data.id:
        differing = dict([next(iter(differing.items()))])  # all else follows from the dataset
    elif [f.label for f in pinned.data.features] != (now := [f.label for f in spec.data.features]):
        # Of two long lists, only what they do not share would be read.
        then = [f.label for f in pinned.data.features]
        del differing[say("report.settings.features")]
        for id, some, others in (("with", then, now), ("without", now, then)):
            if names := [name for name in some if name not in others]:
                differing[say(f"explore.pin.{id}")] = first_few(names, 3)
    if differing:
        items = (say("explore.pin.setting", name=name, value=value) for name, value in differing.items())
        return say("explore.pin.differs", differences=" · ".join(items))
    same = pinned.plan.splitter.fingerprint == spec.plan.splitter.fingerprint
    if same and pinned.values != spec.values:
        return say("explore.pin.other-values")
    return say("explore.pin.same" if same else "explore.pin.other-rows")


def pin_button(form: Form) -> None:
    pinned = "pin" in form.used
    label = say("explore.pin.unpin" if pinned else "explore.pin.pin")
    if st.button(label, icon=":material/keep:", help=say("explore.pin.help"), type="tertiary", key="pin"):
        query = urlencode({key: value for key, value in form.used.items() if key not in VIEW_SETTINGS})
        form.address.change({"pin": None if pinned else query})
        st.rerun()
