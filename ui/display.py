"""Text on the page. Streamlit reads Markdown in most places, so anything a user wrote goes through here."""

from collections.abc import Sequence
from html import escape
from typing import Literal

import streamlit as st

from core.diagnosis.answers import Answer
from core.diagnosis.findings import Finding

Kind = Literal["caption", "notice", "problem", "prose"]


def remarks(sentences: Sequence[str], kind: Kind = "caption") -> None:
    role = ' role="alert"' if kind == "problem" else ""
    st.html(f'<div class="lab-{kind}"{role}>{"".join(f"<p>{escape(s)}</p>" for s in sentences)}</div>')


def bullets(sentences: Sequence[str]) -> None:
    st.html(f'<ul class="lab-list">{"".join(f"<li>{escape(s)}</li>" for s in sentences)}</ul>')


def banner(answer: Answer) -> None:
    st.html(
        f'<div class="lab-answer {answer.tone}" role="status"><strong>{escape(answer.label)}</strong>'
        f"<span>{escape(answer.text)}</span></div>"
    )


def finding_card(finding: Finding) -> None:
    st.html(
        f'<div class="lab-finding {finding.id}"><strong>{escape(finding.title)}</strong>'
        f"<p>{escape(finding.evidence)}</p><p><em>Next step:</em> {escape(finding.next_step)}</p></div>"
    )


def headline(title: str, line: str) -> None:
    st.html(f'<div class="lab-headline"><strong>{escape(title)}</strong><p>{escape(line)}</p></div>')
