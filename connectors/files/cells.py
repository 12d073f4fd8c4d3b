"""Reads one cell's text as a name, a yes or no, a language or a list of links."""

import re
import unicodedata
from typing import Literal

from ..post import MAX_NAME_CHARACTERS
from .problems import Doubt

# How spreadsheets, databases and data frames write that there is no value.
_NO_VALUE = r"- NA N/A n/a NaN nan NaT <NA> None NULL null \N [deleted]"
_FORMULA_ERRORS = "#N/A #REF! #VALUE! #NAME? #NUM! #NULL! #DIV/0! #Н/Д"
MISSING = frozenset(["", *_NO_VALUE.split(), *_FORMULA_ERRORS.split()])
_FLAGS = dict.fromkeys(["true", "t", "yes", "y", "1", "1.0", "так", "істина", "да", "истина"], True) | dict.fromkeys(
    ["false", "f", "no", "n", "0", "0.0", "ні", "хибність", "нет", "ложь"], False
)
_LANGUAGES = {
    **dict.fromkeys(["english", "англійська"], "en"),
    **dict.fromkeys(["ukrainian", "ukranian", "українська"], "uk"),
    **dict.fromkeys(["russian", "російська"], "ru"),
    **{"german": "de", "french": "fr", "italian": "it", "spanish": "es", "polish": "pl", "arabic": "ar"},
}
# Lists come as `a b`, `[a, b]` and `['a', 'b']`.
_LINK = re.compile(r"""[^\s'"\[\]]+""")


def composed(form: Literal["NFC", "NFKC"], cell: str) -> str:
    """Only as far as a name may reach, since Python sorts a run of accents in quadratic time."""
    return unicodedata.normalize(form, cell[:MAX_NAME_CHARACTERS]) + cell[MAX_NAME_CHARACTERS:]


def name(cell: str) -> str | None:
    return None if (value := cell.strip()) in MISSING else value


def flag(cell: str) -> bool | None:
    if (value := name(cell)) is None:
        return None
    if value.casefold() not in _FLAGS:
        raise Doubt("is neither true nor false, and is not used.")
    return _FLAGS[value.casefold()]


def language(cell: str) -> str | None:
    return (value := name(cell)) and _LANGUAGES.get(value.casefold(), value)


def links(cell: str) -> list[str] | None:
    return [word.rstrip(",;") for word in _LINK.findall(cell) if "." in word] or None


def operation(cell: str) -> str:
    return (name(cell) or "create").casefold()
