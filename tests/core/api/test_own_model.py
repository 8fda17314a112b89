"""A user's estimator on a user's data, against scikit-learn's own tools."""

import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from lightgbm import LGBMClassifier
from scipy.stats import ttest_rel
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.ensemble import ExtraTreesClassifier, HistGradientBoostingClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import fbeta_score, get_scorer, make_scorer, r2_score
from sklearn.model_selection import (
    GroupKFold,
    KFold,
    LeaveOneOut,
    StratifiedKFold,
    cross_validate,
    learning_curve,
    validation_curve,
)
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier

import core
from core.wording.banners import value_banner

RNG = np.random.default_rng(0)
ROWS = 240
X = pd.DataFrame(
    {
        "plan": RNG.choice(["basic", "plus", "pro"], ROWS),
        "spend": RNG.normal(50, 20, ROWS),
        "age": RNG.normal(40, 9, ROWS),
    }
)
AMOUNT = (X.spend - 50) / 20 + (X.plan == "pro") + RNG.normal(0, 0.7, ROWS)
Y = pd.Series(np.where(AMOUNT > 0.8, "left", "stayed"))
# A gap says something about the class, which filling it would hide.
X.loc[(Y == "left") & (RNG.random(ROWS) < 0.5), "age"] = np.nan
NUMBERS = X[["spend", "age"]]
FOLDS = StratifiedKFold(4, shuffle=True, random_state=0)


def picking(labels, numbers, **options):
    filled = make_pipeline(SimpleImputer(), StandardScaler())
    columns = make_column_transformer((OneHotEncoder(), labels), (filled, numbers))
    return Pipeline([("columns", columns), ("clf", LogisticRegression(**options))])


BY_NAME = picking(["plan"], ["spend", "age"])
LIGHT = LGBMClassifier(n_estimators=10, verbose=-1, n_jobs=1, random_state=0)


def assert_equals_validation_curve(estimator, X, y, name, values, cv=FOLDS, scoring="roc_auc", **table):
    result = core.sweep(core.table(X, y, **table), estimator, name, values, cv=cv, metric=scoring)
    theirs = validation_curve(estimator, X, y, param_name=name, param_range=values, cv=cv, scoring=scoring, **table)
    assert np.array([result.train, result.test]) == pytest.approx(np.mean(theirs, axis=2), abs=1e-9)
    assert result.notices == ()
    assert result.parts.bias + result.parts.variance == pytest.approx(result.test_loss)
    return result


@pytest.mark.parametrize(
    ("estimator", "columns", "name", "values", "scoring"),
    [
        (BY_NAME, X, "clf__C", [0.01, 1], "roc_auc"),
        (picking([0], [1]), X, "clf__C", [0.01, 1], "neg_log_loss"),
        (picking(["plan"], ["spend"], class_weight={"left": 5, "stayed": 1}), X, "clf__C", [0.01, 1], "f1_macro"),
        (HistGradientBoostingClassifier(max_iter=10), NUMBERS, "max_depth", [1, 4], "neg_brier_score"),
        (LIGHT, X.astype({"plan": "category"}), "max_depth", [-1, 1], "roc_auc"),
        (DecisionTreeClassifier(max_features=1, random_state=0), NUMBERS.to_numpy(), "max_depth", [1, 4], "accuracy"),
        (BY_NAME, pl.DataFrame(X.to_dict("list")), "clf__C", [1], "balanced_accuracy"),
    ],
    ids=["by name", "by position", "class weights", "gaps", "LightGBM", "array", "Polars"],
)
def test_scores_equal_validation_curves(estimator, columns, name, values, scoring):
    y = (Y == "left").astype(int) if scoring == "neg_brier_score" else Y
    assert_equals_validation_curve(estimator, columns, y.to_numpy(), name, values, scoring=scoring)


