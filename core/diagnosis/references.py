"""A range can hold only bad values. Quick fits on the same rounds show what else the data allows."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from ..data.table import OWN_TABLE
from ..experiments import statistics
from ..experiments.choosing import Excess
from ..experiments.experiment import Experiment
from ..experiments.result import Result
from ..experiments.sweep import Sweep, default_values, sweep_of
from ..memo import once_each
from ..models.configured import ConfiguredModel, configure
from .signal import Signal, signal_in

# Enough to find the better part of a range, and few enough that the best of them seldom flatters.
FEW_VALUES = 7
FEWEST_ROUNDS = 5
# The time for neighbours grows with the square of the rows.
MOST_NEIGHBOUR_ROWS = 3000
SCOUT_ROWS = 2000


class References(NamedTuple):
    same_model: list[Sweep]
    other_models: list[Sweep]
    # For each of the two: its best value alone, on all the run's rounds, if it beat the run on fewer.
    reruns: tuple[Sweep | None, ...] = (None, None)
    # The same model on a few of the rows, to narrow its range. It is never the yardstick.
    scouts: Sequence[Sweep] = ()

    @property
    def all(self) -> list[Sweep]:
        return [*self.scouts, *self.same_model, *self.other_models, *filter(None, self.reruns)]

    @property
    def leaders(self) -> list[Sweep | None]:
        """Of the same model and of the others: the sweep that holds the best value, if any finds a signal."""
        groups = zip((self.same_model, self.other_models), self.reruns, strict=True)
        return [rerun if rerun and rerun.finished and rerun.usable.any() else _leader(own) for own, rerun in groups]


@once_each
def references(result: Result) -> References:
    """Those that the result needs, as far as its own rounds show by now."""
    if result.judged is not result:
        return references(result.judged)
    if not result.checked:
        return References([], [])
    ended = bool(result.records) and result.finished and bool(result.usable.any())

    def made(name: str, make: Callable[[Result], list[Sweep]], needed: bool) -> list[Sweep]:
        if needed and name not in result.memo:
            result.memo[name] = make(result)
        return [sweep.having(result.records) for sweep in result.memo[name]] if needed else []

    wants_others = result.alone or result.data.id == OWN_TABLE or (ended and _finds_little(result))
    wants_same = _may_miss_better_values(result, ended)
    scouts = made("scouts", _scouts, wants_same)
    scouted = all(scout.finished for scout in scouts)
    same = made("same model", partial(_same_model, scouts=scouts), wants_same and scouted)
    others = made("other models", _other_models, wants_others)
    reruns = tuple(_rerun(result, group) if ended else None for group in (same, others))
    return References(same, others, reruns, scouts)


def all_experiments(result: Result) -> list[Experiment]:
    """Its own, and then those of its references. More can be added when these have finished."""
    return [experiment for part in (result, *references(result).all) for experiment in part.experiments]


def excess_over(result: Result, holder: Result) -> Excess:
    """How far each candidate is behind the best of `holder`, in the rounds that both have."""
    own, theirs = np.where(result.usable, result.errors(), np.nan), holder.errors()[:, holder.best_index]
    return result.excess_of(own[: len(theirs)], theirs[: len(own)])


def beats(rival: Result, result: Result) -> bool:
    excess, best = excess_over(result, rival), result.best_index
    close = signal_in(result) == Signal.FOUND and (excess.good[best] or excess.could_be_luck[best])
    return bool(excess.mean[best] > 0 and not close)


def _leader(sweeps: Sequence[Sweep]) -> Sweep | None:
    useful = (sweep for sweep in sweeps if signal_in(sweep) == Signal.FOUND)
    return min(useful, key=lambda sweep: sweep.metric.error(sweep.test[sweep.best_index]), default=None)


def _rerun(result: Result, sweeps: Sequence[Sweep]) -> Sweep | None:
    """A score from a few lucky rounds must not stand beside one from all of them."""
    leader = _leader(sweeps) if all(sweep.finished for sweep in sweeps) else None
    if leader is None or leader.plan.rounds == result.plan.rounds or not beats(leader, result):
        return None
    return replace(_only(leader, leader.best_index, 1), plan=replace(leader.plan, rounds=result.plan.rounds))


def _only(sweep: Sweep, first: int, count: int) -> Sweep:
    kept = slice(first, first + count)
    return replace(sweep, candidates=sweep.candidates[kept], values=sweep.values[kept])


def _on_rows(sweep: Sweep, size: int | None) -> Sweep:
    return replace(sweep, candidates=tuple(candidate._replace(size=size) for candidate in sweep.candidates))


def _may_miss_better_values(result: Result, ended: bool) -> bool:
    model = result.subject
    if model is None or model.main is None:
        return False
    if model.main.name not in result.swept:
        return True
    tried = [candidate.model.params[model.main.name] for candidate in result.candidates]
    usual = default_values(model, model.main)
    if not ended or set(usual) <= set(tried):
        return False
    numbers = {value for value in tried if not model.main.is_named(value)}
    if len(numbers) < 3 or result.excess.good[result.usable].all() or signal_in(result) != Signal.FOUND:
        return not numbers or min(numbers) > usual[0] or max(numbers) < usual[-1] or len(numbers) < FEW_VALUES
    # Where the range holds the bottom of a U, nothing better lies outside it.
    best = tried[result.best_index]
    return best is None or best == min(numbers) > usual[0] or best == max(numbers) < usual[-1]


def _finds_little(result: Result) -> bool:
    """Under half of what could be gained over the constant. A table's floor is taken to be half way down."""
    judge = result.metric.judge
    constant, floor = judge.error(statistics.mean(result.baselines(judge)))
    possible = constant / 2 if np.isnan(floor) else constant - floor
    return signal_in(result) != Signal.FOUND or np.nanmax(statistics.mean(result.gains)) < possible / 2


