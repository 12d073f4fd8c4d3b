"""A portrait as HTML. The plots are plain SVG, so the page runs nothing and suits a strict content policy."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from ..tone.model import ToneSummary
from .records import Portrait

_FOLDER = Path(__file__).with_name("templates")
# A direction override can make one name read as another.
_HIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\u202a-\u202e\u2066-\u2069]")


def standalone(portrait: Portrait) -> str:
    """A whole page that needs no other file."""
    style = (_FOLDER / "portrait.css").read_text("utf-8")
    return _TEMPLATES.get_template("report.html").render(portrait=portrait, style=Markup(style))


def sections(portrait: Portrait) -> Markup:
    """For a page that links portrait.css."""
    return Markup(_TEMPLATES.get_template("sections.html").render(portrait=portrait))


def tone_table(heading: str, tones: Mapping[str, ToneSummary]) -> Markup:
    return Markup(_TEMPLATES.get_template("tones.html").render(heading=heading, tones=tones))


def _points(values: Sequence[float], width: float, height: float) -> str:
    step, top = width / max(1, len(values) - 1), max(values) or 1
    return " ".join(f"{place * step:.1f},{height * (1 - value / top):.1f}" for place, value in enumerate(values))


_TEMPLATES = Environment(
    loader=FileSystemLoader(_FOLDER),
    autoescape=True,
    undefined=StrictUndefined,
    finalize=lambda value: _HIDDEN.sub("\ufffd", value) if type(value) is str else value,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters |= {"number": "{:,.0f}".format, "share": "{:.0%}".format, "points": _points}
