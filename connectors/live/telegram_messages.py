"""What the Bot API and Telethon share: ids, links and rich text, so that both give the same post."""

from collections.abc import Iterable
from itertools import islice
from typing import Any

from ..post import MAX_LINKS, MAX_NAME_CHARACTERS

_CHANNEL_OFFSET = 10**12  # channel N has the id -(10**12 + N)
_INLINE_KEYS = ("text", "texts")


def message_id(chat: int, number: int) -> str:
    """Telegram numbers messages within each chat."""
    return f"{chat}:{number}"


def message_url(chat: int, username: str | None, number: int) -> str | None:
    if -chat <= _CHANNEL_OFFSET:
        return None
    return f"https://t.me/{username or f'c/{-chat - _CHANNEL_OFFSET}'}/{number}"


def links_of(text: str, entities: Iterable[tuple[int, int, str | None]]) -> list[str]:
    """Takes each link's offset and length in UTF-16 units, and its target if the text does not show it."""
    units = text.encode("utf-16-le")
    # Links may overlap, so without limits they could copy the text many times over.
    links = (
        url or units[2 * at : 2 * (at + length)].decode("utf-16-le", "ignore")
        for at, length, url in entities
        if url or 0 < length <= MAX_NAME_CHARACTERS
    )
    return list(islice(links, MAX_LINKS))


def rich_text(node: Any, inline: bool = False) -> str:
    """The words of a rich message's blocks, one block a line. Both APIs keep them under `text`, at any depth."""
    if isinstance(node, list):
        return ("" if inline else "\n").join(filter(None, (rich_text(each, inline) for each in node)))
    if isinstance(node, dict):
        return "\n".join(filter(None, (rich_text(value, key in _INLINE_KEYS) for key, value in node.items())))
    return node if inline and isinstance(node, str) else ""
