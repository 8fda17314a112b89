"""A sweep's curves and bars, against scikit-learn's `validation_curve` plus mlxtend's `bias_variance_decomp`."""

import argparse
import importlib
import os
import statistics
import time
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from importlib.util import find_spec

import numpy as np
from mlxtend.evaluate import bias_variance_decomp
from sklearn.base import BaseEstimator, clone
from sklearn.datasets import make_classification
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.model_selection import ShuffleSplit, StratifiedShuffleSplit, validation_curve
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

import core
from benchmarks.__main__ import row
from core.data.encoding import Encoder
from core.experiments.plan import plan_for
from core.experiments.sweep import default_values
from core.models.catalogue import models_for
from core.models.configured import configure

COLUMNS = (
    "Sweep", "Table", "Values × rounds", "`validation_curve`", "mlxtend", "Overfit Lab", "With findings",
    "Times faster", "Both with intelex", "Times faster",
)  # fmt: skip
# A quick measurement is repeated, up to so many times or seconds, and its median taken.
REPEATS, REPEAT_SECONDS = 5, 1.5
HORSEPOWER, LARGE = "auto-mpg, horsepower", "20,000 rows"


@dataclass(frozen=True)
class Case:
    model: str
    param: str
    values: Sequence[object]
    rounds: int = 30
    table: str = "redundant-1k"
    # The other side's model. None: the catalogue's own estimator, on inputs that are encoded and scaled already.
    estimator: BaseEstimator | None = None

    def __str__(self):
        return f"{self.model} {self.param} {self.table}"


CLASSIFIERS = (
    Case("knn", "n_neighbors", range(1, 31)),
    Case("tree", "max_depth", range(1, 21)),
    Case("forest", "n_estimators", range(5, 101, 5), 6),
    Case("boosting", "n_estimators", np.linspace(5, 200, 20, dtype=int).tolist(), 6),
    Case("svm", "C", np.logspace(-2, 3, 11).tolist()),
    Case("svm", "gamma", np.logspace(-5, 0, 11).tolist()),
)
MAIN = (
    *CLASSIFIERS,
    Case(
        "polynomial", "degree", range(1, 16), table=HORSEPOWER,
        estimator=make_pipeline(StandardScaler(), PolynomialFeatures(), LinearRegression()),
    ),
    Case(
        "ridge", "alpha", np.logspace(-2, 5, 30).tolist(), table="diabetes",
        estimator=make_pipeline(StandardScaler(), Ridge()),
    ),
)  # fmt: skip
SECOND = tuple(replace(case, table="breast-cancer") for case in CLASSIFIERS)
ON_LARGE = (
    *(replace(case, rounds=3, table=LARGE) for case in CLASSIFIERS[:3]),
    Case("hist-boosting", "max_iter", range(20, 201, 20), 3, LARGE),
    Case("svm", "C", [0.1, 1, 10], 3, LARGE),
)


