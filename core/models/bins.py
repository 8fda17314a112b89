"""The bins of scikit-learn's histogram boosting. Its own search for percentiles can outlast a short fit."""

import numpy as np

from ..arrays import Array

# Above so many rows, the bins come from a sample.
MOST_ROWS = 200_000


def binned(X: Array, query: Array, most: int, seed: int | None) -> tuple[Array, Array]:
    """Both, one below the other, in the bins of `X`. And each column's count of bins, which is at `most` so many."""
    rows = slice(None) if len(X) <= MOST_ROWS else _sample(len(X), seed)
    places = np.percentile(
        np.arange(min(len(X), MOST_ROWS)), np.linspace(0, 100, most + 1)[1:-1], method="averaged_inverted_cdf"
    )
    below, above = np.floor(places).astype(int), np.ceil(places).astype(int)
    found, counts = np.empty((len(X) + len(query), X.shape[1]), np.uint8, order="F"), np.empty(X.shape[1], np.uint32)
    for i, column in enumerate(X.T):
        rising = np.sort(column[rows])
        distinct = _distinct(rising)
        if len(distinct) <= most:
            edges = (distinct[:-1] + distinct[1:]) / 2
        else:
            edges = rising[above] - (rising[above] - rising[below]) / 2
        edges = _distinct(edges)
        found[:, i], counts[i] = edges.searchsorted(np.concatenate([column, query[:, i]])), len(edges) + 1
    return found, counts


def _distinct(rising: Array) -> Array:
    return np.concatenate([rising[:1], rising[1:][rising[1:] > rising[:-1]]])


def _sample(rows: int, seed: int | None) -> Array:
    drawn = np.random.RandomState(seed).randint(2**32 - 1, dtype="u8")
    return np.random.RandomState(drawn).choice(rows, MOST_ROWS)
