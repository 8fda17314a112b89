"""Findings in words."""

from dataclasses import dataclass, field

from ..diagnosis.findings import Observation, Remedy, observations
from ..experiments.result import Result
from .measures import Measure


@dataclass(frozen=True)
class Finding:
    id: str
    title: str
    evidence: str
    next_step: str
    remedy: Remedy | None = field(default=None, compare=False, repr=False)

    def __str__(self) -> str:
        return f"{self.title}. {self.evidence} {self.next_step}"


def findings(result: Result, inspected: int | None = None, scores: bool = False) -> list[Finding]:
    return [worded(seen, Measure(result.judged, scores)) for seen in observations(result, inspected)]


def worded(seen: Observation, measure: Measure) -> Finding:
    parts = "unsure" if seen.unsure else f"{seen.case}.title", f"{seen.case}.evidence", f"{seen.case}.next"
    title, evidence, next_step = (measure.say(f"findings.{seen.id}.{part}", **seen.facts) for part in parts)
    return Finding(seen.id, title, evidence, next_step, seen.remedy)
