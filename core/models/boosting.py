"""Boosting, read after every stage."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeAlias

import numpy as np
from sklearn.ensemble import GradientBoostingClassifier, GradientBoostingRegressor

from ..arrays import Array, Predictions
from .fitting import FitData
from .presorted import Presorted, pays_to_presort
from .private_hooks import log_loss, tree_grower
from .trees import as_trees_read_it

Boosting: TypeAlias = GradientBoostingClassifier | GradientBoostingRegressor


class Stages:
    """The sum of the trees so far, for the training rows and then the query. A stage has a tree for each column."""

    def __init__(self, problem: FitData) -> None:
        self.problem, self.y, classes = problem, problem.targets.astype(float), problem.seen_count
        self.loss = log_loss(classes) if classes else None
        # What each tree is for: the target, the second of two classes, or each of many.
        self.targets = self.y[None] if classes <= 2 else (self.y == np.arange(classes)[:, None]).astype(float)
        start = self.targets.mean(axis=1)[None]
        self.output = np.repeat(self.loss.link.link(start) if self.loss else start, len(self.y) + len(problem.query), 0)
        self.fitted, self._asked = np.split(self.output, [len(self.y)])

    def predictions(self, ties_go_up: bool) -> Predictions:
        problem, output = self.problem, self._asked
        if self.loss is None:
            return problem.from_output(output.copy())
        second = output[:, 0] >= 0 if ties_go_up else output[:, 0] > 0
        winners = second.astype(int) if problem.seen_count == 2 else output.argmax(axis=1)
        return problem.from_winners(winners, self.loss.predict_proba(output) if problem.wants_scores else None)


def fit_boosting(models: Sequence[Boosting], problem: FitData) -> Iterator[Predictions]:
    return (by_stages(model, [model.n_estimators], problem) for model in models)


def by_stages(model: Boosting, stages: Sequence[int], problem: FitData) -> Predictions:
    """scikit-learn's steps in the same order, since a difference in rounding would settle a tied split otherwise."""
    sums, grow, found = Stages(problem), _grower(model, problem), {}
    count, classes = len(problem.X), problem.seen_count
    for stage in range(1, max(stages) + 1):
        slopes = sums.loss.gradient(sums.y, sums.fitted) if sums.loss else sums.fitted[:, 0] - sums.y
        for i, residuals in enumerate(-slopes.reshape(count, -1).T):
            leaves, steps = grow(residuals)
            if classes:
                steps = _newton_steps(leaves[:count], residuals, sums.targets[i], classes)
            sums.output[:, i] += (model.learning_rate * steps).take(leaves)
        if stage in stages:
            found[stage] = sums.predictions(ties_go_up=True)
    return Predictions.join([found[stage] for stage in stages])


def _grower(model: Boosting, problem: FitData) -> Callable[[Array], tuple[Array, Array]]:
    """From residuals to a tree: the leaf of each training row and then of the query, and the mean in each leaf."""
    X, query = as_trees_read_it(problem)
    rows, rng = np.ascontiguousarray(np.vstack([X, query])), np.random.RandomState(model.random_state)
    if problem.half and pays_to_presort(X):
        return Presorted(rows, len(X), model.max_depth, rng)
    grow = tree_grower(X, 0, rng, criterion="squared_error", depth=model.max_depth, leaf_size=1, features=X.shape[1])

    def leaves_and_means(residuals: Array) -> tuple[Array, Array]:
        tree = grow(residuals, None)
        return tree.apply(rows), tree.value[:, 0, 0]

    return leaves_and_means


def _newton_steps(leaves: Array, residuals: Array, target: Array, classes: int) -> Array:
    """By node: the change in log odds that suits the rows in that leaf."""
    order, chance, counts = leaves.argsort(kind="stable"), target - residuals, np.bincount(leaves)
    # Each node's terms follow a zero. Then `reduceat` rounds as a sum for each would, and takes an empty node too.
    terms, places = np.zeros((2, len(leaves) + len(counts))), leaves.take(order) + np.arange(1, len(leaves) + 1)
    terms[0][places], terms[1][places] = residuals.take(order), (chance * (1.0 - chance)).take(order)
    lengths = counts + 1
    slope, curvature = np.add.reduceat(terms, lengths.cumsum() - lengths, axis=1) / np.maximum(counts, 1.0)
    share = (classes - 1) / classes if classes > 2 else 1.0
    return np.divide(slope * share, curvature, out=np.zeros(len(counts)), where=np.abs(curvature) >= 1e-150)
