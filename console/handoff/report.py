"""One HTML file that needs nothing else, runs nothing and prints well."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from jinja2 import FileSystemLoader

from ..markup import TEMPLATES
from .extract import CAVEAT, Extract

_TEMPLATES = TEMPLATES.overlay(loader=FileSystemLoader(Path(__file__).parent))


def html_report(extract: Extract) -> Iterator[bytes]:
    statuses = Counter(case.status for case in extract.cases())
    parts = _TEMPLATES.get_template("report.html").generate(extract=extract, statuses=statuses, caveat=CAVEAT)
    return (part.encode(errors="replace") for part in parts)
