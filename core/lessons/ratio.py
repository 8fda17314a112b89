"""The gap and the ratio, and what they cannot tell."""

from dataclasses import replace

from sklearn.dummy import DummyClassifier

from ..charts.compare import scores_chart
from ..charts.curves import error_chart, sweep_axis
from ..charts.ratio import ratio_chart
from ..charts.steps import Steps, marked
from ..charts.style import Chart
from ..data.builtin import dataset
from ..experiments.comparison import Comparison, comparison_of
from ..experiments.experiment import Candidate
from ..experiments.plan import plan_for
from ..experiments.sweep import Sweep, sweep_of
from ..metrics import metrics_for
from ..wording.banners import Banner
from ..words import capital, entries, ratio_text, say
from .lesson import Controls, Lesson, Scene
from .links import Link, to_compare, to_explore
from .pictures import along, remark, still, without_verdict

KS, DEPTHS = range(1, 31), range(1, 21)
CONTROLS = ("score", "by")


class Ratio(Lesson):
    id = "ratio"

    def __init__(self, ask: Controls, seed: int) -> None:
        metrics = {id: capital(metric.name) for id, metric in metrics_for("classification").items()}
        chosen = ask.choice("score", metrics, "accuracy")
        self.measure = ask.choice("by", entries("lesson-ratio.measures"), "ratio")
        plan, metric = plan_for(dataset("redundant-1k"), metric=chosen, seed=seed)
        knn = without_verdict(sweep_of(plan, metric, "knn", "n_neighbors", KS))
        tree = without_verdict(sweep_of(plan, metric, "tree", "max_depth", DEPTHS))
        real = {
            say("lesson-ratio.useless.knn"): ("knn", {"n_neighbors": 1}),
            say("lesson-ratio.useless.tree"): ("tree", {"max_depth": 5}),
        }
        constant = DummyClassifier(strategy="constant", constant=plan.positive)
        rivals = comparison_of(
            plan, metric, {say("lesson-ratio.useless.constant", label=plan.positive): constant} | real
        )
        # It reads no inputs, so the workers need not load pandas to give it named ones.
        encoded = tuple(Candidate(replace(model, own_columns=False)) for model, _ in rivals.candidates)
        rivals = without_verdict(replace(rivals, candidates=encoded))
        real_link = to_compare(comparison_of(plan, metric, real), say("lesson-ratio.useless.open"))
        self.opening = _scores
        self.scenes = [
            Scene("tree", [tree], self.measured, why_tree, self._links(tree), CONTROLS, "deep"),
            Scene("knn", [knn], self.measured, why_knn, self._links(knn), CONTROLS, "k"),
            Scene("useless", [rivals], beside_useless, why_useless, [real_link], ["score"]),
        ]

    def _links(self, sweep: Sweep) -> list[Link]:
        show = "score" if sweep.metric.higher_is_better else "error"
        return [to_explore(sweep, at=value, show=show, measure=self.measure) for value in sweep.values]

    def measured(self, sweep: Sweep) -> Steps:
        scores, places, show = _scores(sweep), sweep_axis(sweep).places(sweep.values), sweep.metric.show

        def banner(i: int) -> Banner:
            value = show(sweep.gap[i]) if self.measure == "gap" else ratio_text(sweep.ratio[i])
            figures = {"train": show(sweep.train[i]), "test": show(sweep.test[i]), "value": value}
            return remark(f"lesson-ratio.banners.{self.measure}", metric=sweep.metric.name, **figures)

        return along(sweep, lambda i: marked(scores, places, i), ratio_chart(sweep, gap=self.measure == "gap"), banner)


def _scores(sweep: Sweep) -> Chart:
    return error_chart(sweep, scores=sweep.metric.higher_is_better, zones=False, marks=False)


def _mildest_and_best(sweep: Sweep) -> dict[str, str]:
    return {"mildest": sweep.names[int(abs(sweep.gap).argmin())], "best": sweep.names[sweep.best_index]}


def why_tree(sweep: Sweep) -> list[str]:
    return [
        say("lesson-ratio.tree.formulas", gap=sweep.metric.gap_formula, ratio=sweep.metric.ratio_formula),
        say("lesson-ratio.tree.why", **_mildest_and_best(sweep)),
    ]


def why_knn(sweep: Sweep) -> list[str]:
    return [say("lesson-ratio.knn.why", **_mildest_and_best(sweep)), say("lesson-ratio.knn.verdict")]


def beside_useless(rivals: Comparison) -> Steps:
    metric = rivals.metric
    figures = {"metric": metric.name, "test": metric.show(rivals.test[0]), "ratio": ratio_text(rivals.ratio[0])}
    return still(remark("lesson-ratio.useless.banner", **figures), scores_chart(rivals))


def why_useless(rivals: Comparison) -> list[str]:
    metric = rivals.metric
    if metric.one_sided:
        remedy = say("lesson-ratio.useless.one-sided", metric=metric.name, other=metric.judge.name)
    else:
        remedy = say("lesson-ratio.useless.test-tells")
    return [say("lesson-ratio.useless.why"), remedy]
