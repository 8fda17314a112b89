import pytest
from sklearn.tree import DecisionTreeRegressor

import core
from core.diagnosis.contrast import contrast
from core.wording.banners import contrast_banner


def trees(depth, **options):
    models = {"small": DecisionTreeRegressor(max_depth=depth), "whole": DecisionTreeRegressor()}
    return core.compare(core.dataset("auto-mpg"), models, **options)


@pytest.mark.parametrize("seed", range(8))
def test_few_rounds_never_state_the_trade_off_backwards(seed):
    result = trees(2, rounds=5, seed=seed)
    bias, variance = contrast(result)
    assert bias != "more" or result.parts.bias.argmax() == 0
    assert variance != "more" or result.parts.variance.argmax() == 1


def test_a_wide_difference_is_stated():
    models = {"mean": DecisionTreeRegressor(min_samples_leaf=100), "whole": DecisionTreeRegressor()}
    banner = contrast_banner(core.compare(core.dataset("diabetes"), models, rounds=10))
    assert "B has more variance" in banner.text


@pytest.mark.parametrize(("id", "rounds"), [("iris", 2), ("iris", 3), ("moons", 3)])
def test_a_few_rounds_that_show_no_spread_do_not_give_a_whole_tree_the_variance_of_a_line(id, rounds):
    models = {"rigid": ("tree", {"max_depth": 1}) if id == "iris" else "logistic", "whole": "tree"}
    for seed in range(4):
        assert contrast(core.compare(core.dataset(id), models, rounds=rounds, seed=seed))[1] not in ("same", "little")


def test_two_variances_below_zero_are_told_apart():
    result = core.compare(core.dataset("circles"), [("logistic", {"C": 1e-4}), ("tree", {"max_depth": 1})])
    assert result.parts.variance.max() < 0
    assert contrast(result)[1] == "more"


@pytest.mark.parametrize("alpha", [1e4, 3e3, 300, 30, 1])
def test_variances_are_the_same_only_within_a_factor_of_two(alpha):
    result = core.compare(core.dataset("diabetes"), [("ridge", {"alpha": alpha}), ("ridge", {"alpha": 0.01})])
    assert contrast(result)[1] != "same" or result.parts.variance.max() < 2 * result.parts.variance.min()
