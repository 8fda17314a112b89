"""Rough bytes that an experiment takes. They err high, and the scheduler stops a fit that they underrate."""

import math
from collections.abc import Callable
from typing import NamedTuple

from ..data.grid import PLANE_POINTS
from ..experiments.decomposing import watched_rows
from ..experiments.experiment import Experiment
from ..experiments.snapshots import MOST_ROWS, MOST_TRAINING_ROWS
from ..models.model import Params
from ..models.svm import MOST_KERNEL_ROWS
from .resources import MB

FLOAT = 8
TREE_NODE = 64


class Size(NamedTuple):
    trained: float
    # The rows that a fit predicts.
    rows: float
    width: int
    outputs: int
    candidates: int

    @property
    def encoded(self) -> float:
        return FLOAT * self.rows * self.width


def _neighbours(params: Params, size: Size) -> float:
    copies = 3 if size.outputs > 1 else 4
    return 2 * size.encoded + copies * FLOAT * params["n_neighbors"] * size.rows + 2000 * size.trained


def _tree(size: Size, depth: int | None) -> float:
    return min(2 * size.trained, 2 ** ((depth or 60) + 1)) * (TREE_NODE + FLOAT * size.outputs)


def _trees(params: Params, size: Size) -> float:
    read_at_depths = 2 * FLOAT * size.candidates * size.rows * size.outputs
    return size.encoded + read_at_depths + 3 * _tree(size, params["max_depth"])


def _boosting(params: Params, size: Size) -> float:
    """Most of it is for a half's sorted columns."""
    return 3 * size.encoded + 8 * FLOAT * size.rows * size.outputs + 3 * _tree(size, params["max_depth"])


def _histogram_boosting(params: Params, size: Size) -> float:
    """Each open leaf has a histogram of 256 bins for every column."""
    leaves = min(params["max_leaf_nodes"], 1 + size.trained / params["min_samples_leaf"])
    trees = params["max_iter"] * size.outputs * 2 * leaves * TREE_NODE
    return 2 * size.encoded + 6 * FLOAT * size.rows * size.outputs + 2 * leaves * size.width * 256 * 20 + trees


def _svm(params: Params, size: Size) -> float:
    """libsvm's cache, or with it the distances and the kernel of a fit on few enough rows; and the rows' weights."""
    fits = (share * size.trained for share in (1, 5 / 6, 1 / 2))
    with_kernel = (4 + 2 * FLOAT) * next((rows for rows in fits if rows <= MOST_KERNEL_ROWS), 0) ** 2
    weights = 3 * FLOAT * size.trained * size.candidates * size.outputs
    return 3 * size.encoded + max(min(200 * MB, 4 * size.trained**2), with_kernel) + weights


def _least_squares(size: Size, terms: int) -> float:
    return FLOAT * (4 * size.rows * terms + 4 * min(size.trained, terms) ** 2)


def _network(params: Params, size: Size) -> float:
    return FLOAT * params["hidden_layer_sizes"] * (1.2 * size.rows + size.width * (size.candidates + 8))


def _terms(params: Params, size: Size) -> int:
    return math.comb(size.width + params.get("degree", 1), size.width)


# What a model takes beyond its encoded inputs and its predictions.
BY_MODEL: dict[str, Callable[[Params, Size], float]] = {
    "knn": _neighbours,
    "tree": _trees,
    "forest": _trees,
    "boosting": _boosting,
    "hist-boosting": _histogram_boosting,
    "svm": _svm,
    "mlp": _network,
    "gaussian": lambda p, size: 2 * size.encoded + FLOAT * size.width**2 * (size.outputs + 7),
    "logistic": lambda p, size: 4 * FLOAT * size.rows * size.outputs,
    "polynomial": lambda p, size: _least_squares(size, _terms(p, size)),
    "ridge": lambda p, size: _least_squares(size, _terms(p, size)),
    "lasso": lambda p, size: 2 * FLOAT * (size.rows + _terms(p, size)) * _terms(p, size),
    "random-features": lambda p, size: _least_squares(size, p["width"]),
}


def round_bytes(experiment: Experiment, share: float = 1) -> float:
    """At the peak of one round, on this `share` of the rows."""
    plan, model = experiment.plan, experiment.largest
    trained, tested = (share * rows for rows in plan.splitter.sizes(plan.rounds, plan.seed))
    fitted = min(trained, experiment.size or trained)
    classes = len(plan.data.classes)
    size = Size(fitted, fitted + tested + _grid(experiment), plan.profile.width, classes or 1, experiment.candidates)
    # The table is packed, sent, unpacked, split, and joined again to be predicted.
    table = 5 * FLOAT * (trained + tested) * len(plan.data.features)
    each = 4 * FLOAT * size.outputs if plan.wants_scores or not classes else 12
    own = BY_MODEL.get(model.model.id, lambda params, size: 2 * size.encoded)(model.params, size)
    return table + 2 * size.encoded + each * size.candidates * size.rows + 200 * size.rows + own


def record_bytes(experiment: Experiment) -> float:
    """What the server keeps of all the rounds."""
    plan, classes = experiment.plan, len(experiment.plan.data.classes)
    rows = len(plan.data.reference_rows[1])
    spread = len(watched_rows(plan)) * (4 + 4 * classes if classes else 4 + 2 * FLOAT)
    shown = min(rows, MOST_TRAINING_ROWS + MOST_ROWS)
    predictions = (2 * shown + _grid(experiment)) * (1 if classes else FLOAT)
    snapshot = experiment.candidates * predictions + FLOAT * shown * (len(plan.data.features) + 2)
    scores = 4 * FLOAT * plan.rounds * len(plan.metrics) * (experiment.candidates + 2)
    return experiment.candidates * spread + min(plan.snapshots, plan.rounds) * snapshot + 2 * scores


def _grid(experiment: Experiment) -> int:
    return PLANE_POINTS**2 if experiment.plan.snapshots and len(experiment.plan.data.features) == 2 else 0
