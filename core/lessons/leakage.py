"""Three ways for the test rows to reach a model before it is tested."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np
from sklearn.feature_selection import SelectKBest, f_classif
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

from ..arrays import Array
from ..charts.plane import jittered
from ..charts.steps import Frame, Steps, marked
from ..charts.style import (
    BIAS,
    GOOD,
    INK,
    TEST,
    TRAIN,
    VARIANCE,
    Chart,
    PlotlyDict,
    axis,
    dots,
    faded,
    figure,
    image,
    line,
    ticks,
)
from ..charts.tiles import tiled
from ..data.builtin import dataset
from ..data.splitting import folds, latest_rows
from ..data.table import Table
from ..experiments.comparison import Comparison, comparison_of
from ..experiments.plan import plan_for
from ..experiments.snapshots import Snapshot
from ..experiments.sweep import Sweep, sweep_of
from ..models.configured import ModelChoice
from ..words import entries, number, say
from .lesson import SAMPLES_KEPT, Controls, Lesson, Scene
from .links import to_explore
from .noise import coin_flips, patients
from .pictures import Curve, against_a_coin, remark, stepping, still, titled, without_verdict

ROWS, KEPT, FOLDS = 50, 100, 5
POOLS = (100, 200, 500, 1500, 5000)
# One table of 50 rows is too few to show that an honest error rate is a half.
TABLES = 3
PATIENTS, VISITS, ROUNDS = 60, (1, 2, 3, 4, 6, 8), 20
ONE_NEIGHBOUR = ("knn", {"n_neighbors": 1})
KS, K = range(1, 21), 5
WEIGHT, YEAR = range(2)


class Leakage(Lesson):
    id = "leakage"

    def __init__(self, ask: Controls, seed: int) -> None:
        cars = dataset("auto-mpg", features=["weight", "year"])
        late = latest_rows(cars.reference_rows[0][:, YEAR], 0.3)
        shuffled, in_order = (
            without_verdict(sweep_of(*plan_for(cars, cv=cv, seed=seed), "knn", "n_neighbors", KS))
            for cv in (None, [(np.flatnonzero(~late), np.flatnonzero(late))])
        )
        link = to_explore(shuffled, say("lesson-leakage.future.open"), at=K)
        later = [replace(link, label=say("lesson-leakage.open"))]
        self.opening = noise_chart
        self.scenes = [
            Scene("selection", _selections(seed), selection, why_selection, later, slider="pool", needs=1),
            Scene("patients", _visits(seed), same_patient, why_patients, later, slider="visits"),
            Scene("future", [shuffled, in_order], future, why_future, [link]),
        ]


@lru_cache(maxsize=SAMPLES_KEPT)
def _selections(seed: int) -> list[Comparison]:
    """For each pool of features and each table: chosen before the folds, and chosen inside each."""

    def folded(table: Table, model: ModelChoice) -> Comparison:
        plan, metric = plan_for(table, cv=splits, seed=seed, scale=True)
        return without_verdict(comparison_of(plan, metric, [model]))

    tables = [coin_flips(ROWS, POOLS[-1], np.random.default_rng([seed, number])) for number in range(TABLES)]
    splits = folds(tables[0].y, None, None, FOLDS, seed)
    honest, specs = make_pipeline(SelectKBest(k=KEPT), KNeighborsClassifier(1)), []
    scores = [f_classif(table.X, table.y)[0] for table in tables]
    for pool in POOLS:
        for table, of_features in zip(tables, scores, strict=True):
            # No feature is named, and thousands of different ones would take longer to send than to fit.
            part = replace(table, X=table.X[:, :pool], features=table.features[:1] * pool)
            best = np.sort(of_features[:pool].argsort()[-KEPT:])
            chosen = replace(part, X=part.X[:, best], features=part.features[:KEPT])
            specs += [folded(chosen, ONE_NEIGHBOUR), folded(part, honest)]
    return specs


@lru_cache(maxsize=SAMPLES_KEPT)
def _visits(seed: int) -> list[Comparison]:
    """For each number of visits: split by row, and by patient."""
    return [
        without_verdict(comparison_of(*plan_for(table, rounds=ROUNDS, seed=seed), [ONE_NEIGHBOUR]), snapshots=1)
        for grouped in (patients(PATIENTS, visits, seed) for visits in VISITS)
        for table in (replace(grouped, groups=None), grouped)
    ]


def leaky_and_honest(results: Sequence[Comparison], positions: int) -> Array:
    """Their mean error rates at each position of the slider, from results that take turns."""
    return np.reshape([result.test_loss[0] for result in results], (positions, -1, 2)).mean(axis=1).T


def _two_ways(id: str, values: Sequence[int], x: Array, errors: Array) -> Chart:
    words, room = entries(id), 0.06 * np.ptp(x)
    curves = [Curve(errors[0], VARIANCE, words["leaky"]), Curve(errors[1], GOOD, words["honest"])]
    marks = ticks(x, [f"{value:,}" for value in values])
    across = axis(words["slider"], (x[0] - room, x[-1] + room), showgrid=False, **marks)
    return titled(f"{id}.chart", against_a_coin(x, curves, across))


def _cells(X: Array, y: Array) -> PlotlyDict:
    """The rows of one class above those of the other."""
    colours = [[0, TRAIN], [0.5, faded(BIAS, 0)], [1, TEST]]
    cells = image(
        (np.arange(X.shape[1]) + 1, np.arange(len(y))), X[np.argsort(y, kind="stable")].round(1), colours, (-2, 2)
    )
    classes = ticks((len(y) / 4, 3 * len(y) / 4), [say("lesson-leakage.class", name=name) for name in "01"])
    down = axis("", (len(y) - 0.5, -0.5), showgrid=False, tickangle=-90, **classes)
    return figure(
        [cells], axis(say("lesson-leakage.features"), showgrid=False), down, margin={"l": 28, "r": 12, "t": 8, "b": 46}
    )


def noise_chart(first: Comparison, *_: Comparison) -> Chart:
    return titled("lesson-leakage.noise", _cells(*first.data.reference_rows))


def selection(*results: Comparison) -> Steps:
    errors, x = leaky_and_honest(results, len(POOLS)), np.log10(POOLS)
    curves = _two_ways("lesson-leakage.selection", POOLS, x, errors)

    def frame(i: int) -> Frame:
        X, y = results[2 * TABLES * i].data.reference_rows
        lean = X[y == 1].mean(axis=0) - X[y == 0].mean(axis=0)
        kept = titled("lesson-leakage.selection.kept", _cells(X[:, np.argsort(lean)], y), pool=POOLS[i])
        if np.isnan(errors[:, i]).any():
            banner = remark("lesson-leakage.selection.awaited", pool=POOLS[i])
        else:
            banner = remark("lesson-leakage.selection.banner", leaky=number(errors[0, i]), honest=number(errors[1, i]))
        return Frame(banner, [kept, marked(curves, x, i)])

    return stepping(say("lesson-leakage.selection.slider"), POOLS, frame, start=len(POOLS) - 1)


def why_selection(*_: Comparison) -> list[str]:
    return [say("lesson-leakage.selection.why"), say("lesson-leakage.selection.cure")]


def _sides(train: Array, test: Array) -> list[PlotlyDict]:
    return [
        dots(train[0], train[1], {"color": faded(TRAIN, 0.7), "size": 6, "symbol": "square"}, say("lessons.train")),
        dots(test[0], test[1], {"color": faded(TEST, 0.8), "size": 6}, say("lessons.test")),
    ]


def same_patient(*results: Comparison) -> Steps:
    errors, x = leaky_and_honest(results, len(VISITS)), np.array(VISITS)
    curves, words = _two_ways("lesson-leakage.patients", VISITS, x, errors), entries("lesson-leakage.patients")
    plain = axis("", (-0.05, 1.05), showgrid=False, showticklabels=False)

    def frame(i: int) -> Frame:
        kept = [result.snapshots(0)[0] for result in results[2 * i :][:2]]
        tiles = [[figure(_sides(rows.train.X.T, rows.test.X.T), plain, plain)] for rows in kept]
        drawn = tiled(tiles, [], [words["leaky"], words["honest"]])
        drawn["layout"]["margin"]["b"] = 8
        banner = remark("lesson-leakage.patients.banner", leaky=number(errors[0, i]), honest=number(errors[1, i]))
        return Frame(banner, [titled("lesson-leakage.patients.rows", drawn), marked(curves, x, i)])

    return stepping(words["slider"], VISITS, frame, start=len(VISITS) - 1)


def why_patients(*_: Comparison) -> list[str]:
    return [say("lesson-leakage.patients.why"), say("lesson-leakage.patients.cure")]


def _by_year(rows: Snapshot) -> PlotlyDict:
    years, tested = np.unique(rows.test.X[:, YEAR]), rows.test.X[:, YEAR]
    actual, predicted = ([values[tested == year].mean() for year in years] for values in (rows.test.y, rows.on_test))
    train, test = (np.array([jittered(side.X[:, YEAR]), side.y]) for side in (rows.train, rows.test))
    traces = [
        *(trace | {"opacity": 0.5} for trace in _sides(train, test)),
        line(years, np.array(actual), TEST, say("lesson-leakage.future.actual"), 3),
        line(years, np.array(predicted), INK, say("lesson-leakage.future.predicted"), 3, "dot"),
    ]
    across = axis(
        say("lesson-leakage.future.year"),
        (1969, 1983),
        showgrid=False,
        **ticks((1972, 1976, 1980), ("1972", "1976", "1980")),
    )
    return figure(traces, across, axis(say("lesson-leakage.future.mpg"), (7, 48)))


def future(shuffled: Sweep, in_order: Sweep) -> Steps:
    i = shuffled.index(K)
    drawn = tiled(
        [[_by_year(sweep.snapshots(i)[0]) for sweep in (shuffled, in_order)]], entries("lesson-leakage.future.ways")
    )
    banner = remark("lesson-leakage.future.banner", leaky=number(shuffled.test[i]), honest=number(in_order.test[i]))
    return still(banner, titled("lesson-leakage.future.chart", drawn))


def why_future(*_: Sweep) -> list[str]:
    return [say("lesson-leakage.future.why"), say("lesson-leakage.future.cure")]
