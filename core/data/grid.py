"""The evenly spaced inputs at which a fit is drawn."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Array
from .base import Dataset, Feature

LINE_POINTS = 300
PLANE_POINTS = 80


@dataclass(frozen=True)
class Grid:
    axes: tuple[Array, ...]
    features: tuple[Feature, ...]

    @property
    def points(self) -> Array:
        """One row a point, with the first input changing fastest. A category fills the space around it."""
        axes = [np.round(a) if f.categories else a for a, f in zip(self.axes, self.features, strict=True)]
        return np.column_stack([mesh.ravel() for mesh in np.meshgrid(*axes)])

    @cached_property
    def mesh(self) -> Sequence[Array]:
        return np.meshgrid(*self.axes)

    def as_image(self, values: Array) -> Array:
        return values.reshape(len(self.axes[1]), len(self.axes[0]))


def grid_for(data: Dataset) -> Grid | None:
    """None where there are too many inputs to draw."""
    if len(data.features) > 2:
        return None
    X = data.reference_rows[0]
    if np.isnan(X).all(axis=0).any():
        return None
    count, margin = (LINE_POINTS, 0.0) if len(data.features) == 1 else (PLANE_POINTS, 0.03)
    axes = []
    for column, feature in zip(X.T, data.features, strict=True):
        low, high = np.nanmin(column), np.nanmax(column)
        room = 0.49 if feature.categories or low == high else margin * (high - low)
        start, end = data.extent or (low - room, high + room)
        axes.append(np.linspace(start, end, count))
    return Grid(tuple(axes), data.features)
