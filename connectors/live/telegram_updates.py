"""The Bot API's updates as posts."""

from datetime import UTC, datetime
from typing import Annotated, Any

import msgspec

from ..post import Post
from .posts import fitted
from .telegram_messages import links_of, message_id, message_url, rich_text


class _Peer(msgspec.Struct):
    id: int
    username: str | None = None


class _Entity(msgspec.Struct):
    type: str
    offset: int
    length: int
    url: str | None = None


class _Origin(msgspec.Struct):
    chat: _Peer | None = None
    message_id: int = 0


class _Parent(msgspec.Struct):
    message_id: int


class _Message(msgspec.Struct):
    message_id: int
    chat: _Peer
    date: Annotated[int, msgspec.Meta(ge=0, le=2**33)]
    user: _Peer | None = msgspec.field(name="from", default=None)
    sender_chat: _Peer | None = None
    text: str = ""
    entities: list[_Entity] = []
    caption: str = ""
    caption_entities: list[_Entity] = []
    rich_message: Any = None
    forward_origin: _Origin | None = None
    is_automatic_forward: bool = False
    reply_to_message: _Parent | None = None


class Update(msgspec.Struct):
    message: _Message | None = None
    channel_post: _Message | None = None
    edited_message: _Message | None = None
    edited_channel_post: _Message | None = None


def post_of(update: Update) -> Post | None:
    created = update.message or update.channel_post
    message = created or update.edited_message or update.edited_channel_post
    if message is None:
        return None
    # With `sender_chat`, the user is a placeholder that all anonymous senders share.
    sender = message.sender_chat or message.user or message.chat
    chat, number, origin = message.chat, message.message_id, message.forward_origin
    if message.is_automatic_forward and origin and origin.chat and origin.chat.id == sender.id:
        # A channel's own post mirrored into its discussion group is that same post, not a repost.
        chat, number, origin = origin.chat, origin.message_id, None
    text, parent = message.text or message.caption, message.reply_to_message
    links = [each for each in message.entities or message.caption_entities if each.type in ("url", "text_link")]
    return fitted(
        Post(
            message_id(chat.id, number),
            str(sender.id),
            text or rich_text(message.rich_message),
            op="create" if created else "edit",
            handle=sender.username,
            channel=chat.username or str(chat.id),
            created_at=datetime.fromtimestamp(message.date, UTC),
            url=message_url(chat.id, chat.username, number),
            is_repost=True if origin else None,
            repost_of=message_id(origin.chat.id, origin.message_id) if origin and origin.chat else None,
            reply_to=message_id(message.chat.id, parent.message_id) if parent else None,
            links=links_of(text, ((link.offset, link.length, link.url) for link in links)),
        )
    )
