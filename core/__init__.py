"""Overfit Lab's computations. Nothing here imports Streamlit."""

from .errors import InputError

__all__ = ["InputError"]
