"""The nearest rows: in single precision, which is quicker, and again exactly where that leaves the order in doubt.

Positive floats sort as their bits do. With a row's number in the lowest bits of its distance, a sort gives the rows.
"""

import numpy as np

from ..arrays import Array
from .distances import SquaredDistances
from .fitting import blocks

# Single precision leaves too many queries in doubt beyond this k² × cells, or with more rows along each column.
MOST_WORK, MOST_ROWS_ALONG = 2**21, 400


def nearest(X: Array, query: Array, k: int) -> Array:
    """The `k` nearest rows of `X` to each query, nearest first. The earlier row wins a tie.

    Rounds shuffle their rows, so ties fall at random, yet in the same way for every k.
    """
    distances = SquaredDistances(X)
    crowded = k**2 * X.size > MOST_WORK or len(X) ** (1 / X.shape[1]) > MOST_ROWS_ALONG
    if crowded or k == len(X) or distances.to_centre.max() > 1e30:
        return _exactly(distances, query, k)
    with np.errstate(all="ignore"):  # a query that overflows is in doubt
        found, in_doubt = _roughly(distances, query, k)
    if len(in_doubt):
        found[in_doubt] = _exactly(distances, query[in_doubt], k)
    return found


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


def _roughly(distances: SquaredDistances, query: Array, k: int) -> tuple[Array, Array]:
    """Also returns the queries whose order rounding may have changed."""
    factors, terms = (part.astype(np.float32, order="C") for part in (distances.factors(query), distances.terms))
    rows, keys = np.arange(terms.shape[1], dtype=np.int32), np.empty((k + 1, len(query)), np.int32)
    mask = (1 << (len(rows) - 1).bit_length()) - 1
    for block, found in zip(blocks(factors, len(rows)), blocks(keys.T, len(rows)), strict=True):
        between = (block @ terms).view(np.int32)
        between &= ~mask
        between |= rows
        found[:] = _smallest(between, k + 1)
    near, far = keys[:-1].view(np.float32), keys[1:].view(np.float32)
    # Each step of the product rounds by 2⁻²⁴ of (|a| + |b|)² at most, which is under 8a² + 2(a − b)².
    rounding = (len(terms) + 4) * 2.0**-23
    sure = near + (8 * rounding * factors[:, -1] + 1e-30) < far * (1 - 2 * rounding - (mask + 1) * 2.0**-22)
    return (keys[:-1] & mask).T, np.flatnonzero(~sure.all(axis=0))


def _smallest(keys: Array, k: int) -> Array:
    if keys.shape[1] > 8 * k:
        keys.partition(k - 1, axis=1)
        keys = keys[:, :k]
    keys.sort(axis=1)
    return keys[:, :k]
