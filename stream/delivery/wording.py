"""What people are told of an alert, in plain text that each receiver then escapes in its own way."""

import re
from collections import Counter
from typing import NamedTuple
from urllib.parse import urlencode

from ..alerts import Alert
from .drill import is_test

_NAME_CHARACTERS, _QUOTE_CHARACTERS, _GROUPS_NAMED = 80, 280, 5
# Line breaks and direction overrides would let a post pose as our own words.
_UNSAFE = re.compile(r"[\s\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]+")


class Message(NamedTuple):
    """Only `title`, `note` and `link` are free of what a stranger wrote."""

    title: str
    facts: str
    note: str
    quote: str = ""
    link: str | None = None


def one_line(text: str, limit: int = _NAME_CHARACTERS) -> str:
    text = _UNSAFE.sub(" ", text).strip()
    return text if len(text) <= limit else text[: limit - 1] + "…"


def message_on(alert: Alert, console: str | None) -> Message:
    name = f"Alert {one_line(alert.retracts or alert.id)}"
    if is_test(alert):
        return Message("TEST of trollwatch's delivery", name, "This is only a test. No account is concerned.")
    if alert.kind == "retraction":
        # Not the author's id: an erasure is a retraction too, and leaves no handle.
        about = f" on {one_line(alert.handle)}" if alert.handle else ""
        return Message("An alert is retracted", name + about, "It no longer stands. Please disregard it.")
    where = f" on {one_line(alert.platform)}" if alert.platform else ""
    quote = one_line(next((post.text for post in alert.evidence if post.text), ""), _QUOTE_CHARACTERS)
    if alert.kind == "campaign":
        facts = f"{len(alert.members):,} accounts{where} appear to act together. {name}"
        return Message("A possible campaign", facts, "A pattern for a person to judge, not a finding.", quote, console)
    facts = (
        f"{one_line(alert.handle or alert.author or '')}{where} resembles {one_line(alert.group or '')}: "
        f"risk {alert.risk or 0:.3f} after {alert.posts or 0:,} posts. {name}"
    )
    note = "A resemblance for a person to judge, not a finding."
    if not alert.calibrated:
        note += " The model is not calibrated on this traffic."
    return Message("An account resembles a known group", facts, note, quote, _case_link(alert, console))


def summary_of(held: dict[str, int], per_hour: int, console: str | None) -> Message:
    counts = Counter(held)
    named = counts.most_common(_GROUPS_NAMED)
    if others := counts.total() - sum(count for _, count in named):
        named.append(("others", others))
    return Message(
        f"{counts.total():,} more alert{'' if counts.total() == 1 else 's'} held back",
        ", ".join(f"{one_line(group)}: {count:,}" for group, count in named),
        f"This chat gets at most {per_hour} an hour. None is lost: all are in the console.",
        link=console,
    )


def _case_link(alert: Alert, console: str | None) -> str | None:
    link = f"{console}/author?{urlencode({'platform': alert.platform or '', 'id': alert.author or ''})}"
    return link if console and len(link) <= 1_000 else console
