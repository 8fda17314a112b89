"""Bias and variance in regression, from two fixed lines, a fitted cubic and a fitted line."""

from dataclasses import replace

from ..charts.compare import model_parts_chart
from ..charts.steps import Steps
from ..data.builtin import dataset
from ..experiments.comparison import Comparison, comparison_of
from ..experiments.plan import plan_for
from ..models.toys import FixedLine
from ..wording.banners import Banner
from ..words import entries, number, say
from .lesson import Controls, Lesson, Scene
from .links import to_bias_variance
from .pictures import TRAINING_SETS, histogram_row, remark, sample_chart, still, training_set_grid, without_verdict

POINTS, ROUNDS = 6, 200
POOR, BETTER, CUBIC, LINE = range(4)


MODELS = [FixedLine(-0.2, 0.3), FixedLine(0.5, 0.15), ("polynomial", {"degree": 3}), ("polynomial", {"degree": 1})]


class FourFits(Lesson):
    id = "four-fits"

    def __init__(self, ask: Controls, seed: int) -> None:
        noise = ask.slider("scatter", (0.2, 0.25, 0.3, 0.4, 0.5, 0.6), 0.2)
        plan, metric = plan_for(dataset("cubic", n=POINTS, noise=noise), rounds=ROUNDS, seed=seed)
        named = dict(zip(entries("lesson-four-fits.names"), MODELS, strict=True))
        four = without_verdict(comparison_of(plan, metric, named), snapshots=TRAINING_SETS)
        link = to_bias_variance(
            comparison_of(plan, metric, [MODELS[LINE], MODELS[CUBIC]]), say("lesson-four-fits.open")
        )
        self.opening = lambda result: sample_chart(result.plan)
        self.scenes = [
            Scene("grid", [four], grid, why_variance, [link], ["scatter"]),
            Scene("luck", [four], luck, why_luck, [link], ["scatter"]),
            Scene("sum", [four], the_sum, why_bias, [link], ["scatter"]),
        ]


def _fitted(result: Comparison) -> Banner:
    winner = "cubic" if result.test[CUBIC] < result.test[LINE] else "line"
    return remark(
        f"lesson-four-fits.banners.{winner}", cubic=number(result.test[CUBIC]), line=number(result.test[LINE])
    )


def grid(result: Comparison) -> Steps:
    return still(_fitted(result), training_set_grid(result))


def why_variance(result: Comparison) -> list[str]:
    cubic, line = (number(result.parts.variance[i]) for i in (CUBIC, LINE))
    return [say("lesson-four-fits.grid.fixed"), say("lesson-four-fits.grid.fitted", cubic=cubic, line=line)]


def luck(result: Comparison) -> Steps:
    return still(_fitted(result), histogram_row(result))


def why_luck(result: Comparison) -> list[str]:
    return [say("lesson-four-fits.luck.why", floor=number(result.floor))]


def the_sum(result: Comparison) -> Steps:
    return still(_fitted(result), replace(model_parts_chart(result), title=say("lessons.parts")))


def why_bias(result: Comparison) -> list[str]:
    poor, better, _, line = (number(value) for value in result.parts.bias)
    return [
        say("lesson-four-fits.sum.fixed", poor=poor, better=better),
        say("lesson-four-fits.sum.fitted", line=line),
        say("lesson-four-fits.sum.noise"),
    ]