def others():
    """Every other sweep in the catalogue over its default range. Slow models make do with fewer values and rounds."""
    done = {(case.model, case.param) for case in MAIN} - {("polynomial", "degree")}
    for table in ("redundant-1k", "diabetes", HORSEPOWER):
        profile = plan_for(dataset(table))[0].profile
        for model in models_for(profile).values():
            for name, param in model.params_for(profile).items():
                if (model.id, name) not in done:
                    done.add((model.id, name))
                    values = default_values(configure(model.id, None, profile), param)
                    most = 10 if name in model.shared(profile) else 4
                    few = values[:: -(-len(values) // most)]
                    yield Case(model.id, name, *((few, 6) if model.slow else (values, 30)), table)


GROUPS = {"main": lambda: MAIN, "second": lambda: SECOND, "large": lambda: ON_LARGE, "others": others}


@cache
def dataset(name):
    if name == LARGE:
        return core.table(*make_classification(20_000, 20, n_informative=10, flip_y=0.05, random_state=0))
    return core.dataset("auto-mpg", features=["horsepower"]) if name == HORSEPOWER else core.dataset(name)


def seconds(work, *arguments):
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def repeated(work):
    """`work` takes a seed, and returns one or more times."""
    times, start = [], time.perf_counter()
    while len(times) < REPEATS and time.perf_counter() - start < REPEAT_SECONDS:
        times.append(np.atleast_1d(work(len(times))))
    return [statistics.median(column) for column in zip(*times, strict=True)]


def their_estimator(case):
    if case.estimator is not None:
        return case.estimator
    model = configure(case.model, None, plan_for(dataset(case.table))[0].profile)
    return model.with_params(model.param(case.param).when_swept).estimator(0)


def with_intelex(estimator):
    """Intel's twin of the estimator, if it is installed and has one."""
    if isinstance(estimator, Pipeline):
        name, last = estimator.steps[-1]
        return None if (twin := with_intelex(last)) is None else clone(estimator).set_params(**{name: twin})
    package, part = type(estimator).__module__.split(".")[:2]
    if package != "sklearn" or not find_spec("sklearnex") or not find_spec(f"sklearnex.{part}"):
        return None
    twin = getattr(importlib.import_module(f"sklearnex.{part}"), type(estimator).__name__, None)
    return twin and twin(**estimator.get_params())


def theirs(case, estimator):
    """The seconds for the curves, with the faster of one and two jobs, and for the bars."""
    data = dataset(case.table)
    X, y = Encoder(data.X, data.features, data.scale and case.estimator is None)(data.X), data.y
    name = next(key for key in estimator.get_params() if key.rpartition("__")[2] == case.param)
    splits = (StratifiedShuffleSplit if data.classes else ShuffleSplit)(case.rounds, test_size=0.3, random_state=0)
    scoring, loss = ("accuracy", "0-1_loss") if data.classes else ("neg_mean_squared_error", "mse")
    train, test = next(splits.split(X, y))

    def curves(jobs, values, cv=splits):
        validation_curve(estimator, X, y, param_name=name, param_range=values, cv=cv, scoring=scoring, n_jobs=jobs)

    def faster_curves(_):
        on_two, on_one = seconds(curves, 2, case.values), 0
        for value in case.values:
            on_one += seconds(curves, 1, [value]) if on_one < on_two else 0  # once it is behind, it has lost
        return min(on_one, on_two)

    def bars():
        for value in case.values:
            model = clone(estimator).set_params(**{name: value})
            bias_variance_decomp(model, X[train], y[train], X[test], y[test], loss, case.rounds, random_seed=0)

    curves(2, case.values[:1], [(train[:200], test[:200])] * 8)  # starts its workers
    return *repeated(faster_curves), *repeated(lambda _: seconds(bars))


def ours(case):
    """With the faster of one and two jobs: the seconds for curves and bars, and for those and the findings."""
    data = dataset(case.table)

    def sweep(jobs, seed):
        start = time.perf_counter()
        result = core.sweep(data, case.model, case.param, case.values, rounds=case.rounds, seed=seed, n_jobs=jobs)
        result.to_frame()
        swept = time.perf_counter() - start
        return swept, swept + seconds(lambda: result.findings)

    core.sweep(core.dataset("moons"), "knn", "n_neighbors", rounds=100, n_jobs=2)  # starts our workers
    return min(repeated(lambda seed, jobs=jobs: sweep(jobs, seed)) for jobs in (1, 2))


def measure(cases=MAIN):
    # The other side warns of every fit that does not converge, in its workers too.
    os.environ["PYTHONWARNINGS"] = "ignore"
    warnings.simplefilter("ignore")
    for case in cases:
        estimator = their_estimator(case)
        (curves, bars), (lab, judged), twin = theirs(case, estimator), ours(case), with_intelex(estimator)
        intel = None if twin is None else sum(theirs(case, twin))
        yield (
            f"`{case.model}`, `{case.param}`", case.table, f"{len(case.values)} × {case.rounds}",
            *(f"{time:.3g} s" for time in (curves, bars, lab, judged)), f"{(curves + bars) / lab:.1f}",
            *((f"{intel:.3g} s", f"{intel / lab:.1f}") if intel else ("", "")),
        )  # fmt: skip


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.sweeps", description=__doc__)
    parser.add_argument("group", choices=GROUPS)
    parser.add_argument("words", nargs="*", help='only the cases that have one of these, as svm or "tree max_depth"')
    parser.add_argument("--rounds", type=int, help="in place of each case's own")
    asked = parser.parse_args()
    row(COLUMNS)
    row(["---"] * len(COLUMNS))
    wanted = [f" {words} " for words in asked.words] or [""]
    cases = [case for case in GROUPS[asked.group]() if any(words in f" {case} " for words in wanted)]
    for cells in measure([replace(case, rounds=asked.rounds or case.rounds) for case in cases]):
        row(cells)


if __name__ == "__main__":
    main()
