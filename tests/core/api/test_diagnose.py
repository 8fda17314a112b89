import pickle
import runpy

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_classification, make_regression
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

import core
from tests.serving import ROOT

NOISY = make_classification(300, 6, flip_y=0.25, n_clusters_per_class=1, random_state=0)


def test_an_unlimited_tree_on_a_noisy_table_is_overfit_and_a_depth_is_named():
    found = core.diagnose(DecisionTreeClassifier(), *NOISY, rounds=8)
    assert (found.verdict, found.param, found.train) == ("overfit", "max_depth", 1)
    assert found.recommended <= 3
    assert found.ratio == pytest.approx(found.test)
    assert found.bias + found.variance == pytest.approx(1 - found.test)
    assert len(found.references) == 3
    assert max(found.references.values()) > found.test
    assert found.fit().max_depth == found.recommended
    lines = repr(found).splitlines()
    assert lines[0].startswith("Overfit. DecisionTreeClassifier, max_depth = unlimited overfits")
    assert "for Ridge" in lines[0]  # the classes part along a line
    assert lines[1].startswith(f"The best of these values is max_depth = {found.recommended}, but")


def test_a_heavily_penalised_line_is_underfit_also_inside_a_pipeline():
    X, y = make_regression(200, 5, noise=20, random_state=0)
    found = core.diagnose(make_pipeline(StandardScaler(), Ridge(1e4)), X, y, rounds=6)
    assert (found.verdict, found.param) == ("underfit", "ridge__alpha")
    assert found.recommended < 30
    assert repr(found).splitlines()[1].startswith("Recommended: alpha = ")


def test_a_kernel_that_is_too_narrow_is_blamed_and_not_the_penalty():
    found = core.diagnose(SVC(gamma=50), *NOISY, rounds=5)
    assert (found.verdict, found.param, found.recommended < 1) == ("overfit", "gamma", True)


def test_a_forest_with_training_accuracy_one_can_be_good():
    X, y = make_classification(300, 8, n_informative=5, n_clusters_per_class=3, flip_y=0, random_state=1)
    found = core.diagnose(RandomForestClassifier(25), X, y, rounds=4)
    assert (found.train, found.verdict) == (pytest.approx(1, abs=0.004), "good")


def test_a_model_with_no_known_hyperparameter_is_judged_by_the_reference_fits():
    X, _ = NOISY
    rings = core.diagnose(LinearDiscriminantAnalysis(), X[:, :2], np.hypot(*X[:, :2].T) > 1.3, rounds=6)
    assert (rings.verdict, rings.param, rings.recommended) == ("underfit", None, None)
    noise = core.diagnose(LinearDiscriminantAnalysis(), X[:, :2], np.arange(300) % 2, rounds=6)
    assert noise.verdict == "no-signal"


@pytest.mark.parametrize("chart", ["scores", "ratio", "bars"])
def test_every_result_speaks_above_its_table_and_plots(chart):
    iris = core.dataset("iris")
    for result in (
        core.sweep(iris, "tree", "max_depth", [1, 3], rounds=5),
        core.compare(iris, ["knn", "tree"], rounds=5),
        core.learning_curve(iris, "knn", [30, 100], rounds=5),
    ):
        assert repr(result).startswith(str(result.banner()))
        assert result._repr_html_().index(result.banner().label) < result._repr_html_().index("<table")
        assert result.plot(chart).data


def test_a_fitted_catalogue_model_takes_raw_rows_and_can_be_pickled():
    titanic = core.dataset("titanic", features=["sex", "age", "embarked"])
    frame = titanic.own_columns(titanic.rows).assign(outcome=np.take(titanic.classes, titanic.y))
    new = pd.DataFrame({"embarked": ["elsewhere", None], "age": [np.nan, 30], "sex": ["female", "male"]})
    for data in (titanic, core.table(frame, "outcome")):
        model = pickle.loads(pickle.dumps(core.sweep(data, "tree", "max_depth", [1], rounds=5).fit()))
        assert list(model.predict(new)) == ["survived", "died"]
        assert model.predict_proba(new)[0, list(model.classes_).index("survived")] == pytest.approx(339 / 466)


def test_the_example_goes_from_a_table_to_a_fitted_model(capsys):
    names = runpy.run_path(str(ROOT / "examples" / "diagnose_titanic.py"), run_name="__main__")
    assert names["diagnosis"].verdict == "overfit"
    assert capsys.readouterr().out.endswith("['survived' 'died']\n")
