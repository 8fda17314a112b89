"""What a tab keeps for itself, and hands to its next session after a reload, a long sleep or a restart."""

from functools import cache
from pathlib import Path

import streamlit as st
from streamlit.components.v2.types import ComponentRenderer

from .address import LONGEST_VALUE, Address
from .private_hooks import CONNECTION
from .visitor import Visitor

SCRIPT = (Path(__file__).parent / "tab.js").read_text(encoding="utf-8")


@cache
def _component() -> ComponentRenderer:
    return st.components.v2.component("lab_tab", js=SCRIPT, isolate_styles=False)


def tab_memory(address: Address, visitor: Visitor) -> None:
    """The address bar has the page's own settings. The tab keeps the other pages', and the key to its locker."""

    def greet() -> None:
        memo = st.session_state["tab"].get("memo") or {}
        if not visitor.greeted:
            visitor.open_locker(str(memo.get("key")))
            for key, value in memo.get("carried", {}).items():
                if key not in address.published:
                    address.values.setdefault(key, str(value)[:LONGEST_VALUE])
        visitor.greeted = True
        address.keep()

    carried = {key: value for key, value in address.values.items() if key not in address.published}
    memo = {"visitor": visitor.id, "carried": carried, "key": visitor.locker.key if visitor.locker.files else None}
    data = {"memo": memo, "greeted": visitor.greeted, "connection": CONNECTION}
    _component()(key="tab", data=data, on_memo_change=greet)
