import re
from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import ttest_rel

import core
from core.wording.banners import comparison_banner, contrast_banner, learning_banner, value_banner
from core.wording.notes import ratio_notes, written_sum
from tests.samples import blobs, table_of


def test_each_verdict_quotes_its_numbers_in_the_unit_of_the_chart():
    sweep = core.sweep(core.dataset("moons"), "knn", "n_neighbors", [1, 15, 99]).complete
    for i, label in enumerate(("Overfit", "Good fit", "Underfit")):
        errors, scores = (value_banner(sweep, i, scores) for scores in (False, True))
        assert errors.label == scores.label == label
        assert f"error rate is {1 - sweep.test[i]:#.3g}" in errors.text
        assert f"accuracy is {sweep.test[i]:.3f}" in scores.text


def test_beside_a_chart_of_skill_the_sentence_gives_skill():
    sweep = core.sweep(core.dataset("sine"), "polynomial", "degree", [1, 3]).complete
    assert f"test skill is {1 - sweep.test[0] / sweep.constant:.3f}" in value_banner(sweep, 0, scores=True).text


def test_a_deep_tree_that_tests_as_well_is_good_but_memorises_more():
    sweep = core.sweep(core.dataset("redundant-1k"), "tree", "max_depth", range(1, 21))
    answer = sweep.banner(19)
    assert (sweep.train[19], answer.label) == (pytest.approx(1, abs=0.001), "Good fit")
    assert "memorises more and gains nothing" in answer.text


def test_a_value_far_behind_the_best_is_not_recommended_however_much_it_gains():
    x = np.random.default_rng(0).uniform(-1, 1, 400)
    x += np.sign(x)
    sweep = core.sweep(table_of(x, 10 * (x > 0) + x), "tree", "max_depth", range(1, 9), rounds=5)
    assert (sweep.verdict(1), sweep.recommended > 3) == ("underfit", True)


def test_a_tiny_error_is_called_nearly_zero():
    sweep = core.sweep(core.dataset("sine", noise=0), "polynomial", "degree", [5])
    assert "error of nearly zero" in sweep.banner().text


def test_a_missing_ratio_is_explained():
    sweep = core.sweep(core.dataset("sine"), "polynomial", "degree", [3, 15], metric="r2")
    assert ratio_notes(sweep) == ["There is no ratio for degree 15, because R² is negative. The gap still holds."]


@pytest.mark.parametrize("id", ["sine", "moons", "titanic", "diabetes"])
def test_the_written_sum_is_the_test_error_and_adds_up_as_printed(id):
    result = core.compare(core.dataset(id), [("tree", {"max_depth": 1}), "tree"], rounds=10)
    for i in range(2):
        sum_ = written_sum(result, i).split(": ")[1]
        total, *parts = (float(re.sub(r"[ ,]", "", n)) for n in re.findall(r"-? ?[\d,.]+", sum_.replace("−", "-")))
        assert total == pytest.approx(sum(parts), abs=1e-9)
        assert total == pytest.approx(result.test_loss[i], rel=0.005)
    assert re.match("A has more bias.* B has more variance", contrast_banner(result).text)


def test_the_other_pages_banners_name_what_they_found():
    result = core.compare(core.dataset("moons"), ["logistic", "svm"])
    assert result.banner().text.startswith(f"Support vector machine tests best, with accuracy {result.test[1]:.3f}")
    curve = core.learning_curve(core.dataset("spirals"), "knn", [50, 100])
    assert curve.banner().label == "More data would help"
    assert f"{curve.test[0]:.3f} with 50 rows, and now {curve.test[1]:.3f}" in curve.banner().text


def test_no_value_simpler_than_the_recommended_one_is_said_to_test_about_as_well():
    sweep = core.sweep(core.dataset("moons"), "knn", "n_neighbors", range(5, 46, 2))
    simpler = [sweep.banner(i) for i in range(sweep.index(sweep.recommended) + 1, len(sweep.values))]
    good = [banner.text for banner in simpler if banner.label == "Good fit"]
    assert good
    assert all("only a little worse" in text for text in good)


def test_an_unfinished_comparison_names_a_leader_and_claims_nothing_about_the_rest():
    result = core.compare(core.dataset("wine"), ["knn", "tree", "svm"], rounds=4)
    some = replace(result, records={e.key: result.records[e.key] for e in result.experiments[:2]})
    banner = comparison_banner(some)
    assert (banner.label, banner.tone) == ("In the lead", "neutral")
    assert banner.text.startswith("k-nearest neighbours leads the models that have run")
    assert banner.text.endswith("There is no result yet for Support vector machine.")


