"""The metrics, each computed for all candidates at once, and the ratio and gap between train and test."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import numpy as np

from .arrays import Array, Predictions, Task, Truth
from .words import number, say

Values = TypeVar("Values", float, Array)


@dataclass(frozen=True)
class Scored:
    """Predictions beside the right answers. With a `truth`, squared error and error rate use it."""

    predicted: Predictions
    y: Array
    classes: int = 0
    # None: average over the classes.
    positive: int | None = None
    truth: Truth | None = None
    weights: Array | None = None
    # Makes the rows' inputs, which only a user's scorer may want.
    inputs: Callable[[], object] = lambda: None

    def mean(self, values: Array) -> Array:
        """Over the rows, which are the last axis."""
        return values.mean(axis=-1) if self.weights is None else values @ self.weights / self.weights.sum()

    @cached_property
    def confusion(self) -> Array:
        """Counts by candidate, actual class and predicted class."""
        candidates, size = len(self.predicted.values), self.classes
        if size == 2 and self.weights is None:  # a product counts the ones far more quickly
            actual = np.array([1.0 - self.y, self.y])
            ones = self.predicted.values @ actual.T
            return np.stack([actual.sum(axis=1) - ones, ones], axis=2).astype(int)
        cells = self.predicted.values + self.y * size + np.arange(candidates)[:, None] * size**2
        weights = None if self.weights is None else np.tile(self.weights, candidates)
        return np.bincount(cells.ravel(), weights, candidates * size**2).reshape(candidates, size, size)

    @cached_property
    def counts(self) -> tuple[Array, Array, Array]:
        """By candidate and class: the rows that are right, that belong to it, and that were given it."""
        return self.confusion.diagonal(axis1=1, axis2=2), self.confusion.sum(2), self.confusion.sum(1)

    def share(self, part: Array, whole: Array) -> Array:
        """part ÷ whole for the positive class, or its mean over the classes that occur. 0 ÷ 0 is 0."""
        shares = part / np.where(whole > 0, whole, 1)
        if self.positive is not None:
            return shares[:, self.positive]
        return shares.sum(axis=1) / (self.counts[1] + self.counts[2] > 0).sum(axis=1)

    @cached_property
    def squared_error(self) -> Array:
        if self.truth:
            return ((self.predicted.values - self.truth.values) ** 2).mean(axis=1) + self.truth.noise_variance
        errors = self.mean((self.predicted.values - self.y) ** 2)
        # A fit through every point leaves only rounding, and its error is zero.
        return np.where(errors < 1e-22 * np.mean(self.y**2), 0, errors)


def accuracy(a: Scored) -> Array:
    if a.truth:
        # Of a generator's two classes, the likelier is still wrong at times. The other is wrong that much more often.
        first, second = a.truth.values.T
        strays = (a.predicted.values != (second > first)).astype(float)
        return 1 - (np.minimum(first, second).sum() + np.einsum("cr,r->c", strays, abs(second - first))) / len(a.y)
    return a.counts[0].sum(axis=1) / a.counts[1].sum(axis=1)


def balanced_accuracy(a: Scored) -> Array:
    right, actual, _ = a.counts
    return (right / np.where(actual > 0, actual, 1)).sum(axis=1) / (actual > 0).sum(axis=1)


def precision(a: Scored) -> Array:
    return a.share(a.counts[0], a.counts[2])


def recall(a: Scored) -> Array:
    return a.share(a.counts[0], a.counts[1])


def f1(a: Scored) -> Array:
    return a.share(2 * a.counts[0], a.counts[1] + a.counts[2])


def _over_thresholds(a: Scored, area: Callable[[Array, Array], Array]) -> Array:
    """The mean `area` of the classes. Each row is a threshold, and `area` gets the hits and false alarms at each."""
    assert a.predicted.scores is not None
    weights, areas = np.ones(len(a.y)) if a.weights is None else a.weights, []
    for label in range(a.classes) if a.positive is None else [a.positive]:
        inside, outside = weights * (a.y == label), weights * (a.y != label)
        if inside.any() and outside.any():
            order = np.argsort(-a.predicted.scores[:, :, label], axis=1)
            ranked = np.take_along_axis(a.predicted.scores[:, :, label], order, axis=1)
            # Rows with equal scores pass a threshold together, with the last of them.
            last = np.diff(ranked, append=np.nan) != 0
            passed = (np.maximum.accumulate(side[order].cumsum(axis=1) * last, axis=1) for side in (inside, outside))
            areas.append(area(*passed))
    return np.mean(areas, axis=0) if areas else np.full(len(a.predicted.values), np.nan)


def roc_auc(a: Scored) -> Array:
    """The chance that a row of the class outranks a row of another."""

    def area(hits: Array, alarms: Array) -> Array:
        middle = hits - np.diff(hits, prepend=0) / 2
        return (np.diff(alarms, prepend=0) * middle).sum(axis=1) / (hits[:, -1] * alarms[:, -1])

    return _over_thresholds(a, area)


def average_precision(a: Scored) -> Array:
    def area(hits: Array, alarms: Array) -> Array:
        return (np.diff(hits, prepend=0) * hits / np.where(hits > 0, hits + alarms, 1)).sum(axis=1) / hits[:, -1]

    return _over_thresholds(a, area)


def log_loss(a: Scored) -> Array:
    assert a.predicted.scores is not None
    given = a.predicted.scores[:, np.arange(len(a.y)), a.y]
    return np.abs(a.mean(np.log(np.clip(given, np.finfo(float).eps, 1))))


def mean_squared_error(a: Scored) -> Array:
    return a.squared_error


def root_mean_squared_error(a: Scored) -> Array:
    return np.sqrt(a.squared_error)


def mean_absolute_error(a: Scored) -> Array:
    errors = a.mean(np.abs(a.predicted.values - a.y))
    return errors if a.truth else np.where(a.squared_error == 0, 0, errors)


def r2(a: Scored) -> Array:
    variance = a.truth.values.var() + a.truth.noise_variance if a.truth else a.mean((a.y - a.mean(a.y)) ** 2)
    return 1 - a.squared_error / variance if variance > 0 else np.full(len(a.squared_error), np.nan)


@dataclass(frozen=True)
class Metric:
    id: str
    task: Task
    compute: Callable[[Scored], Array]
    # For a score, its value when nothing is wrong. None for a metric that is an error already.
    perfect: float | None = 1
    needs_scores: bool = False
    needs_probabilities: bool = False
    uses_positive: bool = False
    # Always answering "positive" scores well on these, so they cannot tell whether there is a signal.
    one_sided: bool = False

    def _say(self, key: str) -> str:
        return say(f"metrics.{self.id if self.id in METRICS else 'scorer'}.{key}", name=self.id)

    @property
    def name(self) -> str:
        return self._say("name")

    @property
    def about(self) -> str:
        return self._say("about")

    @property
    def error_name(self) -> str:
        """The name of what `error` gives."""
        return self._say("error" if self.higher_is_better else "name")

    @property
    def higher_is_better(self) -> bool:
        return self.perfect is not None

    @property
    def judge(self) -> "Metric":
        """The metric by which a model must beat the constant predictor."""
        return METRICS["balanced-accuracy"] if self.one_sided else self

    def error(self, values: Values) -> Values:
        """`values` turned so that lower is better and zero is perfect. It also turns them back."""
        return values if self.perfect is None else self.perfect - values

    def gap(self, train: Array, test: Array) -> Array:
        """Positive when test is worse."""
        return train - test if self.higher_is_better else test - train

    def ratio(self, train: Array, test: Array) -> Array:
        """1 means no overfitting, and lower is worse. NaN where it has no meaning."""
        # A score that is perfect at zero, as scikit-learn's "neg_" ones are, is an error with its sign turned.
        above, below = (test, train) if self.perfect else (self.error(train), self.error(test))
        return np.divide(above, below, out=np.full(np.shape(above), np.nan), where=(below > 0) & (above >= 0))

    @property
    def ratio_formula(self) -> str:
        return say("metrics.ratio-of-scores" if self.perfect else "metrics.ratio-of-errors", metric=self.name)

    @property
    def gap_formula(self) -> str:
        return say("metrics.gap-of-scores" if self.higher_is_better else "metrics.gap-of-errors", metric=self.name)

    def show(self, value: float) -> str:
        if self.perfect == 1 and -10 < value <= 1:
            return f"{round(value, 3) + 0.0:.3f}".replace("-", "−")
        return number(value)


METRICS = {
    metric.id: metric
    for metric in (
        Metric("accuracy", "classification", accuracy),
        Metric("balanced-accuracy", "classification", balanced_accuracy),
        Metric("precision", "classification", precision, uses_positive=True, one_sided=True),
        Metric("recall", "classification", recall, uses_positive=True, one_sided=True),
        Metric("f1", "classification", f1, uses_positive=True, one_sided=True),
        Metric("roc-auc", "classification", roc_auc, needs_scores=True, uses_positive=True),
        Metric("average-precision", "classification", average_precision, needs_scores=True, uses_positive=True),
        Metric("log-loss", "classification", log_loss, None, needs_scores=True, needs_probabilities=True),
        Metric("mse", "regression", mean_squared_error, None),
        Metric("rmse", "regression", root_mean_squared_error, None),
        Metric("mae", "regression", mean_absolute_error, None),
        Metric("r2", "regression", r2),
    )
}


def metrics_for(task: Task, probabilities: bool = True) -> dict[str, Metric]:
    return {id: m for id, m in METRICS.items() if m.task == task and (probabilities or not m.needs_probabilities)}


def loss_metric(task: Task) -> Metric:
    """The metric whose error the bias and variance add up to."""
    return METRICS["accuracy" if task == "classification" else "mse"]
