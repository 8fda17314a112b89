"""Rough seconds for one fit on `n` rows and its predictions. They plan work, and never change a result."""

import math

from .model import Params
from .params import DataProfile
from .svm import MOST_KERNEL_ROWS


def neighbours(p: Params, profile: DataProfile, n: int) -> float:
    return 1e-3 + n * n * (5e-9 + 6e-11 * profile.width) + 2e-8 * n * p["n_neighbors"] * max(profile.classes, 1)


def _growth(n: int, columns: float, depth: int | None) -> float:
    return 5e-8 * n * columns * min(depth or math.inf, 1.4 * math.log2(n + 1))


def tree(p: Params, profile: DataProfile, n: int) -> float:
    return 4e-4 + _growth(n, 0.8 * profile.width, p["max_depth"])


def forest(p: Params, profile: DataProfile, n: int) -> float:
    columns = p.get("max_features") or profile.width
    columns = math.sqrt(profile.width) if columns == "sqrt" else columns
    return p["n_estimators"] * (7e-5 + _growth(n, 0.5 * columns, p["max_depth"]))


def boosting(p: Params, profile: DataProfile, n: int) -> float:
    trees = p["n_estimators"] * (profile.classes if profile.classes > 2 else 1)
    # A tree for classes also needs a step for each leaf, and a generator has many test rows.
    beside = 6e-5 + 6e-5 * bool(profile.classes) + 3e-5 * (not profile.of_table)
    return trees * (beside + _growth(n, 1.2 * profile.width, p["max_depth"]))


def hist_boosting(p: Params, profile: DataProfile, n: int) -> float:
    trees = p["max_iter"] * (profile.classes if profile.classes > 2 else 1)
    leaves = min(p["max_leaf_nodes"], 1 + 0.7 * n / p["min_samples_leaf"])
    splitting = leaves * (1.5e-5 + 1.5e-6 * profile.width) + n * math.log2(1 + leaves) * (2e-8 + 6e-10 * profile.width)
    return 5e-3 + 2e-7 * n * profile.width + trees * (1.5e-4 + splitting)


def svm(p: Params, profile: DataProfile, n: int) -> float:
    cell = 2e-8 + (2e-10 if n <= MOST_KERNEL_ROWS else 5e-10) * profile.width
    # The solver's time grows with C, and sooner for a regression.
    return 1e-3 + n * n * cell * (1 + p["C"] / (80 if profile.classes else 40))


def network(p: Params, profile: DataProfile, n: int) -> float:
    return p["max_iter"] * (5e-5 + n * (2e-7 + p["hidden_layer_sizes"] * (3e-9 + 1e-10 * profile.width)))


def linear(p: Params, profile: DataProfile, n: int) -> float:
    return 1e-3 + n * profile.width * (3e-8 + 5e-10 * profile.width) * max(profile.classes / 2, 1)


def logistic(p: Params, profile: DataProfile, n: int) -> float:
    return 1.5e-3 + 1e-7 * n * profile.width * max(profile.classes / 2, 1)


def gaussian(p: Params, profile: DataProfile, n: int) -> float:
    return linear(p, profile, n) + 1e-10 * profile.classes * profile.width**3


def lasso(p: Params, profile: DataProfile, n: int) -> float:
    return 10 * linear(p, profile, n)


def _least_squares(n: int, terms: int) -> float:
    return 1e-3 + n * terms * (2e-8 + 7e-10 * min(n, terms))


def polynomial(p: Params, profile: DataProfile, n: int) -> float:
    return _least_squares(n, math.comb(profile.width + p["degree"], p["degree"]))


def random_features(p: Params, profile: DataProfile, n: int) -> float:
    # A generator has far more test rows than training rows.
    return _least_squares(n, p["width"]) + 4e-5 * p["width"] * (not profile.of_table)
