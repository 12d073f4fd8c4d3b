"""Jetstream's frames, in both of its wire formats, and the posts in them."""

from datetime import UTC, datetime, timedelta
from typing import Annotated, Literal

import msgspec

from ..post import Post
from .posts import deletion, fitted, mended

POSTS = "app.bsky.feed.post"
REPOSTS = "app.bsky.feed.repost"
EPOCH = datetime.fromtimestamp(0, UTC)
MICROSECOND = timedelta(microseconds=1)


class _Reference(msgspec.Struct):
    uri: str | None = None


class _Facet(msgspec.Struct):
    features: list[_Reference] = []


class _Embed(msgspec.Struct):
    external: _Reference | None = None
    media: "_Embed | None" = None


class _Reply(msgspec.Struct):
    parent: _Reference


class _Record(msgspec.Struct):
    text: str
    langs: list[str] | None = None
    facets: list[_Facet] | None = None
    embed: _Embed | None = None
    reply: _Reply | None = None


class _Repost(msgspec.Struct):
    subject: _Reference


class _Commit(msgspec.Struct):
    operation: Literal["create", "update", "delete"] | None = None
    collection: str = ""
    rkey: str = ""
    record: msgspec.Raw = msgspec.Raw()


class Event(_Commit):
    """Version 2 puts a commit's fields in the `payload`; version 1 has no envelope and nests them in `commit`."""

    did: str = ""
    seq: Annotated[int, msgspec.Meta(ge=0, le=2**63 - 1)] | None = None
    time: datetime | None = None
    time_us: int | None = None
    commit: _Commit | None = None
    name: str | None = None  # of a notice
    error: str | None = None
    payload: "Event | None" = None


_frames = msgspec.json.Decoder(Event)
_records = msgspec.json.Decoder(_Record)


def read_event(frame: bytes) -> Event:
    outer = _frames.decode(mended(frame))
    event = outer.payload or outer
    if event.time_us is not None:
        event.time = EPOCH + event.time_us * MICROSECOND
    if not (event.name or event.error or (event.time and event.time.tzinfo)):
        raise ValueError("an event without a time")
    return event


def post_of(event: Event) -> Post | None:
    commit = event.commit or event
    if commit.collection != POSTS:
        return None
    if not (commit.operation and commit.rkey):
        raise ValueError("a commit without its operation or key")
    id = f"at://{event.did}/{POSTS}/{commit.rkey}"
    if commit.operation == "delete":
        return deletion(id, event.did)
    record = _records.decode(commit.record)
    return fitted(
        Post(
            id,
            event.did,
            record.text,
            op="create" if commit.operation == "create" else "edit",
            created_at=event.time,  # the record's own time is whatever its author claims
            lang=record.langs[0] if record.langs else None,
            url=f"https://bsky.app/profile/{event.did}/post/{commit.rkey}",
            reply_to=record.reply.parent.uri if record.reply else None,
            links=_links(record),
        )
    )


def repost_in(event: Event) -> Post | None:
    """A repost has no words of its own, so undoing one leaves nothing to delete."""
    commit = event.commit or event
    if commit.collection != REPOSTS or commit.operation != "create":
        return None
    original = msgspec.json.decode(commit.record, type=_Repost).subject.uri
    id = f"at://{event.did}/{REPOSTS}/{commit.rkey}"
    return fitted(Post(id, event.did, "", created_at=event.time, is_repost=True, repost_of=original))


def _links(record: _Record) -> list[str]:
    """The text shows links shortened, so they come from the facets and the link card."""
    references = [feature for facet in record.facets or () for feature in facet.features]
    if record.embed and (card := (record.embed.media or record.embed).external):
        references.append(card)
    return [reference.uri for reference in references if reference.uri]
