"""Mastodon's statuses as posts."""

from datetime import datetime

import msgspec

from ..post import Id, Post
from .markup import text_and_links
from .posts import fitted


class _Account(msgspec.Struct):
    acct: str = ""
    uri: str | None = None  # since Mastodon 4.2
    url: str | None = None


class Numbered(msgspec.Struct):
    id: Id  # valid on one server only

    @property
    def order(self) -> tuple[int, str]:
        return len(self.id), self.id


class Status(Numbered):
    uri: str
    account: _Account
    content: str = ""
    spoiler_text: str | None = None
    created_at: datetime | None = None
    url: str | None = None
    language: str | None = None
    in_reply_to_id: str | None = None
    reblog: "Status | None" = None


def post_of(status: Status, host: str) -> Post:
    """Ids are URIs, so a status or an account seen through two servers is still one."""
    written, account = status.reblog or status, status.account
    text, links = text_and_links(written.content)
    return fitted(
        Post(
            status.uri,
            account.uri or account.url or "",
            f"{written.spoiler_text or ''}\n{text}".strip(),
            handle=account.acct if "@" in account.acct else f"{account.acct}@{host}",
            channel=host,
            created_at=status.created_at,
            lang=written.language,
            url=status.url or status.uri,
            is_repost=True if status.reblog else None,
            repost_of=status.reblog.uri if status.reblog else None,
            reply_to=f"{host}/{status.in_reply_to_id}" if status.in_reply_to_id else None,
            links=links,
        )
    )
