"""Numbers and lists as they read in a sentence."""

import math
from collections.abc import Sequence


def number(value: float, *, trim: bool = False) -> str:
    """Three significant digits. `trim` drops trailing zeros, for values that were chosen, not measured."""
    if math.isnan(value):
        return "undefined"
    size = abs(value)
    if size < 1e-14:
        return "0"
    if not 1e-4 <= size < 1e7:
        text = f"{value:.3g}".replace("e-0", "e-").replace("e+0", "e").replace("e+", "e")
    elif size >= 999.5:
        text = f"{value:,.0f}"
    else:
        text = f"{value:.3g}" if trim else f"{value:#.3g}".rstrip(".")
    return text.replace("-", "−")


def listed(items: Sequence[str], joiner: str = "and") -> str:
    return f"{', '.join(items[:-1])} {joiner} {items[-1]}" if len(items) > 1 else "".join(items)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def capital(text: str) -> str:
    """Start a sentence, but leave a symbol such as k in "k = 3" as it is."""
    return text if text[1:2] in (" ", "-") and text[0] != "a" else text[:1].upper() + text[1:]


def ratio_text(ratio: float) -> str:
    return "undefined" if math.isnan(ratio) else f"{ratio:.3f}"
