"""A student's way through the course: the lesson, its step and its controls, and the place to come back to."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from urllib.parse import parse_qsl, urlencode

import streamlit as st

from core.experiments.plan import MOST_SEED
from core.lessons import LESSONS
from core.lessons.lesson import Lesson, Number, Scene
from core.words import say

from .address import COURSE
from .display import remarks
from .form import Form, within
from .widgets import listing

IDS = list(LESSONS)
SCRIPT = (Path(__file__).parent / "lessons.js").read_text("utf-8")
# The lesson that was open last, and the one that the present settings belong to. A link drops the second.
LAST, CURRENT = f"{COURSE}last", "_lesson"
FROM_THE_START = "_start"
OF_THE_PAGE = {"lesson", "present"}


def numbered_title(id: str) -> str:
    return say("lessons.numbered", number=IDS.index(id) + 1, title=say(f"lesson-{id}.title"))


def chosen_lesson(form: Form) -> type[Lesson]:
    """It reopens where the student left it, unless a link says more than its name."""
    values, linked = form.address.values, form.address.from_link
    stands_for_itself = "lesson" in linked and bool(linked - OF_THE_PAGE)
    titles, last = {id: numbered_title(id) for id in IDS}, values.get(LAST, "")
    id = form.hidden().choice("lesson", "", titles, last if last in titles else IDS[0], sticky=True)
    if not form.presenting:
        with st.sidebar:
            form.show(st.radio, "lesson", id, say("lessons.list"), label_visibility="collapsed", **listing(titles))
    if values.get(CURRENT) != id and not stands_for_itself:
        for key in _place(form, values.get(CURRENT, "")):
            values.pop(key, None)
        values |= _place(form, id)
    if values.pop(FROM_THE_START, None):
        values["step"] = "1"
    values[LAST] = values[CURRENT] = id
    with st.container(key="lesson-keys"):
        # On a phone, the button that opens the sidebar is named for what it holds.
        name = f'<style>body {{ --lab-settings: "{say("lessons.list")}"; }}</style>'
        st.html(f"<span hidden></span>{name}<script>{SCRIPT}</script>", unsafe_allow_javascript=True)
    return LESSONS[id]


def _place(form: Form, id: str) -> dict[str, str]:
    return dict(parse_qsl(form.address.values.get(f"{COURSE}{id}", "")))


def remember_place(form: Form, lesson: Lesson) -> None:
    values = form.address.values
    # A default that was not chosen may follow another control, so it is left out. The seed is shared with the lab.
    keys = [*form.used, *(scene.slider for scene in lesson.scenes)]
    chosen = {key: values[key] for key in keys if key in values and key not in OF_THE_PAGE}
    values[f"{COURSE}{lesson.id}"] = urlencode(chosen | {"seed": form.used["seed"]})


def lesson_step(form: Form, lesson: Lesson, answered: bool) -> tuple[int, Scene | None]:
    """From 1, with its scene if it has one. A link that holds a guess and no step opens on the experiment."""
    step: int = form.read("step", within(1, len(lesson.scenes) + 2, True), 1 + answered, sticky=True)
    scene = dict(enumerate(lesson.scenes, 2)).get(step)
    # The sliders of the other steps stay in the link, and are checked when their step comes.
    for other in lesson.scenes:
        if other.slider and other is not scene:
            form.read(other.slider, lambda text: (text[:20], None), "", optional=True)
    return step, scene


def step_buttons(form: Form, lesson: Lesson, step: int, scene: Scene | None, seed: int) -> None:
    """lessons.js presses `step-back` and `step-on` for the keys of a clicker."""
    steps, following = len(lesson.scenes) + 2, IDS[IDS.index(lesson.id) + 1 :]
    if scene:
        title = say(f"lesson-{lesson.id}.{scene.id}.title")
    else:
        title = say("lessons.predict") if step == 1 else say("lessons.check")
    with st.container(horizontal=True, vertical_alignment="center", key="lesson-steps", gap="xsmall"):
        remarks([say("lessons.step", number=step, steps=steps, title=title)], "prose")
        if scene:
            resealed = {other.commits: None for other in lesson.scenes if other.commits}
            changes = {"seed": str((seed + 1) % MOST_SEED), **resealed}
            form.button(say("data-controls.new-sample"), changes, icon=":material/casino:", key="new-sample")
        back = {"step": str(step - 1)}
        form.button(say("lessons.back"), back, disabled=step == 1, icon=":material/arrow_back:", key="step-back")
        label, onward = say("lessons.next"), {"step": str(step + 1)}
        if step == steps and following:
            label, onward = say("lessons.next-lesson"), {"lesson": following[0], FROM_THE_START: "1"}
        looks = {"type": "primary", "icon": ":material/arrow_forward:", "icon_position": "right", "key": "step-on"}
        form.button(label, onward, disabled=step == steps and not following, **looks)


class LessonControls:
    """Every control is read on every step, so that the link holds it. A step then draws only its own."""

    def __init__(self, form: Form, lesson: str) -> None:
        self._form, self._lesson = form, lesson
        self._drawers: dict[str, Callable[..., object]] = {}

    def slider(self, key: str, steps: Sequence[Number], default: Number) -> Number:
        self._drawers[key] = partial(self._form.slider, key, steps=steps, default=default)
        value: Number = self._form.hidden().slider(key, "", steps, default)
        return value

    def choice(self, key: str, options: Mapping[str, str], default: str) -> str:
        self._drawers[key] = partial(
            self._form.choice, key, options=options, default=default, buttons=len(options) == 2
        )
        return self._form.hidden().choice(key, "", options, default)

    def draw(self, keys: Sequence[str]) -> None:
        for key in keys:
            self._drawers[key](label=say(f"lesson-{self._lesson}.controls.{key}.label"))
