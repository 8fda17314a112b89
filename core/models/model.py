"""The declaration of a model."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from .params import Param, Shape
from .problem import Predictions, Problem

Params = Mapping[str, Any]
SharedFit = Callable[[Any, Sequence[Any], Problem], Predictions]


@dataclass(frozen=True, kw_only=True)
class Model:
    id: str
    name: str
    about: str
    # The first is the one to sweep by default.
    params: tuple[Param, ...]
    # From the hyperparameters, the data's shape and a seed, a scikit-learn estimator.
    build: Callable[[Params, Shape, Any], Any]
    # Rough seconds for a fit on a number of rows, to plan work and to warn of long runs.
    cost: Callable[[Params, Shape, int], float]
    suits: Callable[[Shape], bool] = lambda shape: True
    # For each hyperparameter that has one, the fit that all its values share.
    shared: Callable[[Shape], Mapping[str, SharedFit]] = lambda shape: {}
    # The shared fit of the first hyperparameter is better than the estimator even for one value.
    always_shared: bool = False
    probabilities: bool = True
    # More rows cannot make it more flexible, as they can a tree or a vote of neighbours.
    fixed_form: bool = False
    # A simple and a flexible value of the first hyperparameter, to show side by side.
    # None: the ends of its default range.
    contrast: tuple[Any, Any] | None = None

    def params_for(self, shape: Shape) -> dict[str, Param]:
        return {param.name: param for param in self.params if param.applies(shape)}

    def defaults(self, shape: Shape) -> dict[str, Any]:
        return {name: param.default_for(shape) for name, param in self.params_for(shape).items()}
