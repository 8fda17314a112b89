"""From the Map to Explore, which has one hyperparameter's range where the Map has two."""

from collections.abc import Mapping

from .form import Form

# The keys of the second hyperparameter end in "2".
SIDES = {"": "across", "2": "up"}
RANGE_KEYS = ("from", "to", "unlimited", "values", "at")


def explore_query(form: Form, changes: Mapping[str, str | None]) -> dict[str, str]:
    """Every setting but the Map's own, so that Explore has the same rows and rounds."""
    own = {"param2", "measure", *(key + suffix for key in RANGE_KEYS for suffix in SIDES)}
    query = {key: text for key, text in form.used.items() if key not in own} | dict(changes)
    return {key: text for key, text in query.items() if text is not None}
