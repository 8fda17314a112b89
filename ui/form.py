"""Controls whose values live in the address. A link is checked like any other input."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeVar

import streamlit as st

from core.words import number

from .address import Address
from .display import remarks
from .widgets import controlled, listing

T = TypeVar("T")
# From a link's text, the value to use and what was wrong with the text. ValueError: it is of no use.
Parser = Callable[[str], tuple[T, str | None]]


def as_text(value: Any) -> str:
    if isinstance(value, bool):
        return str(int(value))
    if isinstance(value, list):
        return ",".join(value)
    return (
        "unlimited" if value is None else f"{value:.12g}".replace("+", "") if isinstance(value, float) else str(value)
    )


def within(low: float, high: float, integer: bool, words: Iterable[Any] = ()) -> Parser[Any]:
    """A parser for numbers, which holds them to their limits, and for a few `words` besides."""
    by_text = {as_text(word): word for word in words}

    def parse(text: str) -> tuple[Any, str | None]:
        if text in by_text:
            return by_text[text], None
        asked = float(text)
        if math.isnan(asked):
            raise ValueError(text)
        held = min(max(asked, low), high)
        value = round(held) if integer else float(held)
        if held != asked:
            return value, f"is outside the limits of {number(low, trim=True)} to {number(high, trim=True)}"
        return value, None if value == asked else "is not a whole number"

    return parse


class Form:
    """Each method reads one setting, draws its control and returns its value."""

    def __init__(self, address: Address, draw: bool = True, used: dict[str, str] | None = None) -> None:
        self.address, self.draw = address, draw
        self.used = {} if used is None else used
        # For the top of the page: what had to be changed about the settings.
        self.notices: list[str] = []
        self.notice_place: Any = None

    def show_notices(self) -> None:
        if notices := [*self.address.notices, *self.notices]:
            with self.notice_place:
                remarks(notices, "notice")

    def hidden(self) -> "Form":
        """The same settings, read with no controls."""
        return Form(self.address, False, self.used)

    @property
    def presenting(self) -> bool:
        return self.used.get("present") == "1"

    def read(self, key: str, parse: Parser[T], default: T, *, sticky: bool = False, optional: bool = False) -> T:
        """A `sticky` value carries over even if it is only the default. An `optional` default is left out of links."""
        values, from_link = self.address.values, key in self.address.from_link
        value, fault, text = default, None, values.get(key)
        if text is not None:
            try:
                value, fault = parse(text)
            except ValueError:
                fault = "is not a choice here"
        if from_link:
            self.address.from_link.discard(key)
            if fault:
                shown = str(text) if len(str(text)) <= 40 else f"{str(text)[:39]}…"
                self.address.notices[f"In the link, {key}={shown} {fault}, so {as_text(value) or 'none'} is used."] = (
                    None
                )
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
        self, key: str, label: str, options: Mapping[T, str], default: T, help: str | None = None, *,
        buttons: bool = False, sticky: bool = False, optional: bool = False, **looks: Any,
    ) -> T:  # fmt: skip
        by_text = {as_text(option): option for option in options}

        def parse(text: str) -> tuple[T, None]:
            if text not in by_text:
                raise ValueError(text)
            return by_text[text], None

        value = self.read(key, parse, default, sticky=sticky, optional=optional)
        widget: Any = st.segmented_control if buttons else st.selectbox
        looks |= {"required": True} if buttons else {}
        looks |= listing({text: options[option] for text, option in by_text.items()})
        self.show(widget, key, as_text(value), label, help=help, **looks)
        return value

    def several(
        self, key: str, label: str, options: Mapping[str, str], default: list[str], help: str | None = None,
        **looks: Any,
    ) -> list[str]:  # fmt: skip
        def parse(text: str) -> tuple[list[str], str | None]:
            asked = list(dict.fromkeys(filter(None, text.split(","))))
            known = [item for item in asked if item in options]
            if asked and not known:
                raise ValueError(text)
            return known, None if known == asked else "names something that is not a choice here"

        value = self.read(key, parse, default)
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
        self, key: str, label: str, steps: Sequence[Any], default: Any, help: str | None = None, *,
        words: Sequence[Any] = (), show: Callable[[Any], str] = as_text, optional: bool = False,
    ) -> Any:  # fmt: skip
        """A link may hold any number between the first and last of `steps`, or one of the `words`."""
        parse = within(steps[0], steps[-1], all(isinstance(step, int) for step in steps), words)
        value = self.read(key, parse, default, optional=optional)
        numbers = sorted({*steps, *(v for v in (value, default) if v not in words)})
        options = [*(word for word in words if word == 0), *numbers, *(word for word in words if word != 0)]
        self.show_steps(key, value, label, options, show, help)
        return value

    def show_steps(
        self, key: str | tuple[str, str], value: Any, label: str, options: Sequence[Any], show: Callable[[Any], str],
        help: str | None,
    ) -> None:  # fmt: skip
        """A slider with one handle, or with two if there are two keys."""
        labels = {as_text(option): show(option) for option in options}
        shown = tuple(map(as_text, value)) if isinstance(key, tuple) else as_text(value)
        if len(labels) == 1:
            if self.draw:
                st.selectbox(label, list(labels.values()), disabled=True, help=help, key=f"only:{key}")
            return
        self.show(st.select_slider, key, shown, label, help=help, **listing(labels))

    def show(
        self, widget: Callable[..., Any], key: str | tuple[str, str], shown: Any, label: str, **looks: Any
    ) -> None:
        if not self.draw:
            return

        def changed(new: Any) -> None:
            pairs = zip(key, new, strict=True) if isinstance(key, tuple) else [(key, new)]
            self.address.change({name: as_text(value) for name, value in pairs})

        controlled(widget, str(key), shown, label, changed, **looks)

    def button(self, label: str, changes: Mapping[str, str | None], **looks: Any) -> None:
        if self.draw:
            st.button(label, on_click=self.address.change, args=(changes,), **looks)
