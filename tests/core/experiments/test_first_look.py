import numpy as np
import pytest

import core
from core.charts.steps import packed
from core.charts.sweep_steps import sweep_steps
from core.diagnosis.verdicts import Verdict, judge
from core.experiments.first_look import first_looks, with_looks
from core.experiments.plan import plan_for
from core.experiments.running import run_experiments
from core.experiments.sweep import sweep_of


def question(id, model, name, values, **params):
    return sweep_of(*plan_for(core.dataset(id), rounds=2), model, name, values, params)


@pytest.mark.parametrize(
    ("id", "model", "name", "values", "seen"),
    [
        ("titanic", "boosting", "n_estimators", [150, 1, 80, 5], [1, 5]),
        ("moons", "mlp", "max_iter", [1, 20, 900], [1, 20]),
        ("titanic", "forest", "min_samples_leaf", [1, 10, 100], [1, 100]),
    ],
)
def test_a_look_shows_what_the_first_round_then_gives(id, model, name, values, seen):
    sweep = question(id, model, name, values)
    looks = run_experiments(first_looks(sweep).values(), n_jobs=1)
    early, records = with_looks(sweep, looks), run_experiments(sweep.experiments, n_jobs=1)
    assert [value for value, usable in zip(values, early.usable, strict=True) if usable] == seen
    whole = with_looks(sweep, looks | records)
    assert whole.experiments == sweep.experiments
    assert early.errors()[0, early.usable] == pytest.approx(whole.errors()[0, early.usable])
    assert np.isnan(early.parts.variance).all()
    assert set(judge(early).verdicts) == {Verdict.TOO_EARLY, None}
    assert not early.finished
    assert packed(sweep_steps(early))


def test_a_quick_round_gets_no_look():
    assert not first_looks(question("titanic", "tree", "max_depth", range(1, 21)))
