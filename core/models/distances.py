"""Squared distances by a matrix product."""

from collections.abc import Iterator

import numpy as np
from scipy.spatial.distance import cdist

from ..arrays import Array
from .fitting import blocks

FEW_COLUMNS = 4


class SquaredDistances:
    """From any rows to those of `X`."""

    def __init__(self, X: Array) -> None:
        self._centre = X.mean(axis=0)
        X = self._rows = np.ascontiguousarray(X - self._centre)
        self.to_centre = (X**2).sum(axis=1)
        # (a − b)² = −2ab + b² + a², and with these two more rows one product gives all three terms.
        self.terms = np.vstack([X.T, self.to_centre, np.ones(len(X))])

    def __call__(self, rows: Array) -> Array:
        if rows.shape[1] <= FEW_COLUMNS:
            return cdist(rows - self._centre, self._rows, "sqeuclidean")
        factors = self.factors(rows)
        distances = factors @ self.terms
        # The product rounds a distance of zero to either side of it.
        return np.maximum(distances, 1e-14 * factors[:, -1:], out=distances)

    def factors(self, rows: Array) -> Array:
        """Times `terms`, they are the distances. The last column is each row's own to the centre."""
        rows = rows - self._centre
        own = np.einsum("ij,ij->i", rows, rows)[:, None]
        return np.hstack([-2 * rows, np.ones_like(own), own])


class RoughDistances:
    """From `query`, in single precision."""

    def __init__(self, distances: SquaredDistances, query: Array) -> None:
        self._factors, self._terms = distances.factors(query).astype(np.float32), distances.terms.astype(np.float32)
        self.queries, self.rows = len(query), self._terms.shape[1]

    def bits(self, rows: Array) -> Iterator[tuple[slice, Array]]:
        """Some queries at a time, with their distances to `rows`. Positive floats sort as their bits do."""
        terms, done = self._terms.take(rows, axis=1), 0
        for block in blocks(self._factors, len(rows)):
            yield slice(done, done := done + len(block)), (block @ terms).view(np.int32)

    def surely_nearer(self, near: Array, far: Array, spoilt: int = 0) -> Array:
        """Whether rounding cannot have changed their order. Queries are the last axis, and `spoilt` masks lost bits."""
        # Each step of the product rounds by 2⁻²⁴ of (|a| + |b|)² at most, which is under 8a² + 2(a − b)².
        rounding = (len(self._terms) + 4) * 2.0**-23
        margin = 8 * rounding * self._factors[:, -1] + 1e-30
        return near + margin < far * (1 - 2 * rounding - (spoilt + 1) * 2.0**-22)