@pytest.mark.parametrize("scoring", ["f1", "average_precision", make_scorer(fbeta_score, beta=2), "matthews_corrcoef"])
def test_any_scorer_and_a_number_of_folds_follow_scikit_learn_also_where_one_is_the_commoner_class(scoring):
    inputs, y = clone(BY_NAME[0]).fit_transform(X), (Y == "stayed").to_numpy(int)
    result = assert_equals_validation_curve(LogisticRegression(), inputs, y, "C", [1e-4, 1], 5, scoring)
    assert "good" in result.verdicts


def test_a_line_with_no_gap_only_seems_to_overfit_beside_a_lucky_penalty():
    y, folds = (Y == "stayed").astype(int), StratifiedKFold(5)
    result = core.sweep(core.table(X[["spend"]], y), LogisticRegression(), "C", [1e-3, 1], cv=folds)
    _, scores = validation_curve(LogisticRegression(), X[["spend"]], y, param_name="C", param_range=[1e-3, 1], cv=folds)
    assert 1 < ttest_rel(*scores).statistic / np.sqrt(1 + 5 / 4) < 2.776  # with Nadeau and Bengio's correction
    assert result.ratio[1] > 0.99
    assert "seems to overfit" in value_banner(result.complete, 1).text


def test_a_negated_error_has_the_errors_ratio_and_a_function_can_score():
    spend, groups = X[["spend"]], np.arange(ROWS) % 12
    negated = assert_equals_validation_curve(
        Ridge(), spend, AMOUNT, "alpha", [1, 1e7], GroupKFold(6), "neg_mean_absolute_error", groups=groups
    )
    assert negated.ratio == pytest.approx(negated.train / negated.test)
    assert negated.verdicts == ["good", "underfit"]
    assert_equals_validation_curve(
        Ridge(), spend, AMOUNT, "alpha", [1], 3, lambda model, X, y: r2_score(y, model.predict(X))
    )


def test_leave_one_out_on_auto_mpg_gives_the_textbooks_errors():
    cars = core.dataset("auto-mpg", features=["horsepower"])
    known = ~np.isnan(cars.X[:, 0])
    result = core.sweep(
        core.table(cars.X[known], cars.y[known], copies_together=False),
        "polynomial",
        "degree",
        range(1, 6),
        cv=LeaveOneOut(),
    )
    assert result.test == pytest.approx([24.23, 19.25, 19.33, 19.42, 19.03], abs=0.005)


def test_a_scorer_judges_a_shared_fit_of_the_catalogue_as_it_would_a_refit():
    data = core.table(X[["spend"]], Y)
    ours, theirs = (
        core.sweep(data, m, "max_depth", [1, 3], cv=FOLDS, metric="f1_weighted")
        for m in ("tree", DecisionTreeClassifier())
    )
    assert ours.test == pytest.approx(theirs.test)


def test_sizes_may_be_fractions_of_the_training_rows():
    data, fractions = core.table(X, Y), np.linspace(0.25, 1, 4)
    sizes, _, test = learning_curve(BY_NAME, X, Y, train_sizes=fractions, cv=FOLDS)
    curve = core.learning_curve(data, BY_NAME, fractions, cv=FOLDS)
    assert (curve.sizes, curve.test[-1]) == (tuple(sizes), pytest.approx(test[-1].mean()))


def test_a_test_set_of_ones_own_gives_its_very_score_with_bars_and_a_verdict():
    data = core.table(X[:160], Y[:160], test=(X[160:], Y[160:]))
    expected = get_scorer("roc_auc")(BY_NAME.fit(X[:160], Y[:160]), X[160:], Y[160:])
    for result in (
        core.sweep(data, BY_NAME, "clf__C", [1], metric="roc_auc", rounds=6),
        core.compare(data, [BY_NAME], metric="roc_auc", rounds=6),
        core.learning_curve(data, BY_NAME, [1.0], metric="roc_auc", rounds=6),
    ):
        assert result.test[0] == pytest.approx(expected)
        assert min(result.to_frame().test_sd[0], result.parts.variance[0]) > 0
        assert result.fit().predict_proba(X) == pytest.approx(BY_NAME.predict_proba(X))


