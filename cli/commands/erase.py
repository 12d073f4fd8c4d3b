import click

from ...connectors.broker.cluster import BrokerError, Cluster
from ...console.erasure import erase
from ...console.guard import local_user
from ...stream.controls import Ask
from .. import settings
from ..backend_options import opened_backend
from ..messages import note
from ..place_options import Place, place_options


@settings.command
@click.argument("author", metavar="ID")
# Only a flag, or a `platform` that was set for another command would quietly narrow an erasure.
@click.option("--platform", help="Only this platform's author.  [default: the id on every platform]")
@place_options
def command(author: str, platform: str | None, place: Place) -> None:
    """Remove an author's state, posts, cases, decisions and notes. It cannot be undone."""
    with opened_backend(place) as backend:
        try:
            known = bool(backend.ask(Ask(author, platform)))
        except BrokerError:
            known = None
        entries = erase(backend, local_user(), author, platform)
    if known is False and not entries:
        note(f"No posts by {author} were known. If that is a handle, give the author's id instead.")
    elif known is None:
        note(f"{author} is hidden in the console. No worker answered: they will erase the rest as they catch up.")
    else:
        note(f"Erased {author}, with {entries:,} entries of the audit trail.")
    if isinstance(place, Cluster):
        note("Kafka keeps the raw posts until their topic's retention ends, by default in 7 days.")
