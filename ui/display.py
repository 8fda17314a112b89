"""Text on the page. Streamlit reads Markdown in most places, so anything a user wrote goes through here."""

from collections.abc import Sequence
from html import escape
from typing import Literal

import pandas as pd
import streamlit as st

from core.wording.banners import Banner
from core.wording.findings import Finding
from core.words import say

Kind = Literal["caption", "notice", "problem", "prose"]


def remarks(sentences: Sequence[str], kind: Kind = "caption") -> None:
    role = ' role="alert"' if kind == "problem" else ""
    st.html(f'<div class="lab-{kind}"{role}>{"".join(f"<p>{escape(s)}</p>" for s in sentences)}</div>')


def bullets(sentences: Sequence[str]) -> None:
    st.html(f'<ul class="lab-list">{"".join(f"<li>{escape(s)}</li>" for s in sentences)}</ul>')


def banner(answer: Banner) -> None:
    banners([("", answer)])


def banners(answers: Sequence[tuple[str, Banner]]) -> None:
    """Each with what it is about, if the page has not said."""
    drawn = "".join(
        f'<div class="lab-answer {answer.tone}" role="status"><strong>{escape(answer.label)}</strong> '
        f"<span>{subject and f'<b>{escape(subject)}</b> '}<span>{escape(answer.text)}</span></span></div>"
        for subject, answer in answers
    )
    st.html(f'<div class="lab-answers">{drawn}</div>')


def status_line(line: str, share: float | None) -> None:
    bar = "" if share is None else f'<progress value="{share:.2f}" aria-hidden="true"></progress>'
    st.html(f'<div class="lab-status">{escape(line)}{bar}</div>')


def chart_heading(title: str, about: str = "") -> None:
    """The title opens its explanation, by mouse, touch or keyboard."""
    heading = f"<details><summary>{escape(title)}</summary><p>{escape(about)}</p></details>" if about else escape(title)
    st.html(f'<div class="lab-heading">{heading}</div>')


def subject(names: Sequence[str]) -> None:
    st.html(f'<div class="lab-subject">{"".join(f"<div>{escape(name)}</div>" for name in names)}</div>')


def finding_card(finding: Finding) -> None:
    next_step = say("frame.panel.next-step")
    st.html(
        f'<div class="lab-finding {finding.id}"><strong>{escape(finding.title)}</strong>'
        f"<p>{escape(finding.evidence)}</p><p><em>{next_step}</em> {escape(finding.next_step)}</p></div>"
    )


def text_table(columns: Sequence[tuple[str, object]], height: int | Literal["auto"] = "auto") -> None:
    """Headings are set apart from the keys, because a user's column may have any name, even twice."""
    frame = pd.DataFrame({f"c{i}": values for i, (_, values) in enumerate(columns)})
    headings = {f"c{i}": heading for i, (heading, _) in enumerate(columns)}
    st.dataframe(frame, height=height, hide_index=True, column_config=headings, row_height=28, placeholder="")
