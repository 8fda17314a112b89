"""The one error that users are meant to see."""

import math
from numbers import Real
from typing import Any


class InputError(ValueError):
    """Bad input. The message names the cause and the remedy."""


def require_number(name: str, value: Any, low: float, high: float) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not low <= float(value) <= high:
        raise InputError(f"{name} is {value!r}. Give a number from {low:,.10g} to {high:,.10g}.")
    return float(value)


def require_whole(name: str, value: Any, low: float, high: float) -> int:
    number = require_number(name, value, low, high)
    if number != math.floor(number):
        raise InputError(f"{name} is {value!r}. Give a whole number.")
    return int(number)


def unknown(kind: str, value: Any, known: Any) -> InputError:
    return InputError(f"There is no {kind} {value!r}. Choose from: {', '.join(map(str, known))}.")
