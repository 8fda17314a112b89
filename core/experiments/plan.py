"""How rounds are drawn and scored."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np

from ..arrays import Array, Predictions, Truth, scattered
from ..data.base import Dataset, Rows
from ..data.encoding import Encoder, encoded_width
from ..data.splitters import CV, Splitter, splitter_for
from ..data.table import OWN_TABLE
from ..errors import InputError, require_number, require_whole
from ..memo import once_each
from ..metrics import METRICS, Metric, Scored, loss_metric, metrics_for
from ..models.params import DataProfile
from ..words import say
from .scorers import Scorer, metric_for

MOST_CELLS = 60_000_000
MOST_SEED = 2**32 - 1


def model_seed(seed: int, number: int) -> int:
    return (seed * 100_003 + number) % 2**32


@dataclass(frozen=True)
class RoundPlan:
    """Experiments with the same splitter and seed see the same rounds."""

    splitter: Splitter
    rounds: int
    seed: int
    # None: the dataset's own way for the catalogue's models, and no scaling for a user's estimator.
    scale: bool | None
    # None: average over the classes.
    positive: int | None
    # Metrics that cost extra. All others are always computed.
    extra_metrics: tuple[Metric, ...] = ()
    # How many rounds keep a sample of their predictions, to be drawn.
    snapshots: int = 0
    # Without its fits on halves a table takes two thirds of the time, but has no bars and no `expected`.
    halves: bool = True
    # Whether snapshots also keep the weights, or the top of the tree.
    inside: bool = False

    @property
    def data(self) -> Dataset:
        return self.splitter.data

    @property
    def overlap(self) -> float:
        return self.splitter.overlap

    @property
    def rounds_with_halves(self) -> int:
        """One in three is enough, if that makes five. A few folds each test other rows, so they need more."""
        fewest = 5 if self.splitter.rounds is None else 10
        return min(max(-(-self.rounds // 3), fewest), self.rounds) if self.halves and self.profile.of_table else 0

    def has_halves(self, number: int) -> bool:
        """They are spread evenly, from the first round on."""
        return number * self.rounds_with_halves % self.rounds < self.rounds_with_halves

    @property
    def halves_cost(self) -> float:
        """In fits at half size, for each round."""
        return 3 * self.rounds_with_halves / self.rounds

    @cached_property
    def metrics(self) -> list[Metric]:
        return [*(m for m in metrics_for(self.data.task).values() if not m.needs_scores), *self.extra_metrics]

    @property
    def wants_scores(self) -> bool:
        return any(metric.needs_scores for metric in self.extra_metrics)

    @cached_property
    def profile(self) -> DataProfile:
        data = self.data
        _, y = data.reference_rows
        width, (rows, _) = encoded_width(data.features), self.splitter.sizes(self.rounds, self.seed)
        if max(len(y), rows) * width > MOST_CELLS:
            raise InputError(say("experiments.too-many-cells", rows=max(len(y), rows), width=width, most=MOST_CELLS))
        scale = data.scale if self.scale is None else self.scale
        return DataProfile(
            classes=len(data.classes),
            rows=rows,
            width=width,
            one_input=len(data.features) == 1 and not data.features[0].categories,
            scale=scale,
            input_variance=_input_variance(data)(scale),
            target_sd=y.std() or 1,
            of_table=data.truth is None,
            weighted=data.weighted,
            # Built-in data declares its categories. A user may have coded theirs as 0 and 1.
            has_marks=data.id == OWN_TABLE or any(feature.categories for feature in data.features),
        )

    def scoring(self, *metrics: Metric) -> "RoundPlan":
        extra = {metric.id: metric for metric in (*self.extra_metrics, *metrics) if metric not in self.metrics}
        if not extra:
            return self
        return replace(self, extra_metrics=tuple(sorted([*self.extra_metrics, *extra.values()], key=lambda m: m.id)))

    def score(self, predicted: Predictions, rows: Rows, truth: Truth | None = None) -> Array:
        """Metric × candidate."""
        classes, data = len(self.data.classes), self.data
        scored = Scored(predicted, rows.y, classes, self.positive, truth, rows.weights, lambda: data.own_columns(rows))
        return np.array([metric.compute(scored) for metric in self.metrics])


@once_each
def _input_variance(data: Dataset) -> Callable[[bool], float]:
    """With scaling or without. A page makes several plans for the same data."""
    X, features = data.reference_rows[0], data.features
    some = X[scattered(len(X), 2 + 20_000 // X.shape[1])]
    return cache(lambda scale: float(Encoder(some, features, scale)(some).var()) or 1)


def default_rounds(data: Dataset) -> int:
    """A larger table has a larger test set, so it needs fewer rounds."""
    rows = 0 if data.truth else len(data.reference_rows[1])
    return next(rounds for most, rounds in ((2000, 30), (20_000, 10), (50_000, 5), (np.inf, 3)) if rows <= most)


def default_metric(data: Dataset) -> Metric:
    """A good model of a rare class may never give it a probability of a half, and only ranking shows its worth."""
    if not data.uneven:
        return loss_metric(data.task)
    return METRICS["roc-auc" if len(data.classes) == 2 else "balanced-accuracy"]


def default_positive(data: Dataset) -> int | None:
    """The rarer of two classes, and the second where they are equal."""
    if len(data.classes) != 2:
        return None
    return 1 if data.truth else int(data.class_counts[1] <= data.class_counts[0])


def plan_for(
    data: Dataset,
    *,
    metric: str | Scorer | None = None,
    rounds: int | None = None,
    seed: int = 0,
    test_share: float = 0.3,
    cv: CV | None = None,
    scale: bool | None = None,
    positive: object = None,
    snapshots: int = 0,
    shuffle_folds: bool = False,
) -> tuple[RoundPlan, Metric]:
    """Check the options that every experiment takes, and fill in their defaults."""
    if not isinstance(data, Dataset):
        raise InputError(say("experiments.not-a-dataset"))
    seed = require_whole("seed", seed, 0, MOST_SEED)
    splitter = splitter_for(
        data, require_number("test_share", test_share, 0.01, 0.95), cv, seed if shuffle_folds else None
    )
    if splitter.rounds and rounds not in (None, splitter.rounds):
        raise InputError(say("experiments.rounds-and-cv", count=splitter.rounds))
    chosen = default_metric(data) if metric is None else metric_for(metric, data)
    # Whoever brings scikit-learn's splitters or names expects its positive class.
    if positive is None and ((cv is not None and not shuffle_folds) or "_" in str(metric)) and len(data.classes) == 2:
        positive = next((name for name in data.classes if name in ("1", "True")), None)
    plan = RoundPlan(
        splitter,
        splitter.rounds or (default_rounds(data) if rounds is None else require_whole("rounds", rounds, 1, 100_000)),
        seed,
        None if scale is None else bool(scale),
        default_positive(data) if positive is None else _position(positive, data),
        snapshots=snapshots,
    )
    return plan.scoring(chosen), chosen


def _position(positive: object, data: Dataset) -> int:
    if not data.classes:
        raise InputError(say("experiments.positive-in-regression"))
    if str(positive) not in data.classes:
        raise InputError(say("experiments.no-class", value=positive, known=", ".join(data.classes)))
    return data.classes.index(str(positive))
