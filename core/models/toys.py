"""Estimators that only lessons use. They are kept here, so that a worker need not import the course."""

from typing import Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin

from ..arrays import Array


class FixedLine(RegressorMixin, BaseEstimator):
    """Ignores its training rows."""

    def __init__(self, slope: float, intercept: float) -> None:
        self.slope = slope
        self.intercept = intercept

    def fit(self, X: Array, y: Array) -> Self:
        return self

    def predict(self, X: Array) -> Array:
        return self.slope * X[:, 0] + self.intercept


class NearestInOneColumn(ClassifierMixin, BaseEstimator):
    def __init__(self, column: int = 0) -> None:
        self.column = column

    def fit(self, X: Array, y: Array) -> Self:
        self.x_, self.y_, self.classes_ = X[:, self.column], np.asarray(y), np.unique(y)
        return self

    def predict(self, X: Array) -> Array:
        return self.y_[np.abs(X[:, [self.column]] - self.x_).argmin(axis=1)]
