"""Variance on a table, for the model at full size.

Fits from different rounds are the right size, but share most of their rows and so agree too well. Fits on
disjoint halves share none, but are too small. So the halves only measure how much an overlap hides, and that
factor corrects the spread of the full-size fits.
"""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from ..arrays import Array, Predictions
from ..data.base import Rows
from ..data.splitting import held_out
from ..decomposition import Parts, disagreement, hidden_by_overlap, variance_of_votes, without_truth
from . import statistics
from .decomposing import Decomposition, Measurement, watched_rows
from .experiment import Experiment
from .plan import model_seed

# Where rounds do not draw their training rows at random, two subsets of them stand in. They share this much.
SUBSET_OVERLAP = 0.8


class FromTable(Decomposition):
    def __init__(self, experiment: Experiment) -> None:
        super().__init__(experiment)
        self._figures: dict[str, list[Array]] = defaultdict(list)

    @staticmethod
    def measure(experiment: Experiment, number: int, train: Rows, test: Rows, predicted: Predictions) -> Measurement:
        plan, watched = experiment.plan, np.isin(test.positions, watched_rows(experiment.plan))
        fits = predicted.values[:, None] if plan.splitter.pool else predicted.values[:, None][:, :0]
        if not plan.has_halves(number) or not _divisible(train):
            return Measurement(test.positions[watched], fits[:, :, watched])
        rng, classes = np.random.default_rng([plan.seed, number, 2]), len(plan.data.classes)

        def divide(rows: Rows, share: float) -> tuple[Rows, Rows]:
            """The rest, and `share` of the rows. Groups stay whole."""
            strata = rows.y if classes else np.zeros(len(rows), int)
            apart = held_out(strata, rows.groups, share, rng)
            return rows[~apart], rows[apart]

        def fit(rows: Rows, other: Rows | None = None, half: bool = True) -> tuple[Array, Array]:
            """Its predictions for the test rows, NaN where it failed, and its scores on `other`."""
            seed = model_seed(plan.seed, int(rng.integers(2**31)))
            (on_test, *on_other), troubles = experiment.predict(
                seed, rows, test, *([other] if other else []), half=half
            )
            sound = np.where([bool(trouble and trouble.failed) for trouble in troubles], np.nan, 1)
            return on_test.values * sound[:, None], (plan.score(on_other[0], other) if other else 1) * sound

        def apart(a: Array, b: Array) -> Array:
            return np.average(disagreement(a, b, classes) + 0 * (a + b), axis=1, weights=test.weights)

        first, second = divide(train, 0.5)
        unshared = 1 - _overlap(experiment)
        (a, a_scores), (b, b_scores) = fit(first, second), fit(second, first)
        kept, _ = divide(first, unshared)
        c, _ = fit(Rows.join([kept, divide(second, unshared)[1]]))
        figures = {"apart": apart(a, b), "overlapping": apart(a, c)}
        if not plan.splitter.pool:
            rest, only_u = divide(train, unshared / (1 + unshared))
            both, only_v = divide(rest, unshared)
            u, v = (fit(Rows.join([both, own]), half=False)[0] for own in (only_u, only_v))
            # Twice the disagreement with the right answers is the loss.
            figures |= {"spread": apart(u, v), "loss": apart(u, test.y) + apart(v, test.y)}
            fits = np.stack([u, v], axis=1)
        validation = statistics.mean(np.array([a_scores, b_scores]))
        return Measurement(test.positions[watched], fits[:, :, watched], validation, figures)

    def add(self, measurements: Sequence[Measurement], usable: Array) -> None:
        for measurement, sound in zip(measurements, usable, strict=True):
            if self.experiment.plan.splitter.pool:
                self.count(self.watched.searchsorted(measurement.positions), measurement.fits[:, 0], sound)
            for name, values in (measurement.figures or {}).items():
                self._figures[name].append(values)

    def parts(self, loss: Array) -> Parts:
        if not self._figures:
            return without_truth(loss * np.nan, loss * np.nan)
        means = {name: statistics.mean(np.array(values)) for name, values in self._figures.items()}
        overlap = _overlap(self.experiment)
        spread = means["spread"] if "spread" in means else self._spread_over_rounds()
        factor = hidden_by_overlap(spread, means["apart"], means["overlapping"], overlap, self.votes.shape[1])
        factor = self._borrowed(factor, (1 - overlap) ** -0.5)
        if "spread" not in means:
            variance = factor * spread
        else:
            share = np.divide(means["spread"], means["loss"], out=means["spread"], where=means["loss"] > 0)
            variance = loss * self._borrowed(factor * share, np.nan)
        return without_truth(loss, variance)

    def variance_error(self, parts: Parts) -> Array:
        # For classes it is a count of rows that changed, and even a count of none is unsure by one.
        pairs = np.maximum(self.counts - 1, 0).sum(axis=1) * bool(self.votes.size)
        one_row = np.divide(1, pairs, out=np.zeros(len(pairs)), where=pairs > 0)
        return np.hypot(self._doubt() * parts.variance, np.minimum(one_row, parts.bias + parts.variance))

    def _doubt(self) -> Array:
        """As a share, by the delta method. The spread at full size is taken to vary by round as at half size."""
        if len(self._figures.get("apart", ())) < 2:
            return np.ones(self.experiment.candidates)
        figures = np.array([self._figures["apart"], self._figures["overlapping"]])
        apart, overlapping = (values / np.maximum(statistics.mean(values), 1e-300) for values in figures)
        of_factor = statistics.standard_error(apart - overlapping, 0)
        return np.hypot(of_factor, statistics.spread(overlapping) / np.sqrt(self.experiment.plan.rounds))

    def _spread_over_rounds(self) -> Array:
        """Each row counts as often as it was tested, as it does in the test error."""
        by_row = variance_of_votes(self.votes) if self.votes.size else self.sample_variance
        weights = self.counts * (self.counts > 1)
        if (given := getattr(self.experiment.plan.data, "weights", None)) is not None:
            weights = weights * given[self.watched]
        total = weights.sum(axis=1)
        return np.divide((by_row * weights).sum(axis=1), total, out=np.full(len(total), np.nan), where=total > 0)

    def _borrowed(self, values: Array, default: float) -> Array:
        """A value that is too large for the smaller fits, as k can be, takes the figure of its nearest neighbour."""
        known = np.flatnonzero(~np.isnan(values))
        if not len(known):
            return np.full(len(values), default)
        places = np.array([value or 0 for value in self.experiment.values] or [0], dtype=object)
        if len(known) == len(values) or any(isinstance(place, str) for place in places):
            return values
        return values[known[np.abs(places[:, None] - places[known]).argmin(axis=1)]]


def _overlap(experiment: Experiment) -> float:
    """The share of its rows that one fit has in common with another."""
    pool = experiment.plan.splitter.pool
    return (experiment.size or experiment.model.profile.rows) / pool if pool else SUBSET_OVERLAP


def _divisible(rows: Rows) -> bool:
    return (len(rows) if rows.groups is None else len(np.unique(rows.groups))) >= 2
