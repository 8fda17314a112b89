"""Means and standard errors over rounds (the first axis). A round without a score is passed over."""

import numpy as np

from ..arrays import Array


def count(values: Array) -> Array:
    return (~np.isnan(values)).sum(axis=0)


def _total(values: Array) -> Array:
    """As `np.nansum`, whose checks take longer than these small sums."""
    return np.where(np.isnan(values), 0, values).sum(axis=0)


def mean(values: Array) -> Array:
    counts = count(values)
    return np.where(counts > 0, _total(values) / np.maximum(counts, 1), np.nan)


def spread(values: Array) -> Array:
    """The sample standard deviation, and 0 for a single round."""
    counts, squares = count(values), _total((values - mean(values)) ** 2)
    return np.where(counts > 0, np.sqrt(squares / np.maximum(counts - 1, 1)), np.nan)


def quantile(values: Array, share: float) -> Array:
    """As `np.nanquantile`, which is far slower and warns of a candidate with no score."""
    ordered, place = np.sort(values, axis=0), share * np.maximum(count(values) - 1, 0)
    below, above = (ordered[end(place).astype(int), np.arange(values.shape[1])] for end in (np.floor, np.ceil))
    return below + (above - below) * (place % 1)


def standard_error(values: Array, overlap: float) -> Array:
    return spread(values) * np.sqrt(1 / np.maximum(count(values), 1) + overlap)


def standard_score(differences: Array, overlap: float) -> Array:
    """How many standard errors the mean is above zero."""
    return mean(differences) / (standard_error(differences, overlap) + 1e-12)


def differ(a: Array, b: Array, overlap: float) -> bool:
    """Whether the rounds that both have tell two candidates apart, by a standard error."""
    differences = a[: len(b)] - b[: len(a)]
    return bool(count(differences) > 1 and abs(standard_score(differences, overlap)) > 1)


def padded(values: Array, rounds: int) -> Array:
    """With no score for the rounds that have not come."""
    return np.concatenate([values, np.full((rounds - len(values), *values.shape[1:]), np.nan)])
