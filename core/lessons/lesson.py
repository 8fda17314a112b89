"""What a lesson declares. Its steps are a prediction, its scenes and a check, and each is one screen.

Its words are in wording/english/lesson-ID.toml.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, Protocol, TypeVar

from ..charts.steps import Steps
from ..charts.style import Chart
from ..experiments.result import Result
from ..words import entries
from .links import Link

Number = TypeVar("Number", int, float)
# Students press "New sample" a few times each, and so go through the same few seeds.
SAMPLES_KEPT = 8


@dataclass(frozen=True)
class Question:
    text: str
    # Each answer, and the reply to a student who gives it.
    replies: Mapping[str, str]
    right: int


def question(id: str) -> Question:
    words = entries(id)
    right = [answer.get("right", False) for answer in words["answers"]].index(True)
    return Question(words["text"], {answer["text"]: answer["reply"] for answer in words["answers"]}, right)


@dataclass(frozen=True)
class Card:
    emoji: str
    name: str


@dataclass(frozen=True)
class Sorting:
    """A prediction made by putting new things into classes, each named by one letter."""

    text: str
    classes: Sequence[str]
    new: Sequence[Card]
    # From the classes given to the new things, the reply.
    reply: Callable[[Sequence[str]], str]


@dataclass(frozen=True)
class Scene:
    """One experiment. `picture` and `why` get a result for each of the `specs`."""

    # The table of the lesson's words that holds its title and its lead.
    id: str
    specs: Sequence[Result]
    picture: Callable[..., Steps]
    # Paragraphs. Whatever could change with the seed or a control must come from the results.
    why: Callable[..., list[str]]
    # One link, or one for each position of the slider.
    links: Sequence[Link]
    # The keys of the controls to show, and of the picture's own slider.
    controls: Sequence[str] = ()
    slider: str = ""
    # A click in its first chart sets the controls x1 and x2.
    picks: bool = False
    # A button sets this control to the slider's value, once for each sample.
    commits: str = ""
    # Its picture waits only for so many of the `specs`. None: for all.
    needs: int | None = None


class Controls(Protocol):
    """Each method declares a control, and returns its value. Keys differ from the lab's, whose values they spare."""

    def slider(self, key: str, steps: Sequence[Number], default: Number) -> Number: ...

    def choice(self, key: str, options: Mapping[str, str], default: str) -> str: ...


class Lesson(ABC):
    """An instance is the lesson at one setting of its controls."""

    id: ClassVar[str]
    # Its pictures and words hold for any part of the run, so a slow lesson need not wait for the rest.
    explains_early: ClassVar[bool] = False

    scenes: Sequence[Scene]
    # The chart beside the prediction, from the results of the first scene. It must not give the answer away.
    opening: Callable[..., Chart]

    @abstractmethod
    def __init__(self, ask: Controls, seed: int) -> None: ...

    def can_draw(self, scene: Scene, results: Sequence[Result]) -> bool:
        return all(result.usable.any() and (result.done or self.explains_early) for result in results[: scene.needs])

    @property
    def prediction(self) -> Question | Sorting:
        return question(f"lesson-{self.id}.prediction")

    @property
    def check(self) -> Question:
        return question(f"lesson-{self.id}.check")
