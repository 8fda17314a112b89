"""Remarks that a chart needs, so that a surprising number is not taken for a wrong one."""

from collections import defaultdict

import numpy as np

from ..data.base import Dataset
from ..diagnosis.contrast import rough
from ..experiments.result import Result
from ..experiments.rounds import TEST, TRAIN
from ..models.configured import Trouble
from ..words import capital, first_few, named, number, quoted, say
from .measures import bias_label

# A test error that is next to none, as a share of the constant predictor's.
EASY = 0.02


def data_notes(data: Dataset) -> list[str]:
    lone = [name for name, count in zip(data.classes, data.class_counts, strict=True) if count == 1]
    if not lone:
        return []
    placed = getattr(data, "times", None) is not None or getattr(data, "test_rows", None) is not None
    return [say("notes.lone-class-placed" if placed else "notes.lone-class", count=len(lone), classes=named(lone))]


def trouble_notes(result: Result) -> list[str]:
    """Fits that failed or did not converge, by what went wrong."""
    struck: dict[Trouble, dict[str, int]] = defaultdict(dict)
    for name, counter in zip(result.names, result.trouble_counts, strict=True):
        for trouble, rounds in counter.items():
            struck[trouble][name] = rounds
    return [
        say(
            "notes.failed" if trouble.failed else "notes.unconverged",
            names=first_few(rounds, 3),
            count=max(rounds.values()),
            reason=trouble.reason,
        )
        for trouble, rounds in struck.items()
    ]


def training_error_note(result: Result, i: int) -> str | None:
    if not result.usable[i]:
        return None
    zero = np.nanmax(result.errors(TRAIN, result.loss)[:, i]) <= 1e-12
    if result.candidates[i].model.params.get("n_neighbors") == 1:
        return say("notes.own-neighbour" if zero else "notes.twins")
    # Where new rows are right as well, the data is easy, and the model need not be flexible at all.
    copies = zero and result.test_loss[i] > EASY * result.constant_loss
    # Log loss stays above zero though every class is right.
    shows = abs(result.metric.error(result.train[i])) <= 1e-6
    return say("notes.no-training-error", name=result.names[i]) if copies and shows else None


def tie_notes(result: Result) -> list[str]:
    """Ties go to one class, so they show in a metric that counts one kind of mistake."""
    if result.judged is result or len(result.data.classes) != 2:
        return []
    parities = {model.params["n_neighbors"] % 2 for model, _ in result.candidates if model.model.id == "knn"}
    return [say("notes.tied-votes", first=quoted(result.data.classes[0]))] if len(parities) == 2 else []


def ratio_notes(result: Result) -> list[str]:
    undefined: dict[str, list[str]] = defaultdict(list)
    for i in np.flatnonzero(np.isnan(result.ratio) & result.usable).tolist():
        negative = result.metric.perfect and min(result.train[i], result.test[i]) < 0
        undefined["negative" if negative else "zero"].append(result.names[i])
    notes = [
        say(f"notes.no-ratio.{why}", names=first_few(names, 3), metric=result.metric.name)
        for why, names in undefined.items()
    ]
    return notes + [say("notes.ratio-above-one")] * bool((result.ratio > 1.005).any())


def parts_notes(result: Result, shown: list[int] | None = None) -> list[str]:
    variance = result.parts.variance[result.usable if shown is None else shown]
    waiting = np.isnan(variance).any()
    unsteady = rough(result)[result.usable if shown is None else shown]
    notes = {
        "bias-with-noise": not result.knows_truth,
        "bars-wait": waiting and result.plan.halves,
        "bars-rough": result.finished and 2 * unsteady.sum() >= len(unsteady) > 0,
        "bars-split-loss": result.metric != result.loss,
        "negative-variance": (variance < -1e-4).any() and result.data.classes,
    }
    return [say(f"notes.{id}", loss=result.loss.error_name, metric=result.metric.name) for id in notes if notes[id]]


def sum_formula(result: Result) -> str:
    words = {"loss": capital(result.loss.error_name), "bias": bias_label(result).lower()}
    return say("notes.sum-of-three" if result.knows_truth else "notes.sum-of-two", **words)


def written_sum(result: Result, i: int) -> str:
    return ": ".join(filter(None, [sum_formula(result), sum_in_numbers(result, i)]))


def sum_in_numbers(result: Result, i: int) -> str:
    """To enough decimals that they add up as printed. Empty while the parts are unknown."""
    values = [float(part[i]) for part in result.parts[: 2 + result.knows_truth]]
    if np.isnan(total := sum(values)):
        return ""
    least = max(0, 2 - int(np.floor(np.log10(total)))) if total > 1e-9 else 3
    decimals = next(
        (d for d in range(least, least + 4) if abs(sum(round(v, d) for v in values) - round(total, d)) < 0.1**d / 2),
        least,
    )
    shown = [number(v) if total > 1e9 else f"{round(v, decimals) + 0.0:,.{decimals}f}" for v in (total, *values)]
    return f"{shown[0]} = {' + '.join(shown[1:])}".replace("+ -", "− ")


def general_notes(result: Result) -> list[str]:
    lacking = np.isnan(result.by_round(TEST)).all(axis=1) & ~np.isnan(result.by_round(TEST, result.loss)).all(axis=1)
    unscored = [say("notes.unscored", metric=result.metric.name, count=int(lacking.sum()))] if lacking.any() else []
    return [*data_notes(result.data), *trouble_notes(result), *unscored]
