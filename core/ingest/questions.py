"""What only the user can settle, and the answers on offer."""

from ..errors import InputError
from ..words import say

# Each option's values, with the keys of their labels.
ANSWERS: dict[str, dict[str | bool, str]] = {
    "decimal": {".": "point", ",": "comma"},
    "day_first": {True: "day", False: "month"},
    "bounds": {"number": "number", "missing": "missing"},
    "codes": {"number": "number", "missing": "missing"},
    "separator": {",": "comma", ";": "semicolon", "\t": "tab", "|": "bar", " ": "spaces"},
    "encoding": {
        name: name
        for name in (
            "utf-8", "utf-16", "cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257",
            "cp1258", "cp874", "cp932", "cp949", "gb18030", "big5hkscs", "iso8859-2", "mac-roman", "cp850",
        )
    },
}  # fmt: skip


def choices(option: str) -> dict[str | bool, str]:
    return {value: say(f"questions.{option}.{key}") for value, key in ANSWERS[option].items()}


def check_answers(**answers: object) -> None:
    for option, value in answers.items():
        if value not in (None, *ANSWERS[option]):
            first, second = ANSWERS[option]
            raise InputError(say("questions.no-such-answer", option=option, value=value, first=first, second=second))


class Ambiguous(InputError):
    """There are two readings. Pass one key of `choices` as the keyword `option`. `question` has no Python in it."""

    def __init__(self, question: str, option: str) -> None:
        first, second = ANSWERS[option]
        super().__init__(say("questions.in-python", question=question, option=option, first=first, second=second))
        self.question, self.option, self.choices = question, option, choices(option)

    def __reduce__(self) -> tuple[type, tuple[str, str]]:
        return type(self), (self.question, self.option)
