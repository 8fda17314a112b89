"""The hooks that need a running server are tried in tests/browser/test_life_of_a_file.py and test_cold_links.py."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import streamlit as st
from starlette.datastructures import Headers
from starlette.formparsers import MultiPartParser
from streamlit.testing.v1 import AppTest
from streamlit.web.server.starlette.starlette_websocket import is_host_allowed

from core.ingest.limits import MAX_BYTES
from ui import private_hooks


def test_the_largest_upload_never_touches_the_disk():
    async def body():
        yield b'--x\r\nContent-Disposition: form-data; name="f"; filename="a.csv"\r\n\r\n'
        yield bytes(MAX_BYTES) + b"\r\n--x--\r\n"

    private_hooks.keep_uploads_in_memory()
    parser = MultiPartParser(Headers({"content-type": "multipart/form-data; boundary=x"}), body())
    # Playwright may hold this thread's event loop.
    with ThreadPoolExecutor(1) as thread, thread.submit(asyncio.run, parser.parse()).result()["f"].file as file:
        assert file.name is None


def test_a_server_option_can_be_set():
    before = st.get_option("server.allowedHosts")
    private_hooks.set_server_option("server.allowedHosts", ["lab.test"])
    try:
        assert (is_host_allowed("lab.test:80"), is_host_allowed("other.test")) == (True, False)
    finally:
        private_hooks.set_server_option("server.allowedHosts", before)


def test_a_replaced_widget_is_remembered_for_one_run():
    def page():
        import streamlit as st

        from ui import private_hooks

        run = st.session_state["run"] = st.session_state.get("run", 0) + 1
        st.button("Stays", key="stays")
        st.slider("Replaced", key=f"slider{run}")
        private_hooks.forget_old_widgets()

    app = AppTest.from_function(page)
    for _ in range(5):
        app.run()
    known = app._session_state._state._new_widget_state.widget_metadata
    assert sorted(id.rpartition("-")[2] for id in known) == ["slider4", "slider5", "stays"]
