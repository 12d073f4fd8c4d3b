from pathlib import Path

import click
import msgspec

from ...connectors.files import FileOptions, read_posts
from ...models import BUNDLED_MODEL, load
from ...stream.alerts import Alert
from ...stream.campaigns.graphml import graphml
from ...stream.campaigns.offline import campaigns_in
from .. import settings
from ..file_options import FILE, file_options, reading
from ..messages import note
from ..results import Row, write_rows

_NAMES_SHOWN, _QUOTED_CHARACTERS = 3, 100


@settings.command
@click.argument("file", type=FILE)
@settings.option(
    "--graphml",
    "network",
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    help="Also write the accounts and their links to this GraphML file.",
)
@file_options
def command(file: Path, network: Path | None, file_options: FileOptions) -> None:
    """Find accounts that repeatedly post the same text, links or reposts within minutes of each other."""
    with reading() as report:
        campaigns = campaigns_in(read_posts(file, file_options, report), load(BUNDLED_MODEL))
    if network:
        network.write_bytes(graphml(campaigns))
    write_rows(map(_row, campaigns), ["id", "accounts", "matches", "among_them", "example"])
    note(f"Campaigns: {len(campaigns):,}. Accounts in them: {sum(len(each.members) for each in campaigns):,}.")


def _row(alert: Alert) -> Row:
    assert alert.activity
    return {
        "id": alert.id,
        "accounts": len(alert.members),
        "matches": sum(alert.activity.matches.values()),
        "among_them": ", ".join(member.name for member in alert.accounts()[:_NAMES_SHOWN]),
        "example": next((post.text[:_QUOTED_CHARACTERS] for post in alert.evidence if post.text), None),
        "authors": alert.members,
        "evidence": msgspec.to_builtins(alert.evidence),
        "activity": msgspec.to_builtins(alert.activity),
    }
