"""The sentence or two at the top of each page."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from ..data.table import Table
from ..diagnosis.contrast import contrast
from ..diagnosis.findings import Error, observations
from ..diagnosis.outlook import Outlook, overtaking, prospect
from ..diagnosis.signal import Signal
from ..diagnosis.verdicts import Verdict, judge, may_be_luck
from ..experiments import statistics
from ..experiments.comparison import Comparison
from ..experiments.learning import LearningCurve
from ..experiments.result import Result
from ..experiments.rounds import TEST, TRAIN
from ..words import capital, quoted, say
from .measures import Measure, bias_label, small

Tone = Literal["good", "underfit", "overfit", "warning", "neutral"]
TONES: dict[object, Tone] = {Verdict.GOOD: "good", Verdict.UNDERFIT: "underfit", Verdict.OVERFIT: "overfit"}
TONES |= {Outlook.HELPS: "good", Outlook.DOES_NOT_HELP: "underfit"}


@dataclass(frozen=True)
class Banner:
    label: str
    tone: Tone
    text: str

    def __str__(self) -> str:
        return f"{self.label}. {self.text}"


def verdict_label(verdict: Verdict | None) -> str:
    return say(f"verdicts.labels.{verdict or 'failed'}")


def _saying_what_judges(banner: Banner, result: Result) -> Banner:
    if result.judged is result:
        return banner
    return replace(banner, text=f"{banner.text} {capital(say('verdicts.by-f1', metric=result.metric.name))}")


def value_banner(result: Result, i: int, scores: bool = False) -> Banner:
    """The verdict on the candidate at position `i`."""
    return _saying_what_judges(_on_value(result.judged, i, scores), result)


def _on_value(result: Result, i: int, scores: bool) -> Banner:
    judgement, measure = judge(result), Measure(result, scores)
    verdict, yardstick, chosen = judgement.verdicts[i], judgement.yardstick, judgement.recommended
    other = yardstick.model if yardstick.position is None else result.names[yardstick.position]
    facts = {"name": result.label(i), "test": measure.test(i), "other": other, "other_test": Error(yardstick.test)}
    if verdict is None:
        case = "failed" if result.rounds_done[i] else "waiting"
    elif verdict in (Verdict.UNDERFIT, Verdict.OVERFIT) and may_be_luck(result, i):
        case = f"seems-{verdict}"
    elif verdict != Verdict.GOOD:
        case = verdict.value
    elif result.alone or len(result.contenders) == 1:
        case = "only"
    elif i == chosen:
        case = "recommended"
    elif i == result.best_index:
        case = "best"
    elif chosen is not None and _only_memorises_more(result, i, chosen):
        case = "memorises"
    else:
        case = "good" if yardstick.excess.tied[i] else "near"
    facts["chosen"] = result.names[result.preferred_index]
    label = say("verdicts.labels.waiting") if case == "waiting" else verdict_label(verdict)
    return _with_caveats(
        Banner(label, TONES.get(verdict, "neutral"), measure.say(f"verdicts.value.{case}", **facts)), measure, i
    )


def _only_memorises_more(result: Result, i: int, other: int) -> bool:
    gaps, errors = result.errors(TEST) - result.errors(TRAIN), result.metric.error(result.test)
    wider = gaps[:, i] - gaps[:, other]
    return bool(
        statistics.standard_score(wider, result.plan.overlap) > 2 and statistics.mean(wider) > errors[other] / 10
    )


def comparison_banner(result: Comparison) -> Banner:
    return _saying_what_judges(_on_models(result.judged), result)


def _on_models(result: Comparison) -> Banner:
    judgement, measure, best = judge(result), Measure(result, result.metric.higher_is_better), result.best_index
    chosen, yardstick = judgement.recommended, judgement.yardstick
    facts: dict[str, object] = {"best": result.names[best], "best_test": measure.test(best)}
    leads: list[str] = []
    if not result.finished:
        label, case = "leading", "leads-some" if (waiting := result.named(result.rounds_done == 0)) else "leads"
        facts["waiting"] = waiting
    elif judgement.signal != Signal.FOUND:
        label = case = str(judgement.verdicts[best])
    elif chosen is None:
        label = case = "all-poor"
        facts |= {"other": yardstick.model, "other_test": Error(yardstick.test)}
    elif result.usable.sum() == 1:
        label = case = "one-model"
    elif chosen != best:
        label, case = "recommended", "tied"
        facts |= {"chosen": result.names[chosen], "test": measure.test(chosen)}
    else:
        doubts = _doubts(result)
        leads = [] if doubts else [say("verdicts.lead.clear")]
        facts["level"] = doubts.pop("level", None)
        label, case = "recommended", "level" if facts["level"] else "best"
        leads += [measure.say(f"verdicts.lead.{doubt}", rivals=rivals) for doubt, rivals in doubts.items()]
    text = " ".join([measure.say(f"verdicts.comparison.{case}", **facts), *leads])
    banner = Banner(say(f"verdicts.labels.{label}"), "good" if label == "recommended" else "neutral", text)
    return _with_caveats(banner, measure, best)


def _doubts(result: Comparison) -> dict[str, list[str]]:
    """Every rival over which the best model's lead is not proven, by how near it is."""
    excess, rivals = result.excess, result.usable & (np.arange(len(result.names)) != result.best_index)
    found = {}
    for doubt, near in (("level", excess.under(0)), ("close", excess.could_be_luck), ("likely", ~excess.proven)):
        if (rivals & near).any():
            found[doubt], rivals = result.named(rivals & near), rivals & ~near
    return found


