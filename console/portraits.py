"""Draws portraits in another process of low priority, so that they give way to the scoring of posts."""

import os
from collections.abc import Sequence
from concurrent.futures import BrokenExecutor
from typing import Any, NamedTuple

import msgspec
from loky import get_reusable_executor
from markupsafe import Markup

from ..connectors.post import Post
from .entries import ConsoleError

_IDLE_SECONDS = 120  # then the process ends, and gives its memory back


class Drawn(NamedTuple):
    tones: Markup
    sections: Markup
    html: bytes
    json: bytes


def draw_aside(posts: Sequence[tuple[str, Post]], subject: str) -> Drawn:
    """Each post comes with its group. Blocks until the portraits asked for earlier are done too."""
    executor: Any = get_reusable_executor(1, timeout=_IDLE_SECONDS, initializer=_give_way)
    try:
        return executor.submit(_draw, posts, subject).result()
    except BrokenExecutor as error:
        raise ConsoleError("The portrait's process died, perhaps for lack of memory. Choose one group.") from error


def _give_way() -> None:
    if hasattr(os, "nice"):
        os.nice(10)


def _draw(posts: Sequence[tuple[str, Post]], subject: str) -> Drawn:
    from ..models.portrait import report
    from ..models.portrait.drawing import draw
    from ..models.tone.model import tones_of

    tones = tones_of([post.text for _, post in posts]).summaries([group for group, _ in posts])
    portrait = draw(list({(post.platform, post.author, post.id): post for _, post in posts}.values()), subject)
    page = report.standalone(portrait).encode()
    return Drawn(report.tone_table("Group", tones), report.sections(portrait), page, msgspec.json.encode(portrait))
