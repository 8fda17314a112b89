"""Any frame or array as a `Table`, with a note of everything that was done to it."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import replace
from typing import Any, get_args

import numpy as np
import pandas as pd

from ..arrays import Array, Task
from ..data.base import Feature
from ..data.table import Source, Table
from ..errors import InputError
from ..words import named, quoted, say
from .cells import as_text, known_column
from .columns import summarise
from .convert import Conversion, Treatment, Values, conversion, convert
from .frames import Frame, part_of
from .given import Given, gather
from .labels import Rows, as_categories
from .questions import Ambiguous
from .rows import row_encoder
from .splits import choose_split
from .target import as_target, check_target, own_labels
from .values import typing_notes

MIN_ROWS, MIN_TEST_ROWS = 10, 2
# A column's name, or a value for each row.
ColumnOrValues = Hashable | Iterable[object]


def table(
    frame: Frame,
    target: ColumnOrValues,
    *,
    features: Iterable[Hashable] | None = None,
    task: Task | None = None,
    types: Mapping[Any, str] | None = None,
    groups: ColumnOrValues | None = None,
    time: ColumnOrValues | None = None,
    test: "Frame | tuple[Frame, Iterable[object]] | ColumnOrValues | None" = None,
    weights: ColumnOrValues | None = None,
    copies_together: bool | None = None,
    missing: Mapping[Any, bool] | None = None,
    merge: Mapping[Any, bool] | None = None,
    bounds: Treatment | None = None,
    codes: Treatment | None = None,
    decimal: str | None = None,
    day_first: bool | None = None,
    name: str | None = None,
) -> Table:
    """Prepare an array, or a pandas or Polars frame, for predicting `target`. The `notes` list what was done.

    `target`, `groups`, `time` and `weights` are each a column's name or a value for each row. Rows with the same
    value in `groups` stay on one side of a split; with `time`, the latest rows are the test rows. Both are found
    by default, and `False` switches that off. `test` is a frame, a pair `(X, y)`, or a column that marks rows.
    Equal rows stay together unless chance explains them, or as `copies_together` says.

    `types` maps columns to "number", "category" or "date". `missing` and `merge` say for a column whether words
    such as NA are missing values, and whether like spellings are one label. `bounds` (>100) and `codes` (-200)
    are "number" or "missing". These two, `decimal` and `day_first` answer an `Ambiguous` error.
    """
    if task not in (None, *get_args(Task)):
        raise InputError(say("prepare.no-such-task", task=task))
    if copies_together not in (None, True, False):
        raise InputError(say("prepare.not-a-flag", option="copies_together", value=copies_together))
    roles = {"groups": groups, "time": time, "weights": weights}
    roles = {option: value for option, value in roles.items() if value is not None and value is not False}
    test = None if test is False else test
    if "time" in roles and ("groups" in roles or test is not None):
        raise InputError(say("prepare.groups-and-time") if test is None else say("prepare.test-and-time"))
    given = gather(frame, {"target": target, **roles}, test)
    goal = given.roles["target"]
    if len(given.columns) == 1:
        raise InputError(say("prepare.one-column", column=quoted(goal)))
    attrs = getattr(frame, "attrs", {})
    notes = list(attrs.get("notes", ()))
    for second in given.frames[1:]:
        more = getattr(second, "attrs", {}).get("notes", ())
        notes += [say("prepare.test-note", note=note) for note in more if note not in notes]

    how = conversion(frame, given.columns, types, missing, merge, bounds, codes, decimal, day_first)
    learnt = slice(None) if given.is_test is None else ~given.is_test
    columns = convert(given.columns, how, learnt)
    if task == "regression" and columns[goal].type == "category":
        columns[goal] = _as_amounts(goal, given.columns[goal], how)
    elif task is None and how.hints.types.get(goal) == "number":
        task = "regression"
    check_target(goal, columns[goal], how)
    kept = _complete_rows(columns, given, notes)
    reasons = {column.name: column.left_out for column in summarise(columns, learnt)}
    if not kept.all():
        for column, values in columns.items():
            columns[column] = replace(values, data=values.data[kept])
    is_test = None if given.is_test is None else given.is_test[kept]
    train = slice(None) if is_test is None else ~is_test

    y, classes = as_target(goal, columns[goal], train, task, notes)
    found = {"groups": groups is None, "time": time is None}
    split = choose_split(columns, reasons, given, found, y if classes else None, is_test, copies_together)
    apart = {column for option, column in given.roles.items() if option != "time"}.union(given.added)
    if features is None:
        offered = {column: reason for column, reason in reasons.items() if column not in {*apart, split.group_column}}
        chosen = _default_features(columns, offered, train, notes)
        hidden = given.added if goal in given.added else apart
        own = [column for column in columns if column not in hidden]
    else:
        chosen = own = _named_features(features, given, columns, train)
    used = [column for column in (goal, *chosen, split.group_column, split.time_column) if column is not None]
    notes += _column_notes({column: columns[column] for column in used}, codes)
    inputs, X = _inputs({feature: columns[feature] for feature in chosen}, train, notes)
    labels = own_labels(given.columns[goal][kept], y) if classes else y
    return Table(
        X,
        y,
        inputs,
        goal,
        classes,
        name=name or attrs.get("name") or Table.name,
        notes=tuple(dict.fromkeys([*notes, *split.notes])),
        groups=split.groups,
        times=split.times,
        row_numbers=None if kept.all() else np.flatnonzero(kept) + 1,
        group_column=split.group_column,
        time_column=split.time_column,
        split_found=split.found,
        date_columns=split.date_columns,
        test_rows=is_test,
        weights=_weights(given.roles["weights"], columns, kept, train) if "weights" in given.roles else None,
        source=Source(part_of(given.frames, own, kept), labels),
        encode_rows=row_encoder(inputs, columns, how, own),
    )


def _as_amounts(name: str, column: pd.Series, how: Conversion) -> Values:
    try:
        return convert({name: column}, replace(how, hints=replace(how.hints, types={name: "number"})))[name]
    except Ambiguous:
        raise
    except InputError:
        raise InputError(say("prepare.regression-on-labels", column=quoted(name))) from None


def _complete_rows(columns: Mapping[str, Values], given: Given, notes: list[str]) -> Array:
    needed = [given.roles[option] for option in ("target", "time") if option in given.roles]
    kept = np.ones(len(columns[needed[0]].data), dtype=bool)
    for name in needed:
        lacking = kept & np.isnan(columns[name].data)
        if lacking.any():
            notes.append(say("prepare.dropped", count=lacking.sum(), column=quoted(name)))
        kept &= ~lacking
    tested = 0 if given.is_test is None else (kept & given.is_test).sum()
    if kept.sum() - tested < MIN_ROWS:
        raise InputError(say("prepare.few-rows", count=kept.sum() - tested, columns=named(needed), least=MIN_ROWS))
    if given.is_test is not None:
        if tested < MIN_TEST_ROWS:
            raise InputError(say("prepare.few-test-rows", column=named(needed), least=MIN_TEST_ROWS))
        notes.append(say("prepare.test-rows", count=tested))
    return kept


def _default_features(
    columns: Mapping[str, Values], reasons: Mapping[str, str | None], train: Rows, notes: list[str]
) -> list[str]:
    by_reason = defaultdict(list)
    for name, reason in reasons.items():
        # Dropping rows can leave a column with one value.
        varies = pd.Series(columns[name].data[train]).nunique(dropna=columns[name].type != "category") > 1
        by_reason[reason or (None if varies else "one value")].append(name)
    chosen = by_reason.pop(None, [])
    left_out = [
        say("prepare.left-out", reason=say(f"columns.left-out.{reason}"), columns=named(names))
        for reason, names in by_reason.items()
    ]
    if not chosen:
        raise InputError(" ".join([say("prepare.no-features"), *left_out]))
    notes += left_out
    return chosen


def _named_features(
    features: Iterable[Hashable], given: Given, columns: Mapping[str, Values], train: Rows
) -> list[str]:
    labels = features if isinstance(features, Iterable) and not isinstance(features, str) else [features]
    chosen = list(dict.fromkeys(map(given.known, labels)))
    if not chosen:
        raise InputError(say("prepare.none-chosen"))
    for name in chosen:
        if name == given.roles["target"]:
            raise InputError(say("prepare.target-as-feature", column=quoted(name)))
        known_column(name, [column for column in columns if column not in given.added])
        if np.isnan(columns[name].data[train]).all():
            raise InputError(say("prepare.empty-feature", column=quoted(name)))
    return chosen


def _column_notes(columns: Mapping[str, Values], codes: Treatment | None) -> list[str]:
    notes = [note for values in columns.values() for note in values.notes]
    notes += typing_notes({name: values.typed for name, values in columns.items() if values.typed})
    for code in sorted({values.code for values in columns.values() if values.code is not None}):
        names = [name for name, values in columns.items() if values.code == code]
        notes.append(say(f"columns.codes.{codes or 'doubtful'}", value=as_text(code), columns=named(names)))
    return notes


def _inputs(columns: Mapping[str, Values], train: Rows, notes: list[str]) -> tuple[tuple[Feature, ...], Array]:
    X = np.empty((len(next(iter(columns.values())).data), len(columns)))
    features, remarks = [], defaultdict[str, list[str]](list)
    for position, (name, values) in enumerate(columns.items()):
        data, categories, pooled = (
            as_categories(values.data, values.labels.names, train)
            if values.type == "category"
            else (values.data, (), False)
        )
        X[:, position] = data
        features.append(Feature(name, name, categories))
        for remark, holds in (
            ("pooled", pooled),
            ("days", values.type == "date"),
            ("gaps", np.isnan(values.data).any()),
        ):
            remarks[remark] += [name] if holds else []
    notes += [say(f"prepare.inputs.{remark}", columns=named(names)) for remark, names in remarks.items() if names]
    return tuple(features), X


def _weights(name: str, columns: Mapping[str, Values], kept: Array, train: Rows) -> Array:
    if columns[name].type != "number":
        raise InputError(say("prepare.weights-not-numbers", column=quoted(name)))
    weights = columns[name].data.astype(float)
    if len(bad := np.flatnonzero(kept)[~(weights >= 0)]):
        raise InputError(say("prepare.bad-weight", column=quoted(name), row=bad[0] + 1))
    if not weights[train].any() or not (isinstance(train, slice) or weights[~train].any()):
        raise InputError(say("prepare.no-weight", column=quoted(name)))
    return weights
