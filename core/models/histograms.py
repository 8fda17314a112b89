"""Histogram boosting, read after every stage. Rows to predict go down each tree as it grows, so none is kept."""

from collections.abc import Iterator, Sequence
from heapq import heappop, heappush
from typing import TYPE_CHECKING, TypeAlias

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor

from ..arrays import Array, Predictions
from .bins import binned
from .boosting import Stages
from .fitting import FitData
from .private_hooks import LEAST_HESSIAN, split_finder

if TYPE_CHECKING:
    from .private_hooks import SplitInfo

Booster: TypeAlias = HistGradientBoostingClassifier | HistGradientBoostingRegressor

# With fewer rows than these, a fit spends more time on its bins than on its rows.
FEW_ROWS = 2000
# Once a block this large is freed, glibc keeps each tree's histograms for the next, and does not hand them back to the
# system. See M_MMAP_THRESHOLD in mallopt(3).
KEPT_BYTES = 4_000_000
# The curvature that two leaves need, less a little for rounding.
TWO_LEAVES = 1.99 * LEAST_HESSIAN
# Under so many rows, a leaf's histograms come sooner from its own rows than by subtracting its sibling's.
SMALL_LEAF = 250
# NumPy compares with these sooner than with Python's integers.
BINS = [np.array(number, np.uint8) for number in range(256)]


def fit_histogram_boosting(models: Sequence[Booster], problem: FitData) -> Iterator[Predictions]:
    bins = _binned(models[0], problem)
    return (_boosted(model, [model.max_iter], problem, *bins) for model in models)


def by_histogram_stages(model: Booster, stages: Sequence[int], problem: FitData) -> Predictions:
    return _boosted(model, stages, problem, *_binned(model, problem))


def _binned(model: Booster, problem: FitData) -> tuple[Array, Array]:
    """A small half gets half the bins, so that each holds as many rows as at full size."""
    halved = problem.half and len(problem.X) < FEW_ROWS
    return binned(problem.X, problem.query, model.max_bins // 2 if halved else model.max_bins, model.random_state)


def _boosted(model: Booster, stages: Sequence[int], problem: FitData, X: Array, bins: Array) -> Predictions:
    """`X` is the training rows and then the query, in bins."""
    sums, grower, found = Stages(problem), _Grower(model, X, bins, problem), {}
    for stage in range(1, max(stages) + 1):
        if sums.loss:
            slopes = sums.loss.gradient_hessian(sums.y, sums.fitted)
        else:
            slopes = sums.fitted[:, 0] - sums.y, np.ones(len(sums.y))
        for i, (gradient, hessian) in enumerate(zip(*(s.reshape(len(sums.y), -1).T for s in slopes), strict=True)):
            sums.output[:, i] += grower.steps(gradient, hessian)
        if stage in stages:
            found[stage] = sums.predictions(ties_go_up=False)
    return Predictions.join([found[stage] for stage in stages])


class _Leaf(float):
    """As a number, minus the gain of its split. So a heap compares leaves without calling Python."""

    __slots__ = ("histograms", "rows", "split", "value")
    # Rising, so that the training rows come first.
    rows: Array
    value: float
    histograms: object
    split: "SplitInfo"


class _Grower:
    def __init__(self, model: Booster, X: Array, bins: Array, problem: FitData) -> None:
        self.model, self.columns, self.count = model, list(X.T), len(problem.X)
        self.all_rows = np.arange(len(X))
        # Sums in another order can settle a tie otherwise than scikit-learn, which only a half may do.
        self.small_leaf = SMALL_LEAF if problem.half else 0
        penalty, leaf_size = model.l2_regularization, model.min_samples_leaf
        self.builder, self.splitter = split_finder(
            np.asfortranarray(X[: self.count]), bins, not problem.classes, penalty, leaf_size
        )
        np.empty(KEPT_BYTES, np.uint8)

    def steps(self, gradient: Array, hessian: Array) -> Array:
        """What one more tree adds for each row. The leaf that gains most is split first, as in scikit-learn."""
        builder = self.builder(gradient, hessian)
        model, count, steps = self.model, self.count, np.zeros(len(self.all_rows))
        of_rows, of_rest = builder.compute_histograms_brute, builder.compute_histograms_subtraction
        fewest, open_leaves = 2 * model.min_samples_leaf, list[_Leaf]()

        def may_split(count: int, hessian: float) -> bool:
            return count >= fewest and hessian >= TWO_LEAVES

        def place(rows: Array, count: int, histograms: object, gradient: float, hessian: float, value: float) -> None:
            if histograms is not None:
                split = self.splitter.find_node_split(count, histograms, gradient, hessian, value)
                if split.gain > 0:
                    leaf = _Leaf(-split.gain)
                    leaf.rows, leaf.value, leaf.histograms, leaf.split = rows, value, histograms, split
                    return heappush(open_leaves, leaf)
            steps[rows] = value

        root = of_rows(np.arange(count, dtype=np.uint32))
        first = root.base[0]
        curvature = count if builder.hessians_are_constant else first["sum_hessians"].sum()
        root = root if may_split(count, curvature) else None
        place(self.all_rows, count, root, first["sum_gradients"].sum(), curvature, 0)
        for splits_left in reversed(range(model.max_leaf_nodes - 1)):
            if not open_leaves:
                break
            leaf = heappop(open_leaves)
            rows, split = leaf.rows, leaf.split
            goes_left = self.columns[split.feature_idx][rows] <= BINS[split.bin_idx]
            left, right = rows[goes_left.nonzero()], rows[(~goes_left).nonzero()]
            on_left, on_right, of_left, of_right = split.n_samples_left, split.n_samples_right, None, None
            left_opens = splits_left and may_split(on_left, split.sum_hessian_left)
            right_opens = splits_left and may_split(on_right, split.sum_hessian_right)
            if left_opens or right_opens:
                alone = left_opens != right_opens and on_left + on_right < self.small_leaf
                build_left = left_opens if alone else on_left < on_right
                built = of_rows((left[:on_left] if build_left else right[:on_right]).astype(np.uint32))
                if left_opens:
                    of_left = built if build_left else of_rest(leaf.histograms, built)
                if right_opens:
                    of_right = of_rest(leaf.histograms, built) if build_left else built
            place(left, on_left, of_left, split.sum_gradient_left, split.sum_hessian_left, split.value_left)
            place(right, on_right, of_right, split.sum_gradient_right, split.sum_hessian_right, split.value_right)
        for leaf in open_leaves:
            steps[leaf.rows] = leaf.value
        return steps * model.learning_rate
