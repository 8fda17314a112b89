"""One HTML file that holds a whole experiment, with its slider, and opens offline."""

import json
import math
import platform
from collections.abc import Iterable, Sequence
from functools import singledispatch
from html import escape
from importlib import metadata

import numpy as np

from ..charts.scripts import chart_script
from ..charts.steps import Frame, Steps, packed
from ..charts.style import Chart
from ..diagnosis.verdicts import judge
from ..experiments.result import Result
from ..experiments.sweep import Sweep
from ..version import VERSION
from ..wording.banners import Banner, verdict_label
from ..wording.findings import Finding
from ..wording.measures import bias_label
from ..words import capital, entries, number, say
from .settings import settings_of
from .spreadsheet import result_rows

LIBRARIES = ("scikit-learn", "numpy", "scipy", "pandas", "plotly")
STYLE = """
body { font: 16px/1.45 system-ui, sans-serif; color: #31333f; max-width: 1200px; margin: 1rem auto; padding: 0 1rem; }
h1 { font-size: 1.4rem; margin: 0 0 .5rem; } .lab-stage { margin-bottom: 1rem; }
table { border-collapse: collapse; font-size: .92rem; } .numbers { overflow-x: auto; }
td, th { padding: .2rem .7rem; border-bottom: 1px solid #ddd; text-align: left; }
"""
# Whatever the text holds, the page can fetch nothing.
POLICY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data: blob:"


def report(
    results: Sequence[Result],
    answer: Banner | None,
    findings: Sequence[Finding],
    notes: Sequence[str],
    charts: Sequence[Chart],
    staged: Steps | None = None,
) -> str:
    """`staged` comes first, with its slider. If nothing in it or `answer` gives a verdict, no table does either."""
    from plotly.offline import get_plotlyjs

    first = results[0]
    still = Steps("", [""], [""], lambda _: Frame(answer, charts))
    stages = [*([staged] if staged else []), *([still] if charts or answer else [])]
    verdict = answer or (staged and staged.frame(staged.start).banner)
    title = escape(say("report.title", data=first.data.name))
    found = [say("report.finding", title=f.title, evidence=f.evidence, next_step=f.next_step) for f in findings]
    settings = [*settings_of(results), *(_choice(first) if verdict else [])]
    versions = [("Overfit Lab", VERSION), ("Python", platform.python_version())]
    # The findings do not follow a sweep's slider, so their heading says where it stood.
    name = first.names[first.along[staged.start]] if staged and findings and isinstance(first, Sweep) else ""
    sections = {
        "findings-at" if name else "findings": _list([*found, *notes]),
        "numbers": _numbers(results, bool(verdict)),
        "settings": _table(settings) + _list(first.data.notes),
        "versions": _table([*versions, *((name, metadata.version(name)) for name in LIBRARIES)]),
    }
    headings = {id: escape(say(f"report.headings.{id}", name=name)) for id in sections}
    text = "".join(f"<h2>{headings[id]}</h2>{body}" for id, body in sections.items() if body)
    calls = [[packed(steps), steps.values[steps.start], steps.layout] for steps in stages]
    drawing = f"for (const call of {_in_script(calls)}) await standAlone(document.querySelector('#stages'), ...call);"
    return f"""<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="{POLICY}">
<title>{title}</title><style>{STYLE}</style><script>{get_plotlyjs()}</script></head>
<body><main><h1>{title}</h1><noscript><p>{escape(str(verdict or ""))}</p><p>{say("report.needs-scripts")}</p></noscript>
<div id="stages"></div>{text}</main>
<script type="module">{chart_script()}
{drawing}</script></body></html>
"""


def _in_script(value: object) -> str:
    return json.dumps(value).replace("<", "\\u003c")


@singledispatch
def _choice(result: Result) -> list[tuple[str, str]]:
    """What a kind of result has to say about the candidate to choose."""
    return []


@_choice.register
def _(sweep: Sweep) -> list[tuple[str, str]]:
    show, i = sweep.param.show, judge(sweep).recommended
    return [
        (sweep.param.label, "; ".join(map(show, sweep.values))),
        (say("report.settings.best"), show(sweep.best)),
        (say("report.settings.recommended"), say("report.none") if i is None else show(sweep.values[i])),
        (say("report.settings.expected", metric=sweep.metric.name), sweep.metric.show(sweep.expected)),
    ]


def _numbers(results: Sequence[Result], verdicts: bool) -> str:
    first, rows = results[0], result_rows(results, verdicts)
    parts = {"bias": bias_label(first), "variance": say("verdicts.variance"), "noise": say("plots.parts.noise")}

    def heading(key: str) -> str:
        if key in parts:
            return say("report.columns.part", part=parts[key], loss=first.loss.error_name)
        return (
            say(f"report.columns.{key}", metric=first.metric.name) if key in entries("report.columns") else capital(key)
        )

    for row, name in zip(rows, (name for result in results for name in result.names), strict=True):
        row |= {key: number(row[key], trim=True) for key in first.keys if isinstance(row[key], float)}
        row |= {"model": name} if "model" in row else {}
        row |= {"verdict": verdict_label(row["verdict"])} if row.get("verdict") else {}
    # Beside the swept values, a setting would only repeat what the table of settings says.
    needless = {"noise": not first.knows_truth, "setting": bool(first.swept)}
    columns = [key for key in rows[0] if not needless.get(key)]
    table = _table([[row[key] for key in columns] for row in rows], [*map(heading, columns)])
    return f'<div class="numbers" tabindex="0">{table}</div>'


def _list(sentences: Sequence[str]) -> str:
    return f"<ul>{''.join(f'<li>{escape(sentence)}</li>' for sentence in sentences)}</ul>" if sentences else ""


def _table(rows: Iterable[Iterable[object]], headings: Sequence[str] = ()) -> str:
    head = "".join(f"<th>{escape(heading)}</th>" for heading in headings)
    body = "".join(f"<tr>{''.join(f'<td>{escape(_cell(cell))}</td>' for cell in row)}</tr>" for row in rows)
    return f"<table><tr>{head}</tr>{body}</table>"


def _cell(value: object) -> str:
    value = value.item() if isinstance(value, np.generic) else value
    if isinstance(value, bool):
        return say("report.yes" if value else "report.no")
    if isinstance(value, float):
        return "" if math.isnan(value) else number(value)
    return str(value)
