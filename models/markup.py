"""What the portrait's and the console's pages share. Whatever comes from a post is text, never markup."""

import re
from collections.abc import Sequence
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

# Shown as a mark, since a direction override can make one name read as another.
_HIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\u202a-\u202e\u2066-\u2069]")


def templates_in(folder: Path) -> Environment:
    templates = Environment(
        loader=FileSystemLoader(folder),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_finalise,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.filters["number"] = "{:,.0f}".format
    templates.globals.update(polyline=_polyline)
    return templates


def visible(text: str) -> str:
    return _HIDDEN.sub("\ufffd", text)


def _finalise(value: object) -> object:
    return "" if value is None else visible(value) if type(value) is str else value


def _polyline(values: Sequence[float], top: float, width: int, height: int) -> str:
    step = width / max(1, len(values) - 1)
    return " ".join(f"{n * step:.1f},{height * (1 - value / (top or 1)):.1f}" for n, value in enumerate(values))