def learning_banner(curve: LearningCurve, scores: bool = False, caveats: bool = True) -> Banner:
    seen, measure = prospect(curve), Measure(curve, scores)
    text = measure.say(
        f"verdicts.learning.{seen.because}",
        fewer=curve.sizes[seen.earlier],
        more=curve.sizes[seen.last],
        before=measure.test(seen.earlier),
        after=measure.test(seen.last),
    )
    banner = Banner(say(f"verdicts.outlooks.{seen.outlook}"), TONES.get(seen.outlook, "neutral"), text)
    return _with_caveats(banner, measure, seen.last) if caveats else banner


def _with_caveats(banner: Banner, measure: Measure, i: int) -> Banner:
    caveats = [
        measure.say(f"findings.{seen.id}.{seen.case}.caveat", **seen.facts)
        for seen in observations(measure.result, i, undoing=True)
    ]
    if not caveats:
        return banner
    label = say("verdicts.labels.with-a-catch", label=banner.label) if banner.tone == "good" else banner.label
    return Banner(label, "warning", " ".join([banner.text, *caveats]))


def split_note(result: Result) -> str | None:
    """For beside the verdict: a way of splitting that nobody asked for."""
    if not isinstance(table := result.data, Table) or not table.split_found:
        return None
    by_group = table.group_column is not None
    return say(
        f"verdicts.split.{'groups' if by_group else 'time'}", column=quoted(table.group_column or table.time_column)
    )


def crossing(first: LearningCurve, second: LearningCurve) -> str:
    """Which of two curves, A and B, leads, and from what size."""
    leader, sizes, changes = overtaking(first, second)
    if leader is None:
        return say("verdicts.crossing.level")
    winner, loser = "AB"[leader], "BA"[leader]
    if not sizes:
        return say("verdicts.crossing.never", winner=winner, loser=loser)
    return say("verdicts.crossing.overtakes", count=changes, winner=winner, loser=loser, fewer=sizes[0], more=sizes[1])


def contrast_banner(result: Comparison) -> Banner:
    """Two settings, A and B, by their bias and variance."""
    bias, variance, _ = result.parts
    if np.isnan(variance).any():
        return Banner(say("verdicts.labels.waiting"), "neutral", say("verdicts.contrast.waiting"))

    found = dict(zip((bias_label(result), say("verdicts.variance")), contrast(result), strict=True))
    sentences = []
    for (name, how), values in zip(found.items(), (bias, variance), strict=True):
        low, high = (small(value, result.constant_loss) for value in np.sort(values))
        side = "AB"[values.argmax()]
        sentences.append(capital(say(f"verdicts.contrast.{how}", part=name.lower(), side=side, high=high, low=low)))
    if set(found.values()) == {"doubtful"}:
        sentences = [say("verdicts.contrast.both-doubtful", bias=bias_label(result).lower())]
    errors = result.errors(TEST, result.loss)
    clear = statistics.differ(errors[:, 0], errors[:, 1], result.plan.overlap)
    outcome = say(f"verdicts.contrast.{'clear' if clear else 'unclear'}", side="AB"[result.test_loss.argmin()])
    traded = set(found.values()) == {"more"} and bias.argmax() != variance.argmax()
    kind = "trade-off" if traded else "unclear-trade-off" if "doubtful" in found.values() else "no-trade-off"
    banner = Banner(say(f"verdicts.labels.{kind}"), "neutral", " ".join([*sentences, outcome]))
    return _with_caveats(banner, Measure(result), 0)