def test_a_lead_is_called_sure_only_where_a_paired_t_test_agrees():
    endings = []
    for seed in range(12):
        result = core.compare(core.dataset("moons"), [("knn", {"n_neighbors": 9}), "svm"], rounds=6, seed=seed)
        test, text = ttest_rel(*result.complete.errors().T), result.banner().text
        if "tests best" in text:
            unsure = "could be luck." if abs(test.statistic) <= 1 else "probable, but not certain."
            endings.append("unlikely to be luck." if test.pvalue < 0.05 else unsure)
            assert text.endswith(endings[-1])
    assert {"unlikely to be luck.", "probable, but not certain."} <= set(endings)


def test_every_rival_that_a_paired_t_test_cannot_tell_from_the_best_is_named():
    models, mixed = {f"K{k:02}": ("knn", {"n_neighbors": k}) for k in (1, 11, 15, 21, 31)}, 0
    for seed in range(8):
        result = core.compare(core.dataset("moons"), models, rounds=6, seed=seed)
        errors, text = result.complete.errors(), result.banner().text
        if "tests best" in text:
            best, mixed = errors.mean(axis=0).argmin(), mixed + (text.count("Its lead") == 2)
            for i in set(range(5)) - {best}:
                assert (list(models)[i] in text) == (ttest_rel(errors[:, i], errors[:, best]).pvalue >= 0.05)
    assert mixed


def test_a_model_that_is_far_behind_in_every_round_is_not_given_the_benefit_of_its_wild_ones():
    result = core.compare(core.dataset("sine"), ["knn", ("polynomial", {"degree": 15})])
    own, wild = result.errors().T
    assert (wild > own).all()
    assert ttest_rel(wild, own).pvalue > 0.05
    assert result.banner().text.endswith("unlikely to be luck.")
    assert [finding.title for finding in result.findings] == ["Polynomial overfits"]


def test_more_rows_do_not_help_a_line_to_part_two_rings():
    assert core.learning_curve(core.dataset("circles"), "logistic").banner().label == "More data would not help"


def test_one_round_recommends_nothing():
    wine = core.dataset("wine")
    compared, swept = core.compare(wine, ["knn", "tree"], rounds=1), core.sweep(wine, "knn", "n_neighbors", rounds=1)
    assert compared.recommended is swept.recommended is None
    assert compared.banner().label == swept.banner().label == "Too early to say"
    assert swept.verdict(1) == "too-early"


def test_a_leaking_column_is_in_every_banner_and_none_is_green():
    X, y = blobs(200)
    leaky = table_of(np.column_stack([X, y + 0.01 * X[:, 0]]), y)
    for result in (
        core.sweep(leaky, "tree", "max_depth", [1, 2], rounds=5),
        core.compare(leaky, ["tree", "knn"], rounds=5),
        core.learning_curve(leaky, "tree", rounds=5),
    ):
        assert result.banner().tone == "warning"
        assert "“f4” alone nearly gives away the target" in result.banner().text


def test_the_best_of_a_model_that_misses_part_of_the_pattern_is_not_green():
    line = core.sweep(core.dataset("sine"), "ridge", "alpha", params={"degree": 1})
    assert (line.banner().tone, [finding.id for finding in line.findings][:1]) == ("warning", ["rigid"])


def test_a_model_with_twice_the_error_of_a_reference_fit_is_not_green():
    X, _ = blobs(100)
    tree = core.sweep(
        table_of(X, X.sum(axis=1) + np.random.default_rng(1).normal(0, 0.2, 100)), "tree", "max_depth", rounds=6
    )
    assert (tree.verdict(tree.recommended), tree.banner().tone) == ("good", "warning")
    assert "But Ridge" in tree.banner().text
    assert tree.banner().label == "Good fit, with a catch"


def test_a_learning_curve_that_rises_towards_the_spike_gives_no_verdict():
    curve = core.learning_curve(core.dataset("linear"), ("random-features", {"width": 60}), [20, 40])
    assert curve.test[1] > curve.test[0]
    assert learning_banner(curve).label == "Too early to say"
    assert "got worse" in learning_banner(curve).text
