"""Every use of scikit-learn's private parts. If one moves, its test fails, and users get slower fits by refitting."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Array

if TYPE_CHECKING:
    from sklearn._loss.loss import BaseLoss as Loss
    from sklearn.ensemble._hist_gradient_boosting.histogram import HistogramBuilder
    from sklearn.ensemble._hist_gradient_boosting.splitting import SplitInfo, Splitter
    from sklearn.tree._tree import Tree

__all__ = ["Loss", "SplitInfo", "Tree", "log_loss", "split_finder", "tree_grower"]

# The least curvature in a leaf of histogram boosting.
LEAST_HESSIAN = 1e-3


def tree_grower(
    X: Array,
    classes: int,
    rng: np.random.RandomState,
    *,
    criterion: str,
    depth: int | None,
    leaf_size: int,
    features: int,
) -> Callable[[Array, Array | None], "Tree"]:
    """What a decision tree's `fit` does after its checks, which take longer than a small tree.

    `X` is float32. Each tree is grown from targets and weights.
    """
    from sklearn.tree import _classes as parts

    counts = np.array([classes or 1], np.intp)
    impurity = parts.CRITERIA_CLF[criterion](1, counts) if classes else parts.CRITERIA_REG[criterion](1, len(X))
    splitter = parts.DENSE_SPLITTERS["best"](impurity, features, leaf_size, 0.0, rng, None)
    builder = parts.DepthFirstTreeBuilder(splitter, 2 * leaf_size, leaf_size, 0.0, depth or 2**31 - 1, 0.0)

    def grow(y: Array, weights: Array | None) -> "Tree":
        tree = parts.Tree(X.shape[1], counts, 1)
        builder.build(tree, X, np.ascontiguousarray(y, float)[:, None], weights, None)
        return tree

    return grow


def log_loss(classes: int) -> "Loss":
    """The loss of scikit-learn's classifiers, with its `link`, gradients and `predict_proba`."""
    from sklearn._loss import HalfBinomialLoss, HalfMultinomialLoss

    return HalfBinomialLoss() if classes == 2 else HalfMultinomialLoss(n_classes=classes)


def split_finder(
    X: Array, bins: Array, flat: bool, penalty: float, leaf_size: int
) -> tuple[Callable[[Array, Array], "HistogramBuilder"], "Splitter"]:
    """Histogram boosting's compiled parts. The first takes a tree's gradients and hessians. `flat`: those are all 1."""
    from sklearn.ensemble._hist_gradient_boosting.grower import HistogramBuilder, Splitter

    for_gaps = int(bins.max())

    def builder(gradients: Array, hessians: Array) -> HistogramBuilder:
        return HistogramBuilder(X, for_gaps + 1, gradients.astype(np.float32), hessians.astype(np.float32), flat, 1)

    never = np.zeros(X.shape[1], np.uint8)  # gaps, categories and constraints
    rules = {"l2_regularization": penalty, "min_hessian_to_split": LEAST_HESSIAN, "min_samples_leaf": leaf_size}
    return builder, Splitter(X, bins, for_gaps, never, never, never.view(np.int8), hessians_are_constant=flat, **rules)
