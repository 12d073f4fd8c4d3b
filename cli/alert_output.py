"""Alerts on standard output, as they come: a line or two each on a terminal, JSON Lines otherwise."""

import sys

import msgspec
from rich.console import Console
from rich.text import Text

from ..stream.alerts import Alert, Evidence
from .messages import printable
from .results import write_rows

_QUOTED_CHARACTERS = 280


def write_alerts(alerts: list[Alert]) -> None:
    if not sys.stdout.isatty():
        write_rows(map(msgspec.to_builtins, alerts))
        return
    console = Console(highlight=False)
    for alert in alerts:
        console.print(_headline(alert))
        if alert.evidence:
            console.print(Text("    ") + quoted(alert.evidence[0], _QUOTED_CHARACTERS))


def quoted(evidence: Evidence, limit: int | None = None) -> Text:
    """The post with the spans that drove its score marked."""
    if evidence.text is None:
        return Text("(deleted on the platform)", "dim")
    text = Text(printable(evidence.text[:limit]))
    for start, end in evidence.spans:
        text.stylize("bold yellow", start, end)
    return text


def _headline(alert: Alert) -> Text:
    who = alert.handle or alert.author or f"{len(alert.members)} accounts"
    who += f" ({alert.platform})" if alert.platform else ""
    what = {
        "author": f"resembles {alert.group}: risk {alert.risk or 0:.3f} after {alert.posts} posts",
        "campaign": "act together",
        "retraction": "needs no action" if alert.retracts == alert.id else f"alert {alert.retracts} is retracted",
    }[alert.kind]
    caveat = ", uncalibrated" if alert.kind == "author" and not alert.calibrated else ""
    caveat += f" (revision {alert.revision})" if alert.revision > 1 and alert.kind != "retraction" else ""
    time = f"{alert.created_at.astimezone():%Y-%m-%d %H:%M:%S}  "
    return Text.assemble((time, "dim"), (printable(who), "bold"), "  ", printable(what), (caveat, "dim"))
