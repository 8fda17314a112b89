"""One small rule a finding. Each gives what it saw as ids and numbers, and what would mend it."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..data.table import Table
from ..experiments import statistics
from ..experiments.plan import default_metric
from ..experiments.result import Result
from ..experiments.rounds import TEST, TRAIN
from ..experiments.sweep import Sweep
from .leaks import find_leak
from .signal import Signal
from .verdicts import Verdict, has_real_gap, judge, may_be_luck, overfits

SMALL_TEST_SET = 100
# With fewer of the test rows than this known from training, the scores barely move.
MANY_SHARED = 0.02


class Error(float):
    """A test or training error in the result's metric. A sentence may turn it into a score."""


@dataclass(frozen=True)
class Remedy:
    """A change of settings. `kind` is "value", "range", "model", "metric", "time" or "without"."""

    kind: str
    to: Any


@dataclass(frozen=True)
class Observation:
    id: str
    # Which of the id's wordings applies.
    case: str
    facts: Mapping[str, object] = field(default_factory=dict)
    remedy: Remedy | None = None
    # It makes the verdict untrustworthy, and so belongs beside it.
    undoes_verdict: bool = False
    # The rounds leave room for luck, and its title says so.
    unsure: bool = False


Rule = Callable[[Any, int], Iterator[Observation]]
_RULES: list[tuple[Rule, tuple[str, ...], bool]] = []


def rule(*kinds: str, may_undo: bool = False) -> Callable[[Rule], Rule]:
    """Declares the kinds of result that a rule applies to (with none, all), and whether it can undo a verdict."""

    def declare(function: Rule) -> Rule:
        _RULES.append((function, kinds, may_undo))
        return function

    return declare


def observations(result: Result, inspected: int | None = None, undoing: bool = False) -> list[Observation]:
    """`inspected` is the candidate to judge, by default the preferred one. `undoing`: only what undoes a verdict."""
    i = result.preferred_index if inspected is None else inspected
    rules = [check for check, kinds, may in _RULES if result.kind in (kinds or [result.kind]) and may >= undoing]
    found = [seen for check in rules for seen in check(result.judged, i)]
    if result.judged is not result:
        facts = {"positive": result.data.classes[result.plan.positive or 0]}
        found.append(Observation("one-sided", result.metric.id, facts, Remedy("metric", result.judged.metric.id)))
    return [seen for seen in found if seen.undoes_verdict >= undoing]


@rule(may_undo=True)
def _leak(result: Result, i: int) -> Iterator[Observation]:
    if isinstance(result.data, Table) and (leak := find_leak(result.data)):
        facts = {"feature": leak.feature.label, "score": leak.score}
        yield Observation("leak", result.data.task, facts, Remedy("without", leak.feature.name), True)


@rule(may_undo=True)
def _groups_split(result: Result, i: int) -> Iterator[Observation]:
    if share := result.plan.splitter.tested_in_known_groups:
        case = "splitter" if result.plan.splitter.rounds else "test-rows"
        yield Observation(
            "groups-split", case, {"share": f"{max(share, 0.01):.0%}"}, undoes_verdict=share >= MANY_SHARED
        )


@rule(may_undo=True)
def _failed(result: Result, i: int) -> Iterator[Observation]:
    by_reason: dict[str, list[str]] = {}
    for name, usable, troubles in zip(result.names, result.usable, result.trouble_counts, strict=True):
        if not usable and (reasons := [trouble.reason for trouble in troubles if trouble.failed]):
            by_reason.setdefault(reasons[0], []).append(name)
    for reason, names in by_reason.items():
        yield Observation("failed", "seen", {"names": names, "reason": reason}, undoes_verdict=True)


@rule()
def _no_signal(result: Result, i: int) -> Iterator[Observation]:
    if judge(result).signal == Signal.NONE:
        yield Observation("no-signal", "seen", {"metric": result.metric.judge.name})


@rule("sweep", "grid", "learning")
def _poor_fit(result: Result, i: int) -> Iterator[Observation]:
    judgement = judge(result)
    yardstick, verdict = judgement.yardstick, judgement.verdicts[i]
    if verdict not in (Verdict.UNDERFIT, Verdict.OVERFIT):
        return
    train, test = (Error(result.metric.error(scores)[i]) for scores in (result.train, result.test))
    wider_gap = train - yardstick.train < (test - yardstick.test) / 2
    facts = {"name": result.label(i), "train": train, "test": test, "variance": result.parts.variance[i]}
    facts |= {"other_train": Error(yardstick.train), "other_test": Error(yardstick.test)}
    facts |= {"other_variance": yardstick.variance}
    if yardstick.position is None or judgement.recommended is None:
        facts |= {"other": yardstick.model, "better": yardstick.model}
        remedy = Remedy("model", yardstick.model)
    else:
        facts |= {"other": result.names[yardstick.position], "better": result.names[judgement.recommended]}
        remedy = Remedy("value", judgement.recommended)
    case = "training" if verdict == Verdict.UNDERFIT else "gap" if wider_gap else "variance"
    yield Observation(verdict.value, case, facts, remedy, unsure=may_be_luck(result, i))


