"""The visitor's table, made from their file and their link.

Each choice is read and drawn in one place, so the Your data page, the sidebar and a pin cannot disagree.
"""

import threading
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar, get_args

import pandas as pd

import core
from core.arrays import Task
from core.data.table import Table
from core.errors import InputError
from core.ingest.columns import Column, describe, guess_target
from core.ingest.parquet import is_parquet
from core.ingest.questions import ANSWERS, Ambiguous, choices
from core.ingest.reading import sheet_names
from core.jobs.file_memory import preparing_bytes, reading_bytes
from core.jobs.memory import NoRoom, shared_budget
from core.words import first_few, say

from .address import Address, current_address
from .form import Form
from .locker import File
from .table_form import Changes, Places, TableForm
from .table_keys import COLUMN_KEYS, MERGE_KEYS, MISSING_KEYS, TABLE_KEYS, TYPE_KEYS, digest, signature
from .visitor import current_visitor

T = TypeVar("T")
HEADER_ROWS = 30
# Beyond this many, the sidebar does not list the features until one is changed.
FEW_FEATURES = 7
QUESTIONS = ("decimal", "day_first", "bounds", "codes")
# Small files claim no memory, so a class of them must take turns.
ONE_FILE_AT_A_TIME = threading.RLock()


class OtherFile(InputError):
    """The link's choices are about other columns than the file has."""


class OpenQuestion(InputError):
    """The file can be read in two ways, and the visitor has not said which."""


