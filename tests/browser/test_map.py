import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import core


def test_a_clicked_cell_gets_its_verdict_and_its_row_opens_in_explore_with_the_same_numbers(visit, tmp_path):
    tab = visit("/map?dataset=moons&model=tree&from=1&to=8&from2=1&to2=10&rounds=10").finished()
    ranges = {"max_depth": range(1, 9), "min_samples_leaf": [1, 2, 3, 5, 7, 10]}
    expected = core.grid(core.dataset("moons"), "tree", ranges, rounds=10)
    errors, chart = 1 - expected.test.reshape(6, 8), tab.page.locator(".lab-plot").first
    assert np.array(chart.evaluate("chart => chart.data[0].z")) == pytest.approx(errors, abs=1e-4)
    area = chart.locator(".nsewdrag").bounding_box()
    tab.page.mouse.click(area["x"] + area["width"] / 16, area["y"] + area["height"] / 4)
    expect(tab.finished(at=1, at2=7).answer).to_contain_text("Depth 1 with leaf size 7 underfits")
    tab.shows("The fit at depth 1 with leaf size 7")
    assert list(pd.read_csv(tab.download("Numbers (CSV)", tmp_path)).verdict) == expected.verdicts
    tab.press("Open this row in Explore", "link")
    assert tab.finished(**{"tree.min_samples_leaf": 7, "at": 1}).curve() == pytest.approx(errors[4], abs=1e-4)


def test_a_better_model_with_one_hyperparameter_opens_in_explore_with_the_quoted_score(visit):
    tab = visit("/map?dataset=linear&model=tree&values=1,2&values2=1,5&rounds=6").finished()
    quoted = re.search(r"against ([\d.]+) for Ridge", tab.answer.inner_text())[1]
    tab.press("Try the better setting", "link")
    tab.finished(model="ridge", param="alpha", dataset="linear", rounds=6)
    assert float(quoted) in [round(float(error), 3) for error in tab.curve()]
    tab.page.go_back()
    tab.finished(model="tree", values2="1,5")
