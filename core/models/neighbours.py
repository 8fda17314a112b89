"""k-nearest neighbours for every k, from one query at the largest."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import TypeAlias

import numpy as np
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

from ..arrays import Array, Predictions
from .fitting import FitData
from .nearest import most_are_marked, nearest

Neighbours: TypeAlias = KNeighborsClassifier | KNeighborsRegressor


def fit_neighbours(models: Sequence[Neighbours], problem: FitData) -> Iterator[Predictions]:
    return (by_neighbours(model, [model.n_neighbors], problem) for model in models)


def by_neighbours(model: Neighbours, ks: Sequence[int], problem: FitData) -> Predictions:
    k = np.array(ks)
    if problem.seen_count == 2 and not problem.wants_scores:
        first, second = np.int8(problem.y.min()), np.int8(problem.y.max())
        return Predictions(first + (second - first) * most_are_marked(problem.X, problem.y == second, problem.query, k))
    targets = problem.y.astype(np.int8) if problem.classes else problem.y
    neighbours = targets.take(nearest(problem.X, problem.query, k.max()).T)
    if not problem.classes:
        return Predictions(neighbours.cumsum(axis=0)[k - 1] / k[:, None])
    kind = np.min_scalar_type(k.max())
    winners, most = np.zeros((len(k), len(problem.query)), np.int8), np.zeros((len(k), len(problem.query)), kind)
    left, shares = k.astype(kind)[:, None], []
    for label in range(problem.classes):
        votes = left if label == problem.classes - 1 else _running_count(neighbours == label, kind)[k - 1]
        left = left - votes
        # As in scikit-learn, the first class wins a tied vote.
        np.maximum(winners, (votes > most) * np.int8(label), out=winners)
        np.maximum(most, votes, out=most)
        if problem.wants_scores:
            shares.append(votes / k[:, None])
    return Predictions(winners, np.stack(shares, axis=-1) if shares else None)


def _running_count(hits: Array, kind: np.dtype) -> Array:
    """`cumsum` down the rows, which NumPy does a column at a time, and several times slower."""
    counts = hits.astype(kind, order="C")
    for above, row in pairwise(counts):
        row += above
    return counts