class OwnTable:
    """The steps fill in the attributes, so a page can show how far they came when one fails."""

    def __init__(self, form: Form, file: File, places: Places | None = None) -> None:
        self.file, self.controls = file, TableForm(form, places or {})
        # A pin has an address of its own, and must not push the page's table out of the cache.
        self.pinned = form.address is not current_address()
        self.frame: pd.DataFrame | None = None
        self.columns: list[Column] = []
        self.target: str | None = None
        self.features: list[str] = []
        # The usual features that the visitor took out, and the column that marks the test rows.
        self.removed: list[str] = []
        self.marks: str | None = None
        self.table: Table | None = None
        self._form, self._locker = form, current_visitor().locker
        self._reading: dict[str, Any] = {}
        self._asked: str | None = None
        if not form.address.values.keys() & set(TABLE_KEYS):
            form.address.values.update(self._locker.choices)

    def read(self) -> pd.DataFrame:
        form, controls = self._form, self.controls
        layout = self._layout()
        form.reset_when("cells", digest(layout.get("sheet"), layout.get("separator")), COLUMN_KEYS)
        form.reset_when("reading", digest(layout), ["file"])
        self._reading = layout | {option: self._answer(None, option) for option in ("decimal", "day_first")}

        def outline() -> tuple[str, list[str], dict[str, dict[str, bool]]]:
            frame = self._frame("frame", self.file, self._reading)
            return signature(self.file, frame), list(frame.columns), frame.attrs["missing"]

        # Words such as NA are undone by column, and the columns are known only after a first reading.
        stamp, names, words = self._make("outline", (), outline)
        if form.address.values.setdefault("file", stamp) != stamp:
            raise OtherFile(say("own-table.other-file"))
        form.used["file"] = stamp
        controls.names = {str(i): name for i, name in enumerate(names, 1)}
        controls.show_overrides("words", MISSING_KEYS, lambda missing: _word_labels(words, missing))
        if missing := controls.overrides(MISSING_KEYS):
            self._reading["missing"] = missing
        self.frame = self._frame("frame", self.file, self._reading)
        return self.frame

    def prepare(self, brief: bool = False) -> Table:
        """`brief` is for the sidebar."""
        try:
            self.table = self._prepare(self.read(), brief)
        finally:
            self._show_questions()
        if "features" not in self._form.address.values:
            self._form.reset_when("classes", digest(self.target, self.table.classes), ["positive"])
        if not self.pinned:
            self._locker.choices = {key: text for key, text in self._form.used.items() if key in TABLE_KEYS}
        return self.table

    def _prepare(self, frame: pd.DataFrame, brief: bool) -> Table:
        target = self.target = self._target(frame)
        task = self.controls.option("target", "task", {task: say(f"own-table.task.{task}") for task in get_args(Task)})
        meaning = self._meaning()
        self.columns = self._make(
            "columns", (repr(meaning),), lambda: describe(frame, **meaning), partial(preparing_bytes, frame)
        )
        self.controls.show_overrides("spellings", MERGE_KEYS, lambda merge: _spelling_labels(self.columns, merge))
        options = {"task": task, **self._split(), **meaning}
        test = self._test()
        self.marks = test if isinstance(test, str) else None
        apart = (target, options["groups"], test)
        usual = [column.name for column in self.columns if not column.left_out and column.name not in apart]
        self.features = self._features(usual, brief)
        self.removed = [name for name in usual if name not in self.features]
        options["features"] = None if set(self.features) <= set(usual) else self.features

        frames = [frame, self._test_frame(test)] if isinstance(test, File) else [frame]

        def make() -> Table:
            tested = frames[1] if isinstance(test, File) else test
            # The rest is for a user's own estimator, and would travel to the workers with every round.
            return replace(core.table(frame, target, test=tested, **options), source=None, encode_rows=None)

        key = target, repr(options), test
        whole = self._make("table", key, make, partial(preparing_bytes, *frames))
        kept = [feature.name for feature in whole.features if feature.name in self.features]
        if len(kept) == len(whole.features):
            return whole
        return self._make("features", (*key, *kept), lambda: whole.with_features(kept), lambda: whole.X.nbytes)

    def _make(self, what: str, key: tuple[Hashable, ...], make: Callable[[], T], size: Callable[[], float] = int) -> T:
        """`size` gives the memory that `make` needs."""

        def within_budget() -> T:
            with ONE_FILE_AT_A_TIME, shared_budget().claim(size()):
                return make()

        slot = f"pinned {what}" if self.pinned else what
        try:
            return self._locker.remember(slot, (what, self.file, repr(self._reading), key), within_budget)
        except Ambiguous as question:
            self._asked = question.option
            raise OpenQuestion(question.question) from None

    def _frame(self, what: str, file: File, options: Mapping[str, Any]) -> pd.DataFrame:
        read = partial(core.read_table, file.content, name=file.name, **options)
        return self._make(what, (file,), read, partial(reading_bytes, file.content))

    def _test_frame(self, file: File) -> pd.DataFrame:
        try:
            return self._frame("test frame", file, self._reading | {"sheet": None})
        except InputError as error:
            kind = OpenQuestion if isinstance(error, OpenQuestion) else InputError
            raise kind(say("own-table.in-test-file", problem=error)) from None

    def _layout(self) -> dict[str, Any]:
        content, controls = self.file.content, self.controls
        if is_parquet(content):
            return {}
        options: dict[str, Any] = {}
        sheets = self._make("sheets", (), lambda: sheet_names(content))
        if len(sheets) > 1:
            by_position = {str(i): name for i, name in enumerate(sheets, 1)}
            options["sheet"] = by_position.get(controls.option("reading", "sheet", by_position) or "")
        if not sheets:
            options |= {option: self._answer("reading", option) for option in ("encoding", "separator")}
        rows = {str(row): say("own-table.header-row", row=row) for row in range(1, HEADER_ROWS + 1)}
        header = controls.option("reading", "header", {"none": say("own-table.no-header"), **rows})
        return options | {"header": "auto" if header is None else None if header == "none" else int(header)}

    def _answer(self, place: str | None, option: str) -> str | bool | None:
        values = {text: value for value, text in ANSWERS[option].items()}
        labels = {text: choices(option)[value] for text, value in values.items()}
        unanswered = say("own-table.choose") if option == self._asked else None
        return values.get(self.controls.option(place, option, labels, unanswered) or "")

    def _show_questions(self) -> None:
        """A question's control appears once it is asked or would change a column, and stays once it is answered."""
        met = {"bounds": any(c.bounds for c in self.columns), "codes": any(c.code is not None for c in self.columns)}
        for option in QUESTIONS:
            if option == self._asked or met.get(option) or self._answer(None, option) is not None:
                self._answer("questions" if option == self._asked else "answers", option)

    def _target(self, frame: pd.DataFrame) -> str:
        controls, guess = (
            self.controls,
            self._make("guess", (), lambda: guess_target(frame), partial(preparing_bytes, frame)),
        )
        label, about = say("own-table.label.target"), say("own-table.help.target")
        with controls.at("target") as form:
            return controls.names[form.choice("target", label, controls.names, controls.position(guess), about)]

    def _meaning(self) -> dict[str, Any]:
        """The options that say what cells mean."""
        controls = self.controls

        def hold_split(retyped: list[str]) -> Changes:
            """A split that was found outlasts a change of type, or else is refused with the reason."""
            columns = {"time": self.table.time_column, "groups": self.table.group_column} if self.table else {}
            return {key: controls.position(name) for key, name in columns.items() if name and name in retyped}

        controls.show_overrides("types", TYPE_KEYS, lambda _: {n: n for n in controls.names.values()}, hold_split)
        answers = {option: self._answer(None, option) for option in QUESTIONS}
        return {"types": controls.overrides(TYPE_KEYS), "merge": controls.overrides(MERGE_KEYS), **answers}

    def _split(self) -> dict[str, Any]:
        controls, options = self.controls, dict[str, Any]()
        others = {position: name for position, name in controls.names.items() if name != self.target}
        for key in ("groups", "time"):
            chosen = controls.option("split", key, {"off": say("own-table.off"), **others})
            options[key] = chosen and others.get(chosen, False)
        ways = {way: say(f"own-table.copies.{way}") for way in ("together", "apart")}
        copies = controls.option("split", "copies", ways)
        return options | {"copies_together": copies and copies == "together"}

    def _test(self) -> File | str | None:
        """A second file, or the column that marks the test rows."""
        marks = {str(i): c.name for i, c in enumerate(self.columns, 1) if c.distinct <= 2 and c.name != self.target}
        chosen = self.controls.option("split", "test", {"file": say("own-table.test-file"), **marks})
        if chosen != "file":
            return marks.get(chosen or "")
        if "test" not in self._locker.files:
            raise OpenQuestion(say("own-table.needs-test-file"))
        return self._locker.files["test"]

    def _features(self, usual: list[str], brief: bool) -> list[str]:
        """A link holds what differs from the usual, so a column that was taken out stays out under another target."""
        controls = self.controls
        offered = {name: name for name in controls.names.values() if name != self.target}
        added, removed = controls.columns("with"), controls.columns("without")

        def changes(names: list[str]) -> Changes:
            names = names or usual
            more = [name for name in (*names, *added) if name not in usual and (name in names or name not in offered)]
            fewer = [name for name in (*usual, *removed) if name not in names]
            return {"with": controls.as_link(more), "without": controls.as_link(fewer), "features": None}

        chosen = [name for name in offered if (name in usual or name in added) and name not in removed]
        if "features" in self._form.address.values:
            chosen = self._counted_features(brief) or chosen
            if brief:
                self._settle(changes(chosen))
        shown = [] if brief and chosen == usual and len(usual) > FEW_FEATURES else chosen
        controls.show_columns("features", "features", offered, shown, changes, say("own-table.usual", count=len(usual)))
        return chosen or usual

    def _counted_features(self, final: bool) -> list[str]:
        """`features=1,2,3` counts the default features. Its link names no target, so it waits for one to be chosen."""
        counted = [c.name for c in self.columns if c.left_out in (None, "group") and c.name != self.target]
        by_place = {str(i): name for i, name in enumerate(counted, 1)}
        form = self._form.hidden() if final else Form(Address(self._form.address.values), draw=False)
        places = form.several("features", "", by_place, [])
        return [name for place, name in by_place.items() if place in places]

    def _settle(self, changes: Changes) -> None:
        """Change the link in mid-run."""
        for settings in (self._form.address.values, self._form.used):
            for key, text in changes.items():
                if text is None:
                    settings.pop(key, None)
                else:
                    settings[key] = text