def _same_model(result: Result, scouts: Sequence[Sweep] = ()) -> list[Sweep]:
    assert result.subject is not None
    sweep, leader = _over_main_range(result, result.subject, result.subject.model.slow, coarse=False), _leader(scouts)
    # More rows can bear the next more flexible value too.
    return [_only(sweep, leader.best_index, 2) if leader else sweep]


def _scouts(result: Result) -> list[Sweep]:
    assert result.subject is not None
    many = result.subject.model.quadratic and (result.candidates[-1].size or result.plan.profile.rows) > 2 * SCOUT_ROWS
    return [_on_rows(sweep, SCOUT_ROWS) for sweep in _same_model(result)] if many else []


def _other_models(result: Result) -> list[Sweep]:
    """A linear one, a tree and neighbours."""
    profile = result.plan.profile
    ids = ["logistic" if result.metric.needs_probabilities else "ridge", "tree", *["knn"] * (not profile.weighted)]
    # A diagnosis lists the scores of all three beside its own.
    return [_over_main_range(result, configure(id, None, profile), brief=not result.alone, coarse=True) for id in ids]


def _over_main_range(result: Result, model: ConfiguredModel, brief: bool, coarse: bool) -> Sweep:
    main, plan = model.main, result.plan
    assert main is not None
    rounds = min(plan.rounds, max(FEWEST_ROUNDS, plan.rounds // 3)) if brief else plan.rounds
    values = default_values(model, main, FEW_VALUES if coarse or not model.shared_fit(main.name) else None)
    sweep = sweep_of(
        replace(plan, rounds=rounds, halves=False), result.metric, model.source, main.name, values, model.params
    )
    size = result.candidates[-1].size
    if coarse and main.counts_rows and (size or plan.profile.rows) > MOST_NEIGHBOUR_ROWS:
        size = MOST_NEIGHBOUR_ROWS
    return replace(_on_rows(sweep, size), plan=replace(sweep.plan, snapshots=0), checked=False)
