"""Datasets that draw fresh rows for every round, and know the truth behind them."""

import threading
from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from functools import cached_property, lru_cache

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import softmax
from scipy.stats import qmc

from ..arrays import Array, Truth
from ..errors import InputError, require_number, require_whole
from ..fingerprint import fingerprint
from ..words import say
from . import shapes
from .base import Dataset, Feature
from .grid import grid_for

SIZE_LIMITS = (2, 100_000)
SPACINGS = {id: say(f"data.spacings.{id}") for id in ("even", "random", "fixed")}
TEST_INPUTS = 512
CURVE_NODES = 400
# A class that opens one link at once would otherwise compute the same truth thirty times.
_COMPUTING = threading.RLock()

Covariance = tuple[tuple[float, float], tuple[float, float]]
ROUND_CLOUD: Covariance = ((1, 0), (0, 1))


def _input(name: str) -> Feature:
    return Feature(name, say("data.input", name=name))


@dataclass(frozen=True, kw_only=True)
class Generator(Dataset):
    id: str
    n: int
    noise: float
    most_noise: float
    # How the points of a single input are placed. None where there are several inputs.
    inputs: str | None = None
    scale: bool = False
    notes: tuple[str, ...] = ()

    @property
    def name(self) -> str:  # type: ignore[override]
        return say(f"data.sets.{self.id}.name")

    @property
    def about(self) -> str:  # type: ignore[override]
        return say(f"data.sets.{self.id}.about")

    @abstractmethod
    def true_values(self, X: Array) -> Array:
        """The true function, or the probability of each class."""

    @abstractmethod
    def test_inputs(self) -> Array: ...

    @abstractmethod
    def training_rows(self, rng: np.random.Generator) -> tuple[Array, Array]: ...

    @abstractmethod
    def labels(self, true_values: Array, rng: np.random.Generator) -> Array: ...

    @property
    def fewest_points(self) -> int:
        return 4 if self.classes else SIZE_LIMITS[0]

    def configured(self, n: int | None = None, noise: float | None = None, inputs: str | None = None) -> "Generator":
        if inputs is not None and self.inputs is None:
            raise InputError(say("data.inputs-of-several", dataset=self.id))
        if inputs is not None and inputs not in SPACINGS:
            raise InputError(say("data.no-spacing", value=inputs, known=", ".join(SPACINGS)))
        return replace(
            self,
            n=self.n if n is None else require_whole("n", n, self.fewest_points, SIZE_LIMITS[1]),
            noise=self.noise if noise is None else require_number("noise", noise, 0, 1000),
            inputs=inputs or self.inputs,
        )

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint(type(self), [getattr(self, field.name) for field in fields(self)])

    @property
    def truth(self) -> Truth:
        with _COMPUTING:
            return _truth(self._sizeless)

    @property
    def on_grid(self) -> Array:
        """The true values at the points of the picture's grid."""
        with _COMPUTING:
            return _on_grid(self._sizeless)

    @cached_property
    def _sizeless(self) -> "Generator":
        """A cache key: only fixed inputs depend on the size."""
        return replace(self, n=self.n if self.inputs == "fixed" else 0)

    @property
    def reference_rows(self) -> tuple[Array, Array]:
        return self.truth.X, _labels(self._sizeless)


@dataclass(frozen=True, kw_only=True)
class Signal(Generator):
    """y = function(x) + Gaussian noise."""

    function: Callable[[Array], Array]
    width: int = 1
    # Inputs are uniform on this interval, or standard normal where it is None.
    interval: tuple[float, float] | None = (-1, 1)
    target: str = "y"
    classes: tuple[str, ...] = ()

    @property
    def features(self) -> tuple[Feature, ...]:  # type: ignore[override]
        names = ["x"] if self.width == 1 else [f"x{i + 1}" for i in range(self.width)]
        return tuple(map(_input, names))

    def true_values(self, X: Array) -> Array:
        return self.function(X)

    def test_inputs(self) -> Array:
        if self.width > 1:
            return shapes.place(_evenly_spread(self.width, 2 * TEST_INPUTS), self.interval)
        return shapes.place(_bin_centres(self.n if self.inputs == "fixed" else TEST_INPUTS)[:, None], self.interval)

    def training_rows(self, rng: np.random.Generator) -> tuple[Array, Array]:
        return shapes.signal_rows(self.function, self.n, self.width, self.interval, self.inputs, self.noise, rng)

    def labels(self, true_values: Array, rng: np.random.Generator) -> Array:
        return true_values + self.noise * rng.standard_normal(len(true_values))


