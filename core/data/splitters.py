"""The ways to get a round's rows. Only `splitter_for` asks which one applies."""

import warnings
from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral
from typing import Protocol

import numpy as np
from sklearn import model_selection

from ..arrays import Array
from ..errors import InputError, require_whole
from ..fingerprint import fingerprint
from ..words import say
from .base import Dataset, Rows
from .generators import Generator
from .splitting import folds, latest_rows, random_split, stratified_order
from .table import Table

Split = tuple[Array, Array]


class ScikitSplitter(Protocol):
    def split(self, X: object, y: object, groups: object) -> Iterable[Split]: ...


CV = int | ScikitSplitter | Iterable[Split]


@dataclass(frozen=True)
class Round:
    train: Rows
    test: Rows
    # An order of the training rows in which every prefix is stratified. None: they are in one already.
    shuffle: Array | None = None
    # Where every round has the same test rows, a random half of them shows how much luck is in their score.
    resample: Array | None = None

    @property
    def shuffled_train(self) -> Rows:
        return self.train if self.shuffle is None else self.train[self.shuffle]


class Splitter(ABC):
    data: Dataset

    @abstractmethod
    def draw(self, number: int, seed: int) -> Round:
        """The rows of round `number`. They follow from the arguments alone."""

    @abstractmethod
    def sizes(self, rounds: int, seed: int) -> tuple[int, int]:
        """The fewest training rows of any round, and the usual number of test rows."""

    @property
    @abstractmethod
    def overlap(self) -> float:
        """The term added to 1 / rounds in a standard error, because rounds reuse the same rows."""

    @property
    def pool(self) -> int | None:
        """The number of rows from which training rows are drawn at random, if they are."""
        return None

    @property
    def rounds(self) -> int | None:
        """The number of rounds, if the splitter sets it."""
        return None

    @cached_property
    def tested_in_known_groups(self) -> float:
        """The share of the first round's test rows whose group is also trained on. A random draw keeps groups whole."""
        if self.pool or getattr(self.data, "groups", None) is None:
            return 0
        rows = self.draw(0, 0)
        return float(np.isin(np.asarray(rows.test.groups), np.asarray(rows.train.groups)).mean())

    @cached_property
    def fingerprint(self) -> str:
        settings = [getattr(self, name) for name in getattr(self, "__dataclass_fields__", ()) if name != "data"]
        return fingerprint(type(self).__name__, self.data.fingerprint, settings)


@dataclass(frozen=True)
class FreshDraws(Splitter):
    data: Generator

    def draw(self, number: int, seed: int) -> Round:
        X, y = self.data.training_rows(np.random.default_rng([seed, number]))
        truth = self.data.truth
        y_test = self.data.labels(truth.values, np.random.default_rng([seed, number, 1]))
        return Round(Rows(X, y, np.arange(len(y))), Rows(truth.X, y_test, np.arange(len(y_test))))

    def sizes(self, rounds: int, seed: int) -> tuple[int, int]:
        return self.data.n, len(self.data.truth.X)

    @property
    def overlap(self) -> float:
        return 0.0


@dataclass(frozen=True)
class RepeatedHoldout(Splitter):
    data: Table
    test_share: float

    def split(self, number: int, seed: int) -> Split:
        return random_split(self.data.strata, self.data.groups, self.test_share, np.random.default_rng([seed, number]))

    def draw(self, number: int, seed: int) -> Round:
        train, test = self.split(number, seed)
        return Round(self.data.rows[train], self.data.rows[test])

    def sizes(self, rounds: int, seed: int) -> tuple[int, int]:
        # Without groups, every round has the same sizes.
        key = (1, 0, self.test_share) if self.data.groups is None else (rounds, seed, self.test_share)
        if key not in self.data.fewest_rows:
            self.data.fewest_rows[key] = min(len(self.split(number, seed)[0]) for number in range(key[0]))
        return self.data.fewest_rows[key], round(self.test_share * len(self.data.y))

    @property
    def overlap(self) -> float:
        return self.test_share / (1 - self.test_share)  # Nadeau and Bengio's term

    @property
    def pool(self) -> int:
        return len(self.data.y)


