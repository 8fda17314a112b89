"""Tables in which there is nothing to learn, so that any error rate below a half is an illusion."""

from functools import cache

import numpy as np

from ..arrays import Array
from ..data.base import Feature
from ..data.table import Table
from ..words import say

# How far a patient's measurements move between visits, where patients spread from 0 to 1.
VISIT_NOISE = 0.008


@cache
def _features(count: int) -> tuple[Feature, ...]:
    return tuple(Feature(f"x{i}", f"x{i}") for i in range(count))


def _table(X: Array, y: Array, groups: Array | None = None) -> Table:
    return Table(X, y, _features(X.shape[1]), say("data.class"), ("0", "1"), id="noise", scale=False, groups=groups)


def coin_flips(rows: int, columns: int, rng: np.random.Generator) -> Table:
    """Two equal classes, and features that have nothing to do with them."""
    return _table(rng.standard_normal((rows, columns)), np.arange(rows) % 2)


def patients(count: int, visits: int, seed: int) -> Table:
    """A row for each visit, grouped by patient. More visits add rows, and leave the patients as they were."""
    rng = np.random.default_rng(seed)
    usual = rng.random((count, 2))
    who = np.tile(np.arange(count), visits)
    return _table(usual[who] + VISIT_NOISE * rng.standard_normal((len(who), 2)), who % 2, who)
