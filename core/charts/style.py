"""One palette and one look for every chart.

Figures are plain dicts in Plotly's schema. They build in a fraction of the time of `graph_objects`, which
counts when a class redraws twice a second. The tests check each against the schema.
"""

import html
import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, final

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array
from ..words import say

PlotlyDict = dict[str, Any]
# None in a list breaks a line, as NaN does in an array.
Values = ArrayLike | Sequence[float | str | None]

# After Okabe and Ito, and legible on white and on near-black. The page swaps INK for its text colour.
INK = "#31333f"
TRAIN = "#2b83c9"
TEST = "#dd5f0a"
GOOD = "#009e73"
BIAS = "#e6ab02"  # also underfitting, and the mean of many fits
VARIANCE = "#cc79a7"  # also overfitting, and a single fit
NOISE = "#8c8f98"  # also baselines
GRID = "rgba(140,143,152,0.2)"
CLEAR = "rgba(0,0,0,0)"
CLASSES = (
    "#7b61e0",
    "#8fa31e",
    "#31b5c4",
    "#aa4499",
    "#8c6d46",
    "#6b8e9e",
    "#c7b87a",
    "#a33b5e",
    "#2f7a4d",
    "#b3a2f2",
)
SYMBOLS = ("circle", "triangle-up", "square", "diamond", "cross", "x", "star")
FONT_SIZE = 13
HEIGHT = 330
OFF_SCALE = say("plots.off-scale")


@final
@dataclass(frozen=True)
class Chart:
    """A figure with its words, which are plain text."""

    title: str
    about: str
    figure: PlotlyDict
    notes: Sequence[str] = ()

    @property
    def captions(self) -> list[str]:
        # Not in the legend, which would grow by a line and move the plot when the first triangle came.
        marked = any(trace.get("name") == OFF_SCALE for trace in self.figure["data"])
        return [" ".join(words)] if (words := [*[say("plots.off-scale-note")] * marked, *self.notes]) else []


def text(words: object) -> str:
    """Plotly reads a subset of HTML in every label, and users' words must stay words."""
    return html.escape(str(words), quote=False)


def short(words: object, most: int = 28) -> str:
    words = str(words)
    return text(words if len(words) <= most else f"{words[: most - 1]}…")


