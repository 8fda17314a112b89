"""The parts of a live page. A panel keeps what it has shown, so that the report shows the same."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import streamlit as st

from core.charts.sides import SIDES
from core.charts.steps import Steps
from core.charts.style import HEIGHT, Chart, enlarged
from core.diagnosis.references import references
from core.experiments.record import Record
from core.experiments.result import Result
from core.wording.banners import Banner
from core.wording.findings import Finding, findings
from core.wording.notes import general_notes
from core.words import listed, say

from .display import banners, bullets, chart_heading, finding_card, remarks, status_line
from .downloads import downloads
from .form import Form
from .plot import OnPick, plot
from .remedies import remedy_button, split_notice
from .way_back import way_back

PRESENTING_SCALE = 1.35
# A chart of the usual height grows less, so that the first row fits on a 768-pixel projector.
PRESENTING_HEIGHT = 365


@dataclass(frozen=True)
class Progress:
    results: Sequence[Result]
    stopped: bool
    stop_or_resume: Callable[[], None]
    # Draws a way to a quicker result, if there is one.
    shortcut: Callable[[], None] = lambda: None

    @cached_property
    def records(self) -> list[Record]:
        return [record for result in self.results for record in result.own_records]

    @cached_property
    def checks(self) -> list[Record]:
        """Of the reference fits, which the verdict may still depend on."""
        return [record for result in self.results for part in references(result).all for record in part.own_records]

    @property
    def finished(self) -> bool:
        return all(record.finished for record in (*self.records, *self.checks))

    @property
    def running(self) -> bool:
        return not (self.finished or self.stopped)

    @property
    def share(self) -> float:
        records = [*self.records, *self.checks]
        return sum(record.done for record in records) / sum(record.experiment.plan.rounds for record in records)

    @property
    def line(self) -> str:
        """It reads "30 of 30 rounds" only when nothing is left to do."""
        checking = not self.finished and all(record.finished for record in self.records)
        records = self.checks if checking else self.records
        slowest = min(records, key=lambda record: record.done / record.experiment.plan.rounds)
        if self.finished:
            case = "rounds"
        elif checking:
            case = "checking-stopped" if self.stopped else "checking"
        elif self.stopped:
            case = "stopped"
        else:
            case = "slowest" if any(record.done != slowest.done for record in records) else "rounds"
        return say(f"frame.status.{case}", done=slowest.done, rounds=slowest.experiment.plan.rounds)


class Panel:
    """Every part is drawn on every call, with or without a result, so that nothing moves as rounds arrive."""

    def __init__(self, form: Form, progress: Progress) -> None:
        self.form, self.progress = form, progress
        # For homework: the verdict and the findings are left out, of the report too.
        self.hides_verdict = form.homework
        # What a stage has shown, starting at its present position.
        self.staged: Steps | None = None
        self._answer: Banner | None = None
        self._charts: list[Chart] = []
        self._lines: list[str] = []

    def answer(self, answer: Banner | None) -> None:
        self.answers([""], [answer])

    def answers(self, subjects: Sequence[str], answers: Sequence[Banner | None]) -> None:
        """A verdict for each subject, side by side."""
        if self.hides_verdict:
            with st.container(horizontal=True, vertical_alignment="center", key="homework"):
                prompt = Banner(say("frame.homework.label"), "neutral", say("frame.homework.text"))
                banners([(listed([subject for subject in subjects if subject]), prompt)])
                if st.button(say("frame.homework.reveal"), icon=":material/visibility:"):
                    self.form.address.change({"verdict": None})
                    st.rerun()
            return
        shown = list(zip(subjects, map(self.so_far, answers), strict=True))
        banners(shown)
        first, *others = (
            replace(answer, text=say("frame.panel.side", side=subject, title=answer.text)) if subject else answer
            for subject, answer in shown
        )
        self.record(first, lines=list(map(str, others)))

    def so_far(self, answer: Banner | None) -> Banner:
        """The answer as it may be given now."""
        if answer is None:
            state = "stopped" if self.progress.stopped else "fitting"
            return Banner(say(f"frame.answer.{state}.label"), "neutral", say(f"frame.answer.{state}.text"))
        return (
            answer if self.progress.finished else replace(answer, label=say("frame.answer.so-far", label=answer.label))
        )

    def record(self, answer: Banner | None = None, lines: Sequence[str] = ()) -> None:
        """For the report: what the page has shown by other means."""
        self._answer = answer or self._answer
        self._lines += lines

    def status(self) -> None:
        progress = self.progress
        with st.container(horizontal=True, vertical_alignment="center", key="status", wrap=False):
            status_line(progress.line, None if progress.finished else progress.share)
            label = say("frame.status.resume" if progress.stopped else "frame.status.stop")
            if not progress.finished and st.button(label, key="stop"):
                progress.stop_or_resume()
            if progress.running:
                progress.shortcut()

    def under_answer(self, result: Result, lines: Sequence[str] = ()) -> None:
        """How the rows were split, the way back to a lesson, any further `lines` and the status."""
        split_notice(self.form, result)
        self.record(lines=lines)
        with st.container(horizontal=True, vertical_alignment="center", key="under-answer"):
            way_back(self.form)
            if lines:
                remarks(lines, "prose")
            self.status()

    def chart(
        self,
        key: str,
        chart: Chart | None,
        switch: Callable[[], object] | None = None,
        *,
        side: str = "",
        on_pick: OnPick | None = None,
        height: float | None = None,
    ) -> None:
        """`switch` draws a control beside the title. `side` tells apart charts that share a title."""
        last = st.session_state.setdefault("chart-frames", {})
        if chart:
            chart = replace(chart, title=say("frame.panel.side", side=side, title=chart.title)) if side else chart
            self._charts.append(chart)
            last[key] = chart.title, chart.about, chart.figure["layout"]["height"]
        title, about, own_height = last.get(key, ("", "", HEIGHT))
        if switch:
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                chart_heading(title, about)
                switch()
        else:
            chart_heading(title, about)
        figure = chart and chart.figure
        if self.form.presenting:
            figure = enlarged(figure, PRESENTING_SCALE)
            own_height = PRESENTING_HEIGHT if own_height == HEIGHT else own_height * PRESENTING_SCALE
        plot(key, figure, height or own_height, title, on_pick)
        if chart and chart.captions:
            remarks(chart.captions)

    def view_switch(self, key: str, options: dict[str, str]) -> Callable[[], str]:
        """The control for a two-way view. Its value is read with `view`, before the chart is made."""
        return lambda: self.form.choice(
            key, say("frame.panel.view"), options, next(iter(options)), buttons=True, label_visibility="collapsed"
        )

    def view(self, key: str, options: dict[str, str]) -> str:
        return self.form.hidden().choice(key, "", options, next(iter(options)))

    def closing(self, results: Sequence[Result], inspected: int | None = None, scores: bool = False) -> None:
        """Notes on the run, the findings and the downloads."""
        notes = list(dict.fromkeys(note for result in results for note in general_notes(result)))
        if notes:
            remarks(notes, "notice")
        if self.progress.running or not all(result.usable.any() for result in results):
            return
        found = [] if self.hides_verdict else self._findings(results, inspected, scores)
        if data_notes := results[0].data.notes:
            with st.expander(say("frame.panel.table-notes")):
                bullets(data_notes)
        notes = [*self._lines, *self.form.notices, *notes]
        downloads(results, self._answer, found, notes, self._charts, self.staged, verdicts=not self.hides_verdict)

    def _findings(self, results: Sequence[Result], inspected: int | None, scores: bool) -> list[Finding]:
        sides: dict[Finding, list[int]] = defaultdict(list)
        for side, result in enumerate(results):
            for finding in findings(result, inspected, scores):
                sides[finding].append(side)
        if sides:
            chart_heading(say("frame.panel.findings"))
        shown: list[Finding] = []
        for finding, (side, *others) in sides.items():
            lettered = replace(finding, title=say("frame.panel.side", side=SIDES[side], title=finding.title))
            shown.append(lettered if len(results) > 1 and not others else finding)
            finding_card(shown[-1])
            if finding.remedy:
                remedy_button(self.form, results[side], finding.remedy, str(len(shown)), side)
        return shown
