"""A point's neighbours vote."""

from dataclasses import replace

import numpy as np

from ..arrays import Array
from ..charts.fit import FitCharts
from ..charts.steps import Steps
from ..charts.style import INK, NOISE, Chart, PlotlyDict, dots, faded, joined, line
from ..data.builtin import dataset
from ..experiments.plan import plan_for
from ..experiments.sweep import Sweep, sweep_of
from ..models.nearest import nearest
from ..words import number, say
from .lesson import Controls, Lesson, Scene
from .links import to_explore
from .pictures import along, remark, sample_chart, still, three_fits, titled

KS = range(1, 100)
FIRST_K = 5


class Neighbours(Lesson):
    id = "neighbours"

    def __init__(self, ask: Controls, seed: int) -> None:
        across = ask.slider("x1", [step / 20 for step in range(-30, 51)], 0.5)
        up = ask.slider("x2", [step / 20 for step in range(-24, 35)], 0.25)
        self.point = np.array([across, up])
        sweep = sweep_of(*plan_for(dataset("moons"), seed=seed), "knn", "n_neighbors", KS)
        link = to_explore(sweep)
        at_each = [replace(link, settings={**link.settings, "at": k}) for k in KS]
        self.opening = lambda result: sample_chart(result.plan)
        self.scenes = [
            Scene("vote", [sweep], self.voting, why_k, at_each, ["x1", "x2"], "k", picks=True),
            Scene("three", [sweep], three, why_three, [link]),
        ]

    def voters(self, sweep: Sweep, k: int) -> tuple[Array, Array]:
        """Nearest first."""
        rows = sweep.snapshots(0)[0].train
        found = nearest(rows.X, self.point[None], k)[0]
        return rows.X[found], rows.y[found]

    def voting(self, sweep: Sweep) -> Steps:
        fits, (X, y) = FitCharts(sweep), self.voters(sweep, KS[-1])
        steps = along(sweep, lambda i: self._vote(X[: KS[i]], y[: KS[i]], fits(i).figure), start=sweep.index(FIRST_K))
        return replace(steps, backwards=True)

    def _vote(self, X: Array, y: Array, drawn: PlotlyDict) -> Chart:
        (regions, *rest), layout = drawn["data"], drawn["layout"]
        across, up = (joined(np.column_stack([np.full(len(X), self.point[j]), X[:, j]])) for j in (0, 1))
        traces = [
            regions,
            line(across, up, faded(NOISE, 0.7), width=1),
            *rest,
            dots(X[:, 0], X[:, 1], {"symbol": "circle-open", "size": 12, "color": INK}),
            dots(self.point[:1], self.point[1:], {"symbol": "x", "size": 13, "color": INK}),
        ]
        # On equal scales, the nearest rows also look nearest.
        equal = {
            "xaxis": layout["xaxis"] | {"constrain": "domain"},
            "yaxis": layout["yaxis"] | {"scaleanchor": "x", "constrain": "domain"},
        }
        zero, one = np.bincount(y, minlength=2)
        if zero == one:
            note = say("lesson-neighbours.vote.tie", votes=zero)
        else:
            note = say("lesson-neighbours.vote.win", winner=int(one > zero), most=max(zero, one), fewest=min(zero, one))
        return titled("lesson-neighbours.vote.chart", {"data": traces, "layout": layout | equal}, [note], k=len(y))


def why_k(sweep: Sweep) -> list[str]:
    return [say("lesson-neighbours.vote.why", best=sweep.best, chosen=sweep.values[sweep.preferred_index])]


def three(sweep: Sweep) -> Steps:
    shown = 0, sweep.best_index, len(KS) - 1
    low, middle, high = (number(sweep.test_loss[i]) for i in shown)
    return still(remark("lesson-neighbours.three.banner", low=low, middle=middle, high=high), three_fits(sweep, shown))


def why_three(sweep: Sweep) -> list[str]:
    return [
        say("lesson-neighbours.three.small"),
        say("lesson-neighbours.three.best", best=sweep.best, floor=number(1 - sweep.floor)),
        say("lesson-neighbours.three.large", train=number(sweep.train_loss[-1])),
    ]
