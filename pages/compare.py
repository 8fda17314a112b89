"""Compare models: which one to trust."""

import pandas as pd
import streamlit as st

from core.charts.compare import model_parts_chart, pareto_chart, ranking, rows_height, scores_chart
from core.diagnosis.verdicts import judge
from core.errors import InputError
from core.experiments.comparison import Comparison, comparison_of, default_models
from core.metrics import METRICS, metrics_for
from core.models.catalogue import models_for
from core.wording.banners import comparison_banner
from core.wording.measures import bias_label
from core.words import say
from ui.data_controls import Sidebar
from ui.display import chart_heading
from ui.form import Form
from ui.live import live
from ui.model_controls import param_values
from ui.navigation import page
from ui.panel import Panel

# Of the first row of charts, which then fits the first screen. Many models need more.
HEIGHT, PRESENTING_HEIGHT = 380, 430


def controls(form: Form) -> tuple[list[Comparison], str]:
    sidebar = Sidebar(form)
    form.main_controls("dataset", "n", "noise", "metric", "against")
    plan = sidebar.plan(sidebar.data("redundant-1k"))
    models, values = models_for(plan.profile), form.address.values
    # The model chosen on another page joins the comparison.
    carried = [id for id in [values.get("model")] if id in models]
    if "models" in values and values.get("_compared", values.get("model")) != values.get("model"):
        values["models"] = ",".join([values["models"], *carried])
    values["_compared"] = values.get("model", "")
    default = list(dict.fromkeys([*default_models(plan.profile), *carried]))
    # On a projector the list would be too tall to stand open.
    with form.stage.popover(say("compare.models")) if form.stage else sidebar.main:
        names = {id: model.name for id, model in models.items()}
        ids = form.several("models", say("compare.models"), names, default, say("compare.models-help"))
    if not ids:
        raise InputError(say("compare.no-models"))
    settings = []
    for id in ids:
        with sidebar.fold(models[id].name) as folded:
            settings.append((id, param_values(folded, models[id], plan.profile)))
    probabilities = all(models[id].probabilities for id in ids)
    metrics = metrics_for(plan.data.task, probabilities)
    options = {"ratio": say("compare.against.ratio"), "time": say("compare.against.time")}
    options |= {id: say("compare.test-score", metric=metric.name) for id, metric in metrics.items()}
    with sidebar.resample:
        against = sidebar.form.choice(
            "against", say("compare.against.label"), options, "ratio", say("compare.against.help")
        )
    extra = [METRICS[against]] if against in METRICS else []
    specs = sidebar.finish(
        plan, lambda plan, metric: [comparison_of(plan.scoring(*extra), metric, settings)], probabilities
    )
    return specs, against


def table(result: Comparison) -> None:
    name, parts = result.metric.name, result.parts
    numbers = {
        say("compare.train-score", metric=name): result.train,
        say("compare.test-score", metric=name): result.test,
        say("compare.table.gap"): result.gap,
        say("compare.ratio"): result.ratio,
        bias_label(result): parts.bias,
        say("verdicts.variance"): parts.variance,
        say("compare.table.seconds"): result.seconds,
    }
    columns = {say("compare.table.model"): result.names, **numbers, say("compare.table.rounds"): result.rounds_done}
    chart_heading(say("compare.table.title"), say("compare.table.about"))
    st.dataframe(
        pd.DataFrame(columns).iloc[ranking(result)],
        hide_index=True,
        column_config={label: st.column_config.NumberColumn(format="%.3f") for label in numbers},
        placeholder=say("compare.unknown"),
        height="content",
    )


def draw(panel: Panel, results: list[Comparison]) -> None:
    run = results[0]
    result = run if run.usable.any() else None
    panel.answer(comparison_banner(result) if result else None)
    panel.under_answer(run)
    recommended = judge(run).recommended if result and panel.progress.finished and not panel.hides_verdict else None
    rows = rows_height(len(run.names)) * (1.1 if panel.form.presenting else 1)
    height = max(rows, PRESENTING_HEIGHT if panel.form.presenting else HEIGHT)
    left, right = st.columns(2, gap="medium")
    with left:
        # Stretched any further, a name would drift from its line.
        panel.chart("scores", scores_chart(result, recommended) if result else None, height=min(height, 1.25 * rows))
    with right:
        panel.chart("front", pareto_chart(result, against) if result else None, height=height)
    panel.chart("model-parts", model_parts_chart(result, ranked=True) if result else None)
    # The grid's scripts are large, and it would be sent again with every poll.
    if not panel.progress.running:
        table(run)
    panel.closing(results, scores=run.metric.higher_is_better)


with page("compare") as form:
    specs, against = controls(form)
    live(form, specs, draw)
