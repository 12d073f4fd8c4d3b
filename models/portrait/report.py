"""A portrait as HTML. The plots are plain SVG, so the page runs nothing and suits a strict content policy."""

from collections.abc import Mapping
from pathlib import Path

from markupsafe import Markup

from ..markup import templates_in
from ..tone.model import ToneSummary
from .records import Portrait

_FOLDER = Path(__file__).with_name("templates")
_TEMPLATES = templates_in(_FOLDER)
_TEMPLATES.filters["share"] = "{:.0%}".format


def standalone(portrait: Portrait) -> str:
    """A whole page that needs no other file."""
    style = (_FOLDER / "portrait.css").read_text("utf-8")
    return _TEMPLATES.get_template("report.html").render(portrait=portrait, style=Markup(style))


def sections(portrait: Portrait) -> Markup:
    """For a page that links portrait.css."""
    return Markup(_TEMPLATES.get_template("sections.html").render(portrait=portrait))


def tone_table(heading: str, tones: Mapping[str, ToneSummary]) -> Markup:
    return Markup(_TEMPLATES.get_template("tones.html").render(heading=heading, tones=tones))
