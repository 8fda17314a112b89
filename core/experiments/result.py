"""What all experiments share: a list of candidates, and their scores, ratio and parts in the rounds so far."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress
from typing import Any, ClassVar, Self

import numpy as np

from ..arrays import Array
from ..data.base import Dataset
from ..decomposition import Parts
from ..errors import InputError
from ..metrics import METRICS, Metric, loss_metric
from ..models.configured import ConfiguredModel, Trouble
from ..words import say
from . import choosing, statistics
from .experiment import Candidate, Experiment, Grouping, experiments_for
from .plan import RoundPlan
from .record import Record, Recorder
from .rounds import TEST, TRAIN, VALIDATION
from .snapshots import Snapshot


def coarseness(count: int) -> list[int]:
    """Highest for the two ends, and then for the places that the highest power of two divides."""
    return [count if i in (0, count - 1) else i & -i for i in range(count)]


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Result(ABC):
    """With no `records` it is only a question. Arrays run over candidates, with NaN for one that has no round yet."""

    # "sweep", "comparison" and so on. Findings and sentences go by it.
    kind: ClassVar[str]

    plan: RoundPlan
    metric: Metric
    candidates: tuple[Candidate, ...]
    # What was changed about the request, a sentence each.
    notices: tuple[str, ...] = ()
    # By experiment's key. Those of the reference fits are here too.
    records: Mapping[str, Record] = field(default_factory=dict)
    # Whether its verdicts are checked against reference fits.
    checked: bool = True
    # It is about one model, which is judged against other kinds of model too.
    alone: bool = False

    @property
    @abstractmethod
    def keys(self) -> dict[str, Sequence[Any]]:
        """The columns that identify each candidate: its value, model or size."""

    @property
    @abstractmethod
    def names(self) -> Sequence[str]:
        """Each candidate, as it reads in a sentence."""

    @property
    @abstractmethod
    def order(self) -> Array:
        """The positions of the candidates to choose from, the most preferable first: as a rule, the simplest."""

    @property
    def axis(self) -> str | None:
        """The hyperparameter along which candidates may share a fit."""
        return None

    @property
    def swept(self) -> tuple[str, ...]:
        """The hyperparameters that the candidates differ in."""
        return (self.axis,) if self.axis else ()

    @property
    def subject(self) -> ConfiguredModel | None:
        """The model that every candidate is a variation of, if there is one."""
        return None

    @property
    def along(self) -> Array:
        """The candidates' positions as they lie on an axis, if they do."""
        return np.empty(0, int)

    @property
    def places(self) -> Sequence[Any]:
        """The first of the `keys`."""
        return next(iter(self.keys.values()))

    def label(self, i: int) -> str:
        """A candidate as the subject of a verdict."""
        return self.candidates[i].model.description if self.alone else self.names[i]

    @cached_property
    def memo(self) -> dict[str, Any]:
        """What follows from the question alone. It is kept as rounds arrive, since a page asks twice a second."""
        return {}

    @property
    def grouping(self) -> Grouping:
        if "grouping" not in self.memo:
            self.memo["grouping"] = experiments_for(self.plan, self.candidates, self.axis)
        grouping: Grouping = self.memo["grouping"]
        return grouping

    @property
    def experiments(self) -> tuple[Experiment, ...]:
        return self.grouping[0]

    @property
    def coarse_to_fine(self) -> list[Experiment]:
        """The experiments in an order that shows the shape of a range early."""
        return [self.experiments[i] for i in np.argsort(np.negative(coarseness(len(self.experiments))), kind="stable")]

    def having(self, records: Mapping[str, Record], grouping: Grouping | None = None) -> Self:
        result = replace(self, records=records)
        vars(result)["memo"] = self.memo if grouping is None else {**self.memo, "grouping": grouping}
        return result

    @property
    def judged(self) -> Self:
        """The result that verdicts and choices go by. Leaning to one class tops its precision or recall, but not F1."""
        return self._by_f1 if self.metric.id in ("precision", "recall") and self.plan.positive is not None else self

    @cached_property
    def _by_f1(self) -> Self:
        result = replace(self, metric=METRICS["f1"])
        vars(result)["memo"] = self.memo
        return result

    @cached_property
    def own_records(self) -> list[Record]:
        """One for each experiment."""
        return [self.records.get(e.key) or Recorder(e).record() for e in self.experiments]

    def _joined(self, parts: Sequence[Array]) -> Array:
        """From an array for each experiment, one whose last axis runs over the candidates."""
        return np.concatenate(parts, axis=-1)[..., self.grouping[1]]

    def _by_candidate(self, parts: Sequence[Sequence[Any]]) -> list[Any]:
        joined = [item for part in parts for item in part]
        return [joined[column] for column in self.grouping[1]]

    def record_of(self, i: int) -> tuple[Record, int]:
        """A candidate's record, and its position there."""
        return self._by_candidate([[(r, j) for j in range(r.experiment.candidates)] for r in self.own_records])[i]

    def snapshots(self, i: int) -> list[Snapshot]:
        """Of one candidate, in the rounds where its fit did not fail."""
        record, j = self.record_of(i)
        sound = ~np.isnan(record.of_candidates(self.loss, TRAIN)[:, j])
        return [snapshot.of(j) for snapshot in compress(record.snapshots, sound)]

    @property
    def data(self) -> Dataset:
        return self.plan.data

    @property
    def loss(self) -> Metric:
        return loss_metric(self.data.task)

    @property
    def knows_truth(self) -> bool:
        """Whether noise can be told from bias."""
        return not self.plan.profile.of_table

    def named(self, which: Array) -> list[str]:
        """The names of the candidates for which `which` is true."""
        return list(compress(self.names, which))

    @cached_property
    def rounds_done(self) -> Array:
        return np.array(self._by_candidate([[r.done] * r.experiment.candidates for r in self.own_records]))

    @cached_property
    def done(self) -> int:
        return int(self.rounds_done.min())

    @property
    def finished(self) -> bool:
        return self.done == self.plan.rounds

    @cached_property
    def _scores(self) -> dict[tuple[str, int | str], Array]:
        return {}

    def by_round(self, side: int, metric: Metric | None = None) -> Array:
        """Round × candidate."""
        metric = metric or self.metric
        if (metric.id, side) not in self._scores:
            tables = [
                statistics.padded(r.of_candidates(metric, side), self.rounds_done.max()) for r in self.own_records
            ]
            self._scores[metric.id, side] = self._joined(tables)
        return self._scores[metric.id, side]

    def errors(self, side: int = TEST, metric: Metric | None = None) -> Array:
        return (metric or self.metric).error(self.by_round(side, metric))

    def baselines(self, metric: Metric | None = None) -> Array:
        """Round × (constant predictor, noise floor)."""
        return max(self.own_records, key=lambda record: record.done).scores[(metric or self.metric).id][:, -2:, TEST]

    def constant_errors(self, metric: Metric | None = None) -> Array:
        return (metric or self.metric).error(self.baselines(metric)[:, 0])

    @cached_property
    def train(self) -> Array:
        return statistics.mean(self.by_round(TRAIN))

    @cached_property
    def test(self) -> Array:
        return statistics.mean(self.by_round(TEST))

    @property
    def gap(self) -> Array:
        return self.metric.gap(self.train, self.test)

    @cached_property
    def ratio(self) -> Array:
        return self.metric.ratio(self.train, self.test)

    @cached_property
    def constant(self) -> float:
        """The test score of always giving the same answer."""
        return float(statistics.mean(self.baselines()[:, 0]))

    @property
    def floor(self) -> float:
        """The test score of the truth itself. NaN on a table."""
        return float(statistics.mean(self.baselines()[:, 1]))

    @cached_property
    def parts(self) -> Parts:
        return Parts(*self._joined([np.array(record.parts) for record in self.own_records]))

    @property
    def variance_error(self) -> Array:
        """The standard error that few rounds leave in the variance, and so in the bias."""
        return self._joined([record.variance_error for record in self.own_records])

    @cached_property
    def test_loss(self) -> Array:
        """Squared error or error rate, whatever the metric."""
        return statistics.mean(self.errors(TEST, self.loss))

    @cached_property
    def train_loss(self) -> Array:
        return statistics.mean(self.errors(TRAIN, self.loss))

    @property
    def constant_loss(self) -> float:
        return float(statistics.mean(self.constant_errors(self.loss)))

    @property
    def seconds(self) -> Array:
        """The median processor time to fit on the training rows and predict all rows."""
        medians = [[np.median(r.seconds) if r.done else np.nan] * r.experiment.candidates for r in self.own_records]
        return np.array(self._by_candidate(medians))

    @property
    def trouble_counts(self) -> list[Counter[Trouble]]:
        return self._by_candidate([record.troubles for record in self.own_records])

    @cached_property
    def usable(self) -> Array:
        """Whether a candidate has a score in half as many of its rounds as any other has in the same rounds."""
        scored = ~np.isnan(self.by_round(TEST))
        possible = np.append(0, scored.any(axis=1).cumsum())[self.rounds_done]
        return scored.any(axis=0) & (2 * scored.sum(axis=0) >= possible)

    @cached_property
    def contenders(self) -> Array:
        """`order`, but for the candidates that have no result."""
        self.require_scores()
        return self.order[self.usable[self.order]]

    @cached_property
    def best_index(self) -> int:
        return int(self.contenders[self.metric.error(self.test)[self.contenders].argmin()])

    @cached_property
    def excess(self) -> choosing.Excess:
        """How far each candidate is behind the best."""
        errors = np.where(self.usable, self.errors(), np.nan)
        return self.excess_of(errors, errors[:, self.best_index])

    def excess_of(self, errors: Array, yardstick: Array) -> choosing.Excess:
        return choosing.excess(errors, yardstick, self.constant_errors(), self.plan.overlap, bool(self.data.classes))

    @cached_property
    def preferred_index(self) -> int:
        """The first in order that ties with the best. Whether it can be recommended is for the diagnosis to say."""
        contenders = self.judged.contenders
        return int(contenders[self.judged.excess.tied[contenders].argmax()])

    @cached_property
    def gains(self) -> Array:
        """Round × candidate: by how much it beats the constant predictor, in the metric that can tell."""
        judge = self.metric.judge
        return np.where(self.usable, self.constant_errors(judge)[:, None] - self.errors(TEST, judge), np.nan)

    @cached_property
    def beats_constant(self) -> Array:
        return statistics.standard_score(self.gains, self.plan.overlap) > 2

    def errors_after_choosing(self, metric: Metric, by: Metric | None = None, barred: Array | bool = False) -> Array:
        """By round: the test error of a choice that its test rows had no part in. NaN where none was made.

        The fits on halves do not choose a candidate that is `barred`.
        """
        by, contenders = by or metric, self.judged.contenders
        test, constant = self.errors(TEST, by)[:, contenders], self.constant_errors(by)
        if self.knows_truth:
            if (by.id, "chosen") not in self._scores:
                self._scores[by.id, "chosen"] = choosing.chosen_by_other_rounds(test, constant)
            chosen = self._scores[by.id, "chosen"]
        else:
            validation = np.where(barred, np.nan, self.errors(VALIDATION, by))
            chosen = choosing.chosen_by_validation(test, validation[:, contenders], constant)
        return np.where(chosen < 0, np.nan, self.errors(TEST, metric)[np.arange(len(chosen)), contenders[chosen]])

    @cached_property
    def expected(self) -> float:
        """The score to expect on new data after choosing."""
        best = self.judged.best_index
        # Half the rows can favour a value that nobody would choose on seeing the curve.
        barred = self.judged.excess.ruled_out
        # Only some rounds choose. Setting them against the best in the same rounds takes out their luck.
        behind = self.errors_after_choosing(self.metric, self.judged.metric, barred) - self.errors()[:, best]
        error = self.metric.error(self.test)[best] + statistics.mean(behind)
        # Those few rounds can be luckier still, but choosing cannot be expected to beat the best.
        return float(self.metric.error(np.maximum(error, self.metric.error(self.test)[self.best_index])))

    def require_scores(self) -> None:
        if self.usable.any():
            return
        failures = [trouble.reason for counter in self.trouble_counts for trouble in counter if trouble.failed]
        if failures:
            raise InputError(say("experiments.all-failed", reason=failures[0].rstrip(".")))
        raise InputError(say("experiments.no-score", metric=self.metric.name))

    def columns(self) -> dict[str, Any]:
        return {
            **self.keys,
            "train": self.train,
            "test": self.test,
            "train_sd": statistics.spread(self.by_round(TRAIN)),
            "test_sd": statistics.spread(self.by_round(TEST)),
            "gap": self.gap,
            "ratio": self.ratio,
            **self.parts._asdict(),
        }
