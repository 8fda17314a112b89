"""Taking a visitor's file, and letting it go."""

import uuid

import streamlit as st

from core.errors import InputError
from core.ingest.limits import MAX_BYTES, MAX_COLUMNS, MAX_ROWS
from core.jobs.file_memory import reading_bytes
from core.jobs.memory import NoRoom, shared_budget
from core.jobs.resources import MB
from core.words import say

from . import private_hooks
from .address import Address
from .display import remarks
from .form import Form
from .locker import File, Role
from .own_table import ONE_FILE_AT_A_TIME, OpenQuestion, OwnTable
from .server import UPLOAD_COPIES
from .table_keys import TABLE_KEYS, TIED_TO_DATA
from .visitor import Visitor

UPLOAD_MEGABYTES = (2, 5, 10, 20, MAX_BYTES // MB)
NO_CHOICES = dict.fromkeys((*TABLE_KEYS, *TIED_TO_DATA))


def uploader(form: Form, visitor: Visitor, role: Role) -> None:
    """The file moves out of the widget at once: its bytes then have one owner, and outlast a change of page."""
    key = st.session_state.setdefault(f"uploader {role}", f"upload-{uuid.uuid4().hex}")

    def take() -> None:
        if file := st.session_state[key]:
            offer(form, visitor, role, File(file.name, file.getvalue()))
            private_hooks.drop_uploads(private_hooks.session_id())
            st.session_state.pop(f"uploader {role}", None)

    label = say(f"your-data.uploader.{role}", rows=MAX_ROWS, columns=MAX_COLUMNS)
    room = shared_budget().room / UPLOAD_COPIES
    most = max([1, *(size for size in UPLOAD_MEGABYTES if size * MB <= room)])
    st.file_uploader(label, key=key, on_change=take, max_upload_size=most)
    if most * MB < MAX_BYTES:
        remarks([say("your-data.short-of-memory", megabytes=most)])


def offer(form: Form, visitor: Visitor, role: Role, file: File) -> None:
    """A callback. The page then calls `receive`, where it can show that it is busy."""
    if role in visitor.locker.files:
        visitor.start_afresh(keep_files=True)
    visitor.locker.arriving = role, file
    form.address.keep()


def receive(form: Form, visitor: Visitor) -> None:
    """Put the file that has arrived in the locker. It takes over the choices only if it has the same columns."""
    locker, address = visitor.locker, form.address
    assert locker.arriving is not None
    (role, file), old, locker.arriving = locker.arriving, locker.files.get("table"), None
    try:
        with ONE_FILE_AT_A_TIME:
            shared_budget().require_room(reading_bytes(file.content))
    except NoRoom as error:
        form.notices.append(say("your-data.too-large", name=file.name, problem=error))
        return
    if role == "test":
        locker.files[role] = file
        return
    settings = {key: text for key, text in address.values.items() if key in TABLE_KEYS} or locker.choices
    choices, locker.choices = locker.choices, {}
    if "file" in settings and _fault(file, settings):
        fault = _fault(file, {})
        if fault is None or isinstance(fault, OpenQuestion):
            address.change(NO_CHOICES)
            if old is None or settings["file"] != choices.get("file", settings["file"]):
                form.notices.append(say("your-data.link-not-used"))
        elif old:
            locker.choices = choices
            form.notices.append(say("your-data.refused", name=file.name, problem=fault, kept=old.name))
            return
    elif old and "file" not in settings:
        address.change(NO_CHOICES)
    else:
        address.values.update(settings)
    locker.files["table"] = file
    if address.values.get("test") != "file":
        locker.files.pop("test", None)


def _fault(file: File, settings: dict[str, str]) -> InputError | None:
    own = OwnTable(Form(Address(settings), draw=False), file)
    own.pinned = False  # so that the page finds the frame, and no second one stays
    try:
        own.read()
    except InputError as error:
        return error
    return None


def remove(form: Form, visitor: Visitor) -> None:
    """A callback."""
    visitor.start_afresh(keep_files=False)
    form.address.change(NO_CHOICES | {"dataset": None})
