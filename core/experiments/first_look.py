"""Something to draw while a slow first round is still being fitted: its quickest values, without the halves."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TypeVar

import numpy as np

from ..decomposition import Parts
from .experiment import Experiment
from .record import Record
from .result import Result

R = TypeVar("R", bound=Result)

# A look should take this long, and is taken only if the first round takes so many times longer.
LOOK_SECONDS, WORTH_A_LOOK = 0.04, 1.6


def first_looks(result: Result) -> dict[str, Experiment]:
    """By the key of the experiment that each stands in for. There are at most two, for the ends of a range."""
    if "looks" not in result.memo:
        looks = {experiment.key: _look_at(experiment) for experiment in result.coarse_to_fine[:2]}
        result.memo["looks"] = {key: look for key, look in looks.items() if look}
    found: dict[str, Experiment] = result.memo["looks"]
    return found


def _look_at(experiment: Experiment) -> Experiment | None:
    first_round = replace(experiment, plan=replace(experiment.plan, rounds=1))
    if experiment.plan.rounds == 1 or first_round.seconds < WORTH_A_LOOK * LOOK_SECONDS:
        return None
    look = replace(experiment, plan=replace(first_round.plan, halves=False))
    quickest = sorted(look.values, key=lambda value: replace(look, values=(value,)).seconds)
    options = [replace(look, values=tuple(quickest[:count])) for count in range(1, len(quickest) + 1)] or [look]
    # Some shared fits take about as long for all values as for one.
    look = [option for option in options if option.seconds <= max(LOOK_SECONDS, 1.2 * options[0].seconds)][-1]
    return look if first_round.seconds >= WORTH_A_LOOK * look.seconds else None


def with_looks(question: R, records: Mapping[str, Record]) -> R:
    """The result so far. Where only a look is in, its values have their first round, and the others have none."""
    experiments, places, shown = list[Experiment](), list[int](), dict[str, Record]()
    begun = {key for key, record in records.items() if record.done}
    for experiment in question.experiments:
        look, start = first_looks(question).get(experiment.key), len(places)
        if look is None or experiment.key in begun or look.key not in begun:
            experiments.append(experiment)
            places += range(start, start + experiment.candidates)
            continue
        seen, record = replace(look, plan=replace(experiment.plan, halves=False)), records[look.key]
        # One fit has no variance.
        shown[seen.key] = replace(record, experiment=seen, parts=Parts(*np.full((3, seen.candidates), np.nan)))
        rest = tuple(value for value in experiment.values if value not in look.values)
        experiments += [seen, *[replace(experiment, values=rest)] * bool(rest)]
        places += [start + experiment.values.index(value) for value in (*look.values, *rest)] or [start]
    if not shown:
        return question.having(records)
    return question.having({**records, **shown}, (tuple(experiments), np.argsort(places)[question.grouping[1]]))