@dataclass(frozen=True, kw_only=True)
class Clouds(Generator):
    """Two equal classes. A point is a random place on its class's curve, plus Gaussian noise."""

    curve: Callable[[Array, Array], Array]
    covariances: tuple[Covariance, Covariance] = (ROUND_CLOUD, ROUND_CLOUD)
    features: tuple[Feature, ...] = (_input("x1"), _input("x2"))
    target: str = say("data.class")
    classes: tuple[str, ...] = ("0", "1")

    def true_values(self, X: Array) -> Array:
        """Bayes' rule. A class's density is the mean of Gaussians along its curve."""
        log_density = np.empty((len(X), 2))
        for label, root in enumerate(np.linalg.cholesky(self.covariances)):
            nodes = np.unique(self.curve(_bin_centres(CURVE_NODES), np.full(CURVE_NODES, label)), axis=0)
            whiten = np.linalg.inv(root * max(self.noise, 1e-6)).T
            # In blocks, and relative to the nearest node, so that nothing is large or underflows.
            for block in np.array_split(np.arange(len(X)), 1 + len(X) // 256):
                squares = cdist(X[block] @ whiten, nodes @ whiten, "sqeuclidean")
                least = squares.min(axis=1)
                density = np.exp(np.maximum(least[:, None] - squares, -100) / 2).mean(axis=1)
                log_density[block, label] = np.log(density / np.linalg.det(root)) - least / 2
        return softmax(log_density, axis=1)

    def test_inputs(self) -> Array:
        return self._points(np.repeat(_evenly_spread(3, TEST_INPUTS), 2, axis=0))[0]

    def training_rows(self, rng: np.random.Generator) -> tuple[Array, Array]:
        return self._points(rng.random((self.n, 3)))

    def labels(self, true_values: Array, rng: np.random.Generator) -> Array:
        return (rng.random(len(true_values)) < true_values[:, 1]).astype(int)

    def _points(self, u: Array) -> tuple[Array, Array]:
        return shapes.cloud_rows(self.curve, self.covariances, self.noise, u)


def _bin_centres(count: int) -> Array:
    return (np.arange(count) + 0.5) / count


def _evenly_spread(width: int, count: int) -> Array:
    """Sobol points: a mean over them is far closer to the true mean than one over random points."""
    return qmc.Sobol(width, seed=0).random(count)


@lru_cache(maxsize=16)
def _truth(generator: Generator) -> Truth:
    X = generator.test_inputs()
    return Truth(X, generator.true_values(X), 0.0 if generator.classes else generator.noise**2)


@lru_cache(maxsize=16)
def _labels(generator: Generator) -> Array:
    return generator.labels(generator.truth.values, np.random.default_rng(0))


@lru_cache(maxsize=16)
def _on_grid(generator: Generator) -> Array:
    grid = grid_for(generator)
    assert grid is not None
    return generator.true_values(grid.points)


GENERATORS: dict[str, Generator] = {
    generator.id: generator
    for generator in (
        Signal(id="sine", function=shapes.sine, inputs="even", n=25, noise=0.3, most_noise=1),
        Signal(id="cubic", function=shapes.cubic, inputs="even", n=25, noise=0.2, most_noise=1),
        Signal(id="bumps", function=shapes.bumps, interval=(-5, 5), inputs="even", n=50, noise=0.1, most_noise=1),
        Signal(id="friedman", function=shapes.friedman, width=10, interval=(0, 1), n=200, noise=1, most_noise=5),
        Signal(id="linear", function=shapes.linear, width=10, n=40, noise=0.3, most_noise=2),
        Signal(
            id="sparse-linear", function=shapes.sparse_linear, width=50, interval=None, n=60, noise=0.5, most_noise=2,
        ),
        Clouds(id="moons", curve=shapes.moons, n=200, noise=0.3, most_noise=1),
        Clouds(id="circles", curve=shapes.circles, n=200, noise=0.2, most_noise=1),
        Clouds(id="xor", curve=shapes.xor, n=200, noise=0.7, most_noise=2),
        Clouds(id="spirals", curve=shapes.spirals, n=300, noise=0.22, most_noise=1),
        Clouds(
            id="gaussians", curve=shapes.gaussians, covariances=(((1, 0.6), (0.6, 1)), ((1.4, -0.6), (-0.6, 0.7))),
            n=100, noise=1, most_noise=3,
        ),
    )
}  # fmt: skip
