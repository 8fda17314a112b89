"""Verdicts hold against their own evidence in every sweep, and against a known truth."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

import core
from core.diagnosis.verdicts import judge
from core.experiments.plan import plan_for
from core.experiments.sweep import default_values
from core.models.catalogue import models_for
from core.models.configured import configure
from tests.known_truth import NOISE, PLAIN, UNSEEN, measures, no_signal_share, simulate

DATA = {
    "sine": core.dataset("sine"),
    "moons": core.dataset("moons", n=60),
    "penguins": core.dataset("penguins").sample(80),
    "diabetes": core.dataset("diabetes", features=["bmi", "bp", "s5"]).sample(80),
}
# Small ensembles and short training keep this quick, and leave the kinds of evidence as they are.
QUICK = {"forest": {"n_estimators": 4}, "boosting": {"n_estimators": 8}, "hist-boosting": {"max_iter": 8}}
QUICK |= {"mlp": {"max_iter": 15}}


def every_sweep():
    for id, data in DATA.items():
        profile = plan_for(data)[0].profile
        for model in models_for(profile).values():
            for param in model.params_for(profile).values():
                values = default_values(configure(model.id, None, profile), param, 4)
                if param.name in QUICK.get(model.id, ()):
                    values = [1, 3, 20]
                yield pytest.param(data, model.id, param.name, values, id=f"{id}-{model.id}-{param.name}")


@pytest.mark.parametrize(("data", "model", "param", "values"), list(every_sweep()))
def test_no_verdict_contradicts_its_evidence(data, model, param, values):
    result = core.sweep(data, model, param, values, rounds=5, params=QUICK.get(model))
    # A slow model's own reference fits would take most of the time, and are the same rule at work.
    result = replace(result, checked=model not in QUICK).complete
    yardstick, error = judge(result).yardstick, result.metric.error
    train, test, constant = error(result.train), error(result.test), result.constant_errors()
    for i, verdict in enumerate(result.verdicts):
        if verdict == "overfit":
            wider = test[i] - train[i] > yardstick.test - yardstick.train
            assert wider or result.parts.variance[i] > yardstick.variance
        if verdict == "underfit":
            assert train[i] > yardstick.train
        if verdict in ("overfit", "underfit"):
            assert test[i] > 1.05 * yardstick.test
            assert result.banner(i).label.lower() == verdict
        if (result.errors()[:, i] < 0.7 * constant).all():
            assert verdict != "no-signal"


def test_judgement_and_variance_hold_on_known_distributions():
    found = measures([simulate(UNSEEN[i], tables=10, refits=150, seed=i) for i in (0, 1)])
    assert found["regret"] < 0.03
    assert max(found["bad called good"], found["best not good"]) < 0.07
    assert np.less(found["variance"], (0.10, 0.30)).all()
    assert found["sum"] < 1e-9


def test_a_plain_signal_is_found_in_thirty_rows_and_noise_seldom_passes_for_one():
    assert no_signal_share(PLAIN, [30], tables=3, seed=0) == 0
    assert no_signal_share(NOISE, [60], tables=9, seed=0) > 0.93


def test_five_rounds_seldom_find_a_signal_in_pure_noise():
    rng, noise = np.random.default_rng(0), replace(NOISE[1], rows=60)
    results = [core.sweep(noise.table(rng), "tree", "max_depth", rounds=5) for _ in range(80)]
    verdicts = Counter(result.verdicts[0] for result in results)
    assert verdicts["no-signal"] + verdicts["too-early"] >= 76
    assert verdicts["no-signal"] >= 68
