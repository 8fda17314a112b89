"""What holds for every lesson."""

import pickle
import re

import pytest

from core.charts.style import to_json
from core.experiments.record import Recorder
from core.experiments.rounds import run_rounds
from core.lessons import LESSONS
from core.words import entries
from tests.core.lessons.taking import Taken


def test_the_course_has_its_public_ids_in_order():
    assert " ".join(LESSONS) == (
        "inductive-bias under-and-over neighbours titanic ratio five-models four-fits gaussian-boundaries "
        "double-descent validation leakage regularisation ensembles"
    )


@pytest.mark.parametrize("id", LESSONS)
def test_a_lesson_has_its_words(id):
    lesson, words = Taken(id).lesson, entries(f"lesson-{id}")
    assert all(words[key] for key in ("title", "intro", "remember"))
    assert lesson.prediction.text.endswith(("?", "."))
    assert len(lesson.check.replies) == 3
    for scene in lesson.scenes:
        assert {"title", "lead"} <= set(words[scene.id])
    assert {key for scene in lesson.scenes for key in scene.controls} == set(words.get("controls", ()))


@pytest.mark.parametrize("id", LESSONS)
def test_a_worker_need_not_import_the_course(id):
    experiments = [spec.experiments for scene in Taken(id).lesson.scenes for spec in scene.specs]
    assert b"core.lessons" not in pickle.dumps(experiments)


def first_round(spec, experiments):
    recorders = [Recorder(experiment) for experiment in experiments]
    for recorder in recorders:
        recorder.add(run_rounds(recorder.experiment, [0]))
    return spec.having({recorder.experiment.key: recorder.record() for recorder in recorders})


@pytest.mark.parametrize("id", LESSONS)
def test_a_step_can_be_drawn_from_its_first_round(id):
    lesson = Taken(id).lesson
    for scene in lesson.scenes:
        results = [first_round(spec, spec.experiments[: 1 if lesson.explains_early else None]) for spec in scene.specs]
        assert not lesson.can_draw(scene, scene.specs)
        assert_drawn(lesson, scene, results)
        if scene.needs:
            assert_drawn(lesson, scene, [*results[: scene.needs], *scene.specs[scene.needs :]])


def assert_drawn(lesson, scene, results):
    assert lesson.can_draw(scene, results)
    steps = scene.picture(*results)
    for i in {0, steps.start, len(steps.values) - 1}:
        assert all(to_json(chart.figure) for chart in steps.frame(i).charts)
        assert not re.search(r"\b(nan|undefined)\b", str(steps.frame(i).banner))
    if scene is lesson.scenes[0]:
        assert to_json(lesson.opening(*results).figure)
