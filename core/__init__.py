"""Overfit Lab's computations. Nothing here imports Streamlit."""

from .data.builtin import dataset
from .data.prepare import table
from .data.reading import read_table
from .errors import InputError
from .experiments.comparison import compare
from .experiments.learning import learning_curve
from .experiments.sweep import sweep

__all__ = ["InputError", "compare", "dataset", "learning_curve", "read_table", "sweep", "table"]
