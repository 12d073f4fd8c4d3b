"""Stands in for Telethon's client, and answers with Telethon's own types and errors."""

import inspect
from datetime import UTC, datetime
from types import SimpleNamespace

from telethon import TelegramClient, errors, functions, types

from trollwatch.connectors.live.settings import LiveSettings
from trollwatch.connectors.live.telegram_channels import TelegramChannels

from .base import ASKED_WAIT, SECRET, StandIn

DATE = datetime(2026, 7, 1, tzinfo=UTC)
CHANNEL = types.Channel(10, "News", types.ChatPhotoEmpty(), DATE, broadcast=True, username="news", access_hash=1)
COMMENTS = types.Channel(11, "Comments", types.ChatPhotoEmpty(), DATE, megagroup=True, access_hash=2)


class Client(StandIn):
    """Published events are comments. The channel's own posts are in `channel_posts`."""

    can = frozenset({"fail", "delete", "refuse", "anonymous"})

    def __init__(self):
        super().__init__()
        self.channel_posts, self.address = [], "news"
        self.logged_in, self.connected = True, False

    def source(self, secret=SECRET, filters=None):
        settings = LiveSettings(poll_every=0.02, telegram_login="me", telegram_api_id=1, telegram_api_hash=secret)
        return TelegramChannels(self.address, settings, client=self._made)

    def _made(self, *arguments, **options):
        self._api_hash = inspect.signature(TelegramClient).bind(*arguments, **options).arguments["api_hash"]
        return self

    def _check(self):
        if self.failure == "throttled":
            raise errors.FloodWaitError(None, ASKED_WAIT)
        if self.failure:
            raise ConnectionError("Connection to Telegram failed 5 time(s)")

    async def connect(self):
        self._check()
        self.connected = True

    async def disconnect(self):
        self.connected = False

    async def __call__(self, request):
        if self._api_hash != SECRET:
            raise errors.ApiIdInvalidError(request)
        if not self.logged_in:
            raise errors.AuthKeyUnregisteredError(request)
        if isinstance(request, functions.channels.GetFullChannelRequest):
            full = SimpleNamespace(id=request.channel.channel_id, linked_chat_id=COMMENTS.id)
            return types.messages.ChatFull(full, [CHANNEL, COMMENTS], [])
        return None

    async def get_input_entity(self, username):
        if username != CHANNEL.username:
            raise ValueError(f'No user has "{username}" as username')
        return types.InputPeerChannel(CHANNEL.id, CHANNEL.access_hash)

    async def get_messages(self, chat, *, limit=None, min_id=0, reverse=False, ids=None):
        self._check()
        messages = self.channel_posts if chat is CHANNEL else list(map(_comment, self.standing()))
        if ids is not None:
            return [next((each for each in messages if each.id == number), None) for number in ids]
        later = [each for each in messages if each.id > min_id]
        return (later if reverse else later[::-1])[:limit]


def _comment(event):
    text = "x" * 200_000 if event.op == "malformed" else event.text
    fields = {"from_id": event.author and types.PeerUser(event.author)} | event.extra
    return types.Message(event.number, types.PeerChannel(COMMENTS.id), DATE, text, **fields)
