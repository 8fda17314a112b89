"""Squared distances by a matrix product."""

import numpy as np
from scipy.spatial.distance import cdist

from ..arrays import Array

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
