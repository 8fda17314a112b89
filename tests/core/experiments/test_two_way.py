import contextlib
import runpy

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import GridSearchCV
from sklearn.svm import SVC

import core
from core.charts.standard import standard_charts
from core.export.script import script
from core.export.spreadsheet import results_csv
from tests.core.charts.schema import assert_drawable, trace
from tests.samples import splits

DATA = core.dataset("redundant-1k").sample(200)
RANGES = {"gamma": [1e-5, 0.01, 1], "C": [10, 0.1]}


@pytest.fixture(scope="module")
def grid():
    return core.grid(DATA, "svm", RANGES, rounds=6)


def test_it_equals_scikit_learns_grid_search_on_the_same_rounds(grid):
    search = GridSearchCV(SVC(), RANGES, cv=splits(DATA, 6), return_train_score=True).fit(DATA.X, DATA.y)
    theirs = pd.DataFrame(search.cv_results_["params"]).assign(
        **{s: search.cv_results_[f"mean_{s}_score"] for s in ("train", "test")}
    )
    both = grid.to_frame().merge(theirs, on=list(RANGES))
    assert len(both) == 6
    assert both[["train_x", "test_x"]].to_numpy() == pytest.approx(both[["train_y", "test_y"]].to_numpy())
    assert grid.best == grid.recommended == search.best_params_
    assert [grid.verdict(gamma, 10) for gamma in RANGES["gamma"]] == ["underfit", "good", "overfit"]
    assert grid.fit().estimator.get_params().items() >= search.best_params_.items()


@pytest.mark.parametrize("order", [1, -1])
def test_a_side_with_a_shared_fit_uses_it_and_a_row_equals_its_sweep(order):
    ranges = dict([("max_depth", [1, 3, None]), ("min_samples_leaf", [1, 20])][::order])
    result = core.grid(DATA, "tree", ranges, rounds=4)
    row = result.to_frame().query("min_samples_leaf == 20")
    alone = core.sweep(DATA, "tree", "max_depth", [1, 3, None], params={"min_samples_leaf": 20}, rounds=4).to_frame()
    assert (len(result.experiments), list(row.max_depth)) == (2, [1, 3, None])
    assert row[["train", "test", "variance"]].to_numpy() == pytest.approx(
        alone[["train", "test", "variance"]].to_numpy()
    )


def test_cells_fill_in_from_the_corners():
    ranges = {"min_samples_leaf": [1, 2, 3, 4, 5], "max_features": [1, 2, 3, 4, 5]}
    result = core.grid(DATA, "tree", ranges, rounds=1)
    cells = [tuple(e.model.params[name] for name in ranges) for e in result.coarse_to_fine]
    assert set(cells[:4]) == {(a, b) for a in (1, 5) for b in (1, 5)}
    assert set(cells[:9]) == {(a, b) for a in (1, 3, 5) for b in (1, 3, 5)}


def test_the_map_puts_each_error_and_mark_at_its_values(grid):
    charts = standard_charts(grid.complete)
    for chart in charts.values():
        assert_drawable(chart)
    drawn = charts["scores"].figure
    assert drawn["layout"]["yaxis"]["ticktext"] == ["0.1", "10"]
    assert drawn["data"][0]["z"] == pytest.approx(
        1 - grid.to_frame().pivot(index="C", columns="gamma", values="test").to_numpy()
    )
    assert [trace(charts["scores"], "Best")[side] for side in "xy"] == [[1], [1]]
    assert sum(bar["y"] for bar in charts["bars"].figure["data"]) == pytest.approx(1 - grid.test.max())


def test_it_has_the_usual_downloads(tmp_path):
    result = core.grid(core.dataset("iris"), "svm", {"C": [0.1, 10], "gamma": [0.1, 9]}, rounds=5).complete
    (tmp_path / "numbers.csv").write_bytes(results_csv([result]))
    (tmp_path / "script.py").write_text(script([result]), encoding="utf-8")
    result.save_report(tmp_path / "report.html")
    with contextlib.chdir(tmp_path):
        assert runpy.run_path("script.py")["results"].test.to_numpy() == pytest.approx(result.test)
        assert list(pd.read_csv("numbers.csv").verdict) == result.verdicts
    assert "<tr><td>0.1</td><td>9</td>" in (tmp_path / "report.html").read_text()
    assert "<td>Good fit</td>" in (tmp_path / "report.html").read_text()
    assert result.banner(scores=False).text in (tmp_path / "report.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("ranges", "message"),
    [({"C": [1]}, "two hyperparameters"), ({"C": np.arange(1, 99), "gamma": np.arange(1, 99)}, "too many cells")],
)
def test_a_bad_grid_names_its_cause(ranges, message):
    with pytest.raises(core.InputError, match=message):
        core.grid(DATA, "svm", ranges)