@dataclass(frozen=True, eq=False)
class FixedTestSet(Splitter):
    data: Table
    tested: Array

    def draw(self, number: int, seed: int) -> Round:
        rng = np.random.default_rng([seed, number])
        train, test = self.data.rows[~self.tested], self.data.rows[self.tested]
        return Round(train, test, _shuffle(self.data, train, rng), _half(self.data, test, rng))

    def sizes(self, rounds: int, seed: int) -> tuple[int, int]:
        return int((~self.tested).sum()), int(self.tested.sum())

    @property
    def overlap(self) -> float:
        return 1.0  # the scores of random halves spread as much as that of the whole is uncertain


@dataclass(frozen=True, eq=False)
class GivenSplits(Splitter):
    """Rows keep their order, so that the fits are the very ones that scikit-learn would make."""

    data: Table
    splits: tuple[Split, ...]
    # The count and the seed, if the splits are the lab's own `folds`.
    folding: tuple[int, int | None] | None = None

    def draw(self, number: int, seed: int) -> Round:
        train, test = (self.data.rows[side] for side in self.splits[number])
        rng = np.random.default_rng([seed, number])
        return Round(train, test, _shuffle(self.data, train, rng))

    def sizes(self, rounds: int, seed: int) -> tuple[int, int]:
        train, test = np.array([[len(side) for side in split] for split in self.splits]).T
        return int(train.min()), round(test.mean())

    @property
    def overlap(self) -> float:
        return sum(len(test) for _, test in self.splits) / sum(len(train) for train, _ in self.splits)

    @property
    def rounds(self) -> int:
        return len(self.splits)


def splitter_for(data: Dataset, test_share: float, cv: CV | None = None, fold_seed: int | None = None) -> Splitter:
    """With a `fold_seed`, a number of folds is cut from shuffled rows. Without, rows keep their order."""
    if isinstance(data, Generator):
        if cv is not None:
            raise InputError(say("data.cv-on-generator", dataset=data.id))
        return FreshDraws(data)
    assert isinstance(data, Table)
    if data.test_rows is not None:
        if cv is not None:
            raise InputError(say("data.cv-and-test-set"))
        return FixedTestSet(data, data.test_rows)
    if cv is not None:
        folding = (require_whole("cv", cv, 2, len(data.y)), fold_seed) if isinstance(cv, Integral) else None
        return GivenSplits(data, _splits(data, cv, folding), folding)
    if data.times is not None:
        return FixedTestSet(data, latest_rows(data.times, test_share))
    return RepeatedHoldout(data, test_share)


def _splits(table: Table, cv: CV, folding: tuple[int, int | None] | None) -> tuple[Split, ...]:
    try:
        y = table.own_labels[table.y] if table.classes else table.y
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", ".*groups.*")  # a plain splitter ignores them, and a finding says so
            warnings.filterwarnings("ignore", "The least populated class")
            if folding:
                splits = folds(table.strata, table.groups, table.times, *folding)
            else:
                X = table.own_columns(table.rows) if hasattr(cv, "split") else None
                splits = model_selection.check_cv(cv).split(X, y, table.groups)
            found = tuple((table.rows.positions[train], table.rows.positions[test]) for train, test in splits)
    except (ValueError, TypeError, IndexError) as error:
        raise InputError(say("data.cv-failed", reason=str(error).rstrip("."))) from None
    if not found or not all(len(train) > 1 and len(test) for train, test in found):
        raise InputError(say("data.cv-empty"))
    return found


def _shuffle(table: Table, rows: Rows, rng: np.random.Generator) -> Array:
    return stratified_order(table.strata[rows.positions], rows.groups, rng)


def _half(table: Table, rows: Rows, rng: np.random.Generator) -> Array:
    return _shuffle(table, rows, rng)[: (len(rows) + 1) // 2]
