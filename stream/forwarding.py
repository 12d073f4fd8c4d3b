"""A post that arrives on another author's partition is sent on to its own."""

from msgspec.structs import replace

from ..connectors.post import LIVE_FEED_PREFIX, Post

_FEED_PREFIX = "partition:"


def forwarded(post: Post, partition: int, position: int) -> Post:
    """This partition becomes the post's feed, so the owner drops what a replay forwards again."""
    return replace(post, feed=f"{LIVE_FEED_PREFIX if post.is_live else ''}{_FEED_PREFIX}{partition}", sequence=position)
