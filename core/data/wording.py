"""A user's names and values as they read in a note or message."""

from collections.abc import Iterable

from ..words import listed


def quoted(text: object) -> str:
    line = " ".join(str(text).split())
    return f'"{line if len(line) <= 60 else line[:59] + "…"}"'


def first_few(items: Iterable[object], most: int = 5) -> str:
    words = [str(item) for item in items]
    return listed(words if len(words) <= most + 1 else [*words[:most], f"{len(words) - most:,} more"])


def named(names: Iterable[object]) -> str:
    return first_few(map(quoted, names), most=12)
