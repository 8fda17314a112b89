"""Whether one of two settings has more bias, or more variance, than the other."""

import numpy as np

from ..arrays import Array
from ..experiments.result import Result

# Parts are the same if they differ by this share of the smaller error, or less.
SAME = 0.02
STANDARD_ERRORS = 1.5
# A bar is rough if it is divided to no better than this share of its height.
ROUGH = 0.15


def rough(result: Result) -> Array:
    return result.variance_error > ROUGH * result.test_loss


def contrast(result: Result) -> tuple[str, str]:
    """For bias and for variance: "little" in both, "same", "doubtful" or "more"."""
    (bias, variance, _), error = result.parts, result.variance_error
    least = SAME * abs(bias + variance).min()
    margin = STANDARD_ERRORS * np.hypot(*error)
    # A variance is unsure by a factor, so a wild one is surely the larger, however unsure its size.
    size = np.maximum(variance, error)
    factor = np.exp(STANDARD_ERRORS * np.hypot(*np.divide(error, size, out=np.zeros(2), where=size > 0)))
    apart = np.ptp(variance) > margin if variance.min() < 0 else variance.max() > factor * size[variance.argmin()]

    def found(values: Array, sure: bool) -> str:
        if np.ptp(values) > least:
            return "more" if sure else "doubtful"
        if (rough(result) & (error > least)).any():
            return "doubtful"
        return "little" if abs(values).max() <= 2 * least else "same"

    return found(bias, np.ptp(bias) > margin), found(variance, apart)
