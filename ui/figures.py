"""Two ways to show a chart of errors or of the ratio, and the figures that help to choose a value."""

import math
from html import escape

import streamlit as st

from core.diagnosis.verdicts import judge
from core.experiments.sweep import Sweep
from core.wording.measures import Measure
from core.words import say

from .form import Form
from .way_back import lesson_link

ERROR_OR_SCORE = {id: say(f"explore.views.{id}") for id in ("error", "score")}
RATIO_OR_GAP = {id: say(f"explore.views.{id}") for id in ("ratio", "gap")}


def choosing_figures(form: Form, sweep: Sweep, scores: bool) -> None:
    """The recommended value, the best score and the score to expect, each with its meaning."""
    measure, metric, chosen = Measure(sweep, scores), sweep.metric, judge(sweep).recommended
    title, rule = say("explore.choosing.no-recommended"), say("explore.choosing.no-recommended-about")
    if chosen is not None:
        title = say("explore.choosing.recommended", name=sweep.names[chosen])
        rule = Measure(sweep.judged).say("explore.choosing.recommended-about")
    terms = {
        title: rule,
        measure.say("explore.choosing.best", value=measure.test(sweep.best_index)): say(
            "explore.choosing.best-about", name=sweep.names[sweep.best_index]
        ),
    }
    if not math.isnan(sweep.expected):
        how = say("explore.choosing.expected-fresh" if sweep.knows_truth else "explore.choosing.expected-table")
        terms[measure.say("explore.choosing.expected", value=measure(metric.error(sweep.expected)))] = how
    items = "".join(f"<div><dt>{escape(term)}</dt><dd>{escape(about)}</dd></div>" for term, about in terms.items())
    st.html(f'<dl class="lab-choosing">{items}</dl>')
    lesson_link(form, "validation", say("explore.choosing.lesson"), ":material/school:")
