"""What a fit is given, and what it returns."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.compose import TransformedTargetRegressor
from sklearn.exceptions import ConvergenceWarning
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import has_fit_parameter

from ..arrays import Array, Predictions

# Few enough to stay in the processor's cache.
CELLS_AT_ONCE = 2**16


@dataclass(frozen=True)
class FitData:
    """Fit on `X` and `y`, and predict `query`. The inputs are encoded, unless the estimator is the owner's."""

    X: Array
    y: Array
    query: Array
    classes: int  # 0 for regression
    wants_scores: bool = False
    weights: Array | None = None
    # For an estimator that takes the owner's labels: each class as they write it.
    labels: Array | None = None
    # A fit on half of the rows is never shown. It must behave as the estimator does, but need not match it row by row.
    half: bool = False

    def fitted(self, estimator: BaseEstimator) -> BaseEstimator:
        weights = {} if self.weights is None else {str(weight_argument(estimator)): self.weights}
        estimator.fit(self.X, self.y if self.labels is None else self.labels[self.y], **weights)
        return estimator

    @cached_property
    def seen(self) -> Array | None:
        """The classes that the training rows have. None for regression."""
        return np.flatnonzero(np.bincount(self.y)) if self.classes else None

    @property
    def seen_count(self) -> int:
        return 0 if self.seen is None else len(self.seen)

    @cached_property
    def targets(self) -> Array:
        """`y`, with each class as its position among those `seen`."""
        return self.y if self.seen is None else self.seen.searchsorted(self.y)

    def from_output(self, output: Array) -> Predictions:
        """One candidate's predictions from its raw output: numbers, or a score for each class `seen`."""
        if not self.classes:
            return Predictions(output.reshape(1, -1))
        output = _column_a_class(output)
        return self.from_winners(output.argmax(axis=1), output)

    def from_winners(self, winners: Array, scores: Array | None) -> Predictions:
        """Of one candidate or of several, from positions among the classes `seen` and the scores of those."""
        assert self.seen is not None
        wanted = self._scores(scores, self.seen) if self.wants_scores and scores is not None else None
        return Predictions(self.seen.astype(np.int8).take(np.atleast_2d(winners)), wanted)

    def from_estimator(self, estimator: BaseEstimator) -> Predictions:
        predicted = np.asarray(estimator.predict(self.query)).ravel()
        if not self.classes:
            return Predictions(predicted.astype(float)[None])
        codes = self._codes(predicted)[None]
        if not self.wants_scores:
            return Predictions(codes)
        score = getattr(estimator, "predict_proba", None) or getattr(estimator, "decision_function", None)
        if score is None:
            return Predictions(codes, np.eye(self.classes)[codes])
        return Predictions(codes, self._scores(_column_a_class(score(self.query)), self._codes(estimator.classes_)))

    def _codes(self, labels: Array) -> Array:
        return (labels if self.labels is None else (labels[:, None] == self.labels).argmax(axis=1)).astype(np.int8)

    def constant(self, value: float, candidates: int = 1) -> Predictions:
        values = np.full((candidates, len(self.query)), value, np.int8 if self.classes else float)
        return Predictions(values, np.eye(self.classes)[values] if self.classes and self.wants_scores else None)

    def _scores(self, output: Array, seen: Array) -> Array:
        scores = np.zeros((*output.shape[:-1], self.classes))
        scores[..., seen] = output
        return scores.reshape(-1, *scores.shape[-2:])


def refit(estimators: Sequence[BaseEstimator], problem: FitData) -> Iterator[Predictions]:
    return (problem.from_estimator(problem.fitted(estimator)) for estimator in estimators)


def blocks(rows: Array, cells_a_row: int) -> Iterator[Array]:
    step = max(CELLS_AT_ONCE // cells_a_row, 64)
    return (rows[start : start + step] for start in range(0, len(rows), step))


def unwrapped(
    models: Sequence[BaseEstimator], problem: FitData
) -> tuple[Sequence[BaseEstimator], Array, Callable[[Predictions], Predictions]]:
    """The models without any wrapper that scales their target, their targets, and the way back from those."""
    if not isinstance(models[0], TransformedTargetRegressor):
        return models, problem.targets, lambda predicted: predicted
    scaler = models[0].transformer
    y = scaler.fit_transform(problem.y[:, None])[:, 0]
    return [m.regressor for m in models], y, lambda scaled: Predictions(scaled.values * scaler.scale_ + scaler.mean_)


def weight_argument(estimator: BaseEstimator) -> str | None:
    """The argument by which `fit` takes sample weights, if it does."""
    if isinstance(estimator, Pipeline):
        step, last = estimator.steps[-1]
        return (name := weight_argument(last)) and f"{step}__{name}"
    if isinstance(estimator, TransformedTargetRegressor):
        return weight_argument(estimator.regressor)
    return "sample_weight" if has_fit_parameter(estimator, "sample_weight") else None


def _column_a_class(output: Array) -> Array:
    """With two classes, a decision function has one column."""
    return np.column_stack([-output, output]) if output.ndim == 1 else output


class Unconverged(ConvergenceWarning):
    """From a shared fit in which only the candidates at `positions` did not converge."""

    def __init__(self, positions: Sequence[int]) -> None:
        super().__init__(positions)
        self.positions = positions
