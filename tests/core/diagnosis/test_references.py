import numpy as np
import pytest
from sklearn.neighbors import KNeighborsRegressor

import core
from core.diagnosis import references
from core.diagnosis.verdicts import judge
from tests.samples import table_of


def linear(seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(90, 3))
    return table_of(X, X @ [3, 2, 0] + rng.normal(0, 2, 90))


@pytest.mark.parametrize("seed", [1, 2])
def test_a_model_is_not_beaten_by_its_own_luckier_first_rounds(seed):
    result = core.compare(linear(seed), ["ridge"], rounds=15)
    assert result.errors()[:5].mean() < 0.95 * result.test[0]
    assert result.findings == []


@pytest.mark.parametrize("seed", range(3))
def test_a_reference_fit_that_wins_is_quoted_with_its_score_on_all_the_rounds(seed):
    result = core.sweep(linear(seed), "tree", "max_depth", rounds=15)
    judgement = judge(result.complete)
    rival = judgement.better or judgement.yardstick
    (alone,) = core.compare(linear(seed), [("ridge", dict(rival.model.params))], rounds=15).test
    assert rival.test == pytest.approx(alone)
    assert f"{alone:.2f}" in str(result)
    assert "too-early" not in result.verdicts


def test_a_diagnosis_lists_the_other_models_scores_on_its_own_rounds():
    listed = core.diagnose(KNeighborsRegressor(), linear(1), rounds=15).references
    name = next(name for name in listed if name.startswith("Ridge"))
    alone = core.sweep(linear(1), "ridge", "alpha", [float(name.split()[-1])], rounds=15)
    assert listed[name] == pytest.approx(alone.test[0])


def wave(rows):
    rng = np.random.default_rng(0)
    x = rng.uniform(size=(rows, 1))
    return table_of(x, np.sin(40 * x[:, 0]) + rng.normal(0, 0.3, rows))


def test_on_many_rows_an_svm_finds_its_best_gamma_with_two_fits_at_full_size(monkeypatch):
    monkeypatch.setattr(references, "SCOUT_ROWS", 150)
    result = core.sweep(wave(500), "svm", "C", [1], rounds=5)
    found = references.references(result.complete)
    (scout,), (at_full_size,) = found.scouts, found.same_model
    every = core.sweep(wave(500), "svm", "gamma", scout.values, rounds=5)
    assert {candidate.size for candidate in scout.candidates} == {150}
    assert [candidate.size for candidate in at_full_size.candidates] == [None, None]
    assert judge(result.complete).yardstick.test == pytest.approx(every.test.min())
    assert result.verdicts == ["underfit"]


def test_where_a_few_rows_show_no_signal_every_gamma_runs_at_full_size(monkeypatch):
    monkeypatch.setattr(references, "SCOUT_ROWS", 4)
    result = core.sweep(wave(200), "svm", "C", [1], rounds=5)
    found = references.references(result.complete)
    assert found.same_model[0].values == found.scouts[0].values
    assert result.verdicts == ["underfit"]
