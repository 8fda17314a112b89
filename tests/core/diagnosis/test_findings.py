import numpy as np
import pytest
from scipy.stats import t

import core
from core.diagnosis.findings import wider_range
from core.diagnosis.verdicts import judge
from core.wording.banners import value_banner
from core.wording.findings import findings
from tests.samples import blobs, table_of

X, Y = blobs(400)
PLAIN = table_of(X, Y)


def found(result, inspected=None):
    return {finding.id: finding for finding in findings(result.complete, inspected, result.metric.higher_is_better)}


def sweep(data, ks=(1, 15, 45), **options):
    return core.sweep(data, "knn", "n_neighbors", ks, rounds=10, **options)


def test_underfit_and_overfit_follow_the_inspected_value():
    result = sweep(core.dataset("moons"), (1, 15, 99))
    assert [list(found(result, i)) for i in range(3)] == [["overfit"], [], ["underfit"]]
    assert found(result, 0)["overfit"].next_step == "A better choice is k = 15."
    assert f"1.000 on training rows, but {result.test[0]:.3f} on test rows" in found(result, 0)["overfit"].evidence


def test_a_verdict_that_could_be_luck_says_so_but_not_after_a_wild_round():
    small = core.sweep(core.dataset("iris"), "tree", "max_depth", range(1, 9)).complete
    wild = core.sweep(table_of(X[:50, :1], X[:50, 0] + X[:50, 1] / 4), "polynomial", "degree", [1, 15]).complete
    hedged = []
    for result in (small, wild):
        for i in (i for i, verdict in enumerate(judge(result).verdicts) if verdict != "good"):
            behind = result.errors()[:, i] - result.errors()[:, result.best_index]
            noise = behind.std(ddof=1) * np.sqrt(1 / 30 + 0.3 / 0.7)
            hedged.append(result is small and behind.mean() <= noise)
            assert ("could be luck" in value_banner(result, i).text) == hedged[-1]
            assert any("seems to" in finding.title for finding in found(result, i).values()) == hedged[-1]
    assert set(hedged) == {True, False}
    assert wild.excess.within_noise.all()


def test_one_wrong_row_more_can_be_luck_though_it_doubles_the_error():
    result = core.sweep(core.dataset("wine"), "logistic", "C", [0.1, 10])
    assert 1 - result.test[1] > 2 * (1 - result.test[0])
    assert "cannot tell C = 0.1 from C = 10" in found(result)["small-test"].evidence
    assert "could be luck" in result.banner(1).text


def test_an_overfit_that_fits_its_rows_no_closer_than_the_best_is_unsure_until_a_paired_t_test_agrees():
    result = core.sweep(core.dataset("penguins"), "hist-boosting", "max_iter", [20, 70], rounds=5, seed=4)
    behind = result.errors() @ [1, -1]
    assert list(result.train) == [1, 1]
    assert 1 < behind.mean() / (behind.std(ddof=1) * np.sqrt(1 / 5 + 0.3 / 0.7)) < t.ppf(0.975, 4)
    assert "seems to overfit" in result.banner(0).text


def test_a_comparison_blames_the_right_part_and_spares_the_best():
    models = {"Line": "logistic", "One": ("knn", {"n_neighbors": 1}), "Many": ("knn", {"n_neighbors": 15})}
    titles = [finding.title for finding in core.compare(core.dataset("moons"), models).findings]
    assert titles == ["Line underfits", "One overfits"]


@pytest.mark.parametrize(("degree", "expected"), [(1, ["underfit"]), (3, []), (11, ["overfit"])])
def test_a_learning_curve_is_judged_at_full_size(degree, expected):
    curve = core.learning_curve(core.dataset("sine"), ("polynomial", {"degree": degree}), [20, 28], rounds=60)
    assert list(found(curve)) == expected


def test_no_signal_fires_on_every_page_for_shuffled_labels_only():
    for data, fires in ((table_of(X, np.random.default_rng(0).permutation(Y)), True), (PLAIN, False)):
        results = sweep(data), core.compare(data, ["knn"], rounds=10), core.learning_curve(data, "knn", rounds=10)
        assert ["no-signal" in found(result) for result in results] == [fires] * 3


def test_a_best_value_at_the_edge_comes_with_a_wider_range():
    moons = core.dataset("moons")
    assert "edge" in found(sweep(moons, (1, 3, 5)))
    assert wider_range(sweep(moons, (1, 3, 5))) == (1, 10)
    assert "edge" not in found(sweep(moons, (1, 15, 99)))
    # Nothing lies beyond k = 1.
    assert "edge" not in found(sweep(core.dataset("spirals", noise=0.05), (1, 50)))


@pytest.mark.parametrize("target", [Y, X[:, 0] + X[:, 1]])
def test_a_feature_that_gives_away_the_target_is_named(target):
    leak = 3 * target + np.random.default_rng(0).normal(0, 0.05, len(target))
    assert "“f4”" in found(sweep(table_of(np.column_stack([X, leak]), target)))["leak"].evidence
    assert "leak" not in found(sweep(table_of(X, target)))


@pytest.mark.parametrize("id", ["titanic", "iris", "penguins", "breast-cancer", "auto-mpg"])
def test_a_strong_honest_feature_is_no_leak(id):
    assert "leak" not in found(sweep(core.dataset(id), (3,)))


def test_uneven_classes_make_roc_auc_the_default():
    uneven = sweep(table_of(X, X[:, 0] + X[:, 1] > 3.3))
    assert (uneven.metric.id, "uneven" in found(uneven)) == ("roc-auc", True)
    even = sweep(core.dataset("titanic"))
    assert (even.metric.id, "uneven" in found(even)) == ("accuracy", False)


def test_a_small_test_set_is_pointed_out():
    assert "about 12 test rows" in found(sweep(table_of(X[:40], Y[:40]), (3, 5, 7, 9)))["small-test"].evidence
    assert "small-test" not in found(sweep(PLAIN, (3, 5, 7)))


def test_test_rows_that_copy_training_rows_undo_the_verdict():
    copied, fresh = (sweep(core.table(X[:300], Y[:300], test=(X[rows], Y[rows]))) for rows in np.s_[250:350, 300:])
    assert "50% of the test rows are copies" in copied.banner().text
    assert copied.banner().tone == "warning"
    assert "groups-split" not in found(fresh)