def _word_labels(words: Mapping[str, Mapping[str, bool]], missing: bool) -> dict[str, str]:
    """The columns with words that are not now read as `missing` says."""
    others = {name: [word for word, now in found.items() if now != missing] for name, found in words.items()}
    return {
        name: say("own-table.listed", column=name, items=first_few(found)) for name, found in others.items() if found
    }


def _spelling_labels(columns: Sequence[Column], merge: bool) -> dict[str, str]:
    others = {c.name: [f"{s.text} / {s.label}" for s in c.spellings if s.merged != merge] for c in columns}
    return {
        name: say("own-table.listed", column=name, items=first_few(pairs)) for name, pairs in others.items() if pairs
    }


def own_table(form: Form, places: Places | None = None) -> Table:
    """For the pages with experiments. What stands in the way is mended on the Your data page."""
    file = current_visitor().locker.files.get("table")
    if file is None:
        raise InputError(say("own-table.needs-file"))
    try:
        return OwnTable(form, file, places).prepare(brief=True)
    except NoRoom:
        raise
    except InputError as error:
        raise InputError(say("own-table.see-page", problem=error)) from None


def column_position(form: Form, name: str) -> str:
    """A column of the visitor's table, as a link writes it."""
    own = OwnTable(form.hidden(), current_visitor().locker.files["table"])
    own.read()
    return own.controls.position(name)
