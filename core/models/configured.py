"""A model with its hyperparameters set, ready to fit in any process."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeAlias

import numpy as np
from sklearn import config_context
from sklearn.base import BaseEstimator, is_classifier, is_regressor
from sklearn.exceptions import ConvergenceWarning

from ..arrays import Predictions
from ..errors import InputError
from ..words import capital, say
from .catalogue import MODELS, models_for
from .fitting import FitData, Unconverged, refit
from .model import Model, Params, Seed, SharedFit, Value
from .outside import free_param, outside_model
from .params import DataProfile, Param

# A catalogue id or an estimator, alone or with hyperparameters.
ModelChoice: TypeAlias = str | BaseEstimator | tuple[str | BaseEstimator, Params]


class Trouble(NamedTuple):
    """A fit that failed, with its error, or else one that did not converge."""

    failed: bool
    reason: str = ""


Fits: TypeAlias = tuple[list[Predictions], list[Trouble | None]]


@dataclass(frozen=True)
class ConfiguredModel:
    """`source` is a catalogue id or a scikit-learn estimator."""

    source: str | BaseEstimator
    params: Params
    profile: DataProfile
    # Whether it gets the inputs and the labels as their owner has them, and not encoded.
    own_columns: bool = False
    own_labels: bool = False

    @property
    def in_catalogue(self) -> bool:
        return isinstance(self.source, str)

    @property
    def model(self) -> Model:
        return MODELS[self.source] if isinstance(self.source, str) else outside_model(self.source)

    @property
    def main(self) -> Param | None:
        """The hyperparameter that governs its complexity, if one is known."""
        return next(iter(self.model.params), None)

    def param(self, name: str, values: Sequence[Value] = ()) -> Param:
        """The declaration of a hyperparameter, or one made up for any other argument of the estimator."""
        declared = self.model.params_for(self.profile)
        if name in declared and (self.in_catalogue or not values):
            return declared[name]
        try:
            self.with_params({name: None}).estimator(0)
        except (TypeError, ValueError):
            known = ", ".join(declared if self.in_catalogue else self.estimator(0).get_params())
            raise InputError(say("models.no-hyperparameter", model=self.model.id, value=name, known=known)) from None
        return free_param(name, values)

    def with_params(self, params: Params) -> "ConfiguredModel":
        return replace(self, params={**self.params, **params})

    def along(self, name: str | None, values: Sequence[Value]) -> list["ConfiguredModel"]:
        """One for each value. With no `name`, itself."""
        return [self.with_params({name: value}) for value in values] if name else [self]

    def estimator(self, seed: Seed) -> BaseEstimator:
        return self.model.build(self.params, self.profile, seed)

    @property
    def bootstraps(self) -> bool:
        """Whether it is made of fits that each miss some of the training rows, as a forest is."""
        return any(name.endswith("bootstrap") and on is True for name, on in self.estimator(0).get_params().items())

    @property
    def plain(self) -> bool:
        """Shared and direct fits know nothing of weights, or of arguments that the catalogue does not declare."""
        if not self.in_catalogue or self.profile.weighted:
            return False
        params = self.model.params_for(self.profile).values()
        return set(self.params) <= {key for param in params for key in (param.name, *param.when_swept)}

    def shared_fit(self, name: str) -> SharedFit | None:
        """The one fit that serves every value of a hyperparameter, which makes more values nearly free."""
        return self.model.shared(self.profile).get(name) if self.plain else None

    def misfit(self, rows: int) -> Param | None:
        """A hyperparameter whose value needs more than these training rows, or other data."""
        profile = replace(self.profile, rows=rows)
        params = self.model.params_for(profile).values()
        return next((p for p in params if p.name in self.params and p.too_large(self.params[p.name], profile)), None)

    def require_fit(self) -> None:
        if param := self.misfit(self.profile.rows):
            value = capital(param.mention(self.params[param.name]))
            raise InputError(say("models.too-large", value=value, reason=param.why_limited(self.profile)))

    @property
    def description(self) -> str:
        """The model's name, its main hyperparameter and any other that is not at its default."""
        defaults, main = self.model.defaults(self.profile) if self.in_catalogue else {}, self.main
        details = [
            self.param(name, [value]).mention(value)
            for name, value in self.params.items()
            if (main and name == main.name) or name not in defaults or value != defaults[name]
        ]
        return ", ".join([self.model.name, *details])

    def predict(
        self, problem: FitData, seed: int, name: str | None = None, values: Sequence[Value] = ()
    ) -> tuple[Predictions, list[Trouble | None]]:
        """For this setting, or for all the `values` of `name`.

        Also returns each candidate's trouble. A failed candidate's predictions are placeholders.
        """
        count = len(values) or 1
        if problem.classes and (problem.y == problem.y[0]).all():
            return problem.constant(problem.y[0], count), [None] * count
        parts, troubles = self._by_shortcut(problem, seed, name, values) or self._by_refits(problem, seed, name, values)
        predictions = Predictions.join(parts)
        if not problem.classes:
            for i in np.flatnonzero(~(np.abs(predictions.values) < 1e70).all(axis=1)).tolist():
                predictions.values[i], troubles[i] = 0, Trouble(True, say("models.overflow"))
        return predictions, troubles

    def _by_shortcut(self, problem: FitData, seed: int, name: str | None, values: Sequence[Value]) -> Fits | None:
        """None if there is none or it fails. Refits then tell which value fails, and why."""
        with suppress(Exception), config_context(skip_parameter_validation=True, transform_output="default"):
            if name and (shared := self.shared_fit(name)):
                return _with_troubles(shared(estimator, values, problem) for estimator in [self.estimator(seed)])
            if self.plain:
                estimators = [model.estimator(seed) for model in self.along(name, values)]
                return _with_troubles(self.model.direct(self.profile)(estimators, problem))
        return None

    def _by_refits(self, problem: FitData, seed: int, name: str | None, values: Sequence[Value]) -> Fits:
        parts, troubles = [], []
        for model in self.along(name, values):
            try:
                part, trouble = _with_troubles(refit([model.estimator(seed)], problem))
            except Exception as error:  # whatever an estimator raises, the other candidates go on
                part, trouble = [problem.constant(0)], [Trouble(True, first_line(error))]
            parts += part
            troubles += trouble
        return parts, troubles


