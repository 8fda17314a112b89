"""A capped sample of one round's rows and predictions, kept to be drawn."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Array, Predictions, scattered
from ..data.base import Rows
from ..data.grid import grid_for
from ..metrics import Scored
from .decomposing import Measurement, watched_rows
from .experiment import Experiment
from .inside import Inside
from .plan import RoundPlan

MOST_TRAINING_ROWS = 500
MOST_ROWS = 1500


@dataclass(frozen=True)
class Snapshot:
    """The first axis of every array is the candidate."""

    train: Rows
    test: Rows
    on_train: Array
    on_test: Array
    on_grid: Array | None
    # Candidate × fit × test row: this round's share of the fits whose spread is the variance.
    spread: Array
    # Classification, over all rows: candidate × (train, test) × actual × predicted.
    confusion: Array | None
    # For each candidate, if the plan asks for it.
    inside: Sequence[Inside | None] = ()

    def of(self, candidate: int) -> "Snapshot":
        """Without the first axis."""
        arrays = {name: values for name, values in vars(self).items() if isinstance(values, np.ndarray)}
        return replace(
            self,
            inside=self.inside[candidate : candidate + 1],
            **{name: values[candidate] for name, values in arrays.items()},
        )

    @property
    def nbytes(self) -> int:
        arrays = [*vars(self.train).values(), *vars(self.test).values(), *vars(self).values()]
        return sum(array.nbytes + 200 for array in arrays if isinstance(array, np.ndarray))


def grid_rows(experiment: Experiment) -> list[Rows]:
    """The inputs at which a fit is drawn, if there are any. A user's columns cannot be made up for them."""
    grid = grid_for(experiment.plan.data)
    if grid is None or (experiment.model.own_columns and getattr(experiment.plan.data, "source", None)):
        return []
    nothing = np.zeros(len(points := grid.points), int)
    return [Rows(points, nothing, nothing)]


def snapshot(
    plan: RoundPlan,
    train: Rows,
    test: Rows,
    on_train: Predictions,
    on_test: Predictions,
    on_grid: list[Predictions],
    measurement: Measurement,
) -> Snapshot:
    classes = len(plan.data.classes)
    trained = scattered(len(train), MOST_TRAINING_ROWS)
    # The same rows are shown in every round, so that their predictions can be compared.
    watched = np.flatnonzero(np.isin(test.positions, measurement.positions))
    pool = watched_rows(plan)
    shown = np.isin(measurement.positions, pool[scattered(len(pool), MOST_ROWS)])
    sides = Scored(on_train, train.y, classes), Scored(on_test, test.y, classes)
    return Snapshot(
        train[trained],
        test[watched[shown]],
        on_train.values[:, trained],
        on_test.values[:, watched[shown]],
        on_grid[0].values.copy() if on_grid else None,
        measurement.fits[:, :, shown],
        np.stack([side.confusion for side in sides], axis=1) if classes else None,
    )
