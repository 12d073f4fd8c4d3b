"""A record of the posts topic: one JSON post, a JSON array of them, or a control record marked by a header."""

from collections import defaultdict
from collections.abc import Iterator

import msgspec

from ..post import Post
from .cluster import MAX_RECORD_BYTES
from .partitioning import partitions_of

# A header, so that no text that passes through a connector can pose as a control record.
CONTROL_HEADER = ("trollwatch-control", b"1")
UNREADABLE = (msgspec.DecodeError, UnicodeDecodeError, RecursionError)
_PACK_POSTS, _PACK_BYTES = 1_000, 500_000

_decode = msgspec.json.Decoder(Post | list[Post], strict=False).decode
_decode_post = msgspec.json.Decoder(Post, strict=False).decode
_split = msgspec.json.Decoder(list[msgspec.Raw]).decode


def pack(posts: list[Post], partitions: int) -> Iterator[tuple[int, bytes]]:
    """Records and their partitions, keeping the posts' order within each."""
    owned: dict[int, list[Post]] = defaultdict(list)
    for partition, post in zip(partitions_of([post.author for post in posts], partitions).tolist(), posts, strict=True):
        owned[partition].append(post)
    for partition, waiting in owned.items():
        yield from ((partition, record) for record in _records(waiting))


def _records(posts: list[Post]) -> Iterator[bytes]:
    if len(posts) == 1:
        yield msgspec.json.encode(posts[0])
    elif len(posts) <= _PACK_POSTS and len(record := msgspec.json.encode(posts)) <= _PACK_BYTES:
        yield record
    else:
        yield from _records(posts[: len(posts) // 2])
        yield from _records(posts[len(posts) // 2 :])


def unpack(record: bytes | None, rejects: list[tuple[bytes, str]]) -> list[Post]:
    """The record's posts. What is no post goes to `rejects` with the reason, and spoils no other."""
    if not record or len(record) > MAX_RECORD_BYTES:
        rejects.append((record or b"", f"A record must hold 1 to {MAX_RECORD_BYTES:,} bytes"))
        return []
    try:
        decoded = _decode(record)
    except UNREADABLE as error:
        return _salvage(record, error, rejects)
    return decoded if isinstance(decoded, list) else [decoded]


def _salvage(record: bytes, error: Exception, rejects: list[tuple[bytes, str]]) -> list[Post]:
    try:
        parts = _split(record)
    except UNREADABLE:
        rejects.append((record, str(error)))
        return []
    posts, bad = [], bytearray()
    for part in parts:
        try:
            posts.append(_decode_post(part))
        except UNREADABLE:
            bad += b",%b" % part
    # One dead letter for the record, or an array of a million zeros would make a million.
    reason = f"{len(parts) - len(posts):,} of {len(parts):,} are no post. The first: {error}"
    rejects.append((b"[%b]" % bad[1:], reason))
    return posts
