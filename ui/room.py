"""For a classroom: sharing the link, and presentation mode."""

import ipaddress
from collections.abc import Mapping
from urllib.parse import urlencode, urlsplit

import segno
import streamlit as st

from core.data.table import OWN_TABLE
from core.words import say

from .display import remarks
from .form import Form, as_text


def only_this_computer(url: str) -> bool:
    host = urlsplit(url).hostname or "localhost"
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
    return address.is_loopback or address.is_unspecified


def room_tools(form: Form) -> None:
    form.button(
        say("frame.room.exit" if form.presenting else "frame.room.present"),
        {"present": None if form.presenting else "1"},
        type="tertiary",
        icon=f":material/{'close_fullscreen' if form.presenting else 'co_present'}:",
        key="present",
    )
    share = st.popover(
        say("frame.room.share"), icon=":material/qr_code_2:", type="tertiary", key="share", on_change=form.address.keep
    )
    if share.open:
        with share:
            _share(form)


def shared_query(settings: Mapping[str, str], homework: bool) -> str:
    """Students get the ordinary page. For homework, the value that the teacher looked at would be a hint."""
    left_out = ("present", "verdict", *["at"] * homework)
    kept = {key: value for key, value in settings.items() if key not in left_out}
    return urlencode(kept | ({"verdict": "hide"} if homework else {}), safe=",")


def _share(form: Form) -> None:
    # A widget forgets its value once the popover closes.
    homework = "verdict" in form.named and form.address.values.get("_homework", as_text(form.homework)) == "1"
    link = f"{st.context.url}?{shared_query(form.address.published, homework)}".rstrip("?")
    with st.container(horizontal=True):
        try:
            picture = segno.make_qr(link, error="L").png_data_uri(scale=8, border=4)
            st.html(f'<img class="lab-qr" alt="{say("frame.room.code")}" src="{picture}">', width="content")
        except segno.DataOverflowError:
            remarks([say("frame.room.too-long")])
        with st.container(width=220):
            if "verdict" in form.named:
                form.show(st.toggle, "_homework", homework, say("frame.room.homework"))
            if only_this_computer(link):
                remarks([say("frame.room.only-here")], "notice")
            if form.used.get("dataset") == OWN_TABLE:
                remarks([say("frame.room.needs-file")], "notice")
            st.code(link, language=None, wrap_lines=True)
