"""Pieces for drawing in the space of one or two inputs: axes, rows, regions and boundaries."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from contourpy import contour_generator

from ..arrays import Array
from ..data.base import Dataset, Feature
from ..data.generators import Generator
from ..data.grid import Grid, grid_for
from ..words import say
from .style import INK, PlotlyDict, axis, class_colour, class_marker, dots, faded, image, joined, line, short, ticks


def input_axis(grid: Grid, i: int, **more: object) -> PlotlyDict:
    feature, values = grid.features[i], grid.axes[i]
    marks = category_ticks(feature.categories) if feature.categories else {}
    return axis(short(feature.label, 40), (values[0], values[-1]), showgrid=False, **marks, **more)


def category_ticks(names: tuple[str, ...]) -> PlotlyDict:
    return {**ticks(range(len(names)), [short(name, 14) for name in names]), "automargin": True}


def target_axis(data: Dataset, **more: object) -> PlotlyDict:
    if data.classes:
        return axis(short(data.target), (-0.5, len(data.classes) - 0.5), **category_ticks(data.classes), **more)
    return axis(short(data.target), target_span(data), **more)


def target_span(data: Dataset) -> tuple[float, float]:
    """The same for every round and value, so that a wild fit leaves the picture and does not squash it."""
    if data.extent:
        return data.extent
    y = data.reference_rows[1]
    room = (0.2 if isinstance(data, Generator) else 0.08) * (np.ptp(y) or 1)
    return float(y.min() - room), float(y.max() + room)


def in_view(values: Array, data: Dataset) -> Array:
    low, high = target_span(data)
    return np.clip(values, low - 50 * (high - low), high + 50 * (high - low))


def jittered(values: Array, seed: int = 0) -> Array:
    return values + np.random.default_rng(seed).uniform(-0.33, 0.33, len(values))


def coordinates(X: Array, features: tuple[Feature, ...]) -> list[Array]:
    """Rows in one category are scattered a little, so that they can be told apart."""
    return [jittered(X[:, i], i) if feature.categories else X[:, i] for i, feature in enumerate(features)]


def class_dots(data: Dataset, X: Array, y: Array, size: float = 7) -> list[PlotlyDict]:
    places = coordinates(X, data.features)
    across, up = places if len(places) == 2 else (places[0], jittered(y, 1))
    return [
        dots(across[y == label], up[y == label], class_marker(label, size), _in_legend(name))
        for label, name in enumerate(data.classes)
    ]


def _in_legend(name: str) -> str:
    return short(say("plots.fit.class", name=name) if name.isdigit() else name, 18)


def regions(grid: Grid, labels: Array, classes: int) -> PlotlyDict:
    steps = [[(label + end) / classes, faded(class_colour(label), 0.22)] for label in range(classes) for end in (0, 1)]
    if len(grid.axes) == 1:
        return image((grid.axes[0], [0, classes - 1]), np.vstack([labels, labels]), steps, (-0.5, classes - 0.5))
    return image(grid.axes, grid.as_image(labels), steps, (-0.5, classes - 0.5))


def boundary(grid: Grid, labels: Array) -> tuple[Array, Array]:
    """The borders between classes, as lines with a break after each."""
    # What is left once the other classes are outlined is the last class.
    return _halfway(grid, [labels == label for label in np.flatnonzero(np.bincount(labels))[:-1]])


def _halfway(grid: Grid, layers: Sequence[Array]) -> tuple[Array, Array]:
    """The lines on which the values of each layer cross a half."""
    across, up = grid.mesh
    generators = (contour_generator(across, up, grid.as_image(values), line_type="Separate") for values in layers)
    lines = [np.asarray(found) for generator in generators for found in generator.lines(0.5)]
    x, y = (_rounded(joined(found[:, i] for found in lines), along) for i, along in enumerate(grid.axes))
    return x, y


def _rounded(values: Array, along: Array) -> Array:
    """Many boundaries are sent to the browser, and a hundredth of a grid step is precision enough."""
    return values.round(2 - int(np.floor(np.log10(along[1] - along[0]))))


def truth_trace(data: Dataset, grid: Grid) -> list[PlotlyDict]:
    """The true function or the Bayes boundary, where it is known."""
    if not isinstance(data, Generator):
        return []
    if not data.classes:
        return [line(grid.axes[0], data.on_grid, INK, say("plots.fit.truth"), 2, "dash")]
    return [line(*_bayes_boundary(data), INK, say("plots.fit.bayes"), 2, "dash")]


@lru_cache(maxsize=16)
def _bayes_boundary(data: Generator) -> tuple[Array, Array]:
    grid = grid_for(data)
    assert grid is not None
    return _halfway(grid, [data.on_grid[:, 1]])
