"""Bias and variance: where the bars come from."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import streamlit as st

from core.arrays import Array
from core.charts import spread
from core.charts.distributions import error_histograms, point_charts, rows_charts
from core.charts.sides import SIDES, training_set_steps
from core.charts.style import Chart
from core.experiments import points
from core.experiments.comparison import Comparison, comparison_of
from core.experiments.plan import RoundPlan
from core.metrics import Metric
from core.models.model import Model
from core.wording.banners import contrast_banner
from core.words import say
from ui.data_controls import Sidebar
from ui.display import remarks
from ui.form import Form
from ui.live import live
from ui.model_controls import contrast, model_choice, side_setting
from ui.navigation import page
from ui.panel import Panel
from ui.picking import extreme_rows, on_pick, picked_point, picked_row
from ui.plot import OnPick
from ui.stage import stage

# On the sine, a higher degree has nearly all its variance at the two ends, and luck decides which side tests better.
CLEAR_PAIR = {"b.degree": "10"}
LAYOUT = "sides"


def controls(form: Form) -> list[Comparison]:
    values = form.address.values
    if (
        values.get("dataset", "sine") == "sine"
        and values.get("model_b", values.get("model", "polynomial")) == "polynomial"
    ):
        form.open_on(CLEAR_PAIR)
    sidebar = Sidebar(form)
    form = sidebar.form
    form.main_controls("dataset", "n", "model", "model_b")
    plan = sidebar.plan(sidebar.data("sine"))
    profile, settings = plan.profile, {}
    models: list[Model] = []
    for i, (side, key, prefix) in enumerate(zip(SIDES, ("model", "model_b"), "ab", strict=True)):
        with sidebar.main:
            label = say("bias-variance.model", side=side)
            model = model_choice(form, profile, key, label, models[0].id if models else None)
        form.main_controls(f"{prefix}.{model.params[0].name}")
        settings[side] = model.id, side_setting(sidebar, model, profile, prefix, contrast(model, profile)[i], side)
        models.append(model)

    def build(plan: RoundPlan, metric: Metric) -> list[Comparison]:
        return [comparison_of(replace(plan, snapshots=plan.rounds), metric, settings)]

    return sidebar.finish(plan, build, all(model.probabilities for model in models))


def draw(panel: Panel, results: list[Comparison]) -> None:
    result = results[0]
    ready = bool(result.usable.all())
    panel.answer(contrast_banner(result) if ready else None)
    panel.under_answer(result)
    first, rest = st.container(), st.container()
    with rest:
        leading, pick = details(panel, result) if ready else ([], None)
    with first:
        steps = training_set_steps(result, leading) if ready else None
        stage(panel, "set", steps, on_pick=dict.fromkeys(range(2), pick) if pick else {}, layout=LAYOUT)
    panel.closing(results)


def details(panel: Panel, result: Comparison) -> tuple[list[spread.BySet], OnPick | None]:
    """Draws what lies under the first screen. Returns the charts that lead it, and what a click on them does."""
    data, form, pick = result.data, panel.form, on_pick(panel.form)

    def pair(key: str, make: Callable[[], Sequence[Chart]], pick: OnPick | None = None) -> None:
        # Out of sight, they would only make every poll larger.
        charts = [None, None] if panel.progress.running else make()
        for column, side, chart in zip(st.columns(2, gap="medium"), SIDES, charts, strict=True):
            with column:
                panel.chart(f"{key}-{side}", chart, side=side, on_pick=pick)

    drawable = len(data.features) == (2 if data.classes else 1)
    grids = [seen for i in range(2) if drawable and (seen := points.on_grid(result, i))]
    many_fits = spread.boundaries_charts if data.classes else spread.fits_charts
    above, picker = st.container(), st.container()
    at_point: list[Array]
    if grids and grids[0].truth is not None:
        with picker:
            point, where = picked_point(form, grids[0].grid)
        with above:
            if data.classes:
                pair("disagree", lambda: [spread.disagreement_chart(data, seen, point) for seen in grids], pick)
                pair("wrong", lambda: [spread.wrong_majority_chart(data, seen, point) for seen in grids], pick)
            else:
                pair("along", lambda: spread.along_x_charts(grids, point), pick)
        leading = [many_fits(data, seen, point) for seen in grids]
        at_point, truth = [seen.fits[:, point] for seen in grids], grids[0].truth[point]
    else:
        sides = [rows for i in range(2) if (rows := points.on_rows(result, i))]
        with picker:
            places, where = picked_row(form, sides)
        by_row = [rows_charts(result, seen, i) for seen, i in zip(sides, places, strict=True)]
        with above:
            if grids:
                pair("rows", lambda: [chart(None) for chart in by_row], pick)
            for column, side in zip(st.columns(2, gap="medium"), sides, strict=True):
                with column:
                    if not panel.progress.running:
                        extreme_rows(result, side)
            if any(side.repeated.any() for side in sides) and not (result.knows_truth or panel.progress.running):
                remarks([say("bias-variance.extremes.raised")])
        leading = [many_fits(data, seen, None) for seen in grids] or by_row
        at_point, truth = [seen.fits[:, i] for seen, i in zip(sides, places, strict=True)], sides[0].truth[places[0]]
    pair("point", lambda: point_charts(result, at_point, truth, where))
    pair("histogram", lambda: error_histograms(result))
    return leading, None if grids and not result.knows_truth else pick


with page("bias_variance") as form:
    live(form, controls(form), draw)
