"""A portrait in each form that the console offers."""

from collections.abc import Sequence
from typing import NamedTuple

import msgspec
from markupsafe import Markup

from ..connectors.post import Post


class Drawn(NamedTuple):
    tones: Markup
    sections: Markup
    html: bytes
    json: bytes


def draw_all(posts: Sequence[tuple[str, Post]], subject: str) -> Drawn:
    """Each post comes with its group."""
    from ..models.portrait import report
    from ..models.portrait.drawing import draw
    from ..models.tone.model import tones_of

    tones = tones_of([post.text for _, post in posts]).summaries([group for group, _ in posts])
    portrait = draw(list({(post.platform, post.author, post.id): post for _, post in posts}.values()), subject)
    page = report.standalone(portrait).encode()
    return Drawn(report.tone_table("Group", tones), report.sections(portrait), page, msgspec.json.encode(portrait))
