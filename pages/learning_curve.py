"""Learning curve: would more data help?"""

import streamlit as st

from core.charts.learning import learning_chart, learning_parts_charts, learning_ratio_chart
from core.charts.sides import SIDES
from core.experiments.learning import LearningCurve, learning_curve_of
from core.experiments.plan import RoundPlan
from core.metrics import Metric
from core.models.catalogue import models_for
from core.wording.banners import crossing, learning_banner
from core.words import say
from ui.data_controls import Sidebar
from ui.figures import ERROR_OR_SCORE, RATIO_OR_GAP
from ui.form import Form
from ui.live import live
from ui.model_controls import contrast, model_choice, param_values, side_setting
from ui.navigation import page
from ui.panel import Panel

# For the datasets that this page and Explore open on: a simple and a flexible setting that cross.
CROSSING = {
    "moons": {"dataset": "moons", "model": "logistic", "versus": "svm", "second.gamma": "10"},
    "sine": {"n": "150", "polynomial.degree": "1", "versus": "polynomial", "second.degree": "8"},
}
HEIGHT = 380


def controls(form: Form) -> list[LearningCurve]:
    form.open_on(CROSSING.get(form.address.values.get("dataset", "moons"), {}))
    form.main_controls("dataset", "n", "model", "versus")
    sidebar = Sidebar(form)
    form = sidebar.form
    plan = sidebar.plan(sidebar.data("spirals"))
    profile, models = plan.profile, models_for(plan.profile)
    with sidebar.main:
        model = model_choice(form, profile)
        form.main_controls(f"{model.id}.{model.params[0].name}")
        settings = [(model, param_values(form, model, profile))]
        options = {"none": say("learning.nothing")} | {id: other.name for id, other in models.items()}
        versus = form.choice(
            "versus", say("learning.versus"), options, "none", say("learning.versus-help"), sticky=True
        )
    if second := models.get(versus):
        main = contrast(second, profile)[1] if second is model else second.params[0].default_for(profile)
        form.main_controls(f"second.{second.params[0].name}")
        settings.append((second, side_setting(sidebar, second, profile, "second", main, SIDES[1])))

    def build(plan: RoundPlan, metric: Metric) -> list[LearningCurve]:
        return [learning_curve_of(plan, metric, m.id, None, params) for m, params in settings]

    return sidebar.finish(plan, build, all(model.probabilities for model, _ in settings))


def of_side(texts: list[str]) -> list[str]:
    """A text for each curve, lettered if there are two."""
    return [say("learning.side", side=s, text=t) for s, t in zip(SIDES, texts, strict=True)] if texts[1:] else texts


def draw(panel: Panel, curves: list[LearningCurve]) -> None:
    ready = all(curve.usable.any() for curve in curves)
    scores, gap = panel.view("show", ERROR_OR_SCORE) == "score", panel.view("measure", RATIO_OR_GAP) == "gap"
    answers = [learning_banner(curve, scores) if curve.usable.any() else None for curve in curves]
    panel.answers(of_side([curve.model.description for curve in curves]), answers)
    panel.under_answer(curves[0], [crossing(*curves)] if ready and len(curves) > 1 and not panel.hides_verdict else [])
    left, right = st.columns([3, 2], gap="medium")
    with left:
        chart = learning_chart(curves, scores=scores) if ready else None
        panel.chart("learning", chart, panel.view_switch("show", ERROR_OR_SCORE), height=HEIGHT)
    with right:
        chart = learning_ratio_chart(curves, gap=gap) if ready else None
        panel.chart("learning-ratio", chart, panel.view_switch("measure", RATIO_OR_GAP), height=HEIGHT)
    charts = learning_parts_charts(curves) if ready else [None] * len(curves)
    for column, side, chart in zip(st.columns(len(curves), gap="medium"), SIDES, charts, strict=False):
        with column:
            panel.chart(f"learning-parts-{side}", chart, side=side if len(curves) > 1 else "")
    panel.closing(curves, scores=scores)


with page("learning_curve") as form:
    specs = controls(form)
    notices = of_side([" ".join(spec.notices) for spec in specs])
    form.notices += [notice for notice, spec in zip(notices, specs, strict=True) if spec.notices]
    live(form, specs, draw)
