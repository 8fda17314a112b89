import numpy as np
import pytest
from sklearn.neighbors import KNeighborsRegressor

import core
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
