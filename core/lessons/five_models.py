"""Five classifiers, on one split and on many."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Array
from ..charts.compare import pareto_chart, scores_chart
from ..charts.steps import Frame, Steps, marked
from ..charts.style import TEST, TRAIN, Chart, PlotlyDict, axis, dots, figure, line, ticks
from ..data.builtin import dataset
from ..experiments import rounds, statistics
from ..experiments.comparison import Comparison, comparison_of
from ..experiments.plan import plan_for
from ..wording.banners import comparison_banner
from ..words import entries, listed, say
from .lesson import Controls, Lesson, Scene
from .links import to_compare
from .pictures import remark, stepping, still, titled, without_verdict

SPLITS = range(1, 11)
MODELS = ("knn", "svm", "forest", "mlp", "naive-bayes")
NAMES: dict[str, str] = entries("lesson-five-models.names")
SVM, FOREST = 1, 2
# Training and test accuracy, as published for one split.
PUBLISHED = np.array([[0.96, 0.96, 1, 1, 0.86], [0.94, 0.96, 0.96, 0.95, 0.86]])


class FiveModels(Lesson):
    id = "five-models"
    explains_early = True

    def __init__(self, ask: Controls, seed: int) -> None:
        plan, metric = plan_for(dataset("redundant-5k"), rounds=len(SPLITS), seed=seed)
        result = without_verdict(comparison_of(plan, metric, {NAMES[id]: id for id in MODELS}))
        self.opening = lambda _: titled(
            "lesson-five-models.published", _one_split(PUBLISHED[0], PUBLISHED[1], decimals=2)
        )
        self.scenes = [
            Scene("splits", [result], split_by_split, why_splits, [to_compare(result)], slider="split"),
            Scene("front", [result], on_average, why_front, [to_compare(result)]),
        ]


def _one_split(train: Array, test: Array, decimals: int = 3) -> PlotlyDict:
    """The models keep their places and the axis its range, so that only the scores move from split to split."""
    y, names = np.arange(len(MODELS)), [NAMES[id] for id in MODELS]
    figures = {
        "text": [f"{score:.{decimals}f}" for score in test],
        "textposition": "middle left",
        "mode": "markers+text",
    }
    traces = [
        dots(train, y - 0.14, {"color": TRAIN, "size": 9, "symbol": "square"}, say("lessons.train")),
        dots(test, y + 0.14, {"color": TEST, "size": 11}, say("lessons.test"), **figures),
    ]
    down = axis("", (len(y) - 0.5, -0.5), automargin=True, **ticks(y, names))
    return figure(traces, axis(say("lesson-five-models.accuracy"), (0.78, 1.01)), down)


def _leaders(scores: Array) -> Chart:
    traces = []
    for i, dash, symbol in ((FOREST, "solid", "circle"), (SVM, "dash", "diamond-open")):
        name, marker = NAMES[MODELS[i]], {"size": 9, "symbol": symbol}
        tips = [f"{score:.3f}" for score in scores[:, i]]
        traces.append(line([*SPLITS], scores[:, i], TEST, name, 2, dash, tips, mode="lines+markers", marker=marker))
    across = axis(say("lessons.split"), (0.5, len(SPLITS) + 0.5), dtick=1, showgrid=False)
    up = axis(say("lesson-five-models.test-accuracy"), (0.925, 0.98))
    return titled("lesson-five-models.splits.leaders", figure(traces, across, up))


def split_by_split(result: Comparison) -> Steps:
    train, test = (statistics.padded(result.by_round(side), len(SPLITS)) for side in (rounds.TRAIN, rounds.TEST))
    leaders = _leaders(test)

    def frame(i: int) -> Frame:
        svm, forest = test[i, [SVM, FOREST]]
        case = "waiting" if np.isnan(svm + forest) else "tie" if f"{svm:.2f}" == f"{forest:.2f}" else "apart"
        banner = remark(f"lesson-five-models.splits.banners.{case}", svm=f"{svm:.3f}", forest=f"{forest:.3f}")
        alone = titled("lesson-five-models.splits.alone", _one_split(train[i], test[i]), split=SPLITS[i])
        return Frame(banner, [alone, marked(leaders, np.array(SPLITS), i)])

    return stepping(say("lessons.split"), SPLITS, frame)


def _paired(result: Comparison) -> Sequence[Array]:
    scores = result.by_round(rounds.TEST)[:, [SVM, FOREST]]
    return list(scores[~np.isnan(scores).any(axis=1)].T)


def why_splits(result: Comparison) -> list[str]:
    svm, forest = _paired(result)
    if len(svm) < 2:
        return []
    drawn = result.by_round(rounds.TEST)[:, SVM]  # it can have finished more splits than the forest
    return [
        say(
            "lesson-five-models.splits.means",
            splits=len(svm),
            svm=svm.mean(),
            forest=forest.mean(),
            wins=(forest > svm).sum(),
        ),
        say("lesson-five-models.splits.why", low=np.nanmin(drawn), high=np.nanmax(drawn)),
    ]


def on_average(result: Comparison) -> Steps:
    return still(comparison_banner(result), scores_chart(result), pareto_chart(result))


def why_front(result: Comparison) -> list[str]:
    if len(_paired(result)[0]) < 2:
        return []
    front = result.front()
    paragraphs = [say("lesson-five-models.front.members", names=listed(result.named(front)))]
    if front[SVM] and front[FOREST] and result.test[FOREST] > result.test[SVM]:
        paragraphs.append(say("lesson-five-models.front.both", svm=result.ratio[SVM], forest=result.ratio[FOREST]))
    return [*paragraphs, say("lesson-five-models.front.why")]
