"""Made-up traffic, and records that are no post."""

import dataclasses
from functools import cache
from itertools import islice

import msgspec
import numpy as np

from trollwatch.connectors.post import Post
from trollwatch.connectors.synthetic import synthetic_posts
from trollwatch.models import BUNDLED_MODEL, load

POISON = [
    b"",
    b"not json",
    b'{"id": "1", "author": "a", "text": "\xff\xfe"}',
    b'{"id": "1", "author": "a", "text": "\\ud800 alone"}',
    b'{"id": "1", "author": "a", "text": "x", "extra": ' + b"[" * 100_000 + b"]" * 100_000 + b"}",
    b'{"id": "1", "author": "a", "text": "' + b"x" * 200_000 + b'"}',
    b'{"id": 1, "author": ["a"], "text": null}',
    b'{"id": "1", "author": "a", "text": "x", "created_at": 1e300}',
    b'{"id": "1", "author": "a", "text": "x", "created_at": "99999-01-01T00:00:00Z"}',
    b'{"id": "1", "author": "a", "text": "x", "feed": "f", "sequence": 99999999999999999999}',
    b'{"type": "erase", "author": "a"}',
    b"[0, 0, 0]",
]


@cache
def bundled():
    return load(BUNDLED_MODEL)


def other_weights():
    return dataclasses.replace(bundled(), groups=tuple(f"new {group}" for group in bundled().groups))


def traffic(count, seed=1):
    return [msgspec.structs.replace(post, created_at=None) for post in islice(synthetic_posts(seed), count)]


@cache
def _texts(voice):
    """Different ones, the strongest or the mildest first."""
    texts = list(dict.fromkeys(post.text for post in traffic(30_000) if voice in post.author))
    scored = bundled().score(texts)
    _, firsts = np.unique(scored.fingerprint, return_index=True)
    best = scored.scores.max(axis=1)
    order = sorted(firsts, key=lambda at: best[at] if voice == "everyday" else -best[at])
    return [texts[at] for at in order if not scored.abstention[at]]


def posts_by(author, voice, count, start=0, **fields):
    """`outrage` posts resemble a group and `everyday` posts do not."""
    texts = _texts(voice)
    return [Post(f"{author}-{voice}-{n}", author, texts[n % len(texts)], **fields) for n in range(start, start + count)]


def write_posts(path, posts):
    path.write_bytes(msgspec.json.Encoder().encode_lines(posts))
    return path
