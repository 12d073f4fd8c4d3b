"""Telethon's messages as posts."""

from typing import Any

from telethon import types, utils

from ..post import Post
from .posts import fitted, own_author
from .telegram_messages import links_of, message_id, message_url, rich_text

_LINKS = (types.MessageEntityUrl, types.MessageEntityTextUrl)


def post_of(message: Any, chat_username: str | None) -> Post | None:
    """None for a service message, and for the copy of a channel's post that heads its comments."""
    chat, origin = message.chat_id, message.fwd_from
    if message.action or (origin and origin.saved_from_peer):
        return None
    id, text = message_id(chat, message.id), message.message or ""
    parent = getattr(message.reply_to, "reply_to_msg_id", None)
    links = [each for each in message.entities or () if isinstance(each, _LINKS)]
    from_channel = origin and origin.from_id and origin.channel_post
    return fitted(
        Post(
            id,
            str(message.sender_id) if message.sender_id else own_author(id),
            text or rich_text(message.rich_message and message.rich_message.to_dict()),
            handle=getattr(message.sender, "username", None),
            channel=chat_username or str(chat),
            created_at=message.date,
            url=message_url(chat, chat_username, message.id),
            is_repost=True if origin else None,
            repost_of=message_id(utils.get_peer_id(origin.from_id), origin.channel_post) if from_channel else None,
            reply_to=message_id(chat, parent) if parent else None,
            links=links_of(text, ((link.offset, link.length, getattr(link, "url", None)) for link in links)),
        )
    )
