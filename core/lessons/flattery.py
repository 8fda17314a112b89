"""The validation lesson's last scene: many worthless models, and the score of the luckiest."""

from functools import lru_cache

import numpy as np

from ..arrays import Array
from ..charts.steps import Frame, Steps, marked
from ..charts.style import INK, TEST, axis, dots, faded
from ..experiments import statistics
from ..experiments.plan import plan_for
from ..experiments.sweep import Sweep, sweep_of
from ..models.toys import NearestInOneColumn
from ..words import number, say
from .lesson import SAMPLES_KEPT
from .noise import coin_flips
from .pictures import VALIDATION, Curve, against_a_coin, plus, remark, stepping, titled, without_verdict

TRIED = range(1, 31)
TRAINING_ROWS, VALIDATION_ROWS, TEST_ROWS = 30, 30, 1000


@lru_cache(maxsize=SAMPLES_KEPT)
def lucky_models(seed: int) -> Sweep:
    """Its first round scores the validation rows, and its second the test rows."""
    rows = np.arange(TRAINING_ROWS + VALIDATION_ROWS + TEST_ROWS)
    train, validation, test = np.split(rows, [TRAINING_ROWS, TRAINING_ROWS + VALIDATION_ROWS])
    table = coin_flips(len(rows), len(TRIED), np.random.default_rng(seed))
    plan, metric = plan_for(table, cv=[(train, validation), (train, test)], seed=seed, scale=True)
    return without_verdict(sweep_of(plan, metric, NearestInOneColumn(), "column", range(len(TRIED))))


def winners(sweep: Sweep) -> tuple[Array, Array, Array]:
    """Each model's validation and test error, and for each number of models tried, the best of them."""
    validation, test = statistics.padded(sweep.errors(), 2)
    known = np.nan_to_num(validation, nan=np.inf)
    return validation, test, np.array([known[:count].argmin() for count in TRIED])


def best_of_many(sweep: Sweep, _: Sweep) -> Steps:
    (validation, test, best), x = winners(sweep), np.array(TRIED)
    span = (0, len(x) + 1)
    curves = [
        Curve(validation[best], VALIDATION, say("lessons.validation")),
        Curve(test[best], TEST, say("lessons.test")),
    ]
    chosen = titled(
        "lesson-validation.flattery.winner",
        against_a_coin(x, curves, axis(say("lesson-validation.flattery.slider"), span, showgrid=False)),
    )
    empty = titled(
        "lesson-validation.flattery.each",
        against_a_coin(x, [], axis(say("lesson-validation.flattery.model"), span, showgrid=False)),
    )

    def frame(i: int) -> Frame:
        each = dots(x[: i + 1], validation[: i + 1], {"color": faded(VALIDATION, 0.8), "size": 9})
        star = {"symbol": "star", "size": 16, "color": INK}
        winner = dots(x[best[[i]]], validation[best[[i]]], star, say("lesson-validation.flattery.star"))
        errors = {"count": TRIED[i], "error": number(validation[best[i]]), "test": number(test[best[i]])}
        banner = remark("lesson-validation.flattery.banner", **errors) if sweep.finished else None
        return Frame(banner, [plus(empty, each, winner), marked(chosen, x, i)])

    return stepping(say("lesson-validation.flattery.slider"), TRIED, frame, start=len(x) - 1)


def why_flattery(_: Sweep, cars: Sweep) -> list[str]:
    errors = {"best": number(cars.test[cars.best_index]), "expected": number(cars.expected)}
    return [say("lesson-validation.flattery.why"), say("lesson-validation.flattery.expected", **errors)]
