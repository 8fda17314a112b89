"""Results that speak: verdicts, findings, charts and a fitted model, on top of an experiment's numbers."""

from collections import Counter
from concurrent.futures import Executor
from dataclasses import fields, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from sklearn.base import BaseEstimator

from ..charts.standard import standard_charts
from ..charts.steps import Steps
from ..charts.sweep_steps import sweep_steps
from ..diagnosis.outlook import Outlook, prospect
from ..diagnosis.references import all_experiments
from ..diagnosis.signal import Signal, signal_in
from ..diagnosis.verdicts import Verdict, judge
from ..errors import InputError
from ..experiments.comparison import Comparison
from ..experiments.learning import LearningCurve
from ..experiments.result import Result
from ..experiments.running import run, run_experiments
from ..experiments.sweep import Sweep
from ..experiments.two_way import TwoWayGrid
from ..export.report import report
from ..wording.banners import Banner, comparison_banner, learning_banner, value_banner
from ..wording.findings import Finding, findings
from ..wording.notes import general_notes
from ..words import say
from .fitted import fit_on_all_rows
from .printing import as_html, as_text, frame_of

if TYPE_CHECKING:
    import pandas as pd
    import plotly.graph_objects as go


class Speaking(Result):
    n_jobs: int | None = None

    @classmethod
    def of(cls, question: Result, executor: Executor | None, n_jobs: int | None) -> Self:
        result = run(cls(**{field.name: getattr(question, field.name) for field in fields(question)}), executor, n_jobs)
        vars(result)["n_jobs"] = n_jobs
        return result

    @cached_property
    def complete(self) -> Self:
        """With the reference fits, which run only when a verdict is first asked for."""
        result = self
        while missing := [e for e in all_experiments(result) if e.key not in result.records]:
            result = result.having({**result.records, **run_experiments(missing, None, self.n_jobs)})
        return result

    def banner(self, i: int | None = None, scores: bool | None = None) -> Banner:
        return value_banner(self.complete, self.preferred_index if i is None else i, self._unit(scores))

    def _unit(self, scores: bool | None = None) -> bool:
        """Unless a chart says otherwise, sentences give the metric as the table does."""
        return self.metric.higher_is_better if scores is None else scores

    @property
    def findings(self) -> list[Finding]:
        return findings(self.complete, scores=self._unit())

    @property
    def troubles(self) -> list[Counter[str]]:
        """For each candidate, the number of rounds in which its fit failed or did not converge."""
        return [
            Counter(
                {say("api.failed" if t.failed else "api.unconverged", reason=t.reason): n for t, n in found.items()}
            )
            for found in self.trouble_counts
        ]

    @property
    def verdicts(self) -> list[Verdict | None]:
        return judge(self.complete).verdicts

    def _verdict(self, i: int) -> Verdict:
        if verdict := self.verdicts[i]:
            return verdict
        raise InputError(say("api.no-verdict", name=self.names[i]))

    @property
    def _can_recommend(self) -> bool:
        return signal_in(self) == Signal.FOUND or judge(self.complete).recommended is not None

    @property
    def recommendation(self) -> str:
        if not self._can_recommend:
            return say("api.nothing-recommended")
        case = "recommended" if judge(self.complete).recommended is not None else "least-bad"
        expected = self.metric.show(self.expected)
        return say(f"api.{case}", name=self.names[self.preferred_index], metric=self.metric.name, expected=expected)

    def to_frame(self) -> "pd.DataFrame":
        return frame_of(self)

    def plot(self, chart: str = "scores") -> "go.Figure":
        """`chart` is "scores", "ratio" or "bars"."""
        import plotly.graph_objects as go

        charts = standard_charts(self.complete)
        if chart not in charts:
            raise InputError(say("api.no-chart", value=chart, known=", ".join(charts)))
        looks = {"template": "none", "height": 420, "margin_t": 90, "paper_bgcolor": "white"}
        return go.Figure(charts[chart].figure).update_layout(title=charts[chart].title, **looks)

    def save_report(self, path: str | Path, inspected: int | None = None) -> None:
        """Write one HTML file with the verdict, findings, charts and numbers."""
        result, notes = self.complete, [*self.notices, *general_notes(self)]
        scores, charts = self.subject is None and self._unit(), list(standard_charts(result).values())
        found = findings(result, inspected, scores)
        if steps := self._steps(inspected):
            page = report([result], None, found, notes, [], steps)
        else:
            page = report([result], self.banner(inspected, scores), found, notes, charts)
        Path(path).write_text(page, encoding="utf-8")

    def _steps(self, inspected: int | None) -> Steps | None:
        """For a report with a slider."""
        return None

    def fit(self) -> BaseEstimator:
        """The recommended candidate, fitted on all the rows but those of your own test set. It takes raw rows."""
        if not self._can_recommend:
            raise InputError(say("api.nothing-to-fit"))
        return fit_on_all_rows(self.plan, self.candidates[self.preferred_index].model)

    def _lines(self) -> list[str]:
        return [str(self.banner()), self.recommendation]

    def __repr__(self) -> str:
        return as_text(self, self._lines(), self.findings)

    def _repr_html_(self) -> str:
        return as_html(self, self._lines(), self.findings)


class SweepResult(Speaking, Sweep):
    def _steps(self, inspected: int | None) -> Steps:
        steps = sweep_steps(self.complete)
        return steps if inspected is None else replace(steps, start=steps.values.index(str(inspected)))

    @property
    def recommended(self) -> Any:
        """The simplest value that ties with the best. None where there is no signal, or too few rounds to tell."""
        return self.values[self.preferred_index] if self._can_recommend else None

    def verdict(self, value: Any) -> Verdict:
        return self._verdict(self.index(value))


class GridResult(Speaking, TwoWayGrid):
    @property
    def best(self) -> dict[str, Any]:
        return self.values_at(self.best_index)

    @property
    def recommended(self) -> dict[str, Any] | None:
        return self.values_at(self.preferred_index) if self._can_recommend else None

    def verdict(self, first: Any, second: Any) -> Verdict:
        return self._verdict(self.cells.index((self.sides[0].index(first), self.sides[1].index(second))))


class ComparisonResult(Speaking, Comparison):
    @property
    def recommended(self) -> str | None:
        """Of the models that tie with the best, the one that overfits least."""
        return self.ids[self.preferred_index] if self._can_recommend else None

    def banner(self, i: int | None = None, scores: bool | None = None) -> Banner:
        return super().banner(i, scores) if self.alone else comparison_banner(self.complete)

    def _lines(self) -> list[str]:
        return [str(self.banner())]


class LearningCurveResult(Speaking, LearningCurve):
    @property
    def outlook(self) -> Outlook:
        """Whether more data would help."""
        return prospect(self).outlook

    def banner(self, i: int | None = None, scores: bool | None = None) -> Banner:
        return learning_banner(self.complete, self._unit(scores))

    def _lines(self) -> list[str]:
        return [str(self.banner())]
