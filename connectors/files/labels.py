"""One name for each group, however its label was typed."""

from .cells import composed
from .options import ORDINARY
from .problems import Problems, quoted


class Labels:
    """Labels that differ only in case, spacing or a final stop are one, spelled as it first appears."""

    def __init__(self, ordinary: str, problems: Problems) -> None:
        self._problems = problems
        self._spellings = {_tidy(control).casefold(): ORDINARY for control in (ORDINARY, ordinary)}

    def read(self, cell: str) -> str:
        label = _tidy(cell)
        first = self._spellings.setdefault(label.casefold(), label)
        if first not in (label, ORDINARY):
            self._problems.note(f"the labels {quoted(first)} and {quoted(label)} are read as one, {quoted(first)}.")
        return first


def _tidy(cell: str) -> str:
    label = " ".join(composed("NFKC", cell).split()).removesuffix(".")
    return label.removesuffix(".0") if label[:-2].isdigit() else label  # a data frame writes 1 as 1.0