@rule("comparison")
def _behind_the_best(result: Result, i: int) -> Iterator[Observation]:
    """A model is named for its own gap, and only if the comparison agrees. So no rival can flip the name."""
    judgement = judge(result)
    yardstick, errors = judgement.yardstick, result.metric.error(result.test)
    if judgement.signal != Signal.FOUND:
        return
    other = yardstick.model if yardstick.position is None else result.names[yardstick.position]
    by_gap, by_rival = has_real_gap(result), overfits(result, yardstick)
    for j in np.flatnonzero(result.usable & ~yardstick.excess.good & ~yardstick.excess.could_be_luck).tolist():
        id = "behind" if by_gap[j] != by_rival[j] else "overfit" if by_gap[j] else "underfit"
        facts = {
            "name": result.names[j],
            "test": Error(errors[j]),
            "train": Error(result.metric.error(result.train)[j]),
        }
        facts |= {"other": other, "other_test": Error(yardstick.test)}
        yield Observation(id, "model", facts, unsure=not yardstick.excess.proven[j])


@rule(may_undo=True)
def _better_model(result: Result, i: int) -> Iterator[Observation]:
    judgement = judge(result)
    # In a comparison, nothing else would offer the yardstick.
    offered = judgement.yardstick if result.subject is None and judgement.yardstick.position is None else None
    if better := judgement.better or offered:
        own = Error(result.metric.error(result.test)[result.best_index])
        facts = {"other": better.model, "other_test": Error(better.test), "test": own}
        far = better is judgement.better and better.test < own / 2
        yield Observation("better-model", "seen", facts, Remedy("model", better.model), far)


@rule("sweep", "grid", "learning", may_undo=True)
def _rigid(result: Result, i: int) -> Iterator[Observation]:
    """Only a known truth can show this, since on a table bias includes the noise."""
    bias, loss = result.parts.bias[i], result.test_loss[i]
    high = bias > max(loss / 2, result.constant_loss / 10) and result.train_loss[i] > loss / 2
    if result.knows_truth and high and judge(result).verdicts[i] == Verdict.GOOD:
        facts = {"share": f"{bias / loss:.0%}", "loss": result.loss.error_name}
        yield Observation("rigid", "seen", facts, undoes_verdict=True)


@rule("sweep")
def _no_effect(result: Sweep, i: int) -> Iterator[Observation]:
    tables = [result.by_round(side, m)[: result.done] for side in (TRAIN, TEST) for m in (result.loss, result.metric)]
    if len(result.values) > 1 and result.done and all((table == table[:, :1]).all() for table in tables):
        first, *others = (result.snapshots(j)[0].on_test for j in range(len(result.values)))
        if all(np.array_equal(first, other) for other in others):
            case = "typed" if result.param.free else "listed"
            yield Observation("no-effect", case, {"param": result.param.name})


def wider_range(sweep: Sweep) -> tuple[float, float] | None:
    """A range that reaches past the best value, if that is at an edge and the limits leave room."""
    param, numbers = sweep.param, sweep.numbers
    if len(numbers) < 2 or param.is_named(sweep.best):
        return None
    (start, end), (low, high) = (min(numbers), max(numbers)), param.limits_for(sweep.plan.profile)
    # Where the curve has gone flat, nothing waits beyond the edge.
    if sweep.excess.under(0)[sweep.along[[1, -2]]].any() and len(numbers) > 3:
        return None
    whole = all(isinstance(number, int) for number in numbers)
    factor = 100 if param.scale == "log" and not whole else 2
    if sweep.best == end == sweep.values[sweep.along[-1]] and end < high:
        return start, min(max(end * factor, end + whole), high)
    if sweep.best == start > max(low, whole * param.free):
        return max(start // factor if whole else start / factor, low), end
    return None


@rule("sweep")
def _best_at_edge(result: Sweep, i: int) -> Iterator[Observation]:
    if judge(result).signal == Signal.FOUND and (wider := wider_range(result)):
        start, end = map(result.param.show, wider)
        facts = {"name": result.names[result.best_index], "start": start, "end": end}
        yield Observation("edge", "seen", facts, Remedy("range", wider))


@rule(may_undo=True)
def _uneven_classes(result: Result, i: int) -> Iterator[Observation]:
    data, usual = result.data, default_metric(result.data)
    if not data.uneven:
        return
    counts = data.class_counts
    facts = {
        "common": data.classes[counts.argmax()],
        "share": f"{counts.max() / counts.sum():.0%}",
        "metric": usual.name,
    }
    # A metric of labels is blind to a model that ranks a rare class well but never picks it.
    blind = usual.needs_scores and not result.metric.needs_scores and judge(result).signal == Signal.NONE
    if blind or result.metric == result.loss:
        yield Observation("uneven", "misleading", facts, Remedy("metric", usual.id), blind)
    else:
        yield Observation("uneven", "handled", facts | {"metric": result.metric.name})


@rule("sweep", "grid", "comparison")
def _small_test_set(result: Result, i: int) -> Iterator[Observation]:
    _, rows = result.plan.splitter.sizes(result.plan.rounds, result.plan.seed)
    close = result.excess.could_be_luck
    unsure = statistics.count(result.errors()).max() > 1 and (close & ~result.excess.tied).any()
    if not result.knows_truth and rows < SMALL_TEST_SET and unsure and judge(result).signal == Signal.FOUND:
        others = [name for name in result.named(close) if name != result.names[result.best_index]]
        yield Observation(
            "small-test", "seen", {"rows": rows, "best": result.names[result.best_index], "names": others}
        )


@rule()
def _dated_rows(result: Result, i: int) -> Iterator[Observation]:
    if isinstance(table := result.data, Table) and table.date_columns and table.times is table.test_rows is None:
        yield Observation("dates", "seen", {"column": table.date_columns[0]}, Remedy("time", table.date_columns[0]))
