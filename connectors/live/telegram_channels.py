"""Public Telegram channels and their comments, polled through a phone account.

Telegram's pushed updates skip and delay the messages of large channels, so each chat's history is read instead.
"""

import asyncio
import re
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import msgspec
from telethon import TelegramClient, errors, functions, types, utils

from ..post import Post
from ..source import Batch, SourceError
from .posts import deletion
from .settings import LiveSettings
from .source import TICK_SECONDS, Interrupted, LiveSource
from .telegram_messages import message_id
from .telethon_messages import post_of

PAGE = 100
MAX_CHANNELS = 50  # each brings two chats' worth of authors into the position
POLL_SECONDS = 30.0
_ANSWER_SECONDS = 180.0  # longer than the flood waits that Telethon sleeps through
_USERNAME = re.compile(r"(?:@|(?:https?://)?t\.me/(?:s/)?)?([a-z]\w{3,31})/?", re.IGNORECASE | re.ASCII)
# Telethon cancels the requests that are under way when its connection ends.
_PASSING = (errors.RPCError, errors.TypeNotFoundError, BufferError, OSError, EOFError, asyncio.CancelledError)
_LOG_IN = "Log in with: python -m trollwatch.connectors.live.telegram_login FILE"


class _Progress(msgspec.Struct):
    newest: int | None = None
    authors: dict[int, str] = {}  # of the latest page of messages, which is watched for deletions


class Position(msgspec.Struct):
    chats: dict[int, _Progress]


class TelegramChannels(LiveSource[Position]):
    platform = "telegram"
    position_type = Position

    def __init__(self, address: str, settings: LiveSettings, client: Callable[..., Any] = TelegramClient) -> None:
        super().__init__("telegram:channels", settings)
        self._usernames = _usernames(address)
        self._account = (
            settings.required("telegram_login", "The Telegram account's login file"),
            int(settings.required("telegram_api_id", "The Telegram app's id")),
            settings.required("telegram_api_hash", "The Telegram app's hash"),
        )
        self._new_client = client

    def follow(self, position: Position | None) -> Iterator[Batch]:
        with asyncio.Runner() as runner, _explained():

            def ask(request: Any) -> Any:
                return runner.run(asyncio.wait_for(request, _ANSWER_SECONDS))

            client = self._new_client(*self._account, receive_updates=False, raise_last_call_error=True)
            try:
                chats = ask(self._open(client))
                saved = position.chats if position else {}
                position = Position({id: saved.get(id) or _Progress() for id in chats})
                while True:
                    for id, chat in chats.items():
                        while (posts := ask(self._next_page(client, chat, position.chats[id]))) is not None:
                            yield self.batch(posts, position)
                        if deleted := ask(self._deletions(client, chat, position.chats[id])):
                            yield self.batch(deleted, position)
                    # The pause runs in the event loop, where Telethon keeps its connection alive.
                    seconds = self.settings.poll_every or POLL_SECONDS
                    for _ in range(ticks := int(seconds / TICK_SECONDS) + 1):
                        ask(asyncio.sleep(seconds / ticks))
                        yield Batch([])
            finally:
                ask(_disconnect(client))

    async def _open(self, client: Any) -> dict[int, Any]:
        """Each channel, and the discussion group that holds its comments."""
        await client.connect()
        # Telethon's own check takes any error, even a flood wait, for being logged out.
        await client(functions.updates.GetStateRequest())
        chats = {}
        for username in self._usernames:
            try:
                channel = await client.get_input_entity(username)  # resolved once, then kept in the login file
            except (ValueError, errors.UsernameInvalidError):
                channel = None
            if not isinstance(channel, types.InputPeerChannel):
                raise SourceError(f"Telegram has no public channel @{username}. Check its name.")
            request = functions.channels.GetFullChannelRequest(
                types.InputChannel(channel.channel_id, channel.access_hash)
            )
            about = await client(request)
            wanted = (about.full_chat.id, about.full_chat.linked_chat_id)
            chats |= {utils.get_peer_id(chat): chat for chat in about.chats if chat.id in wanted}
        return chats

    async def _next_page(self, client: Any, chat: Any, progress: _Progress) -> list[Post] | None:
        """The posts after `progress`, or the latest ones on a first start. None when there is nothing new."""
        if progress.newest is None:
            messages = list(reversed(await client.get_messages(chat, limit=PAGE)))
        else:
            messages = await client.get_messages(chat, limit=PAGE, min_id=progress.newest, reverse=True)
        self.heard()
        if not messages and progress.newest is not None:
            return None
        posts: list[Post] = []
        for message in messages:
            with self.skipping_malformed():
                if post := post_of(message, getattr(chat, "username", None)):
                    posts.append(post)
                    progress.authors[message.id] = post.author
        progress.newest = messages[-1].id if messages else 0
        progress.authors = dict(list(progress.authors.items())[-PAGE:])
        return posts

    async def _deletions(self, client: Any, chat: Any, progress: _Progress) -> list[Post]:
        numbers = list(progress.authors)
        found = await client.get_messages(chat, ids=numbers) if numbers else []
        gone = set(numbers) - {message.id for message in found if message}
        chat_id = utils.get_peer_id(chat)
        return [deletion(message_id(chat_id, number), progress.authors.pop(number)) for number in sorted(gone)]


async def _disconnect(client: Any) -> None:
    await client.disconnect()  # outside a coroutine, Telethon would try to run the loop itself


def _usernames(address: str) -> list[str]:
    names = [_USERNAME.fullmatch(name.strip()) for name in address.split(",")]
    if not all(names):
        raise SourceError("Name a public Telegram channel like telegram:name, as in its address t.me/name.")
    if len(names) > MAX_CHANNELS:
        raise SourceError(f"One account follows at most {MAX_CHANNELS} channels. Share them among several accounts.")
    return list(dict.fromkeys(name[1].lower() for name in names if name))


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except errors.FloodError as error:
        raise Interrupted("Telegram asks for a pause", getattr(error, "seconds", 60)) from None
    except (errors.UnauthorizedError, errors.AuthKeyError) as error:
        raise SourceError(f"the account is not logged in ({type(error).__name__}). {_LOG_IN}") from None
    except errors.ApiIdInvalidError:
        raise SourceError("Telegram refused the app's id and hash. Copy them from my.telegram.org.") from None
    except errors.ChannelPrivateError:
        raise SourceError("a channel or its comments are closed to this account. Leave that channel out.") from None
    except sqlite3.Error as error:
        raise SourceError(f"the login file cannot be used ({error}). Is another program using it? {_LOG_IN}") from None
    except _PASSING as error:
        raise Interrupted(f"{type(error).__name__}: {error}") from None
