"""The course, in order."""

from .double_descent import DoubleDescent
from .five_models import FiveModels
from .four_fits import FourFits
from .gaussian_boundaries import GaussianBoundaries
from .inductive_bias import InductiveBias
from .lesson import Lesson
from .neighbours import Neighbours
from .ratio import Ratio
from .titanic import Titanic
from .under_and_over import UnderAndOver

_COURSE: tuple[type[Lesson], ...] = (
    InductiveBias,
    UnderAndOver,
    Neighbours,
    Titanic,
    Ratio,
    FiveModels,
    FourFits,
    GaussianBoundaries,
    DoubleDescent,
)
LESSONS = {lesson.id: lesson for lesson in _COURSE}
