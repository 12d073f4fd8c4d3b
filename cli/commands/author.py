import sys
from pathlib import Path

import click
import msgspec
from rich.console import Console
from rich.text import Text

from ...connectors.broker.publisher import Publisher
from ...stream.controls import Ask
from ...stream.folder import stored_reports
from ...stream.remote import ask_workers
from ...stream.reports import AuthorReport
from .. import settings
from ..alert_output import quoted
from ..messages import printable
from ..place_options import Place, place_options
from ..results import write_rows


@settings.command
@click.argument("author", metavar="ID")
@settings.option("--platform", help="Only this platform's author, where several have the id.")
@place_options
@settings.option("--timeout", type=float, default=60, metavar="SECONDS", help="How long to wait for a worker.")
def command(author: str, platform: str | None, place: Place, timeout: float) -> None:
    """Show one author's evidence and verdict, flagged or not."""
    if isinstance(place, Path):
        reports = stored_reports(place, Ask(author, platform))
    else:
        with Publisher(place) as publisher:
            reports = ask_workers(publisher, Ask(author, platform), timeout)
    if not reports:
        raise click.ClickException(f"No posts by {printable(author)} are known. Give the author's id, not the handle.")
    if sys.stdout.isatty():
        for report in reports:
            _show(report)
    else:
        write_rows(map(msgspec.to_builtins, reports))


def _show(report: AuthorReport) -> None:
    write_rows(
        [msgspec.structs.asdict(report)], ["author", "platform", "posts", "risk", "threshold", "group", "verdict"]
    )
    console = Console(highlight=False, markup=False)
    console.print(report.reason)
    for title, posts in ("Strongest posts", report.evidence), ("Posts against", report.against):
        if posts:
            console.print(f"\n{title}", style="bold")
        for post in posts:
            console.print(Text(f"{post.score:+6.0f}  ", "dim") + quoted(post))
