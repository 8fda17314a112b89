"""Buttons that apply a finding's remedy, or undo a split that nobody asked for."""

from collections.abc import Callable, Mapping
from functools import partial

import streamlit as st

from core.data.table import OWN_TABLE, Table
from core.diagnosis.findings import Remedy
from core.experiments.result import Result
from core.models.configured import ConfiguredModel
from core.wording.banners import split_note
from core.words import say

from .display import remarks
from .form import Form, as_text
from .map_links import explore_query
from .navigation import page_file
from .own_table import column_position

Changes = Mapping[str, str | None]


def _model(form: Form, result: Result, model: ConfiguredModel, second: bool = False) -> Changes:
    """`second`: the finding is about the second of a page's two results."""
    id, main = model.model.id, model.model.params[0].name

    def under(prefix: str) -> dict[str, str]:
        return {f"{prefix}.{name}": as_text(model.params[name]) for name in model.model.params_for(model.profile)}

    # The key with the underscore tells `Form.reset_when` that these hyperparameters belong to the new model.
    if "model_b" in form.used:
        return {"model_b": id, "_b": id, **under("b")}
    if second:
        return {"versus": id, "_second": id, **under("second")}
    settings = under(id)
    if "models" in form.used:
        return settings | {"models": as_text(list(dict.fromkeys([*form.used["models"].split(","), id])))}
    if "param" not in form.used:
        return settings | {"model": id}
    # The sweep that found it, whose default range holds the value.
    del settings[f"{id}.{main}"]
    return {**settings, "model": id, "param": main, **dict.fromkeys(("from", "to", "values", "unlimited", "at"))}


def _without(form: Form, result: Result, feature: str) -> Changes:
    if result.data.id != OWN_TABLE:
        return {"features": as_text([other.name for other in result.data.features if other.name != feature])}
    left_out = [*filter(None, form.used.get("without", "").split(",")), column_position(form, feature)]
    return {"without": as_text(left_out)}


CHANGES: dict[str, Callable[..., Changes]] = {
    "value": lambda form, result, i: {
        key: as_text(values[i]) for key, values in zip(("at", "at2"), result.keys.values(), strict=False)
    },
    "range": lambda form, result, ends: {"from": as_text(ends[0]), "to": as_text(ends[1]), "values": None},
    "metric": lambda form, result, id: {"metric": id},
    "time": lambda form, result, column: {"time": column_position(form, column), "groups": None},
    "model": _model,
    "without": _without,
}


def remedy_button(form: Form, result: Result, remedy: Remedy, key: str, side: int = 0) -> None:
    label, icon = say(f"findings.buttons.{remedy.kind}"), ":material/auto_fix_high:"
    if result.kind == "grid" and remedy.kind == "model":  # not every model has two hyperparameters to map
        query = explore_query(form, _model(form, result, remedy.to))
        st.page_link(page_file("explore"), label=label, icon=icon, query_params=query)
    elif st.button(label, key=f"remedy-{key}", icon=icon):
        changes = partial(_model, second=True) if side and remedy.kind == "model" else CHANGES[remedy.kind]
        form.address.change(changes(form, result, remedy.to))
        st.rerun()


def split_notice(form: Form, result: Result) -> None:
    if isinstance(result.data, Table) and (note := split_note(result)):
        with st.container(horizontal=True, vertical_alignment="center", key="split-note"):
            remarks([note])
            if st.button(say("findings.buttons.split-at-random"), type="tertiary", icon=":material/shuffle:"):
                form.address.change({"groups": "off", "time": "off"})
                st.rerun()
