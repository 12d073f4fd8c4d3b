"""The post: what every connector produces and the posts topic carries."""

from datetime import datetime
from typing import Annotated, Literal

import msgspec

MAX_TEXT_CHARACTERS = 100_000
MAX_NAME_CHARACTERS = 2_048
MAX_LINKS = 200
# Warm-up and alert budgets apply only to feeds named like this, never to files.
LIVE_FEED_PREFIX = "live:"
FILE_FEED_PREFIX, PIPE_FEED_PREFIX = "file:", "pipe:"
UNREADABLE = msgspec.DecodeError, UnicodeDecodeError, RecursionError  # what decoding hostile bytes can raise

Id = Annotated[str, msgspec.Meta(min_length=1, max_length=MAX_NAME_CHARACTERS)]
Name = Annotated[str, msgspec.Meta(max_length=MAX_NAME_CHARACTERS)]


class Post(msgspec.Struct, omit_defaults=True, gc=False):
    """One message by one author, who is identified by `platform` and `author` together.

    Within a `feed`, `sequence` only rises, and a post that is sent again keeps its number. A post whose number
    is not above the highest seen is dropped as a resend, so a source that cannot promise this leaves it out.
    """

    id: Id
    author: Id
    text: Annotated[str, msgspec.Meta(max_length=MAX_TEXT_CHARACTERS)]
    op: Literal["create", "edit", "delete"] = "create"
    platform: Name | None = None
    handle: Name | None = None
    channel: Name | None = None
    created_at: datetime | None = None
    lang: Name | None = None
    url: Name | None = None
    is_repost: bool | None = None
    repost_of: Name | None = None
    reply_to: Name | None = None
    links: Annotated[list[Name], msgspec.Meta(max_length=MAX_LINKS)] | None = None
    feed: Name | None = None
    sequence: Annotated[int, msgspec.Meta(ge=0, le=2**63 - 1)] | None = None

    @property
    def is_live(self) -> bool:
        return self.feed is not None and self.feed.startswith(LIVE_FEED_PREFIX)

    @property
    def is_borrowed(self) -> bool:
        """A repost, whether a field says so or only the text."""
        return bool(self.is_repost or self.repost_of) or self.text.startswith("RT @")


class LabelledPost(Post):
    """A post of a training or evaluation file. `source` says where it was collected and is never a feature."""

    label: str = ""
    source: str | None = None
