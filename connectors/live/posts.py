"""Makes what a platform sent fit the post record."""

import re
from datetime import UTC

import msgspec

from ..post import MAX_LINKS, MAX_NAME_CHARACTERS, Post

# What reading a malformed event raises: a wrong shape or value, an impossible date, or bottomless nesting.
MALFORMED = (msgspec.MsgspecError, ValueError, OverflowError, RecursionError)

_OPTIONAL_NAMES = ("handle", "channel", "lang", "url", "repost_of", "reply_to")
# An escaped backslash, a whole surrogate pair, or (captured) half of one.
_ESCAPES = re.compile(rb"\\(?:\\|ud[89ab]\w\w\\ud[c-f]\w\w|(ud[89a-f]\w\w))", re.IGNORECASE)


def mended(json: bytes) -> bytes:
    """Replaces halves of emoji, of which one would make a whole page of posts unreadable on every try."""
    return _ESCAPES.sub(lambda escape: rb"\ufffd" if escape[1] else escape[0], json)


def fitted(post: Post) -> Post:
    """The post within the record's limits, or one of `MALFORMED` if its id, author or text is not.

    An oversized detail is dropped rather than the post, or one long link would hide any post from the monitor.
    """
    links = [link for link in dict.fromkeys(post.links or ()) if 0 < len(link) <= MAX_NAME_CHARACTERS]
    post.links = links[:MAX_LINKS] or None
    for name in _OPTIONAL_NAMES:
        if not 0 < len(getattr(post, name) or "") <= MAX_NAME_CHARACTERS:
            setattr(post, name, None)
    if time := post.created_at:
        post.created_at = time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
    return msgspec.json.decode(msgspec.json.encode(post), type=Post)


def deletion(id: str, author: str) -> Post:
    return fitted(Post(id, author, "", op="delete"))


def own_author(id: str) -> str:
    """The author of a post that names none. Each such post has its own, so strangers never become one account."""
    return f"anonymous:{id}"
