"""Remarks that a chart needs, so that a surprising number is not taken for a wrong one."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from ..data.base import Dataset
from ..data.table import Table
from ..experiments.result import Result
from ..experiments.rounds import TEST, TRAIN
from ..experiments.tally import ROUNDS_BEFORE_BARS
from ..words import capital, counted, listed
from .answers import loss_name


def data_notes(data: Dataset) -> list[str]:
    if not isinstance(data, Table):
        return []
    lone = [f"“{name}”" for name, count in zip(data.classes, data.class_counts, strict=True) if count == 1]
    if not lone:
        return []
    subject = f"Class {lone[0]} has only one row" if len(lone) == 1 else f"Classes {listed(lone)} have one row each"
    if data.times is not None:
        return [f"{subject}, which cannot be both learnt and tested. It goes where its date puts it."]
    return [f"{subject}. Such a row is kept among the training rows in every round, and is never tested."]


def trouble_notes(result: Result) -> list[str]:
    """Fits that failed or did not converge, by what went wrong."""
    struck: dict[str, list[tuple[str, int]]] = defaultdict(list)
    for name, counter in zip(result.names, result.troubles, strict=True):
        for trouble, rounds in counter.items():
            struck[trouble].append((name, rounds))
    notes = []
    for trouble, cases in struck.items():
        what, _, reason = trouble.partition(": ")
        counts = {rounds for _, rounds in cases}
        often = f"{'up to ' if len(counts) > 1 else ''}{counted(max(counts), 'round')}"
        outcome = f"Those rounds are left out. The reason: {reason}" if reason else "It is scored where it stopped."
        notes.append(f"The fit {what} for {_some([name for name, _ in cases])}, in {often}. {outcome}")
    return notes


def training_error_note(result: Result, i: int) -> str | None:
    setting, errors = result.settings[i], result.errors(TRAIN, result.loss)[:, i]
    one_neighbour = setting.params.get("n_neighbors") == 1
    if not result.usable[i]:
        return None
    if np.nanmax(errors) > 1e-12:
        if not one_neighbour:
            return None
        return (
            "Training error is above zero even at k = 1, because some rows have the same features but different "
            "targets. A row's nearest neighbour may then be its twin."
        )
    if one_neighbour:
        return "Training error is zero at k = 1, because every training row is its own nearest neighbour."
    return (
        f"Training error is zero at {result.names[i]}, because the model is flexible enough to reproduce every "
        "training row. That alone says nothing about new rows."
    )


def ratio_notes(result: Result) -> list[str]:
    undefined: dict[str, list[str]] = defaultdict(list)
    for i in np.flatnonzero(np.isnan(result.ratio) & result.usable).tolist():
        undefined[result.metric.why_no_ratio(result.train[i], result.test[i])].append(result.names[i])
    notes = [
        f"There is no ratio for {_some(names)}, because {why}. The gap still holds." for why, names in undefined.items()
    ]
    if (result.ratio > 1.005).any():
        notes.append("A ratio above 1 means that the test rows scored better than the training rows.")
    return notes


HALF_SIZE = (
    "A table cannot tell bias from noise. Its parts come from pairs of fits on disjoint halves, so they describe "
    "a model trained on half the rows."
)
NEGATIVE_VARIANCE = "when most fits are wrong at a point, one that strays is right."


def _misleading_halves(result: Result) -> list[str]:
    if not (names := result.named(result.halves_mislead)):
        return []
    return [f"Halving the rows does great harm to {_some(names)}, so there the parts say little about the full fit."]


def sum_notes(result: Result) -> list[str]:
    """For the decomposition written as a sum."""
    notes = [] if result.data.truth else [HALF_SIZE, *_misleading_halves(result)]
    if result.data.classes and (result.parts.variance < 0).any():
        notes.append(f"Variance is negative where it helps: {NEGATIVE_VARIANCE}")
    return notes


def parts_notes(result: Result) -> list[str]:
    """For the decomposition drawn as bars."""
    loss, notes = loss_name(result), []
    if not result.data.truth:
        notes += [f"{HALF_SIZE} The diamonds show the full-size test {loss}.", *_misleading_halves(result)]
    elif np.isnan(result.parts.variance).all() and not result.finished:
        notes.append(f"The bars wait for {min(ROUNDS_BEFORE_BARS, result.plan.rounds)} rounds.")
    if result.metric != result.loss:
        notes.append(f"The bars split the {loss}, not the {result.metric.name}.")
    if result.data.classes and (result.parts.variance < -1e-4).any():
        notes.append(f"Variance is negative, and drawn below zero, where it helps: {NEGATIVE_VARIANCE}")
    return notes


def missing_score_note(result: Result) -> str | None:
    lacking = np.isnan(result.by_round(TEST)).all(axis=1) & ~np.isnan(result.by_round(TEST, result.loss)).all(axis=1)
    if not lacking.any():
        return None
    return (
        f"{capital(result.metric.name)} has no value in {counted(int(lacking.sum()), 'round')}, whose test rows "
        "lack a class or do not vary. The means use the other rounds."
    )


def general_notes(result: Result) -> list[str]:
    missing = missing_score_note(result)
    return [*data_notes(result.data), *trouble_notes(result), *([missing] if missing else [])]


def _some(names: Sequence[str]) -> str:
    return listed(names if len(names) <= 4 else [*names[:3], f"{len(names) - 3} more"])
