"""The pages of the app, and the frame that each is drawn in."""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from functools import cache
from pathlib import Path

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from core.errors import InputError
from core.words import entries, listed, say

from .address import current_address
from .display import remarks, subject
from .form import Form
from .private_hooks import forget_old_widgets
from .room import room_tools
from .scripts import component
from .tab import tab_memory
from .visitor import current_visitor

HERE = Path(__file__).parent
# The icon is our own because Streamlit fetches a Material one from another site.
ICON = (HERE / "icon.svg").read_text("utf-8")
# In the order of the menu.
PAGES: dict[str, str] = entries("frame.pages")
WITHOUT_VERDICT = ("lessons", "your_data")
# The settings that name what a page is about, for a phone, where the sidebar is closed.
MODEL_KEYS = ("model", "model_b", "versus", "models")
SUBJECT_LETTERS = 30


def page_file(stem: str) -> Path:
    return HERE.parent / "pages" / f"{stem}.py"


@cache
def _pages() -> list[StreamlitPage]:
    return [st.Page(page_file(stem), title=title, default=stem == "explore") for stem, title in PAGES.items()]


def navigation() -> StreamlitPage:
    # Copies, since a run marks the page that it shows. Making them anew would look up each file.
    return st.navigation([copy(page) for page in _pages()], position="top")


@cache
def _style(stem: str, presenting: bool) -> str:
    """A page may add styles of its own, in files named after it."""
    names = ["style.css", f"{stem}.css", *["presenting.css", f"{stem}.presenting.css"] * presenting]
    rules = "".join((HERE / name).read_text("utf-8") for name in names if (HERE / name).exists())
    words = f'--lab-name: "{say("frame.name")}"; --lab-settings: "{say("frame.settings")}";'
    return f"<style>:root {{ {words} }}{rules}</style>"


def _subject(form: Form) -> list[str]:
    chosen = [name for key in MODEL_KEYS if form.used.get(key) != "none" for name in form.named.get(key, ())]
    models = list(dict.fromkeys(chosen))
    if "dataset" not in form.named or not models:
        return []
    fits = len(models) == 1 or len(listed(models)) <= SUBJECT_LETTERS
    return [*form.named["dataset"], listed(models) if fits else say("frame.models", count=len(models))]


@contextmanager
def page(stem: str) -> Iterator[Form]:
    """Yields the page's settings. Bad input ends the page with a message, and the settings are kept."""
    st.set_page_config(say("frame.tab-title", page=PAGES[stem]), ICON, layout="wide")
    address, visitor = current_address(), current_visitor()
    address.read_link(stem)
    form = Form(address, linked=address.linked_page == stem)
    presenting = form.hidden().switch("present", "", False, optional=True)
    if stem not in WITHOUT_VERDICT:
        form.hidden().choice("verdict", "", dict.fromkeys(("show", "hide"), ""), "show", optional=True)
    st.html(_style(stem, presenting))
    with (memory := st.container(key="tab-memory")):
        # As the first component, it also has the browser fetch what Streamlit needs for the charts.
        component("mendFrame")()
    tools = st.container(key="room-tools", horizontal=True, gap="xsmall")
    if presenting:
        form.stage = st.container(key="stage", horizontal=True, vertical_alignment="bottom")
    form.notice_place = st.empty()
    visitor.watched_this_run = False
    complete = True
    try:
        yield form
    except InputError as error:
        remarks([str(error)], "problem")
        complete = False
    if not visitor.watched_this_run:
        visitor.watch([])
    form.show_notices()
    address.publish(form.used, complete)
    with memory:
        tab_memory(address, visitor)
    with tools:
        room_tools(form)
        if names := _subject(form):
            subject(names)
    forget_old_widgets()
