import numpy as np
import pytest
from sklearn.model_selection import learning_curve
from sklearn.neighbors import KNeighborsClassifier

import core
from core.wording.banners import crossing
from tests.samples import splits


def test_it_equals_scikit_learns_on_the_same_subsets():
    data, sizes = core.dataset("redundant-1k"), [20, 100, 700]
    _, train, test = learning_curve(KNeighborsClassifier(), data.X, data.y, train_sizes=sizes, cv=splits(data, 4))
    frame = core.learning_curve(data, "knn", sizes=sizes, rounds=4).to_frame()
    assert list(frame["size"]) == sizes
    assert pytest.approx(np.mean([train, test], axis=2)) == frame[["train", "test"]].to_numpy().T


def test_iris_in_file_order_has_no_holes():
    frame = core.learning_curve(core.dataset("iris"), "logistic", sizes=[6, 20, 105], rounds=5).to_frame()
    assert frame.drop(columns="noise").notna().all(axis=None)
    assert frame.test.min() > 0.7


def test_sizes_that_cannot_be_used_are_left_out_with_the_reason():
    result = core.learning_curve(core.dataset("iris"), "knn", sizes=[2, 4, 50, 500], rounds=2)
    assert result.sizes == (50,)
    for notice, reason in zip(result.notices, ("every class", "k = 5 needs more", "only 105"), strict=True):
        assert reason in notice


@pytest.mark.parametrize(
    ("id", "model", "sizes", "rounds", "outlook"),
    [
        ("friedman", "tree", [50, 100, 200], 15, "would-help"),
        ("sine", ("polynomial", {"degree": 1}), [100, 200, 400], 15, "would-not-help"),
        ("moons", "logistic", [250, 500, 1000], 15, "would-not-help"),
        ("xor", "logistic", [500, 1000], 15, "would-not-help"),
        ("spirals", "knn", [6, 8, 10], 15, "too-early"),
        ("spirals", ("knn", {"n_neighbors": 50}), [52, 74, 104], 15, "too-early"),
        ("friedman", "tree", [50, 100, 200], 2, "too-early"),
    ],
)
def test_the_outlook_follows_the_slope_and_the_variance(id, model, sizes, rounds, outlook):
    assert core.learning_curve(core.dataset(id), model, sizes, rounds=rounds).outlook == outlook


def test_a_flexible_model_is_seen_to_overtake_a_simple_one():
    simple, flexible = (
        core.learning_curve(core.dataset("gaussians"), ("gaussian", {"covariance": form}), [8, 200])
        for form in ("identity", "full")
    )
    assert "B overtakes A between 8 and 200" in crossing(simple, flexible)


def test_a_lead_is_named_only_where_the_rounds_show_one_and_every_crossing_is_counted():
    def said(rounds, *models):
        curves = [core.learning_curve(core.dataset("linear"), m, [8, 40, 400], rounds=rounds) for m in models]
        return crossing(*curves), np.sign(curves[0].test - curves[1].test).tolist()

    # The wide model has its spike where the rows equal its width.
    wide, blunt = ("random-features", {"width": 40, "alpha": 1e-9}), ("ridge", {"alpha": 1000})
    text, behind = said(10, blunt, wide)
    assert behind == [1, -1, 1]
    assert text == "The curves cross 2 times. On average, B leads from 400 rows on."
    assert "cannot tell" in said(1, blunt, wide)[0]
