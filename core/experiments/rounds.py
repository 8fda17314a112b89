"""The work of a round: draw its rows, fit, predict and score. It gives the same outcome in any process."""

import threading
import time
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from threadpoolctl import ThreadpoolController

from ..arrays import Array, Predictions
from ..data.base import Rows
from ..models.configured import Trouble
from .against_truth import AgainstTruth
from .decomposing import Decomposition, Measurement
from .experiment import Experiment
from .from_table import FromTable
from .inside import insides
from .plan import RoundPlan, model_seed
from .snapshots import Snapshot, grid_rows, snapshot

# The sides of a score. Validation is from the fits on halves, and resampled is on a random half of a fixed test set.
TRAIN, TEST, VALIDATION, RESAMPLED = range(4)

# Warning filters and some solvers' random state belong to the process, so threads take turns.
_ONE_AT_A_TIME = threading.Lock()


@dataclass(frozen=True)
class RoundOutcome:
    number: int
    # Metric × column × side. The columns are the candidates, then the constant predictor, then the truth itself.
    scores: Array
    measurement: Measurement
    troubles: list[Trouble | None]
    # Processor time to fit once and predict.
    seconds: float
    snapshot: Snapshot | None


def decomposition_for(plan: RoundPlan) -> type[Decomposition]:
    return AgainstTruth if plan.data.truth else FromTable


def run_rounds(experiment: Experiment, numbers: Iterable[int]) -> list[RoundOutcome]:
    # With more threads, sums are taken in another order and the last digits change.
    with _ONE_AT_A_TIME, _thread_pools().limit(limits=1), np.errstate(all="ignore"):
        return [_run(experiment, number) for number in numbers]


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


def _run(experiment: Experiment, number: int) -> RoundOutcome:
    plan, size = experiment.plan, experiment.size
    rows = plan.splitter.draw(number, plan.seed)
    subset = rows.shuffled_train[:size]
    train = subset if len(subset) < len(rows.train) else rows.train
    grid = grid_rows(experiment) if number < plan.snapshots else []

    started = time.thread_time()
    (on_train, on_test, *on_grid), troubles = experiment.predict(
        model_seed(plan.seed, number), train, train, rows.test, *grid
    )
    seconds = time.thread_time() - started
    decomposition = decomposition_for(plan)
    measurement = decomposition.measure(experiment, number, subset, rows.test, on_test)

    count, metrics, constants = experiment.candidates, np.arange(len(plan.metrics)), _constants(plan, rows.train)
    trained = plan.score(Predictions.join([on_train, constants.repeated(len(train))]), train)
    # The constant predictor is chosen on all the training rows, so that it is the same at every size.
    alone = trained[:, count:] if train is rows.train else plan.score(constants.repeated(len(rows.train)), rows.train)
    constant_is_best = np.array([metric.error(row).argmin() for metric, row in zip(plan.metrics, alone, strict=True)])
    tested = Predictions.join([on_test, constants.repeated(len(rows.test)), *_truth_itself(plan)])
    scores = np.full((len(metrics), count + 2, 4), np.nan)
    scores[:, :count, TRAIN] = trained[:, :count]
    scores[:, :count, VALIDATION] = measurement.validation
    found = plan.score(tested, rows.test, plan.data.truth)
    resampled = found if rows.resample is None else plan.score(tested.rows(rows.resample), rows.test[rows.resample])
    for side, table in ((TEST, found), (RESAMPLED, resampled)):
        scores[:, :count, side], scores[:, count, side] = table[:, :count], table[metrics, count + constant_is_best]
        if plan.data.truth:
            scores[:, -1, side] = np.where([metric.one_sided for metric in plan.metrics], np.nan, table[:, -1])
    scores[:, [i for i, trouble in enumerate(troubles) if trouble and trouble.failed]] = np.nan

    kept = (
        snapshot(plan, train, rows.test, on_train, on_test, on_grid, measurement) if number < plan.snapshots else None
    )
    if kept and plan.inside:
        kept = replace(kept, inside=insides(experiment, model_seed(plan.seed, number), train))
    return RoundOutcome(number, scores, decomposition.packed(measurement), troubles, seconds, kept)


def _constants(plan: RoundPlan, train: Rows) -> Predictions:
    """The single answers worth giving, for one row."""
    classes, y = len(plan.data.classes), train.y
    if not classes:
        return Predictions(np.array([[np.average(y, weights=train.weights)], [np.median(y)]]))
    shares = None
    if plan.wants_scores:
        counts = np.bincount(y, train.weights, classes)
        shares = np.tile(counts / counts.sum(), (classes, 1, 1))
    return Predictions(np.arange(classes, dtype=np.int8)[:, None], shares)


def _truth_itself(plan: RoundPlan) -> list[Predictions]:
    if (truth := plan.data.truth) is None:
        return []
    ideal = truth.values.argmax(axis=1).astype(np.int8) if plan.data.classes else truth.values
    return [Predictions(ideal[None], truth.values[None] if plan.wants_scores else None)]
