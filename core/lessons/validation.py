"""Choosing is fitting too: a validation set, folds, and why the best score flatters."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, lru_cache

import numpy as np

from ..arrays import Array
from ..charts.curves import sweep_axis
from ..charts.fit import fit_figure
from ..charts.steps import Frame, Steps
from ..charts.style import INK, NOISE, TEST, TRAIN, Chart, PlotlyDict, axis, dots, faded, figure, image
from ..data.builtin import builtin_table
from ..data.splitters import CV, RepeatedHoldout
from ..data.table import Table
from ..experiments.plan import MOST_SEED, plan_for
from ..experiments.sweep import Sweep, sweep_of
from ..wording.banners import Banner
from ..words import listed, number, say
from .flattery import best_of_many, lucky_models, why_flattery
from .lesson import SAMPLES_KEPT, Controls, Lesson, Scene
from .links import to_explore
from .pictures import VALIDATION, Curve, along, error_lines, plus, remark, stepping, titled, without_verdict

DEGREES, SPLITS = range(1, 11), range(1, 11)
# The last is the number of cars: leave-one-out.
FOLDS = (2, 3, 5, 10, 20, 392)
SHUFFLES = 5
HALF = 0.5
STAR = {"symbol": "star", "size": 14, "color": INK}


class Validation(Lesson):
    id = "validation"

    def __init__(self, ask: Controls, seed: int) -> None:
        # Zero until the student commits. The test rows are not scored before then.
        self.chosen = ask.slider("chosen", range(DEGREES[-1] + 1), 0)
        train, held = RepeatedHoldout(cars(), HALF).split(0, seed)
        validation, test = (_degrees(seed, [(train, rows)]) for rows in np.array_split(held, 2))
        halves = sweep_of(
            *plan_for(cars(), test_share=HALF, rounds=len(SPLITS), seed=seed), "polynomial", "degree", DEGREES
        )
        halves = without_verdict(halves, snapshots=len(SPLITS))
        usual = replace(sweep_of(*plan_for(cars(), seed=seed), "polynomial", "degree", DEGREES), checked=False)
        folded = _folded(seed)
        to_halves = to_explore(halves, complete=True, test_share=HALF)
        to_folds = [
            to_explore(shuffles[0], say("lesson-validation.folds.open"), complete=True, cv=count)
            for count, shuffles in zip(FOLDS, folded, strict=True)
        ]
        self.opening = cars_chart
        self.scenes = [
            Scene(
                "choose",
                [validation, test] if self.chosen else [validation],
                self.choosing,
                self.why_sealed,
                [replace(to_halves, label=say("lesson-validation.choose.open"))],
                slider="degree",
                commits="chosen",
            ),
            Scene("splits", [halves], split_by_split, why_splits, [to_halves], slider="split"),
            Scene(
                "folds",
                [sweep for shuffles in folded for sweep in shuffles],
                more_folds,
                why_folds,
                to_folds,
                slider="folds",
            ),
            Scene(
                "flattery",
                [lucky_models(seed), usual],
                best_of_many,
                why_flattery,
                [to_explore(usual, say("lesson-validation.flattery.open"), complete=True)],
                slider="tried",
            ),
        ]

    def choosing(self, validation: Sweep, test: Sweep | None = None) -> Steps:
        train = Curve(validation.train, TRAIN, say("lessons.train"))
        curves = _by_degree(validation, [train, Curve(validation.test, VALIDATION, say("lessons.validation"))])
        if test:
            marker = {"color": TEST, "size": 14, "symbol": "diamond"}
            score = min(test.test[self.chosen - 1], curves.figure["layout"]["yaxis"]["range"][1])
            curves = plus(curves, dots([self.chosen], [score], marker, say("lessons.test"), cliponaxis=False))

        def banner(i: int) -> Banner:
            if test is None:
                return remark("lesson-validation.choose.sealed", degree=DEGREES[i], error=number(validation.test[i]))
            errors = {"error": number(validation.test[self.chosen - 1]), "test": number(test.test[self.chosen - 1])}
            return remark("lesson-validation.choose.opened", degree=self.chosen, **errors)

        return along(validation, lambda i: _fit(validation, i), curves, banner)

    def why_sealed(self, *_: Sweep) -> list[str]:
        return [say(f"lesson-validation.choose.why.{'after' if self.chosen else 'before'}")]


@cache
def cars() -> Table:
    return builtin_table("auto-mpg").with_features(["horsepower"]).complete()


def _degrees(seed: int, cv: CV) -> Sweep:
    plan, metric = plan_for(cars(), cv=cv, shuffle_folds=True, seed=seed)
    return without_verdict(sweep_of(plan, metric, "polynomial", "degree", DEGREES))


@lru_cache(maxsize=SAMPLES_KEPT)
def _folded(seed: int) -> list[list[Sweep]]:
    """For each number of folds, its shuffles. Leave-one-out is the same in any order."""
    return [
        [_degrees((seed + shuffle) % (MOST_SEED + 1), count) for shuffle in range(SHUFFLES if count < FOLDS[-1] else 1)]
        for count in FOLDS
    ]


def _rows_and_fit(sweep: Sweep, i: int, number: int) -> PlotlyDict:
    kept = sweep.snapshots(i)[number]
    drawn = fit_figure(sweep.data, kept, test_rows=False)
    held = dots(
        kept.test.X[:, 0], kept.test.y, {"color": faded(VALIDATION, 0.8), "size": 6}, say("lesson-validation.rows")
    )
    return drawn | {"data": [held, *drawn["data"]]}


def _fit(sweep: Sweep, i: int, number: int = 0) -> Chart:
    return titled("lesson-validation.fit", _rows_and_fit(sweep, i, number), degree=DEGREES[i])


def cars_chart(sweep: Sweep, *_: Sweep) -> Chart:
    drawn = _rows_and_fit(sweep, 0, 0)
    return titled(
        "lesson-validation.cars", drawn | {"data": [trace for trace in drawn["data"] if trace["mode"] == "markers"]}
    )


def _by_degree(sweep: Sweep, curves: Sequence[Curve], span: tuple[float, float] = (8, 36)) -> Chart:
    drawn = error_lines(np.array(DEGREES), curves, sweep_axis(sweep).spec, axis(say("lessons.squared-error"), span))
    return titled("lesson-validation.curves", drawn)


def split_by_split(sweep: Sweep) -> Steps:
    errors = sweep.errors()

    def frame(i: int) -> Frame:
        i = min(i, len(errors) - 1)
        best, name = int(errors[i].argmin()), say("lesson-validation.splits.this")
        others = [Curve(row, faded(NOISE, 0.45), width=1) for row in np.delete(errors, i, axis=0)]
        curves = _by_degree(sweep, [*others, Curve(errors[i], VALIDATION, name, 3)], (13, 30))
        star = dots([DEGREES[best]], [errors[i, best]], STAR, say("lesson-validation.splits.best"))
        banner = remark(
            "lesson-validation.splits.banner", split=SPLITS[i], degree=DEGREES[best], error=number(errors[i, best])
        )
        return Frame(banner, [_fit(sweep, best, i), plus(curves, star)])

    return stepping(say("lessons.split"), SPLITS, frame)


def why_splits(sweep: Sweep) -> list[str]:
    best = np.take(DEGREES, sweep.errors().argmin(axis=1))
    return [
        say("lesson-validation.splits.winners", count=len(set(best)), low=best.min(), high=best.max()),
        say("lesson-validation.splits.why", wins=int((sweep.errors()[:, 1] < sweep.errors()[:, 0]).sum())),
    ]


def spread_of_shuffles(shuffles: Sequence[Sweep]) -> float:
    """From the lowest curve to the highest, at the median degree."""
    return float(np.median(np.ptp([sweep.test for sweep in shuffles], axis=0)))


def _folds_chart(sweep: Sweep) -> Chart:
    """A line for each fit, and the cars in the order of their folds."""
    plan = sweep.plan
    sizes = [len(plan.splitter.draw(number, plan.seed).test) for number in range(plan.rounds)]
    fits = np.arange(1, plan.rounds + 1)
    held: Array = (np.repeat(fits, sizes) == fits[:, None]).astype(int)
    places = np.arange(1, sum(sizes) + 1)
    colours = [[0, faded(TRAIN, 0.3)], [1, VALIDATION]]
    keys = [
        dots([None], [None], {"color": colour, "symbol": "square", "size": 12}, name)
        for (_, colour), name in zip(colours, (say("lessons.train"), say("lessons.validation")), strict=True)
    ]
    few = len(fits) <= 20
    drawn = figure(
        [image((places, fits), held, colours, (0, 1), ygap=2 * few), *keys],
        axis(say("lesson-validation.folds.across"), (0.5, len(places) + 0.5), showgrid=False),
        axis(
            say("lesson-validation.folds.down"),
            (len(fits) + 0.5, 0.5),
            showgrid=False,
            dtick=1 + len(fits) // 11 if few else 100,
        ),
    )
    return titled("lesson-validation.folds.chart", drawn)


def more_folds(*sweeps: Sweep) -> Steps:
    def frame(i: int) -> Frame:
        shuffles = sweeps[i * SHUFFLES :][:SHUFFLES]
        first, *rest = shuffles
        names = [say("lesson-validation.folds.others"), *[None] * SHUFFLES]
        others = [
            Curve(sweep.test, faded(VALIDATION, 0.55), name, 1.3) for sweep, name in zip(rest, names, strict=False)
        ]
        curves = _by_degree(first, [Curve(first.test, VALIDATION, say("lessons.validation"), 3), *others], (17, 27))
        if rest:
            banner = remark(
                "lesson-validation.folds.banner", folds=FOLDS[i], spread=number(spread_of_shuffles(shuffles))
            )
        else:
            banner = remark("lesson-validation.folds.one-out")
        return Frame(banner, [_folds_chart(first), curves])

    steps = stepping(say("lesson-validation.folds.slider"), FOLDS, frame)
    return replace(steps, names=[*steps.names[:-1], say("lesson-validation.folds.all", folds=FOLDS[-1])])


def why_folds(*sweeps: Sweep) -> list[str]:
    errors = sweeps[-1].test
    return [
        say("lesson-validation.folds.why"),
        say("lesson-validation.folds.result", errors=listed([f"{error:.2f}" for error in errors[:2]])),
        say("lesson-validation.folds.flat", gain=f"{errors[1] - errors.min():.2f}"),
    ]
