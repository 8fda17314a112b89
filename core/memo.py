"""Caching what follows from one object, for as long as that object lives."""

from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from typing import TypeVar
from weakref import WeakKeyDictionary

Subject = TypeVar("Subject")
Found = TypeVar("Found")


def once_each(function: Callable[[Subject], Found]) -> Callable[[Subject], Found]:
    """`functools.cache` would keep a visitor's table alive. What is found must not refer to its subject."""
    known = WeakKeyDictionary[Subject, Found]()

    @wraps(function)
    def cached(subject: Subject) -> Found:
        with suppress(KeyError):
            return known[subject]
        return known.setdefault(subject, function(subject))

    return cached
