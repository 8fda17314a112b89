"""A user's estimator gets their own columns and labels, unless a trial shows that it cannot take them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from sklearn.compose import ColumnTransformer

from ..data.base import Rows
from ..models.configured import ConfiguredModel
from ..models.model import Params
from ..words import say
from .experiment import Experiment
from .plan import RoundPlan

TRIAL_ROWS = 1000


def in_workable_form(
    plan: RoundPlan, model: ConfiguredModel, settings: Sequence[Params] = ({},)
) -> tuple[ConfiguredModel, list[str]]:
    """The model, told which form of the data it gets, and notices. A form works if one of `settings` does."""
    if model.in_catalogue:
        return model, []
    # One that picks its columns would pick others among the encoded ones, and give no sign of it.
    picks = any(isinstance(part, ColumnTransformer) for part in model.estimator(0).get_params().values())
    columns = [True] if picks else [False] if plan.scale else [True, False]
    labels = plan.data.own_labels if plan.data.classes else np.arange(0)
    numbered = labels.dtype.kind == "i" and np.array_equal(labels, np.arange(len(labels)))
    forms = [
        replace(model, own_columns=own, own_labels=kept) for own in columns for kept in (True, False)[: 2 - numbered]
    ]
    if len(forms) == 1:
        return forms[0], []
    rows, reason = _trial_rows(plan), ""
    for form in forms:
        for params in settings:
            trouble = Experiment(plan, form.with_params(params)).predict(0, rows, rows[:5])[1][0]
            if not (trouble and trouble.failed):
                changes = {"encoded": form.own_columns != columns[0], "numbered": not form.own_labels}
                return form, [say(f"models.{id}", model=model.model.id, reason=reason) for id in changes if changes[id]]
            reason = reason or trouble.reason
    # No form helps, so let the rounds report the estimator's own error.
    return forms[0], []


def _trial_rows(plan: RoundPlan) -> Rows:
    """Some training rows, and a row with a gap for each column that has one."""
    drawn = plan.splitter.draw(0, plan.seed)
    rows = Rows.join([drawn.shuffled_train, drawn.test])
    gaps = np.isnan(rows.X)
    first = np.arange(min(len(drawn.train), TRIAL_ROWS))
    return rows[np.union1d(first, gaps.argmax(axis=0)[gaps.any(axis=0)])]
