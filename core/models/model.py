"""The declaration of a model."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from sklearn.base import BaseEstimator

from ..arrays import Predictions
from ..words import say
from .fitting import FitData, refit
from .params import DataProfile, Param

# A hyperparameter's value. Its type follows from its name, and for a user's estimator it can be any object.
Value: TypeAlias = Any
Params = Mapping[str, Value]
# A number, or in an exported script the name of one.
Seed: TypeAlias = int | str
Builder = Callable[[Params, DataProfile, Seed], BaseEstimator]
SharedFit = Callable[[BaseEstimator, Sequence[Value], FitData], Predictions]
DirectFit = Callable[[Sequence[BaseEstimator], FitData], Iterable[Predictions]]


@dataclass(frozen=True, kw_only=True)
class Model:
    id: str
    # The first is the one to sweep by default.
    params: tuple[Param, ...]
    # From the hyperparameters, the data's profile and a seed, a scikit-learn estimator.
    build: Builder
    # Rough seconds for a fit on a number of rows, to plan work and to warn of long runs.
    cost: Callable[[Params, DataProfile, int], float]
    suits: Callable[[DataProfile], bool] = lambda profile: True
    # For each hyperparameter that has one, the fit that all its values share.
    shared: Callable[[DataProfile], Mapping[str, SharedFit]] = lambda profile: {}
    # The predictions of some estimators, which differ in one hyperparameter, by the shortest way to the same numbers.
    direct: Callable[[DataProfile], DirectFit] = lambda profile: refit
    probabilities: bool = True
    # More rows cannot make it more flexible, as they can a tree or a vote of neighbours.
    fixed_form: bool = False
    # A fit takes long, so reference fits make do with fewer rounds.
    slow: bool = False
    # Its time grows with the square of the rows, so on many rows reference fits look for their values on a few.
    quadratic: bool = False
    # A simple and a flexible value of the first hyperparameter, to show side by side.
    # None: the ends of its default range.
    contrast: tuple[Value, Value] | None = None

    @property
    def name(self) -> str:
        return say(f"models.catalogue.{self.id}.name")

    @property
    def about(self) -> str:
        return say(f"models.catalogue.{self.id}.about")

    def params_for(self, profile: DataProfile) -> dict[str, Param]:
        return {param.name: param for param in self.params if param.applies(profile)}

    def defaults(self, profile: DataProfile) -> dict[str, Value]:
        return {name: param.default_for(profile) for name, param in self.params_for(profile).items()}
