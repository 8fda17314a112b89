"""Metrics that count one kind of mistake, and data on which there is next to no error."""

import numpy as np
import pytest

import core
from core.charts.axes import error_top
from core.charts.curves import error_chart
from core.wording.notes import training_error_note

KS = [1, 2, 5, 15, 25, 50, 99]


def neighbours(id, noise=None, **options):
    return core.sweep(core.dataset(id, noise=noise), "knn", "n_neighbors", KS, rounds=15, **options)


@pytest.mark.parametrize(("id", "metric", "leaning"), [("circles", "recall", 99), ("moons", "precision", 2)])
def test_a_value_that_tops_a_metric_by_leaning_to_one_class_is_not_good(id, metric, leaning):
    result, by_f1, by_accuracy = (neighbours(id, metric=name) for name in (metric, "f1", "accuracy"))
    assert result.best == leaning
    assert result.verdict(leaning) == by_accuracy.verdict(leaning) != "good"
    assert (result.verdicts, result.recommended) == (by_f1.verdicts, by_f1.recommended)
    assert result.expected == pytest.approx(result.test[KS.index(result.recommended)], abs=0.01)
    assert f"{by_f1.test[result.preferred_index]:.3f}. Verdicts go by F1" in result.banner().text
    assert [finding.id for finding in result.findings] == ["one-sided"]
    assert error_top([result], result.metric) >= np.max(1 - result.test)


def test_the_zigzag_of_tied_votes_is_explained_where_it_shows():
    result = core.sweep(core.dataset("moons"), "knn", "n_neighbors", [1, 2, 3], metric="recall", rounds=5)
    assert result.test[1] < min(result.test[0], result.test[2]) - 0.03
    assert 'class "0" wins every tied vote' in " ".join(error_chart(result).captions)
    odd = core.sweep(core.dataset("moons"), "knn", "n_neighbors", [1, 3], metric="recall", rounds=2)
    assert "tied" not in " ".join(error_chart(odd).captions)


def test_recall_averaged_over_the_classes_needs_no_stand_in():
    result = core.sweep(core.dataset("iris"), "knn", "n_neighbors", [5, 100], metric="recall", rounds=5)
    assert "F1" not in repr(result)


def test_where_classes_lie_apart_a_stiff_model_neither_copies_its_rows_nor_overfits():
    result, i = neighbours("moons", noise=0), KS.index(25)
    assert result.train[i] == 1 > result.test[i] > 0.999
    assert result.verdict(25) == "good"
    assert training_error_note(result, i) is None
    assert result.verdict(50) == "underfit"


def test_models_without_any_error_have_no_lead_over_each_other():
    result = core.compare(core.dataset("moons", noise=0), ["knn", "svm"], rounds=5)
    assert list(result.test) == [1, 1]
    assert "is level with" in result.banner().text
