"""A finite table of rows, ready for rounds."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from sklearn.utils import _safe_indexing  # public, despite its name

from ..arrays import Array
from ..errors import InputError
from ..fingerprint import fingerprint
from ..words import say
from .base import Dataset, Feature, Rows
from .splitting import stratified_order

OWN_TABLE = "your-table"
BY_ROW = ("X", "y", "groups", "times", "test_rows", "weights")


@dataclass(frozen=True)
class Source:
    """The owner's columns and labels, untouched, for their own estimators."""

    X: object
    y: Array


@dataclass(frozen=True, eq=False, repr=False)
class Table(Dataset):
    """`X` holds floats: a missing number is NaN, and a missing category is a category of its own."""

    X: Array
    y: Array
    features: tuple[Feature, ...]
    target: str
    classes: tuple[str, ...] = ()
    id: str = OWN_TABLE
    name: str = say("data.own-name")
    about: str = say("data.own-about")
    scale: bool = True
    # Everything that was done to the rows and columns, a sentence each.
    notes: tuple[str, ...] = ()
    # Rows with the same integer here stay on one side of every split.
    groups: Array | None = None
    # If given, the rows with the largest values here are the test rows.
    times: Array | None = None
    # If given, the rows that are true here are the test rows.
    test_rows: Array | None = None
    weights: Array | None = None
    # Each row's number in the source, from 1, if rows were dropped.
    row_numbers: Array | None = None
    # The column behind `groups` or `times`, and whether it was found and not named.
    group_column: str | None = None
    time_column: str | None = None
    split_found: bool = False
    # Other columns that could put the rows in order of time.
    date_columns: tuple[str, ...] = ()
    source: Source | None = None
    # Turns new raw rows into the form of `X`.
    encode_rows: Callable[[object], Array] | None = None
    # A cache for the splitter, which must otherwise try every round to learn this.
    fewest_rows: dict[tuple[int, int, float], int] = field(default_factory=dict, init=False)

    def __repr__(self) -> str:
        return f"<Table {self.name!r}: {len(self.y):,} × {len(self.features)}, {self.task}>"

    @cached_property
    def fingerprint(self) -> str:
        names = repr((self.id, [*map(vars, self.features)], self.target, self.classes))
        return fingerprint(names, self.row_numbers, *(getattr(self, name) for name in BY_ROW))

    @property
    def reference_rows(self) -> tuple[Array, Array]:
        return self.X, self.y

    @property
    def rows(self) -> Rows:
        return Rows(self.X, self.y, np.arange(len(self.y)), self.groups, self.weights)

    @property
    def strata(self) -> Array:
        return self.y if self.classes else np.zeros(len(self.y), dtype=int)

    @property
    def weighted(self) -> bool:
        return self.weights is not None

    @property
    def source_rows(self) -> Array:
        return np.arange(1, len(self.y) + 1) if self.row_numbers is None else self.row_numbers

    @cached_property
    def own_labels(self) -> Array:
        if self.source is None:
            return super().own_labels
        return self.source.y[[np.argmax(self.y == label) for label in range(len(self.classes))]]

    def own_columns(self, rows: Rows) -> object:
        if self.source:
            return _safe_indexing(self.source.X, rows.positions)
        import pandas as pd

        columns = zip(self.features, rows.X.T, strict=True)
        return pd.DataFrame({f.name: np.take(f.categories, x.astype(int)) if f.categories else x for f, x in columns})

    def with_features(self, names: Sequence[str]) -> "Table":
        known = [feature.name for feature in self.features]
        wanted = [names] if isinstance(names, str) else list(dict.fromkeys(names))
        if not wanted:
            raise InputError(say("data.no-features"))
        for name in wanted:
            if name not in known:
                raise InputError(say("data.no-feature", value=name, known=", ".join(known)))
        columns = [known.index(name) for name in wanted]
        features = tuple(self.features[i] for i in columns)
        return replace(self, X=self.X[:, columns], features=features, source=None, encode_rows=None)

    def sample(self, rows: int) -> "Table":
        """A stratified sample, the same every time. Groups are taken whole, but for the last."""
        if rows >= len(self.y):
            return self
        strata = self.strata if self.test_rows is None else 2 * self.strata + self.test_rows
        kept = np.sort(stratified_order(strata, self.groups, np.random.default_rng(0))[:rows])
        return self._only(kept, say("data.sample", rows=rows, total=len(self.y)))

    def complete(self) -> "Table":
        """Without the rows that lack a number."""
        kept = np.flatnonzero(~np.isnan(self.X).any(axis=1))
        return self._only(kept, say("data.complete", rows=len(kept), total=len(self.y)))

    def _only(self, kept: Array, note: str) -> "Table":
        return replace(
            self,
            **{name: values[kept] for name in BY_ROW if (values := getattr(self, name)) is not None},
            row_numbers=self.source_rows[kept],
            source=self.source and Source(_safe_indexing(self.source.X, kept), self.source.y[kept]),
            notes=(*self.notes, note),
        )