def faded(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"


def class_colour(label: int) -> str:
    return CLASSES[label % len(CLASSES)]


def class_marker(label: int, size: float = 7) -> PlotlyDict:
    return {"color": class_colour(label), "symbol": SYMBOLS[label % len(SYMBOLS)], "size": size}


def axis(title: str = "", span: Iterable[float] | None = None, **more: object) -> PlotlyDict:
    return {
        "title": {"text": title, "standoff": 8, "font": {"size": FONT_SIZE + 1}},
        "gridcolor": GRID,
        "zeroline": False,
        "fixedrange": True,
        "ticklabelstandoff": 3,
        "exponentformat": "power",
        **({} if span is None else {"range": [float(end) for end in span]}),
        **more,
    }


def ticks(places: Iterable[float], labels: Iterable[str]) -> PlotlyDict:
    return {"tickmode": "array", "tickvals": [float(p) for p in places], "ticktext": list(labels)}


def figure(
    traces: Sequence[PlotlyDict], xaxis: PlotlyDict, yaxis: PlotlyDict, height: int = HEIGHT, **layout: object
) -> PlotlyDict:
    return {
        "data": list(traces),
        "layout": {
            "height": height,
            "margin": {"l": 62, "r": 12, "t": 30, "b": 46},
            "font": {"color": INK, "size": FONT_SIZE, "family": '"Source Sans", sans-serif'},
            "paper_bgcolor": CLEAR,
            "plot_bgcolor": CLEAR,
            "showlegend": True,
            "legend": {
                "orientation": "h",
                "x": 0,
                "y": 1.01,
                "yanchor": "bottom",
                "itemwidth": 30,
                "traceorder": "normal",
                "itemclick": False,
                "itemdoubleclick": False,
            },
            "hovermode": "closest",
            "dragmode": False,
            "xaxis": xaxis,
            "yaxis": yaxis,
            **layout,
        },
    }


def blank() -> PlotlyDict:
    return figure([], axis(visible=False), axis(visible=False))


def _trace(
    kind: str, x: Values, y: Values, name: str | None, hover: Sequence[str] | None, more: PlotlyDict
) -> PlotlyDict:
    tips = {"hoverinfo": "skip"} if hover is None else {"hoverinfo": "text", "hovertext": list(hover)}
    return {"type": kind, "x": x, "y": y, "name": name or "", "showlegend": bool(name), **tips, **more}


def line(
    x: Values,
    y: Values,
    colour: str,
    name: str | None = None,
    width: float = 2.5,
    dash: str = "solid",
    hover: Sequence[str] | None = None,
    **more: object,
) -> PlotlyDict:
    style = {"mode": "lines", "line": {"color": colour, "width": width, "dash": dash}}
    return _trace("scatter", x, y, name, hover, style | more)


def dots(
    x: Values,
    y: Values,
    marker: PlotlyDict,
    name: str | None = None,
    hover: Sequence[str] | None = None,
    **more: object,
) -> PlotlyDict:
    return _trace("scatter", x, y, name, hover, {"mode": "markers", "marker": marker} | more)


def bars(
    x: Values, y: Values, colour: str, name: str | None = None, hover: Sequence[str] | None = None, **more: object
) -> PlotlyDict:
    return _trace("bar", x, y, name, hover, {"marker": {"color": colour}} | more)


def image(
    axes: Sequence[Values], z: Values, colours: Sequence[object], span: Sequence[float], **more: object
) -> PlotlyDict:
    return {
        "type": "heatmap",
        "x": axes[0],
        "y": axes[1],
        "z": z,
        "colorscale": colours,
        "zmin": float(span[0]),
        "zmax": float(span[1]),
        "showscale": False,
        "hoverinfo": "skip",
        **more,
    }


def upright(x: float, colour: str = INK, dash: str = "dot", width: float = 1.5) -> PlotlyDict:
    style = {"color": colour, "width": width, "dash": dash}
    return {"type": "line", "x0": float(x), "x1": float(x), "yref": "paper", "y0": 0, "y1": 1, "line": style}


def level(y: float, colour: str = NOISE, dash: str = "dash") -> PlotlyDict:
    style = {"color": colour, "width": 1.5, "dash": dash}
    return {"type": "line", "y0": float(y), "y1": float(y), "xref": "paper", "x0": 0, "x1": 1, "line": style}


def label(words: str, x: float, y: float, **more: object) -> PlotlyDict:
    return {
        "text": words,
        "x": float(x),
        "y": float(y),
        "showarrow": False,
        "font": {"size": FONT_SIZE - 1},
        **more,
    }


def joined(curves: Iterable[ArrayLike]) -> Array:
    """Many curves as one trace's coordinates, with a break after each."""
    if isinstance(curves, np.ndarray):
        return np.column_stack([curves, np.full(len(curves), np.nan)]).ravel()
    return np.concatenate([np.append(curve, [np.nan]) for curve in curves] or [np.empty(0)])


def enlarged(spec: Any, factor: float, parent: str = "") -> Any:
    """The same figure with larger type, lines and markers, for the back of a room."""
    if isinstance(spec, list) and spec and isinstance(spec[0], dict):
        return [enlarged(item, factor, parent) for item in spec]
    if not isinstance(spec, dict):
        return spec
    grown = {
        "font": ("size",),
        "textfont": ("size",),
        "marker": ("size",),
        "line": ("width",),
        "margin": "lrtb",
    }
    return {
        key: value * factor if key in grown.get(parent, ()) else enlarged(value, factor, key)
        for key, value in spec.items()
    }


def to_json(spec: PlotlyDict) -> str:
    """Safe inside a script tag. Arrays keep their NaN as null."""
    return json.dumps(spec, default=as_list, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c")


def as_list(values: ArrayLike) -> object:
    values = np.asarray(values)
    if values.dtype.kind != "f":
        return values.tolist()
    finite = np.isfinite(values)
    return (values if finite.all() else np.where(finite, values, np.array(None))).tolist()
