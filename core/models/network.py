"""scikit-learn's network with one hidden layer, trained by the same steps without the checks between them."""

import math
import warnings
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, islice
from typing import TypeAlias

import numpy as np
from scipy.special import expit
from sklearn.compose import TransformedTargetRegressor
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier, MLPRegressor

from ..arrays import Array, Predictions
from .fitting import FitData, unwrapped

Network: TypeAlias = MLPClassifier | MLPRegressor
BATCH = 200


def fit_networks(models: Sequence[Network | TransformedTargetRegressor], problem: FitData) -> Iterator[Predictions]:
    networks, y, restore = unwrapped(models, problem)
    for network in networks:
        training, best, stalled = _Training(network, problem, y), math.inf, 0
        for loss in islice(training.epochs(), network.max_iter):
            stalled, best = stalled + 1 if loss > best - network.tol else 0, min(best, loss)
            if stalled > network.n_iter_no_change:
                break
        else:
            warnings.warn(ConvergenceWarning(), stacklevel=1)
        yield restore(training.predictions())


def by_epochs(model: Network | TransformedTargetRegressor, epochs: Sequence[int], problem: FitData) -> Predictions:
    """Stopping short of convergence is the point of this sweep, so nothing warns of it."""
    (network,), y, restore = unwrapped([model], problem)
    training = _Training(network, problem, y)
    steps = enumerate(islice(training.epochs(), max(epochs)), 1)
    found = {epoch: training.predictions() for epoch, _ in steps if epoch in epochs}
    return restore(Predictions.join([found[epoch] for epoch in epochs]))


def _with_ones(X: Array) -> Array:
    rows = np.ones((len(X), X.shape[1] + 1))
    rows[:, :-1] = X
    return rows


class _Training:
    """All weights lie in one array, so that a step of Adam is a few operations.

    The hidden units' biases are the weights of one more input, which is always 1.
    """

    def __init__(self, network: Network, problem: FitData, y: Array) -> None:
        self.network, self.problem = network, problem
        self.classes = problem.seen_count
        self.y = (y[:, None] == np.arange(self.classes) if self.classes > 2 else y[:, None]).astype(float)
        self.rng = np.random.RandomState(network.random_state)
        inputs, units, outputs = problem.X.shape[1], network.hidden_layer_sizes, self.y.shape[1]
        self.shapes = [(units, outputs), (inputs + 1, units), (outputs,)]
        self.penalised = (inputs + outputs) * units
        self.weights = np.empty(self.penalised + units + outputs)
        self.second, self.first, self.bias = self._parts(self.weights)
        # `maximum` is several times faster with an array than with a number.
        self.zeros = np.zeros((BATCH, units))
        for matrix, bias in ((self.first[:-1], self.first[-1]), (self.second, self.bias)):
            bound = math.sqrt(6 / sum(matrix.shape))
            matrix[:], bias[:] = (self.rng.uniform(-bound, bound, part.shape) for part in (matrix, bias))

    def _parts(self, flat: Array) -> list[Array]:
        ends = np.cumsum([math.prod(shape) for shape in self.shapes])
        return [part.reshape(shape) for part, shape in zip(np.split(flat, ends[:-1]), self.shapes, strict=True)]

    def _forward(self, X: Array) -> tuple[Array, Array]:
        hidden = X.dot(self.first)
        output = np.maximum(hidden, self.zeros[: len(X)], out=hidden).dot(self.second)
        output += self.bias
        if self.classes > 2:
            output = np.exp(output - output.max(axis=1, keepdims=True))
            output /= output.sum(axis=1, keepdims=True)
        return hidden, expit(output) if self.classes == 2 else output

    def _loss(self, y: Array, output: Array, error: Array) -> float:
        """Summed over the rows."""
        if not self.classes:
            return float(np.vdot(error, error)) / 2
        chances = np.abs(1.0 - y - output) if self.classes == 2 else output[y == 1]
        return -float(np.add.reduce(np.log(np.maximum(chances, 2**-52)), None))

    def _batches(self) -> Iterator[Iterable[tuple[Array, Array]]]:
        """Those of each epoch. Within one batch, the order of the rows changes nothing."""
        rows, order = _with_ones(self.problem.X), np.arange(len(self.y))
        while len(rows) <= BATCH:
            yield [(rows, self.y)]
        while True:
            self.rng.shuffle(order)
            batches = (order[start : start + BATCH] for start in range(0, len(rows), BATCH))
            yield ((rows.take(batch, axis=0), self.y.take(batch, axis=0)) for batch in batches)

    def epochs(self) -> Iterator[float]:
        """Train for ever, and give each epoch's loss."""
        network, weights, steps = self.network, self.weights, count(1)
        decay, square_decay, alpha = network.beta_1, network.beta_2, network.alpha
        gradient, sums, squares = np.zeros((3, len(weights)))
        of_second, of_first, of_bias = self._parts(gradient)
        penalised, of_penalised = weights[: self.penalised], gradient[: self.penalised]
        for batches in self._batches():
            loss = 0.0
            for X, y in batches:
                hidden, output = self._forward(X)
                error = output - y
                loss += self._loss(y, output, error) + alpha / 2 * float(penalised.dot(penalised))

                hidden.T.dot(error, out=of_second)
                np.add.reduce(error, 0, out=of_bias)
                active = hidden > 0
                if error.shape[1] == 1:  # then a unit's weight can wait until the rows are summed
                    hidden[:] = active
                    np.multiply((X * error).T.dot(hidden), self.second.T, out=of_first)
                else:
                    np.matmul(X.T, error.dot(self.second.T) * active, out=of_first)
                of_penalised += alpha * penalised
                gradient /= float(len(X))

                # Adam's two means are these sums, times 1 − their decay.
                sums *= decay
                sums += gradient
                squares *= square_decay
                squares += gradient * gradient
                step, root = next(steps), math.sqrt(1 - square_decay)
                rate = network.learning_rate_init * math.sqrt(1 - square_decay**step) / (1 - decay**step)
                weights -= rate * (1 - decay) / root * sums / (np.sqrt(squares) + network.epsilon / root)
            yield loss / len(self.y)

    def predictions(self) -> Predictions:
        if not np.isfinite(self.weights).all():
            raise OverflowError
        query = self.problem.query
        batches = (_with_ones(query[start : start + BATCH]) for start in range(0, len(query), BATCH))
        output = np.vstack([self._forward(batch)[1] for batch in batches])
        return self.problem.from_output(np.hstack([1 - output, output]) if self.classes == 2 else output)
