"""Candidates, and their grouping into experiments: those of one experiment share their rows, and often a fit."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..arrays import Array, Predictions
from ..data.base import Rows
from ..data.encoding import Encoder
from ..errors import InputError
from ..fingerprint import fingerprint
from ..models.configured import ConfiguredModel, Trouble
from ..models.fitting import FitData, weight_argument
from ..models.model import Value
from ..words import say
from .plan import RoundPlan

BATCH_SECONDS = 0.03
# Fits go together up to this time a round. Longer ones gain little by it, and would hold back the first points.
BUNDLE_SECONDS = 0.25


class Candidate(NamedTuple):
    model: ConfiguredModel
    # Train on this many of a round's training rows. None: all.
    size: int | None = None


@dataclass(frozen=True)
class Experiment:
    """`model`, alone or at all the `values` of its hyperparameter `axis`."""

    plan: RoundPlan
    model: ConfiguredModel
    size: int | None = None
    axis: str | None = None
    values: tuple[Value, ...] = ()

    def __post_init__(self) -> None:
        model = self.model.model
        for metric in self.plan.extra_metrics:
            if metric.needs_probabilities and not model.probabilities:
                raise InputError(say("experiments.no-probabilities", metric=metric.name, model=model.id))
        if self.plan.data.weighted and not weight_argument(self.model.estimator(0)):
            raise InputError(say("experiments.no-weights", model=model.id))

    @property
    def candidates(self) -> int:
        return len(self.values) or 1

    @cached_property
    def key(self) -> str:
        """Equal for two experiments only if their results are."""
        plan, model = self.plan, self.model
        rounds = plan.splitter.fingerprint, plan.rounds, plan.seed, plan.positive, plan.snapshots, plan.halves
        metrics = [(metric.id, metric.compute) for metric in plan.extra_metrics]
        fits = model.source, sorted(model.params.items()), model.profile.scale, model.own_columns, model.own_labels
        return fingerprint(rounds, plan.inside, metrics, fits, self.size, self.axis, self.values)

    def predict(
        self, seed: int, train: Rows, *queries: Rows, half: bool = False
    ) -> tuple[list[Predictions], list[Trouble | None]]:
        """Fit on `train`, and predict each query. Also returns each candidate's trouble."""
        data, model, query = self.plan.data, self.model, Rows.join(queries)
        if model.own_columns:
            X, asked = data.own_columns(train), data.own_columns(query)
        else:
            encode = Encoder(train.X, data.features, model.profile.scale)
            X, asked = encode(train.X), encode(query.X)
        del query  # a copy of the whole table, which the fit has no use for
        labels = data.own_labels if model.own_labels and data.classes else None
        problem = FitData(X, train.y, asked, len(data.classes), self.plan.wants_scores, train.weights, labels, half)  # type: ignore[arg-type]
        # Half of the rows can be too few for a value, such as a large k. The others go on.
        possible = self._possible(len(train))
        if possible.any():
            values = [value for value, ok in zip(self.values, possible, strict=False) if ok]
            predictions, troubles = model.predict(problem, seed, self.axis, values)
        else:
            predictions, troubles = problem.constant(0), []
        found, ends = iter(troubles), np.cumsum([len(rows) for rows in queries])
        if not possible.all():
            predictions = predictions.candidates(np.maximum(possible.cumsum() - 1, 0))
        split = [predictions.rows(slice(end - len(rows), end)) for rows, end in zip(queries, ends, strict=True)]
        return split, [next(found) if ok else Trouble(True) for ok in possible]

    def _possible(self, rows: int) -> Array:
        if rows >= self.model.profile.rows:
            return np.full(self.candidates, True)
        if self.axis is None:
            return np.array([not self.model.misfit(rows)])
        param, profile = self.model.param(self.axis), replace(self.model.profile, rows=rows)
        others = not self.model.with_params({self.axis: None}).misfit(rows)
        return np.array([others and not param.too_large(value, profile) for value in self.values])

    @property
    def _fitted(self) -> list[ConfiguredModel]:
        """A shared fit costs as much as its largest value. Trees are grown in full."""
        if not (self.axis and self.model.shared_fit(self.axis)):
            return self.model.along(self.axis, self.values)
        unlimited = self.axis == "max_depth" or None in self.values
        return self.model.along(self.axis, [None if unlimited else max(self.values)])

    @property
    def largest(self) -> ConfiguredModel:
        return max(self._fitted, key=lambda model: _fit_seconds(self.plan, Candidate(model, self.size)))

    @cached_property
    def round_seconds(self) -> float:
        """A rough estimate for an average round."""
        return 1e-3 + sum(_fit_seconds(self.plan, Candidate(model, self.size)) for model in self._fitted)

    @property
    def seconds(self) -> float:
        return self.plan.rounds * self.round_seconds

    def batches(self) -> Iterator[range]:
        """Rounds, bundled so that quick ones are worth sending. The first waits for no other."""
        rounds, step = self.plan.rounds, int(np.ceil(BATCH_SECONDS / self.round_seconds))
        yield range(1)
        yield from (range(start, min(start + step, rounds)) for start in range(1, rounds, step))


def _fit_seconds(plan: RoundPlan, candidate: Candidate) -> float:
    model, profile = candidate.model, candidate.model.profile
    rows = candidate.size or profile.rows
    whole, half = (model.model.cost(model.params, profile, size) for size in (rows, rows // 2))
    return whole + plan.halves_cost * half


# Experiments, and each candidate's column once theirs are set side by side.
Grouping = tuple[tuple[Experiment, ...], Array]


def experiments_for(plan: RoundPlan, candidates: Sequence[Candidate], axis: str | None = None) -> Grouping:
    """Candidates that differ only along `axis` go together, if their model has a shared fit for it or is quick."""
    alike: dict[object, list[int]] = {}
    for i, (model, size) in enumerate(candidates):
        others = [item for item in model.params.items() if item[0] != axis]
        # Beside others, a value that is too large for a half would borrow from them, and so depend on the range.
        joins = axis and model.plain and (model.shared_fit(axis) or not model.misfit((size or plan.profile.rows) // 3))
        alike.setdefault((model.source, size, repr(others)) if joins else i, []).append(i)
    experiments, columns = [], []
    for members in alike.values():
        shared = bool(axis and candidates[members[0]].model.shared_fit(axis))
        for group in [members] if shared else _bundles({i: _fit_seconds(plan, candidates[i]) for i in members}):
            model, size = candidates[group[0]]
            values = tuple(candidates[i].model.params[axis] for i in group) if axis and (shared or group[1:]) else ()
            experiments.append(Experiment(plan, model, size, axis if values else None, values))
            columns += group
    return tuple(experiments), np.argsort(columns)


def _bundles(seconds: dict[int, float]) -> list[list[int]]:
    """Quick fits share the drawing, encoding and scoring of their rows. Each bundle spans the range."""
    quick = [i for i in seconds if seconds[i] < BUNDLE_SECONDS / 2]
    count = math.ceil(sum(seconds[i] for i in quick) / BUNDLE_SECONDS)
    return sorted([*(quick[start::count] for start in range(count)), *([i] for i in seconds if i not in quick)])
