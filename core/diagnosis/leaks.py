"""Looking for one feature that nearly gives away the target."""

from dataclasses import dataclass

import numpy as np
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from ..arrays import Predictions
from ..data.base import Feature
from ..data.splitters import RepeatedHoldout
from ..data.table import Table
from ..memo import once_each
from ..metrics import METRICS, Scored

MOST_ROWS = 2000
FEWEST_ROWS = 20
NEARLY_PERFECT = 0.97


@dataclass(frozen=True)
class Leak:
    feature: Feature
    score: float


@once_each
def find_leak(table: Table) -> Leak | None:
    """The feature from which, alone, a small tree best predicts held-out rows, if it nearly always does."""
    if len(table.features) < 2 or len(table.y) < FEWEST_ROWS:
        return None
    table = table.sample(MOST_ROWS)
    if table.groups is not None and len(np.unique(table.groups)) < 2:
        return None
    halves = RepeatedHoldout(table, 0.5).split(0, 0)
    # Ranks keep one huge value from deciding the score.
    X = np.column_stack([_ranks(column) for column in table.X.T])
    y = table.y if table.classes else _ranks(table.y)
    model = DecisionTreeClassifier if table.classes else DecisionTreeRegressor
    predicted = np.empty(X.T.shape, dtype=y.dtype)
    for i in range(X.shape[1]):
        for own, other in (halves, halves[::-1]):
            tree = model(max_leaf_nodes=64, min_samples_leaf=2, random_state=0).fit(X[own, i : i + 1], y[own])
            predicted[i, other] = tree.predict(X[other, i : i + 1])
    # A class of a few rows cannot be learnt from half of them, however plain the leak.
    judged = np.bincount(y)[y] >= 6 if table.classes else np.full(len(y), True)
    if len(np.unique(y[judged])) < 2:
        return None
    metric = METRICS["balanced-accuracy" if table.classes else "r2"]
    scores = metric.compute(Scored(Predictions(predicted[:, judged]), y[judged], len(table.classes)))
    best = int(scores.argmax())
    return Leak(table.features[best], float(scores[best])) if scores[best] >= NEARLY_PERFECT else None


def _ranks(values: np.ndarray) -> np.ndarray:
    """Equal values share a rank, and missing ones come last."""
    return np.searchsorted(np.sort(values), values).astype(float)
