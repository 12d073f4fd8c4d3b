"""One partition of the posts log, read into the core: decoding, dead letters and forwarding."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import compress, groupby, repeat
from typing import Protocol

import msgspec
import numpy as np

from ..connectors.broker.partitioning import partitions_of
from ..connectors.broker.wire import CONTROL_HEADER, unpack
from ..connectors.post import UNREADABLE, Post
from ..models import ModelError
from .budget import DAY
from .campaigns.messages import MESSAGE_HEADER, decode_message
from .campaigns.stage import Stage
from .controls import decode_control
from .core import Core
from .effects import Effects
from .forwarding import forwarded

_QUOTED_BYTES = 65_536
_POSITION_BITS = 20  # more posts than fit in one record


class Record(Protocol):
    offset: int
    timestamp: int  # milliseconds
    value: bytes | None
    headers: Sequence[tuple[str, bytes]]


class DeadLetter(msgspec.Struct):
    reason: str
    partition: int
    offset: int  # the whole record stays there for as long as the posts topic keeps it
    record: str


@dataclass
class LogEffects(Effects):
    forwards: list[Post] = field(default_factory=list)
    dead_letters: list[DeadLetter] = field(default_factory=list)


def read_log(core: Core, records: Sequence[Record]) -> LogEffects:
    effects = LogEffects()
    # The core must meet each control record and each midnight in its place.
    for (is_control, _), run in groupby(records, lambda r: (CONTROL_HEADER in r.headers, r.timestamp // (DAY * 1000))):
        (_read_controls if is_control else _read_posts)(core, list(run), effects)
    return effects


def _read_controls(core: Core, records: list[Record], effects: LogEffects) -> None:
    for record in records:
        try:
            if MESSAGE_HEADER in record.headers:
                effects.alerts += core.state.advance(record.timestamp / 1000)
                Stage(core, effects).receive(decode_message(record.value or b""))
            else:
                core.control(decode_control(record.value or b""), record.timestamp / 1000, effects)
        except (*UNREADABLE, ModelError) as error:
            effects.dead_letters.append(_dead_letter(core, record, record.value or b"", str(error)))


def _read_posts(core: Core, records: list[Record], effects: LogEffects) -> None:
    posts: list[Post] = []
    counts, rejects = [], []
    for record in records:
        unpacked = unpack(record.value, rejects)
        posts += unpacked
        counts.append(len(unpacked))
        if rejects:
            effects.dead_letters.append(_dead_letter(core, record, *rejects.pop()))

    stamps = np.array([record.timestamp for record in records]) / 1000
    stamps = np.maximum.accumulate(stamps).clip(core.state.header.clock)
    # Resends are caught before forwarding, where a feed's posts are still in order.
    new = np.array(core.drop_resends(posts, float(stamps[-1]), effects), np.bool_)
    own = partitions_of([post.author for post in posts], core.partitions) == core.partition
    if len(strays := np.flatnonzero(new & ~own)):
        starts = (np.array([record.offset for record in records]) << _POSITION_BITS) - np.cumsum(counts) + counts
        positions = np.repeat(starts, counts)[strays] + strays
        effects.forwards += map(forwarded, [posts[at] for at in strays], repeat(core.partition), positions.tolist())
    kept = new & own
    core.apply(posts if kept.all() else list(compress(posts, kept.tolist())), np.repeat(stamps, counts)[kept], effects)


def _dead_letter(core: Core, record: Record, content: bytes, reason: str) -> DeadLetter:
    quoted = content[:_QUOTED_BYTES].decode(errors="backslashreplace")
    return DeadLetter(reason[:1000], core.partition, record.offset, quoted)
