"""The nearest rows: in single precision, which is quicker, and again exactly where that leaves the order in doubt.

With a row's number in the lowest bits of its distance, a sort gives the rows.
"""

import numpy as np

from ..arrays import Array
from .distances import RoughDistances, SquaredDistances
from .fitting import blocks

# Single precision leaves too many queries in doubt beyond this k² × cells, or with more rows along each column.
MOST_WORK, MOST_ROWS_ALONG = 2**21, 400
FAR = 1e37


def nearest(X: Array, query: Array, k: int) -> Array:
    """The `k` nearest rows of `X` to each query, nearest first. The earlier row wins a tie.

    Rounds shuffle their rows, so ties fall at random, yet in the same way for every k.
    """
    distances = SquaredDistances(X)
    if k**2 * X.size > MOST_WORK or k == len(X) or not _roomy(X, distances):
        return _exactly(distances, query, k)
    with np.errstate(all="ignore"):  # a query that overflows is in doubt
        found, in_doubt = _roughly(RoughDistances(distances, query), k)
    if len(in_doubt):
        found[in_doubt] = _exactly(distances, query[in_doubt], k)
    return found


def most_are_marked(X: Array, marked: Array, query: Array, k: Array) -> Array:
    """For each `k` and query, whether over half of its `k` nearest rows are `marked`. Some rows are, and some not.

    That needs no order of all the rows: with k = 5, the third nearest marked row must come before the third other.
    """
    distances = SquaredDistances(X)
    most, in_doubt = np.empty((len(k), len(query)), bool), np.arange(len(query))
    if _roomy(X, distances):
        with np.errstate(all="ignore"):
            rough = RoughDistances(distances, query)
            own = _at_ranks(rough, np.flatnonzero(marked), k // 2)
            rest = _at_ranks(rough, np.flatnonzero(~marked), (k - 1) // 2)
            most = rough.surely_nearer(own, rest)
            in_doubt = np.flatnonzero(~(most | rough.surely_nearer(rest, own)).all(axis=0))
    if len(in_doubt):
        votes = marked.take(_exactly(distances, query[in_doubt], k.max())).cumsum(axis=1, dtype=np.int32)
        most[:, in_doubt] = (votes[:, k - 1] > k // 2).T
    return most


def _roomy(X: Array, distances: SquaredDistances) -> bool:
    return len(X) ** (1 / X.shape[1]) <= MOST_ROWS_ALONG and distances.to_centre.max() <= 1e30


def _exactly(distances: SquaredDistances, query: Array, k: int) -> Array:
    """Distances that differ only by rounding count as ties."""
    rows = np.arange(len(distances.to_centre))
    mask, found = (1 << max(len(rows).bit_length(), 20)) - 1, []
    for block in blocks(query, len(rows)):
        keys = distances(block).view(np.int64)
        keys += mask // 2
        keys &= ~mask
        keys |= rows
        found.append(_smallest(keys, k) & mask)
    return np.vstack(found)


def _roughly(rough: RoughDistances, k: int) -> tuple[Array, Array]:
    """Also returns the queries whose order rounding may have changed."""
    rows = np.arange(rough.rows, dtype=np.int32)
    mask, keys = (1 << (len(rows) - 1).bit_length()) - 1, np.empty((k + 1, rough.queries), np.int32)
    for which, between in rough.bits(rows):
        between &= ~mask
        between |= rows
        keys[:, which] = _smallest(between, k + 1).T
    sure = rough.surely_nearer(keys[:-1].view(np.float32), keys[1:].view(np.float32), mask)
    return (keys[:-1] & mask).T, np.flatnonzero(~sure.all(axis=0))


def _at_ranks(rough: RoughDistances, rows: Array, ranks: Array) -> Array:
    """Rank × query: the distance to one of `rows`. The nearest has rank 0, and ranks past the last are far off."""
    count, found = min(ranks.max() + 1, len(rows)), np.full((ranks.max() + 1, rough.queries), FAR, np.float32)
    for which, between in rough.bits(rows):
        found[:count, which] = _smallest(between, count).view(np.float32).T
    return found.clip(0, FAR)[ranks]


def _smallest(keys: Array, k: int) -> Array:
    if keys.shape[1] > 8 * k:
        keys.partition(k - 1, axis=1)
        keys = keys[:, :k]
    keys.sort(axis=1)
    return keys[:, :k]
