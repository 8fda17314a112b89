"""Which rows must stay together in a split, or come last: as named, or as the columns show."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Array
from ..errors import InputError
from ..words import quoted, say
from .convert import Values
from .copies import MIN_GROUPS, with_copies
from .given import Given
from .identifiers import identifier_rank, words_of

DATE_NAME = re.compile(r"(.* )?(date|datetime|timestamp|time stamp)( .*)?")


@dataclass(frozen=True)
class Split:
    group_column: str | None
    time_column: str | None
    groups: Array | None
    times: Array | None
    notes: list[str]
    found: bool
    date_columns: tuple[str, ...]


def choose_split(
    columns: Mapping[str, Values],
    left_out: Mapping[str, str | None],
    given: Given,
    find: Mapping[str, bool],
    classes: Array | None,
    is_test: Array | None,
    copies_together: bool | None,
) -> Split:
    """A named column comes first, then an identifier that repeats, then dates in order."""
    group, time = given.roles.get("groups"), given.roles.get("time")
    free = {name: values for name, values in columns.items() if name not in given.roles.values()}
    dated = [name for name, values in free.items() if is_test is None and _holds_dates(name, values)]
    named = group is not None or time is not None
    notes: list[str] = []
    if not named:
        train = slice(None) if is_test is None else ~is_test
        fewest = 0 if classes is None else 2 * (classes.max() + 1)  # each class needs a group on both sides
        ranks = {name: identifier_rank(name, values, train, fewest) for name, values in free.items() if left_out[name]}
        known = {name: rank for name, rank in ranks.items() if rank is not None}
        group = min(known, key=known.__getitem__, default=None)
        if group is not None and not find["groups"]:
            group, notes = None, [say("splits.not-grouped", column=quoted(group))] * (is_test is None)
    if not named and find["time"] and group is None:
        time = next((name for name in dated if _in_order(columns[name].data, classes)), None)

    times = None if time is None else _times(time, columns[time], notes)
    groups = None if group is None else _groups(group, columns[group].data, notes)
    # A copy of a row is one whatever its number, its weight or its side.
    beside = {*given.added, given.roles.get("weights"), given.roles.get("test")} - {group, time}
    cells = [
        values.data
        for name, values in columns.items()
        if name == given.roles["target"] or (left_out[name] != "row number" and name not in beside)
    ]
    groups = with_copies(cells, groups, copies_together, notes)
    if is_test is not None and groups is not None:
        # The user's own split stands, so nothing can be promised of it.
        shared = np.isin(groups[is_test], groups[~is_test]).sum()
        kind = "copies" if group is None else "groups"
        notes = [say(f"splits.shared.{kind}", column=quoted(group), count=shared)] if shared else []
    found = not named and (group is not None or time is not None)
    return Split(group, time, groups, times, notes, found and is_test is None, tuple(n for n in dated if n != time))


def _groups(name: str, data: Array, notes: list[str]) -> Array:
    codes, values = pd.factorize(data)
    lone = codes < 0
    codes[lone] = len(values) + np.arange(lone.sum())
    if codes.max() + 1 < MIN_GROUPS:
        raise InputError(say("splits.few-groups", column=quoted(name), count=codes.max() + 1, least=MIN_GROUPS))
    notes.append(say("splits.grouped", column=quoted(name), count=len(values)))
    if lone.any():
        notes.append(say("splits.no-group", column=quoted(name), count=lone.sum()))
    return codes


def _times(name: str, values: Values, notes: list[str]) -> Array:
    if values.type == "category":
        raise InputError(say("splits.time-of-labels", column=quoted(name)))
    times = pd.Series(values.data, dtype=float)
    if times.min() == times.max():
        raise InputError(say("splits.one-time", column=quoted(name)))
    notes.append(say("splits.latest", column=quoted(name)))
    if times.hasnans:  # only where the rows were found to be in order
        notes.append(say("splits.no-time", column=quoted(name), count=times.isna().sum()))
    return times.ffill().bfill().to_numpy()


def _holds_dates(name: str, values: Values) -> bool:
    """Also numbers under a name such as "date": years, 20240131, or seconds since 1970."""
    if values.type == "category" or (values.type == "number" and not DATE_NAME.fullmatch(words_of(name))):
        return False
    present = values.data[~np.isnan(values.data)]
    varies = len(present) >= len(values.data) / 2 and present.min() < present.max()
    return bool(varies and (values.type == "date" or present.min() >= 1000))


def _in_order(times: Array, classes: Array | None) -> bool:
    """Rising or falling, but for a few slips or a few series one after another."""
    known = ~np.isnan(times)
    steps = np.diff(times[known])
    rising, falling = (steps > 0).sum(), (steps < 0).sum()
    sizes = np.unique(times[known], return_counts=True)[1]
    if len(sizes) < 5 or sizes.max() > known.sum() / 2 or max(rising, falling) < 0.95 * (rising + falling):
        return False
    # Nothing can be learnt from earlier rows that are all of one class.
    return classes is None or len(np.unique(classes[times <= np.nanquantile(times, 0.6)])) > 1
