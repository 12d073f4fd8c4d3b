"""Made-up accounts that act together, and campaigns in a form that two runs can be compared by."""

import random
import string
from datetime import UTC, datetime, timedelta

from msgspec.structs import replace

from trollwatch.connectors.post import Post

START, STEP_SECONDS, RINGS = datetime(2020, 1, 1, tzinfo=UTC), 100, 6


def sentence(seed, words=12):
    chance = random.Random(seed)
    return " ".join("".join(chance.choices(string.ascii_lowercase, k=6)) for _ in range(words))


def at(seconds):
    return START + timedelta(seconds=seconds)


def ring(authors, rounds=3, start=0, gap=10, **fields):
    """Once an hour, all post one text, `gap` seconds apart."""
    return [
        Post(f"{author}/{n}", author, sentence(f"{authors[0]}{n}"), created_at=at(3600 * n + gap * place), **fields)
        for n in range(start, start + rounds)
        for place, author in enumerate(authors)
    ]


def with_rings(posts):
    """Gives the posts times, and three in every hundred to one of the rings."""
    timed = [replace(post, created_at=at(n * STEP_SECONDS)) for n, post in enumerate(posts)]
    for n, post in enumerate(timed):
        if (place := n % 100) < 3:
            timed[n] = replace(post, author=f"ring{n // 100 % RINGS}-{place}", text=sentence(n // 100))
    return timed


def campaigns_of(alerts, *states):
    """Members and matches. Not every match brings a revision, so the count comes from the states if there are any."""
    latest = {alert.id: alert for alert in alerts if alert.kind == "campaign"}
    kept = {own_id: each for state in states for own_id, each in state.campaigns.linker.campaigns.items()}
    return sorted(
        (sorted(alert.members), kept[alert.id].kinds if states else alert.activity.matches)
        for alert in latest.values()
        if alert.members
    )
