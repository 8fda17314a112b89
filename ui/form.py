"""Controls whose values live in the address. A link is checked like any other input."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from copy import copy
from functools import partial
from typing import Any, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.words import number, say

from .address import Address
from .display import remarks
from .widgets import controlled, listing

T = TypeVar("T")
# What was wrong with a link's text: the notice, given the `key`, the `text` and the value that is `used`.
Fault = Callable[..., str]
# From a link's text, the value to use and its fault. ValueError: it is of no use.
Parser = Callable[[str], tuple[T, Fault | None]]
UNKNOWN, PARTLY_UNKNOWN = partial(say, "frame.link.unknown"), partial(say, "frame.link.partly-unknown")
FRACTION, NOT_TRIED = partial(say, "frame.link.fraction"), partial(say, "frame.link.not-tried")


def as_text(value: object) -> str:
    if isinstance(value, bool):
        return str(int(value))
    if isinstance(value, list):
        return ",".join(value)
    if isinstance(value, float):
        return f"{value + 0.0:.12g}".replace("+", "")  # adding zero turns −0 into 0, which it equals
    return "unlimited" if value is None else str(value)


def within(low: float, high: float, integer: bool, words: Iterable[object] = ()) -> Parser[Any]:
    """A parser for numbers, which holds them to their limits, and for a few `words` besides."""
    by_text = {as_text(word): word for word in words}

    def parse(text: str) -> tuple[Any, Fault | None]:
        if text in by_text:
            return by_text[text], None
        asked = float(text)
        if math.isnan(asked):
            raise ValueError(text)
        held = min(max(asked, low), high)
        value = round(held) if integer else float(held)
        if held != asked:
            return value, partial(say, "frame.link.outside", low=number(low, trim=True), high=number(high, trim=True))
        return value, None if value == asked else FRACTION

    return parse


class Form:
    """Each method reads one setting, draws its control and returns its value."""

    def __init__(self, address: Address, draw: bool = True, linked: bool = False) -> None:
        self.address, self.draw, self._linked = address, draw, linked
        self._opening: dict[str, str] = {}
        self.used: dict[str, str] = {}
        # What was chosen from a list, as it reads there.
        self.named: dict[str, list[str]] = {}
        # For the top of the page: what had to be changed about the settings.
        self.notices: list[str] = []
        self.notice_place: DeltaGenerator | None = None
        # In presentation mode, the row at the top that holds the main controls.
        self.stage: DeltaGenerator | None = None
        self._main: set[str] = set()
        self._projects = False

    def show_notices(self) -> None:
        if self.notice_place and (notices := [*self.address.notices, *self.notices]):
            with self.notice_place:
                remarks(notices, "notice")

    def hidden(self) -> "Form":
        """The same settings, read with no controls."""
        form = copy(self)
        form.draw = form._projects = False
        return form

    def projected(self) -> "Form":
        """In place of the sidebar in presentation mode: only the main controls are drawn, on the stage."""
        form = self.hidden()
        form._projects = True
        return form

    def open_on(self, settings: Mapping[str, str]) -> None:
        """Other defaults, for a visitor who comes with no link. What a link leaves out must keep its meaning."""
        if not self._linked:
            self._opening.update(settings)

    def main_controls(self, *keys: str) -> None:
        """Name the sidebar's controls that presentation mode keeps, before they are read."""
        self._main.update(keys)

    @property
    def presenting(self) -> bool:
        return self.used.get("present") == "1"

    @property
    def homework(self) -> bool:
        return self.used.get("verdict") == "hide"

    def read(self, key: str, parse: Parser[T], default: T, *, sticky: bool = False, optional: bool = False) -> T:
        """A `sticky` value carries over even if it is only the default. An `optional` default is left out of links."""
        values, from_link = self.address.values, key in self.address.from_link
        if key in self._opening:
            with suppress(ValueError):
                default = parse(self._opening[key])[0]
        value, fault, text = default, None, values.get(key)
        if text is not None:
            try:
                value, fault = parse(text)
            except ValueError:
                fault = UNKNOWN
        if from_link:
            self.address.from_link.discard(key)
            if fault:
                shown = str(text) if len(str(text)) <= 40 else f"{str(text)[:39]}…"
                notice = fault(key=key, text=shown, used=as_text(value) or say("frame.link.nothing"))
                self.address.notices[notice] = None
            values[key] = as_text(value)
            if value == default:
                del values[key]
        if sticky:
            values[key] = as_text(value)
        if optional and value == default:
            self.used.pop(key, None)
        else:
            self.used[key] = as_text(value)
        return value

    def reset_when(self, name: str, subject: str, keys: Iterable[str]) -> None:
        """Return `keys` to their defaults when `subject`, which they depend on, has changed."""
        values = self.address.values
        if values.get(f"_{name}", subject) != subject:
            for key in list(keys):
                values.pop(key, None)
        values[f"_{name}"] = subject

    def choice(
        self,
        key: str,
        label: str,
        options: Mapping[T, str],
        default: T,
        help: str | None = None,
        *,
        buttons: bool = False,
        sticky: bool = False,
        optional: bool = False,
        **looks: object,
    ) -> T:
        by_text = {as_text(option): option for option in options}

        def parse(text: str) -> tuple[T, None]:
            if text not in by_text:
                raise ValueError(text)
            return by_text[text], None

        value = self.read(key, parse, default, sticky=sticky, optional=optional)
        self.named[key] = [options.get(value, "")]
        widget: Any = st.segmented_control if buttons else st.selectbox
        looks |= {"required": True} if buttons else {}
        looks |= listing({text: options[option] for text, option in by_text.items()})
        self.show(widget, key, as_text(value), label, help=help, **looks)
        return value

    def several(
        self,
        key: str,
        label: str,
        options: Mapping[str, str],
        default: list[str],
        help: str | None = None,
        **looks: object,
    ) -> list[str]:
        def parse(text: str) -> tuple[list[str], Fault | None]:
            asked = list(dict.fromkeys(filter(None, text.split(","))))
            known = [item for item in asked if item in options]
            if asked and not known:
                raise ValueError(text)
            return known, None if known == asked else PARTLY_UNKNOWN

        value = self.read(key, parse, default)
        self.named[key] = [options[item] for item in value]
        self.show(st.multiselect, key, value, label, help=help, **listing(options), **looks)
        return value

    def switch(self, key: str, label: str, default: bool, help: str | None = None, optional: bool = False) -> bool:
        value = self.read(key, lambda text: (bool(["0", "1"].index(text)), None), default, optional=optional)
        self.show(st.toggle, key, value, label, help=help)
        return value

    def whole_number(self, key: str, label: str, low: int, high: int, default: int, help: str | None = None) -> int:
        value: int = self.read(key, within(low, high, True), default)
        self.show(st.number_input, key, value, label, min_value=low, max_value=high, help=help)
        return value

    def slider(
        self,
        key: str,
        label: str,
        steps: Sequence[Any],
        default: Any,
        help: str | None = None,
        *,
        words: Sequence[Any] = (),
        show: Callable[[Any], str] = as_text,
        optional: bool = False,
    ) -> Any:
        """A link may hold any number between the first and last of `steps`, or one of the `words`."""
        parse = within(steps[0], steps[-1], all(isinstance(step, int) for step in steps), words)
        value = self.read(key, parse, default, optional=optional)
        numbers = sorted({*steps, *(v for v in (value, default) if v not in words)})
        options = [*(word for word in words if word == 0), *numbers, *(word for word in words if word != 0)]
        self.show_steps(key, value, label, options, show, help)
        return value

    def show_steps(
        self,
        key: str | tuple[str, str],
        value: Any,
        label: str,
        options: Sequence[Any],
        show: Callable[[Any], str],
        help: str | None,
    ) -> None:
        """A slider with one handle, or with two if there are two keys."""
        labels = {as_text(option): show(option) for option in options}
        shown = tuple(map(as_text, value)) if isinstance(key, tuple) else as_text(value)
        if len(labels) == 1:
            self.show(st.selectbox, key, next(iter(labels)), label, help=help, disabled=True, **listing(labels))
        else:
            self.show(st.select_slider, key, shown, label, help=help, **listing(labels))

    def show(
        self, widget: Callable[..., object], key: str | tuple[str, str], shown: object, label: str, **looks: object
    ) -> None:
        def changed(new: Any) -> None:
            pairs = zip(key, new, strict=True) if isinstance(key, tuple) else [(key, new)]
            self.address.change({name: as_text(value) for name, value in pairs})

        if self.draw:
            controlled(widget, str(key), shown, label, changed, **looks)
        elif self._projects and self.stage and (key if isinstance(key, str) else key[0]) in self._main:
            with self.stage:
                controlled(widget, str(key), shown, label, changed, **looks | {"help": None})

    def button(self, label: str, changes: Mapping[str, str | None], **looks: Any) -> None:
        if self.draw:
            st.button(label, on_click=self.address.change, args=(changes,), **looks)
