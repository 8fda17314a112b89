"""Lessons: predict, experiment and check, one screen a step."""

from functools import partial
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.experiments.plan import MOST_SEED
from core.experiments.result import Result
from core.lessons.lesson import Lesson, Scene
from core.lessons.links import Link
from core.lessons.pictures import still
from core.words import entries, say
from ui.course import (
    LessonControls,
    chosen_lesson,
    lesson_step,
    numbered_title,
    remember_place,
    step_buttons,
)
from ui.display import remarks
from ui.form import Form, as_text
from ui.live import live
from ui.navigation import page, page_file
from ui.panel import Panel
from ui.picking import on_pick
from ui.questions import check, given_guess, prediction, recall
from ui.stage import stage

# The key of a picture that has no slider.
STILL = "still"


def lab_link(form: Form, lesson: Lesson, link: Link) -> None:
    settings = {**link.settings, "back": lesson.id, **({"present": True} if form.presenting else {})}
    query = {key: as_text(value) for key, value in settings.items()}
    st.page_link(page_file(link.page), label=link.label, icon=":material/science:", query_params=query)


def draw_opening(lesson: Lesson, panel: Panel, results: list[Result]) -> None:
    ready = lesson.can_draw(lesson.scenes[0], results)
    stage(panel, STILL, still(None, lesson.opening(*results)) if ready else None, layout="lesson")
    panel.status()


def draw_scene(lesson: Lesson, scene: Scene, why: DeltaGenerator, panel: Panel, results: list[Result]) -> None:
    form, steps = panel.form, scene.picture(*results) if lesson.can_draw(scene, results) else None

    def pick(click: dict[str, Any]) -> None:
        on_pick(form)({name: round(click[name], 2) for name in "xy" if name in click})

    i = stage(panel, scene.slider or STILL, steps, on_pick={0: pick} if scene.picks else None, layout="lesson")
    with st.container(horizontal=True, vertical_alignment="center", key="lesson-foot"):
        if steps and scene.commits and form.used[scene.commits] == "0":
            if st.button(say("lessons.commit", value=steps.names[i]), type="primary", key="commit"):
                form.address.change({scene.commits: steps.values[i]})
                st.rerun()
        else:
            lab_link(form, lesson, scene.links[min(i, len(scene.links) - 1)])
        panel.status()
    explained = steps and (panel.progress.finished or lesson.explains_early)
    with why:
        paragraphs = scene.why(*results) if explained else []
        remarks(paragraphs or [say("lessons.waiting")], "prose" if paragraphs else "caption")
    remember_place(form, lesson)


def predicting(form: Form, lesson: Lesson, guess: str) -> None:
    with st.container(key="lesson-question"):
        with st.container(key="lesson-lead"):
            remarks([say(f"lesson-{lesson.id}.intro")], "prose")
        with st.container(key="lesson-picture"):
            # The first experiment runs while the student thinks.
            first = lesson.scenes[0]
            live(form, first.specs, partial(draw_opening, lesson), partial(lesson.can_draw, first))
        with st.container(key="lesson-answer"):
            prediction(form, lesson.prediction, guess)


def experimenting(form: Form, lesson: Lesson, scene: Scene, controls: LessonControls, seed: int, guess: str) -> None:
    with st.container(key="lesson-scene"):
        with st.container(key="lesson-lead"):
            if scene is lesson.scenes[0]:
                recall(lesson.prediction, guess)
            remarks([say(f"lesson-{lesson.id}.{scene.id}.lead")], "prose")
        with st.container(key="lesson-controls", horizontal=True):
            controls.draw(scene.controls)
        picture, why = st.container(key="lesson-picture"), st.container(key="lesson-why").empty()
        with picture:
            live(form, scene.specs, partial(draw_scene, lesson, scene, why), partial(lesson.can_draw, scene))


def checking(form: Form, lesson: Lesson) -> None:
    words = entries(f"lesson-{lesson.id}")
    with st.container(key="lesson-end"):
        st.subheader(say("lessons.remember"), anchor=False)
        remarks(words["remember"], "prose")
        with st.container(key="lesson-answer"):
            check(form, lesson)
        remarks([words.get("credit", "")])


with page("lessons") as form:
    kind = chosen_lesson(form)
    seed = form.hidden().whole_number("seed", "", 0, MOST_SEED, 0)
    controls = LessonControls(form, kind.id)
    lesson = kind(controls, seed)
    guess, answered = given_guess(form, lesson.prediction)
    step, scene = lesson_step(form, lesson, answered)
    with st.container(horizontal=True, vertical_alignment="center", key="lesson-head"):
        st.header(numbered_title(lesson.id), anchor=False)
        step_buttons(form, lesson, step, scene, seed)
    remember_place(form, lesson)
    if scene:
        experimenting(form, lesson, scene, controls, seed, guess)
    elif step == 1:
        predicting(form, lesson, guess)
    else:
        checking(form, lesson)
