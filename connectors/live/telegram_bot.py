"""The chats that a Telegram bot has been added to, by long polling."""

import re
import time
from collections.abc import Iterator

import msgspec

from ..post import Post
from ..source import Batch, SourceError
from .recent import Recent
from .settings import TELEGRAM_API, LiveSettings, how_to_set
from .source import TICK_SECONDS, LiveSource, pause
from .telegram_updates import Update, post_of
from .web import Client, Reply, below, web_address

UPDATES_KEPT_SECONDS = 24 * 3600
_LONG_POLL_SECONDS = 25
_TOKEN = re.compile(r"(\d+):[\w-]+")
_COPY_THE_TOKEN = f"Copy it from @BotFather into {how_to_set('telegram_token')}."


class Position(msgspec.Struct):
    bot: str
    offset: int | None
    polled_at: float


class _Updates(msgspec.Struct):
    result: list[msgspec.Raw]


class _Numbered(msgspec.Struct):
    update_id: int


class _Parameters(msgspec.Struct):
    retry_after: float | None = None


class _Failure(msgspec.Struct):
    parameters: _Parameters = msgspec.field(default_factory=_Parameters)


class TelegramBot(LiveSource[Position]):
    platform = "telegram"
    position_type = Position

    def __init__(self, settings: LiveSettings) -> None:
        super().__init__("telegram", settings)
        token = _TOKEN.fullmatch(settings.required("telegram_token", "The Telegram bot's token"))
        if not token:
            raise SourceError(f"A Telegram bot's token is a number, a colon and a key. {_COPY_THE_TOKEN}")
        self._bot = token[1]
        api = web_address(settings.telegram_api, f"--telegram-api {TELEGRAM_API}")
        self._url = below(api, f"bot{token[0]}/getUpdates")
        self._recent = Recent(saved=0)

    def follow(self, position: Position | None) -> Iterator[Batch]:
        offset = position.offset if position and position.bot == self._bot else None
        if position and time.time() - position.polled_at > UPDATES_KEPT_SECONDS:
            offset = None
        wait = 0  # the first poll returns at once, which shows that the source is alive
        with Client() as client:
            while True:
                updates = self._poll(client, offset, wait)
                if position and time.time() - position.polled_at > UPDATES_KEPT_SECONDS:
                    self.gap("Telegram keeps updates for 24 hours, and the last poll was before that")
                # An offset confirms earlier updates for good, so it is sent only after their batch is stored. Once
                # confirmed it is dropped, as after a quiet week Telegram goes on from a random number.
                posts, offset = self._read(updates)
                position, wait = Position(self._bot, offset, time.time()), _LONG_POLL_SECONDS
                yield self.batch(posts, position)
                if offset is None:
                    yield from pause(TICK_SECONDS)  # a proxy may cut long polls short

    def _poll(self, client: Client, offset: int | None, wait: int) -> list[msgspec.Raw]:
        query = {"timeout": wait, "allowed_updates": msgspec.json.encode(Update.__struct_fields__).decode()}
        reply = client.fetch(self._url, query if offset is None else query | {"offset": offset})
        updates = _accepted(reply).decoded(_Updates).result
        self.heard()
        return updates

    def _read(self, updates: list[msgspec.Raw]) -> tuple[list[Post], int | None]:
        posts: list[Post] = []
        offset = None
        for update in updates:
            with self.skipping_malformed():
                offset = msgspec.json.decode(update, type=_Numbered).update_id + 1
                post = post_of(msgspec.json.decode(update, type=Update))
                # A bot in both a channel and its discussion group is sent each channel post twice.
                if post and (post.op == "edit" or self._recent.add(post.id)):
                    posts.append(post)
        return posts, offset


def _accepted(reply: Reply) -> Reply:
    if reply.status in (401, 404):
        raise SourceError(f"Telegram refused the bot's token. {_COPY_THE_TOKEN}")
    if reply.status == 409:
        raise SourceError(
            "another program reads this bot's updates, or the bot has a webhook. "
            "Stop that program, remove the webhook with deleteWebhook, or make a bot for trollwatch alone."
        )
    if reply.status != 200:
        raise reply.interruption(reply.explanation(_Failure).parameters.retry_after)
    return reply
