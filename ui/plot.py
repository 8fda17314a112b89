"""Plotly figures that update in place. `st.plotly_chart` remounts on every change, and so blinks."""

from collections.abc import Callable

import streamlit as st

from core.charts.style import PlotlyDict, to_json

from .scripts import component, version

# It gets the x and y of a click, and its row.
OnPick = Callable[[dict[str, float]], None]


def plot(key: str, figure: PlotlyDict | None, height: float, title: str, on_pick: OnPick | None = None) -> None:
    """With no figure, the last one stays, dimmed."""
    data = {"figure": figure and to_json(figure), "height": height, "title": title, "picks": bool(on_pick)}
    data["version"] = version(key, repr(data))

    def picked() -> None:
        if on_pick:
            on_pick(st.session_state[key].get("pick") or {})

    component("plot")(key=key, data=data, on_pick_change=picked)
