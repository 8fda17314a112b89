"""Map: one model across two hyperparameters."""

from dataclasses import replace

import streamlit as st

from core.charts.fit import fit_chart
from core.charts.maps import cell_bars, error_map, ratio_map, verdict_map
from core.experiments.plan import RoundPlan
from core.experiments.sweep import Sweep
from core.experiments.two_way import TwoWayGrid, grid_of, most_cells
from core.metrics import Metric
from core.models.catalogue import models_for
from core.models.configured import configure
from core.wording.banners import value_banner
from core.words import say
from ui.data_controls import Sidebar
from ui.form import Form, as_text
from ui.live import live
from ui.map_links import RANGE_KEYS, SIDES, explore_query
from ui.model_controls import param_values, range_control
from ui.navigation import page, page_file
from ui.panel import Panel
from ui.remedies import split_notice


def controls(form: Form) -> TwoWayGrid:
    sidebar = Sidebar(form)
    form = sidebar.form
    form.main_controls("dataset", "model", "param", "param2")
    plan = sidebar.plan(sidebar.data("moons"))
    profile, ranges, notices = plan.profile, {}, []
    models = {id: model for id, model in models_for(profile).items() if len(model.params_for(profile)) > 1}
    with sidebar.main:
        names = {id: model.name for id, model in models.items()}
        default = "tree" if profile.of_table else "svm"
        model = models[form.choice("model", say("map.model"), names, default, say("map.model-help"))]
        for suffix, side in SIDES.items():
            labels = {name: param.label for name, param in model.params_for(profile).items() if name not in ranges}
            name = form.choice(f"param{suffix}", say(f"map.{side}"), labels, next(iter(labels)))
            form.reset_when(f"range{suffix}", f"{model.id}.{name}", [key + suffix for key in RANGE_KEYS])
            param, most = model.params_for(profile)[name], most_cells(configure(model.id, None, profile), name)
            ranges[name], changed = range_control(form, model, param, profile, suffix, most, say(f"map.range-{side}"))
            notices += changed
    others = {}
    if len(model.params_for(profile)) > 2:
        with sidebar.fold(say("explore.controls.others")) as folded:
            others = param_values(folded, model, profile, skip=ranges)

    def build(plan: RoundPlan, metric: Metric) -> list[TwoWayGrid]:
        grid = grid_of(plan, metric, model.id, ranges, others)
        return [replace(grid, notices=(*notices, *grid.notices))]

    return sidebar.finish(plan, build, model.probabilities)[0]


def picked_on(form: Form, key: str, side: Sweep, usual: int) -> int:
    """A position on one side. Until it is chosen, it follows `usual`."""
    texts = {as_text(value): i for i, value in enumerate(side.values)}
    at = texts.get(form.hidden().choice(key, "", dict.fromkeys(("", *texts), ""), "", optional=True), usual)
    label, values = say("map.pick", param=side.param.label), [side.values[i] for i in side.along]
    form.show_steps(key, side.values[at], label, values, side.param.show, None)
    return at


def row_link(form: Form, grid: TwoWayGrid, i: int) -> None:
    (across, _), (first, second) = grid.sides, grid.values_at(i).items()
    row = {"values": as_text([as_text(value) for value in across.values]), "at": as_text(first[1])}
    query = explore_query(form, row | {f"{grid.subject.model.id}.{second[0]}": as_text(second[1])})
    st.page_link(page_file("explore"), label=say("map.open-row"), icon=":material/show_chart:", query_params=query)


def draw(panel: Panel, results: list[TwoWayGrid]) -> None:
    grid, form, marks = results[0], panel.form, not panel.hides_verdict
    ready = bool(grid.usable.any())
    top, maps = st.container(), st.container(key="first-row").columns(2, gap="medium")
    *sliders, link = st.columns([2, 2, 1.3], gap="medium", vertical_alignment="center")
    cell, usual = [], grid.cells[grid.preferred_index if ready and marks else 0]
    for column, suffix, side, at in zip(sliders, SIDES, grid.sides, usual, strict=True):
        with column:
            cell.append(picked_on(form, f"at{suffix}", side, at))
    i = grid.cells.index((cell[0], cell[1]))
    with link:
        row_link(form, grid, i)
    with top:
        panel.answer(value_banner(grid, i) if ready else None)
        split_notice(form, grid)
        panel.status()

    def pick(click: dict[str, float]) -> None:
        places = (
            min(max(round(click[axis]), 0), len(side.values) - 1) for axis, side in zip("xy", grid.sides, strict=True)
        )
        values = (side.values[side.along[place]] for side, place in zip(grid.sides, places, strict=True))
        form.address.change({f"at{suffix}": as_text(value) for suffix, value in zip(SIDES, values, strict=True)})

    with maps[0]:
        panel.chart("error-map", error_map(grid, i, marks) if ready else None, on_pick=pick)
    with maps[1]:
        views = {id: say(f"map.views.{id}") for id in ("verdict", "ratio")[not marks :]}
        by_verdict = panel.view("measure", views) == "verdict"
        chart = None if not ready else verdict_map(grid, i) if by_verdict else ratio_map(grid, i, marks)
        panel.chart("second-map", chart, panel.view_switch("measure", views), on_pick=pick)
    left, right = st.columns(2, gap="medium")
    with left:
        panel.chart("cell-fit", fit_chart(grid, i) if ready else None)
    with right:
        panel.chart("cell-bars", cell_bars(grid, i, marks) if ready else None)
    panel.closing(results, i)


with page("map") as form:
    spec = controls(form)
    form.notices += spec.notices
    live(form, [spec], draw)
