"""Every use of Streamlit's and Starlette's insides. tests/ui/test_private_hooks.py says how each is tested."""

import streamlit as st
from starlette.formparsers import MultiPartParser
from streamlit import config
from streamlit.runtime import Runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from core.ingest.limits import MAX_BYTES

# The page's element that says whether it is connected, that attribute, and its value when it is.
CONNECTION = {"element": "[data-testid=stApp]", "attribute": "data-test-connection-state", "up": "CONNECTED"}


def set_server_option(name: str, value: object) -> None:
    """`st.set_option` refuses the server's options."""
    config.set_option(name, value)


def keep_uploads_in_memory() -> None:
    """An upload of over 1 MB would otherwise pass through a temporary file."""
    MultiPartParser.spool_max_size = 2 * MAX_BYTES


def session_id() -> str:
    context = get_script_run_ctx()
    assert context is not None
    return context.session_id


def is_connected(session: str) -> bool:
    return Runtime.instance().is_active_session(session)


def drop_uploads(session: str) -> None:
    """Streamlit keeps its copy of an upload for as long as the session."""
    Runtime.instance().uploaded_file_mgr.remove_session_files(session)


def empty_session(session: str, keep: str) -> None:
    """Let go of all that a session has drawn, offered and stored, but for the entry `keep` of its state.

    Streamlit keeps every widget's callback for the life of a session, and a closed session until another closes.
    """
    runtime = Runtime.instance()
    if info := runtime._session_mgr.get_session_info(session):
        info.session._fragment_storage.clear()
        state = info.session.session_state
        kept = {keep: state[keep]} if keep in state else {}
        state.clear()
        state._old_state.update(kept)
        state._new_widget_state.widget_metadata.clear()
    drop_uploads(session)
    runtime.dataframe_source_mgr.clear_all_for_session(session)
    runtime.media_file_mgr.clear_session_refs(session)
    # The first call only marks a download for deletion.
    runtime.media_file_mgr.remove_orphaned_files()
    runtime.media_file_mgr.remove_orphaned_files()


def forget_old_widgets() -> None:
    """For the end of a run. Streamlit would keep their options and callbacks for the life of the session.

    A widget of the run before is still in the state, and so is kept for a browser that has not caught up.
    """
    context = get_script_run_ctx()
    assert context is not None
    state = context.session_state._state
    widgets = state._new_widget_state
    for id in widgets.widget_metadata.keys() - widgets.states.keys() - state._old_state.keys():
        del widgets.widget_metadata[id]


def stop_if_overtaken() -> None:
    """End this run if the visitor has started another. Streamlit checks for that whenever the state is read."""
    st.session_state.get("visitor")
