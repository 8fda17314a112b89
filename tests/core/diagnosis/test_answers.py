import re

import numpy as np
import pytest

import core
from core.diagnosis.answers import comparison_answer, contrast_answer, learning_answer, sweep_answer, written_sum
from core.diagnosis.findings import findings
from core.diagnosis.notes import parts_notes, ratio_notes
from tests.samples import table_of


def test_each_verdict_quotes_its_numbers():
    sweep = core.sweep(core.dataset("sine"), "polynomial", "degree", range(1, 13))
    for degree, label in ((1, "Underfit"), (3, "Good fit"), (11, "Overfit")):
        answer = sweep_answer(sweep, degree - 1)
        assert answer.label == label
        assert f"{sweep.test[degree - 1]:.3f}" in answer.text


def test_a_poor_value_is_set_against_one_that_tests_clearly_better():
    sweep = core.sweep(core.dataset("moons"), "knn", "n_neighbors", range(1, 100, 2))
    poor = [i for i, verdict in enumerate(sweep.verdicts) if verdict != "good"]
    texts = [sweep_answer(sweep, i).text for i in poor]
    for text in texts:
        own, other = map(float, re.findall(r"([\d.]+) against ([\d.]+\d)", text)[-1])
        assert other - own > sweep.zone.tolerance - 0.001
    assert {"best-testing" in text for text in texts} == {True, False}


def test_a_deep_tree_that_tests_as_well_is_good_but_memorises_more():
    sweep = core.sweep(core.dataset("redundant-1k"), "tree", "max_depth", range(1, 21))
    answer = sweep_answer(sweep, 19)
    assert (sweep.train[19], answer.label) == (pytest.approx(1, abs=0.001), "Good fit")
    assert "memorises more and gains nothing" in answer.text


def test_a_best_value_at_the_edge_is_only_the_best_in_this_range():
    sweep = core.sweep(core.dataset("sine"), "polynomial", "degree", [1, 2, 3])
    assert "only the best in this range" in sweep_answer(sweep, 2).text


def test_a_value_far_behind_the_best_is_not_said_to_test_as_well():
    x = np.random.default_rng(0).uniform(-1, 1, 400)
    x += np.sign(x)
    sweep = core.sweep(table_of(x, 100 * (x > 0) + x), "tree", "max_depth", range(1, 9), rounds=5)
    assert sweep.recommended == 1
    assert "98% of the best gain" in sweep_answer(sweep, 0).text


def test_a_missing_ratio_is_explained():
    sweep = core.sweep(core.dataset("sine"), "polynomial", "degree", [3, 15], metric="r2")
    assert ratio_notes(sweep) == ["There is no ratio for degree 15, because R² is negative. The gap still holds."]


@pytest.mark.parametrize("id", ["sine", "moons", "titanic", "diabetes"])
def test_the_written_sum_adds_up_as_printed(id):
    result = core.compare(core.dataset(id), [("tree", {"max_depth": 1}), "tree"], rounds=10)
    for i in range(2):
        words, sum_ = written_sum(result, i).split(": ")
        total, *parts = (float(re.sub(r"[ ,]", "", n)) for n in re.findall(r"-? ?[\d,.]+", sum_.replace("−", "-")))
        assert total == pytest.approx(sum(parts), abs=1e-9)
        assert words.startswith("Half-size") == (result.data.truth is None)
    assert re.match("A has more bias.* B has more variance", contrast_answer(result).text)


def test_the_other_pages_answers_name_what_they_found():
    moons = core.dataset("moons")
    result = core.compare(moons, ["logistic", "svm"])
    assert comparison_answer(result).text.startswith(
        f"Support vector machine tests best (accuracy {result.test[1]:.3f}"
    )
    curve = core.learning_curve(core.dataset("spirals"), "knn", [50, 100])
    assert learning_answer(curve).label == "More data would help"
    assert f"from {curve.test[0]:.3f} to {curve.test[1]:.3f}" in learning_answer(curve).text


def test_the_best_of_a_model_that_cannot_follow_the_pattern_is_not_called_a_good_fit():
    for model, param, label in (("logistic", "C", "Still underfits"), ("knn", "n_neighbors", "Good fit")):
        sweep = core.sweep(core.dataset("spirals"), model, param, rounds=10)
        assert sweep_answer(sweep, sweep.recommended_index).label == label


def test_the_dip_before_a_second_descent_is_not_called_too_simple():
    sweep = core.sweep(core.dataset("linear", n=40), "random-features", "width", [2, 24, 40, 400])
    assert [sweep_answer(sweep, i).label for i in range(3)] == ["Underfit", "Short of the best", "Overfit"]


def test_a_learning_curve_that_rises_towards_the_spike_gives_no_verdict():
    curve = core.learning_curve(core.dataset("linear"), ("random-features", {"width": 60}), [20, 40])
    assert curve.test[1] > curve.test[0]
    assert learning_answer(curve).label == "Too early to say"
    assert "gets worse" in learning_answer(curve).text


def test_a_k_near_half_the_rows_is_not_blamed_for_the_variance_of_its_half_fits():
    iris = core.dataset("iris")
    curve = core.learning_curve(iris, ("knn", {"n_neighbors": 45}))
    assert curve.variance_share > 0.5
    assert "overfit" not in [finding.id for finding in findings(curve)]
    for k, misleads in ((50, True), (9, False)):
        result = core.compare(iris, [("knn", {"n_neighbors": 1}), ("knn", {"n_neighbors": k})])
        assert (contrast_answer(result).label == "Parts unclear") == misleads
        assert any("great harm" in note for note in parts_notes(result)) == misleads


def test_an_edge_with_nothing_beyond_it_gets_no_warning():
    sweep = core.sweep(core.dataset("redundant-1k"), "knn", "n_neighbors", [1, 30])
    assert sweep.best == 1
    assert "edge" not in sweep_answer(sweep, 0).text
