"""Trees and forests, grown as scikit-learn grows them, and read at every depth or size."""

import math
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, TypeAlias

import numpy as np
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.tree import BaseDecisionTree

from ..arrays import Array, Predictions
from .fitting import FitData
from .private_hooks import tree_grower

if TYPE_CHECKING:
    from .private_hooks import Tree

Trees: TypeAlias = BaseDecisionTree | RandomForestClassifier | RandomForestRegressor


def as_trees_read_it(problem: FitData) -> tuple[Array, Array]:
    """Training goes by column, and predicting by row."""
    with np.errstate(over="raise"):
        return np.asfortranarray(problem.X, np.float32), np.ascontiguousarray(problem.query, np.float32)


def _grown(model: Trees, X: Array, problem: FitData, depth: int | None, count: int) -> Iterator["Tree"]:
    """One at a time, so that a forest is never held whole."""
    y, classes = problem.targets.astype(float), problem.seen_count
    features = math.isqrt(X.shape[1]) if model.max_features == "sqrt" else int(model.max_features or X.shape[1])
    rng, leaf_size = np.random.RandomState(model.random_state), model.min_samples_leaf
    grow = tree_grower(X, classes, rng, criterion=model.criterion, depth=depth, leaf_size=leaf_size, features=features)
    if isinstance(model, BaseDecisionTree):
        yield grow(y, None)
        return
    for seed in rng.randint(2**31 - 1, size=count).tolist():
        rng.seed(seed)
        drawn = np.bincount(rng.randint(0, len(X), len(X)), minlength=len(X)).astype(float)
        rng.seed(seed)
        yield grow(y, drawn)


def _size(model: Trees) -> int:
    return getattr(model, "n_estimators", 1)


def fit_trees(models: Sequence[Trees], problem: FitData) -> Iterator[Predictions]:
    return (by_forest_size(model, [_size(model)], problem) for model in models)


def by_forest_size(model: Trees, sizes: Sequence[int], problem: FitData) -> Predictions:
    """With the same seed, a smaller forest is the first trees of a larger one."""
    X, query = as_trees_read_it(problem)
    total, found = 0, {}
    for size, tree in enumerate(_grown(model, X, problem, model.max_depth, max(sizes)), 1):
        total = total + tree.predict(query)
        if size in sizes:
            found[size] = problem.from_output(np.divide(total, size))
    return Predictions.join([found[size] for size in sizes])


def by_depth(model: Trees, depths: Sequence[int | None], problem: FitData) -> Predictions:
    """Grow a tree or a forest in full, so that no depth depends on the range, and stop early to predict."""
    X, query = as_trees_read_it(problem)
    totals = np.zeros((len(depths), len(query), problem.seen_count or 1))
    for tree in _grown(model, X, problem, None, _size(model)):
        leaves, values = tree.apply(query), tree.value[:, 0]
        for positions, stop_at in _ancestors(tree, depths):
            output = values.take(stop_at, axis=0).take(leaves, axis=0)
            for i in positions:
                totals[i] += output
    return Predictions.join([problem.from_output(total / _size(model)) for total in totals])


def _ancestors(tree: "Tree", depths: Sequence[int | None]) -> Iterator[tuple[list[int], Array]]:
    """Positions in `depths`, with every node's ancestor at that depth, or the node if it is higher up."""
    depth, node = tree.compute_node_depths() - 1, np.arange(tree.node_count)
    parent = np.zeros(tree.node_count + 1, dtype=int)  # a leaf's children are numbered -1
    parent[tree.children_left] = parent[tree.children_right] = node
    wanted: dict[int, list[int]] = {}
    for i, limit in enumerate(depths):
        wanted.setdefault(min(limit or tree.max_depth, tree.max_depth), []).append(i)
    for level in range(tree.max_depth, min(wanted) - 1, -1):
        node = np.where(depth > level, parent.take(node), node)
        if level in wanted:
            yield wanted[level], node
