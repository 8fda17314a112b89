"""What every dataset offers, and the rows that a fit or a test gets."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Array, Task, Truth


@dataclass(frozen=True)
class Feature:
    """One input. A categorical one is stored as positions in `categories`, which are in sorted order."""

    name: str
    label: str
    categories: tuple[str, ...] = ()


@dataclass(frozen=True)
class Rows:
    """Some of a dataset's rows, not yet encoded."""

    X: Array
    y: Array
    # Which rows of the table they are, or which of a generator's fixed test inputs.
    positions: Array
    # Rows with the same integer here must stay together.
    groups: Array | None = None
    weights: Array | None = None

    def __len__(self) -> int:
        return len(self.X)

    def __getitem__(self, which: slice | Array) -> "Rows":
        return Rows(**{name: values[which] for name, values in vars(self).items() if values is not None})

    @staticmethod
    def join(parts: Sequence["Rows"]) -> "Rows":
        names = [name for name in vars(parts[0]) if all(getattr(part, name) is not None for part in parts)]
        return Rows(**{name: np.concatenate([getattr(part, name) for part in parts]) for name in names})


class Dataset(ABC):
    """Targets are floats for regression, and positions in `classes` for classification."""

    id: str
    name: str
    about: str
    features: tuple[Feature, ...]
    target: str
    classes: tuple[str, ...]
    scale: bool
    notes: tuple[str, ...]
    # Where every axis of its pictures starts and ends, if the rows do not decide.
    extent: tuple[float, float] | None = None

    @property
    def task(self) -> Task:
        return "classification" if self.classes else "regression"

    @property
    def truth(self) -> Truth | None:
        return None

    @cached_property
    def class_counts(self) -> Array:
        """Empty for regression."""
        return np.bincount(self.reference_rows[1], minlength=len(self.classes)) if self.classes else np.empty(0)

    @cached_property
    def uneven(self) -> bool:
        """Whether a model could ignore a class and still have a high accuracy."""
        counts = self.class_counts
        if not len(counts):
            return False
        return bool(counts.max() >= 0.8 * counts.sum() or (counts.max() >= 10 * counts[counts >= 10]).any())

    @property
    def weighted(self) -> bool:
        return False

    @property
    def own_labels(self) -> Array:
        """Each class as the data's owner writes it, for their estimators and scorers."""
        return np.array([int(name) for name in self.classes] if "".join(self.classes).isdecimal() else self.classes)

    def own_columns(self, rows: Rows) -> object:
        """The inputs of `rows` as the data's owner has them."""
        return rows.X

    @property
    @abstractmethod
    def fingerprint(self) -> str:
        """Equal for two datasets only if all their rounds are."""

    @property
    @abstractmethod
    def reference_rows(self) -> tuple[Array, Array]:
        """Inputs and targets that show the data's extent, whatever the round."""
