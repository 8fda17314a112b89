"""Boosting's trees from columns that are sorted once. scikit-learn sorts them again in every node of every tree.

The splits are as good as scikit-learn's, but of two equally good ones it may take the other.
"""

import numpy as np

from ..arrays import Array

# As in scikit-learn: inputs this close count as equal, and residuals with so little variance as alike.
SAME_INPUT, SAME_RESIDUAL = np.float32(1e-7), np.finfo(float).eps
# Gains that differ by this share are equally good.
TIE = 1e-9


def pays_to_presort(X: Array) -> bool:
    """A sort takes a pass for each doubling of a column's distinct values. This takes under two, but starts slowly."""
    return len(X) * sum(np.log2(len(np.unique(column))) - 1.7 for column in X.T) > 20_000


class Presorted:
    """`rows` are the `count` training rows and then the query. All nodes of a level are split at once."""

    def __init__(self, rows: Array, count: int, depth: int, rng: np.random.RandomState) -> None:
        self.cells, self.row_starts = rows.ravel(), np.arange(len(rows)) * rows.shape[1]
        self.count, self.depth, self.rng = count, depth, rng
        columns = np.ascontiguousarray(rows[:count].T)
        self.order = columns.argsort(axis=1, kind="stable")
        self.inputs = np.take_along_axis(columns, self.order, axis=1)

    def __call__(self, residuals: Array) -> tuple[Array, Array]:
        """Each row's leaf, and each leaf's mean residual."""
        # For each column, the training rows by node and then by input.
        order, inputs, nodes = self.order, self.inputs, np.zeros(len(self.row_starts), np.intp)
        luck = 1 + TIE * self.rng.random_sample((len(order), 1))
        for levels_left in reversed(range(self.depth)):
            splits, columns, thresholds = _best_splits(order, inputs, nodes[: self.count], residuals, luck)
            if not splits.any():
                break
            right = self.cells.take(self.row_starts + columns.take(nodes)) > thresholds.take(nodes)
            # A left child keeps its parent's number, and the right ones follow them all.
            nodes = np.where(right, (len(splits) - 1 + splits.cumsum()).take(nodes), nodes)
            if levels_left:
                moved = right.take(order).ravel()
                places = np.concatenate([side.nonzero()[0].reshape(len(order), -1) for side in (~moved, moved)], axis=1)
                order, inputs = order.take(places), inputs.take(places)
        return nodes, np.bincount(nodes[: self.count], residuals) / np.bincount(nodes[: self.count])


def _best_splits(
    order: Array, inputs: Array, nodes: Array, residuals: Array, luck: Array
) -> tuple[Array, Array, Array]:
    """By node: whether it is split, the column and the threshold."""
    sizes = np.bincount(nodes)
    starts = sizes.cumsum() - sizes
    # Centred, each node's residuals add up to nothing. So one running sum serves all nodes, and both sides of a split.
    centred = residuals - (np.bincount(nodes, residuals) / sizes).take(nodes)
    sums = np.abs(centred.take(order).cumsum(axis=1))
    sums.ravel()[:-1] *= inputs.ravel()[1:] > inputs.ravel()[:-1] + SAME_INPUT
    on_left = np.arange(1, len(nodes) + 1) - starts.repeat(sizes)
    pairs = on_left * (sizes.repeat(sizes) - on_left)
    gains = sums.max(axis=0) ** 2 / np.where(pairs, pairs, np.inf)
    most = np.maximum.reduceat(gains, starts)
    best = (gains == most.repeat(sizes)).nonzero()[0]
    places = best.take(best.searchsorted(starts))
    columns = (sums.take(places, axis=1) * luck).argmax(axis=0)
    splits = (most > 0) & (np.bincount(nodes, centred**2) > SAME_RESIDUAL * sizes)
    between = inputs[columns, places].astype(float) / 2 + inputs[columns, places + splits] / 2
    return splits, columns, np.where(splits, between, np.inf)
