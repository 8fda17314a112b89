"""One model, one call: is it overfitting, and what should change?"""

from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sklearn.base import BaseEstimator, is_regressor

from ..data.base import Dataset
from ..data.splitters import CV
from ..diagnosis.findings import Error
from ..diagnosis.outlook import Outlook
from ..diagnosis.references import FEW_VALUES, references
from ..diagnosis.verdicts import Verdict, judge
from ..errors import InputError
from ..experiments.comparison import comparison_of
from ..experiments.learning import default_sizes, learning_curve_of
from ..experiments.plan import plan_for
from ..experiments.scorers import Scorer
from ..experiments.sweep import default_values, sweep_of
from ..ingest.prepare import table
from ..models.configured import ModelChoice, configure
from ..wording.banners import learning_banner, value_banner
from ..wording.findings import Finding, findings
from ..wording.measures import Measure
from ..wording.notes import written_sum
from ..words import ratio_text, say
from .printing import as_html, as_text
from .results import ComparisonResult, LearningCurveResult, SweepResult

if TYPE_CHECKING:
    import pandas as pd
    import plotly.graph_objects as go


@dataclass(frozen=True, repr=False)
class Diagnosis:
    # The model beside other values of its main hyperparameter, or alone if it has none that is known.
    result: SweepResult | ComparisonResult
    # Where the model as it was given is among the candidates.
    position: int
    learning_curve: LearningCurveResult

    @property
    def verdict(self) -> Verdict:
        return judge(self.result.complete).verdicts[self.position] or Verdict.TOO_EARLY

    def _figure(self, column: str) -> float:
        return float(self.result.columns()[column][self.position])

    train = property(lambda self: self._figure("train"))
    test = property(lambda self: self._figure("test"))
    ratio = property(lambda self: self._figure("ratio"))
    bias = property(lambda self: self._figure("bias"))
    variance = property(lambda self: self._figure("variance"))

    @property
    def param(self) -> str | None:
        """The hyperparameter that was swept."""
        return self.result.axis

    @property
    def recommended(self) -> Any:
        """The value of `param` to use. None if there is no such hyperparameter, or no signal."""
        return self.result.recommended if self.param else None

    @property
    def references(self) -> dict[str, float]:
        """The test score of each other kind of model, at its best setting."""
        others = [sweep for sweep in references(self.result.complete).other_models if sweep.usable.any()]
        scores = (replace(sweep, metric=self.result.metric).test[sweep.best_index] for sweep in others)
        return {s.candidates[s.best_index].model.description: float(x) for s, x in zip(others, scores, strict=True)}

    @property
    def outlook(self) -> Outlook:
        return self.learning_curve.outlook

    @property
    def findings(self) -> list[Finding]:
        return findings(self.result.complete, self.position, scores=self.result.metric.higher_is_better)

    @property
    def notices(self) -> tuple[str, ...]:
        return self.result.notices

    def to_frame(self) -> "pd.DataFrame":
        return self.result.to_frame()

    def plot(self, chart: str = "scores") -> "go.Figure":
        return self.learning_curve.plot() if chart == "learning" else self.result.plot(chart)

    def save_report(self, path: str | Path) -> None:
        self.result.save_report(path, self.position)

    def fit(self) -> BaseEstimator:
        return self.result.fit()

    def _lines(self) -> Sequence[str]:
        result, i = self.result.complete, self.position
        measure, show = Measure(result, scores=self.result.metric.higher_is_better), result.metric.show
        figures = {"train": show(self.train), "test": show(self.test), "ratio": ratio_text(self.ratio)}
        others = "; ".join(f"{name}: {show(score)}" for name, score in self.references.items())
        constant = Error(result.metric.error(result.constant))
        outlook = learning_banner(self.learning_curve, scores=result.metric.higher_is_better, caveats=False)
        return [
            str(value_banner(result, i, scores=self.result.metric.higher_is_better)),
            *([self.result.recommendation] if self.param else []),
            measure.say("api.figures", **figures),
            f"{written_sum(result, i)}.",
            measure.say("api.references", others=others, constant=constant),
            say("api.more-rows", answer=str(outlook)),
        ]

    def __repr__(self) -> str:
        return as_text(self.result, self._lines(), self.findings)

    def _repr_html_(self) -> str:
        return as_html(self.result, self._lines(), self.findings)


def diagnose(
    estimator: ModelChoice,
    X: object,
    y: object = None,
    *,
    groups: object = None,
    time: object = None,
    weights: object = None,
    test: object = None,
    metric: str | Scorer | None = None,
    rounds: int | None = None,
    seed: int = 0,
    test_share: float = 0.3,
    cv: CV | None = None,
    scale: bool | None = None,
    positive: object = None,
    n_jobs: int | None = None,
    executor: Executor | None = None,
) -> Diagnosis:
    """Judge one model. `X` and `y`, with the four options after them, are as for `table`. Or `X` is a dataset."""
    about_table = {"groups": groups, "time": time, "weights": weights, "test": test}
    if isinstance(X, Dataset):
        if any(option is not None for option in (y, *about_table.values())):
            raise InputError(say("api.dataset-and-options"))
        data = X
    elif y is None:
        raise InputError(say("api.no-target"))
    else:
        # The estimator knows its task better than a guess from the target does.
        known = hasattr(estimator, "__sklearn_tags__") and not isinstance(estimator, type)
        task = None if not known else "regression" if is_regressor(estimator) else "classification"
        data = table(X, y, task=task, **about_table)  # type: ignore[arg-type]
    plan, chosen = plan_for(
        data, metric=metric, rounds=rounds, seed=seed, test_share=test_share, cv=cv, scale=scale, positive=positive
    )
    model = configure(estimator, None, plan.profile)
    result: SweepResult | ComparisonResult
    if main := model.main:
        own = model.params.get(main.name, main.default)
        values = default_values(model, main, None if model.shared_fit(main.name) else FEW_VALUES + 3)
        swept = sweep_of(plan, chosen, estimator, main.name, sorted({*values, own}, key=main.rank))
        result = SweepResult.of(replace(swept, alone=True), executor, n_jobs)
        position = result.index(own)
    else:
        result = ComparisonResult.of(replace(comparison_of(plan, chosen, [estimator]), alone=True), executor, n_jobs)
        position = 0
    if failures := [trouble.reason for trouble in result.trouble_counts[position] if not result.usable[position]]:
        raise InputError(say("experiments.all-failed", reason=failures[0].rstrip(".")))
    curve = replace(learning_curve_of(plan, chosen, estimator, default_sizes(plan)[::-2][:3]), checked=False)
    return Diagnosis(result, position, LearningCurveResult.of(curve, executor, n_jobs))
