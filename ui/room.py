"""For a classroom: sharing the link, and presentation mode."""

import ipaddress
from urllib.parse import urlsplit

import segno
import streamlit as st

from core.data.table import OWN_TABLE

from .display import remarks
from .form import Form


def only_this_computer(url: str) -> bool:
    host = urlsplit(url).hostname or "localhost"
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
    return address.is_loopback or address.is_unspecified


def room_tools(form: Form, presenting: bool) -> None:
    form.button(
        "Exit" if presenting else "Present", {"present": None if presenting else "1"}, type="tertiary",
        icon=f":material/{'close_fullscreen' if presenting else 'co_present'}:",
        help="Presentation mode has large type and lines, and no sidebar.",
    )  # fmt: skip
    share = st.popover("Share", icon=":material/qr_code_2:", type="tertiary", key="share", on_change=form.address.keep)
    if share.open:
        with share:
            _share(f"{st.context.url}?{form.address.query}".rstrip("?"), form.used.get("dataset") == OWN_TABLE)


def _share(link: str, needs_file: bool) -> None:
    if only_this_computer(link):
        remarks(
            ["This address only works on this computer. To serve a room, start the lab with --host 0.0.0.0, and "
             "open it by this computer's network address."], "notice",
        )  # fmt: skip
    if needs_file:
        remarks(["The link does not hold your table. Whoever opens it needs the file."], "notice")
    try:
        picture = segno.make_qr(link, error="L").png_data_uri(scale=8, border=4)
        st.html(f'<img class="lab-qr" alt="QR code of the link" src="{picture}">')
    except segno.DataOverflowError:
        remarks(["This link is too long for a QR code."])
    st.code(link, language=None, wrap_lines=True, width=380)