@pytest.mark.parametrize("model", [Ridge(), ("ridge", {"alpha": 1})])
def test_weights_reach_the_fit_and_the_score(model):
    weights, numbers = 1 + 4 * (X.plan == "pro").to_numpy(), NUMBERS.fillna(0)
    result = core.compare(core.table(numbers, AMOUNT, weights=weights), [model], cv=KFold(3), scale=False)
    errors = []
    for train, test in KFold(3).split(X):
        fitted = Ridge().fit(numbers.iloc[train], AMOUNT[train], weights[train])
        errors.append(np.average((fitted.predict(numbers.iloc[test]) - AMOUNT[test]) ** 2, weights=weights[test]))
    assert result.test[0] == pytest.approx(np.mean(errors))
    assert result.parts.bias + result.parts.variance == pytest.approx(result.test)
    assert result.recommended is not None


def test_only_an_estimator_that_cannot_take_the_columns_gets_the_encoding_and_a_notice():
    result = core.sweep(core.table(X, Y), ExtraTreesClassifier(5), "min_samples_leaf", [5], rounds=3)
    assert "gets the lab's encoding" in result.notices[0]
    assert result.notices[0] in repr(result)
    assert set(pickle.loads(pickle.dumps(result.fit())).predict(X)) == {"left", "stayed"}


def test_a_model_whose_fits_fail_is_reported_with_its_error_wherever_the_result_is_shown(tmp_path):
    result = core.compare(core.table(X, Y), {"mine": picking(["tariff"], ["spend"]), "tree": BY_NAME}, cv=FOLDS)
    result.save_report(tmp_path / "report.html")
    assert result.banner().tone == "warning"
    for shown in (
        repr(result),
        result._repr_html_(),
        result.findings[0].evidence,
        (tmp_path / "report.html").read_text(),
    ):
        assert "no result for mine" in shown
        assert "column" in shown


def test_a_mistyped_hyperparameter_that_the_estimator_swallows_gets_a_finding():
    result = core.sweep(core.table(NUMBERS, Y), LIGHT, "max_dept", [1, 3], rounds=2)
    assert "no-effect" in [finding.id for finding in result.findings]
    assert "no-effect" not in [f.id for f in core.sweep(result.data, LIGHT, "max_depth", [1, 3], rounds=2).findings]


def test_a_splitter_that_separates_a_group_undoes_the_verdict():
    data = core.table(X, Y, groups=np.arange(ROWS) % 40)
    careless, careful = (core.compare(data, [BY_NAME], cv=cv).banner() for cv in (FOLDS, 4))
    assert (careless.tone, careful.tone) == ("warning", "neutral")


def test_compare_equals_cross_validate_with_two_processes():
    result = core.compare(core.table(X, Y), [BY_NAME], cv=FOLDS, n_jobs=2)
    assert result.test[0] == pytest.approx(cross_validate(BY_NAME, X, Y, cv=FOLDS)["test_score"].mean())


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        ({}, {"cv": 3, "rounds": 9}, "`cv` makes 3 rounds"),
        ({}, {"cv": 1}, "cv is 1"),
        ({}, {"cv": "five"}, "`cv` cannot split"),
        ({}, {"cv": GroupKFold(3)}, "groups"),
        ({}, {"metric": "roc_acu"}, "no metric 'roc_acu'"),
        ({}, {"metric": lambda model, X, y: model.coef_.sum()}, "coef_"),
        ({"test": (X, Y)}, {"cv": 3}, "its own test set"),
        ({"weights": np.ones(ROWS)}, {}, "knn cannot take sample weights"),
    ],
)
def test_what_cannot_work_is_refused_with_the_reason(table, options, message):
    with pytest.raises(core.InputError, match=message):
        core.sweep(core.table(X, Y, **table), "knn", "n_neighbors", [3], **options)


def test_a_mistyped_option_names_itself():
    with pytest.raises(TypeError, match=r"sweep.*'round'"):
        core.sweep(core.dataset("iris"), "knn", "n_neighbors", round=3)
