"""The public calls, and the results that they return."""

from ..data.builtin import dataset
from ..errors import InputError
from ..ingest.prepare import table
from ..ingest.reading import read_table
from .diagnosis import diagnose
from .experiments import compare, grid, learning_curve, sweep

__all__ = ["InputError", "compare", "dataset", "diagnose", "grid", "learning_curve", "read_table", "sweep", "table"]
