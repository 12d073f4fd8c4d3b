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
from ..outputs import OUTPUT, refuse_to_overwrite_inputs
from ..results import Results, Row, results_option

_NAMES_SHOWN, _QUOTED_CHARACTERS = 3, 100


@settings.command
@click.argument("file", type=FILE)
@settings.option("--graphml", "network", type=OUTPUT, help="Also write the accounts and their links to this file.")
@results_option
@file_options
def command(file: Path, network: Path | None, results: Results, file_options: FileOptions) -> None:
    """Find accounts that repeatedly post the same text, links or reposts within minutes of each other."""
    refuse_to_overwrite_inputs("network")
    with reading() as report:
        campaigns = campaigns_in(read_posts(file, file_options, report), load(BUNDLED_MODEL))
    if network:
        network.write_bytes(graphml(campaigns))
    members = "authors" if results.csv else "among_them"
    results.write(map(_row, campaigns), ["id", "accounts", "matches", members, "example"])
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
