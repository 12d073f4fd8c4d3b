"""Ids stay text, and one that has lost digits is never trusted."""

import re
import unicodedata
from collections.abc import Sequence
from decimal import Decimal

from .cells import MISSING, composed
from .problems import Doubt

_EXACT_DIGITS = 15  # all that a spreadsheet keeps of a number
# Telegram's chats have negative ids. With neither a point nor a plus, as in 1e17, it may be hexadecimal.
_AS_FLOAT = re.compile(r"-?(?:\d(?:[.,]\d+[eE]\+?|[eE]\+)\d{1,3}|\d+\.0)")
_FLOAT_ENDING = re.compile(r"\.(?:0|\d+[eE]\d+)\n")
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:[,\xa0\u202f]\d{3})+")
_ZEROS = "0" * 10
# 9.06E+17 written out again. A real id that ends in ten zeros is too rare to weigh against it.
_PADDED = re.compile(rf"\d{{6,}}{_ZEROS}")
_ROUNDED = "was rounded by a spreadsheet, so the rows that share it are kept apart. Export the column as text."


def exact_id(cell: str) -> str | None:
    """Undoes the ways in which spreadsheets and data frames write a whole number, if all its digits are there."""
    value = composed("NFC", cell.strip())
    if _AS_FLOAT.fullmatch(value):
        number = Decimal(value.replace(",", "."))
        digits = number.adjusted() + 1
        if digits > min(len(number.as_tuple().digits), _EXACT_DIGITS):
            raise Doubt(_ROUNDED)
        return str(int(number)) if number == int(number) else value
    if _GROUPED.fullmatch(value):
        value = re.sub(r"\D", "", value)
    if _PADDED.fullmatch(value):
        raise Doubt(_ROUNDED)
    return None if value in MISSING else value


def are_exact(cells: Sequence[str]) -> bool:
    """True only if `exact_id` would change none of them, at a fraction of its cost."""
    joined = "\n".join(cells) + "\n"
    return (
        not any(mark in joined for mark in "+,\xa0\u202f")
        and not _FLOAT_ENDING.search(joined)
        and f"{_ZEROS}\n" not in joined
        and unicodedata.is_normalized("NFC", joined)
        and MISSING.isdisjoint(cells)
        and list(map(str.strip, cells)) == list(cells)
    )
