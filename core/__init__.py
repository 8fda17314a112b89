"""Overfit Lab's computations. Nothing here imports Streamlit."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .api import InputError, compare, dataset, diagnose, grid, learning_curve, read_table, sweep, table

__all__ = ["InputError", "compare", "dataset", "diagnose", "grid", "learning_curve", "read_table", "sweep", "table"]


def __getattr__(name: str) -> object:
    """On first use, so that a worker loads only what a round needs."""
    if name not in __all__:
        raise AttributeError(name)
    return getattr(import_module(".api", __name__), name)


def __dir__() -> list[str]:
    return __all__