def _with_troubles(fits: Iterable[Predictions]) -> Fits:
    """Each of the `fits` is made as it is asked for, so the warnings since the last are its own."""
    parts: list[Predictions] = []
    troubles: list[Trouble | None] = []
    with warnings.catch_warnings(record=True, action="always") as caught:
        for part in fits:
            everyone, stalled = range(len(part.values)), set[int]()
            for warning in (w.message for w in caught if isinstance(w.message, ConvergenceWarning)):
                stalled.update(warning.positions if isinstance(warning, Unconverged) else everyone)
            caught.clear()
            parts.append(part)
            troubles += [Trouble(False) if i in stalled else None for i in everyone]
    return parts, troubles


def first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0] or type(error).__name__


def configure(model: ModelChoice, params: Params | None, profile: DataProfile) -> ConfiguredModel:
    """Check that the model suits the data, and fill in its default hyperparameters."""
    if isinstance(model, tuple) and len(model) == 2 and isinstance(model[1], Mapping):
        model, params = model[0], {**model[1], **(params or {})}
    task = "classification" if profile.classes else "regression"
    if isinstance(model, str):
        if model not in MODELS:
            raise InputError(say("models.no-model", value=model, known=", ".join(MODELS)))
        if not MODELS[model].suits(profile):
            raise InputError(say(f"models.unsuited.{task}", model=model, known=", ".join(models_for(profile))))
    elif isinstance(model, type) or not hasattr(model, "__sklearn_tags__"):
        raise InputError(say("models.not-a-model", value=model))
    elif not (is_classifier if profile.classes else is_regressor)(model):
        raise InputError(say(f"models.wrong-task.{task}", model=type(model).__name__))
    plain = ConfiguredModel(model, MODELS[model].defaults(profile) if isinstance(model, str) else {}, profile)
    return plain.with_params({name: plain.param(name, [v]).checked(v) for name, v in (params or {}).items()})
