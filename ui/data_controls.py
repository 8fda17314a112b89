"""The controls for the data and its rounds, which every experiment page shares."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np
import streamlit as st

from core.data.base import Dataset
from core.data.builtin import TABLES, builtin_table
from core.data.drawn import DRAWN
from core.data.generators import GENERATORS, SPACINGS, Generator
from core.data.table import OWN_TABLE, Table
from core.diagnosis.references import all_experiments
from core.experiments.plan import MOST_SEED, RoundPlan, default_metric, default_positive, default_rounds, plan_for
from core.experiments.result import Result
from core.jobs.memory import shared_budget
from core.metrics import Metric, metrics_for
from core.words import capital, say

from .address import current_address
from .drawing import drawn_data
from .form import Form
from .own_table import FEW_FEATURES, own_table
from .table_keys import TIED_TO_DATA
from .visitor import current_visitor

SIZES = (2, 4, 6, 8, 10, 15, 20, 25, 30, 40, 50, 60, 80, 100, 150, 200, 300, 500, 700, 1000, 1500, 2000)
ROUNDS = (1, 2, 3, 5, 10, 15, 20, 30, 50, 100, 200)
TEST_SHARES = (0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5)
FOLDS, MOST_FOLDS = (2, 3, 5, 10, 20), 500
FEWEST_SAMPLED = 100
SAMPLES = tuple(step * 10**power for power in range(2, 6) for step in (1, 2, 5))
# Worker time that a run and its reference fits should take, if the visitor has not chosen its rounds.
BUDGET_SECONDS = 7
MORE = say("data-controls.more")
T = TypeVar("T", bound=Hashable)
Specs = TypeVar("Specs", bound=Sequence[Result])


class Sidebar:
    """The places for controls: the main ones, those that resample, and folds. A hidden form has none."""

    def __init__(self, form: Form) -> None:
        self.form = form.projected() if form.presenting else form
        self.main: AbstractContextManager[object] = nullcontext()
        self.resample: AbstractContextManager[object] = nullcontext()
        self._expanders: dict[str, Any] = {}
        if self.form.draw:
            self.main, self.resample = st.sidebar.container(), st.sidebar.container()
            self._expander(MORE)  # the first of the folds

    def _expander(self, label: str) -> Any:
        if label not in self._expanders:
            self._expanders[label] = st.sidebar.expander(label, key=f"fold-{label}", on_change=self.form.address.keep)
        return self._expanders[label]

    @contextmanager
    def fold(self, label: str = MORE) -> Iterator[Form]:
        """Yields the form for its controls. They are drawn only while it is open, so the first chart comes sooner."""
        if not self.form.draw:
            yield self.form
            return
        with (fold := self._expander(label)):
            yield self.form if fold.open else self.form.hidden()

    def data(self, default: str) -> Dataset:
        form, own = self.form, current_visitor().locker.files.get("table")
        options = {id: say("data-controls.generated", name=data.name) for id, data in GENERATORS.items()}
        options |= {id: source.name for id, source in TABLES.items()}
        options[DRAWN] = say("drawing.choice")
        if own or form.address.values.get("dataset") == OWN_TABLE:
            name = say("data-controls.own", name=own.name) if own else say("data-controls.not-loaded")
            options = {OWN_TABLE: name} | options
        with self.main:
            shown = form.address.values.get("dataset", default)
            source = GENERATORS.get(shown) or TABLES.get(shown)
            about = say("data-controls.dataset-help", about=source.about if source else "")
            id = form.choice("dataset", say("data-controls.dataset"), options, default, about, sticky=True)
            form.reset_when("dataset", id, TIED_TO_DATA)
            if id in GENERATORS:
                return self._generator(GENERATORS[id])
            if id == DRAWN:
                return drawn_data(form)
            if id == OWN_TABLE:
                return self._sample(own_table(form, {"features": nullcontext()}))
            return self._sample(self._complete(self._features(builtin_table(id))))

    def _generator(self, data: Generator) -> Dataset:
        form = self.form
        sizes = [size for size in SIZES if size >= data.fewest_points]
        n = form.slider("n", say("data-controls.n"), sizes, data.n, say("data-controls.n-help"))
        noises = [round(data.most_noise * step / 20, 3) for step in range(21)]
        label, about = say("data-controls.noise"), say("data-controls.noise-help")
        noise = form.slider("noise", label, noises, float(data.noise), about)
        inputs = None
        if data.inputs:
            label, about = say("data-controls.inputs"), say("data-controls.inputs-help")
            with self.fold() as folded:
                inputs = folded.choice("inputs", label, SPACINGS, data.inputs, about)
        return data.configured(n, noise, inputs)

    def _features(self, table: Table) -> Table:
        labels = {feature.name: feature.label for feature in table.features}
        default = list(labels) if len(labels) <= FEW_FEATURES else []
        label, about = say("own-table.label.features"), say("data-controls.features-help")
        every = say("data-controls.all", count=len(labels))
        chosen = self.form.several("features", label, labels, default, about, placeholder=every)
        names = tuple(name for name in labels if name in chosen or not chosen)
        return table if len(names) == len(labels) else self._kept("features", table, names, table.with_features)

    def _complete(self, table: Table) -> Table:
        if not np.isnan(table.X).any():
            return table
        label, about = say("data-controls.complete"), say("data-controls.complete-help")
        with self.fold() as folded:
            wanted = folded.switch("complete", label, False, about, optional=True)
        return self._kept("complete", table, True, lambda _: table.complete()) if wanted else table

    def _sample(self, table: Table) -> Table:
        total = len(table.y)
        if total <= 2 * FEWEST_SAMPLED:
            return table

        def show(size: int) -> str:
            return say("data-controls.all", count=size) if size == total else f"{size:,}"

        steps = [*(size for size in SAMPLES if size < total), total]
        label, about = say("data-controls.sample"), say("data-controls.sample-help")
        with self.fold() as folded:
            rows = folded.slider("sample", label, steps, total, about, show=show, optional=True)
        return table if rows == total else self._kept("sample", table, rows, table.sample, rows / total)

    def _kept(self, what: str, table: Table, part: T, take: Callable[[T], Table], share: float = 1) -> Table:
        slot = what if self.form.address is current_address() else f"pinned {what}"

        def make() -> Table:
            with shared_budget().claim(table.X.nbytes * share):
                return take(part)

        return current_visitor().remember(f"part: {slot}", (table, part), make)

    def plan(self, data: Dataset) -> RoundPlan:
        """The plan, but for its metric and rounds, which depend on the models."""
        with self.fold() as form:
            seed = form.whole_number("seed", say("data-controls.seed"), 0, MOST_SEED, 0, say("data-controls.seed-help"))
            folds, share = None, 0.3
            if isinstance(data, Table) and data.test_rows is None:
                folds = _folds(form, data)
                if folds is None:
                    label, about = say("data-controls.test-share"), say("data-controls.test-share-help")
                    share = form.slider("test_share", label, TEST_SHARES, share, about, show="{:.0%}".format)
            scale = form.switch("scale", say("data-controls.scale"), data.scale, say("data-controls.scale-help"))
        with self.resample:
            label, about = say("data-controls.new-sample"), say("data-controls.new-sample-help")
            changes = {"seed": str((seed + 1) % MOST_SEED)}
            self.form.button(label, changes, icon=":material/casino:", help=about, width="stretch")
        return plan_for(data, seed=seed, test_share=share, cv=folds, shuffle_folds=True, scale=scale)[0]

    def finish(self, plan: RoundPlan, build: Callable[[RoundPlan, Metric], Specs], probabilities: bool) -> Specs:
        """Ask for the metric and the rounds, and build the page's experiments."""
        form, data = self.form, plan.data
        metrics = metrics_for(data.task, probabilities)
        with self.main:
            shown = metrics.get(form.address.values.get("metric", ""), default_metric(data))
            help = "metric-help" if probabilities or not data.classes else "metric-help-without-log-loss"
            about = say(f"data-controls.{help}", metric=capital(shown.name), about=shown.about)
            labels = {id: capital(metric.name) for id, metric in metrics.items()}
            metric = metrics[form.choice("metric", say("data-controls.metric"), labels, default_metric(data).id, about)]
            positive = positive_class(form, data) if metric.uses_positive else default_positive(data)
        plan = replace(plan, positive=positive).scoring(metric)
        specs = build(plan, metric)
        if plan.splitter.rounds:
            return specs
        most = default_rounds(data)
        a_round = sum(e.seconds for spec in specs for e in all_experiments(spec)) / plan.rounds
        affordable = [rounds for rounds in (5, 10, 20, 30) if rounds * a_round <= BUDGET_SECONDS]
        default = min(most, max([10 if data.truth else 5, *affordable]))
        with self.fold() as form:
            label, about = say("data-controls.rounds"), say("data-controls.rounds-help")
            rounds = form.slider("rounds", label, ROUNDS, default, about)
        return specs if rounds == plan.rounds else build(replace(plan, rounds=rounds), metric)


def _folds(form: Form, table: Table) -> int | None:
    def show(folds: int) -> str:
        return say("data-controls.folds", count=folds) if folds else say("data-controls.no-folds")

    label, about = say("data-controls.cv"), say("data-controls.cv-help")
    # Leave-one-out cannot keep classes in proportion or groups whole, so only a plain regression gets it.
    plain = not table.classes and table.groups is None and table.times is None
    steps = (*FOLDS, len(table.y)) if plain and FOLDS[-1] < len(table.y) <= MOST_FOLDS else FOLDS
    return form.slider("cv", label, steps, 0, about, words=[0], show=show, optional=True) or None


def positive_class(form: Form, data: Dataset) -> int | None:
    # The names in a visitor's table stay out of links.
    ids = [str(i) if data.id == OWN_TABLE else name for i, name in enumerate(data.classes, 1)]
    default = default_positive(data)
    options = dict(zip(ids, data.classes, strict=True))
    if default is None:
        options = {"average": say("data-controls.no-positive")} | options
    label, about = say("data-controls.positive"), say("data-controls.positive-help")
    id = form.choice("positive", label, options, "average" if default is None else ids[default], about)
    return None if id == "average" else ids.index(id)
