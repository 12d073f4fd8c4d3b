"""A chain of checkpoints: one whole state, then changes, each cut into pieces that fit in a Kafka record.

State is a function of the log alone, so any complete checkpoint that spans our offset is right, whoever wrote it.
That makes duplicates, torn checkpoints and the late writes of a former owner harmless.
"""

import secrets
import struct
from collections import defaultdict
from typing import NamedTuple

from .core import Core
from .state import STATE_FORMAT, State, require_format

PIECE_BYTES = 900_000
# The chain starts afresh when its changes outweigh its base, which bounds both its size and the time to read it.
_MAX_CHANGES, _CHANGES_PER_BASE, _SMALL_BASE_BYTES = 1_000, 2, 8_000_000
_HEAD = struct.Struct("<HQQQII")  # format, checkpoint id, from offset, to offset, piece, pieces


class Checkpoint(NamedTuple):
    pieces: list[bytes]
    whole: bool  # once it is durable, all before it can go
    offset: int


class Chain:
    def __init__(self, core: Core) -> None:
        self.core = core
        self.offset = 0  # the log is applied up to here
        self.saved = 0  # and checkpointed up to here
        self._base_bytes = self._change_bytes = self._changes = 0
        self._partial: dict[int, dict[int, memoryview]] = defaultdict(dict)

    def cut(self) -> Checkpoint | None:
        """The next checkpoint. It must become durable, or this chain must be thrown away."""
        if self.offset == self.saved:
            return None
        state = self.core.state
        heavy = self._change_bytes > _CHANGES_PER_BASE * max(self._base_bytes, _SMALL_BASE_BYTES)
        whole = state.needs_whole or heavy or self._changes >= _MAX_CHANGES
        data = memoryview(state.checkpoint(whole))
        span = STATE_FORMAT, secrets.randbits(64), 0 if whole else self.saved, self.offset
        starts = range(0, len(data), PIECE_BYTES)
        pieces = [_HEAD.pack(*span, n, len(starts)) + data[at : at + PIECE_BYTES] for n, at in enumerate(starts)]
        self._extend(whole, len(data), self.offset)
        return Checkpoint(pieces, whole, self.offset)

    def restore(self, piece: bytes) -> None:
        require_format(int.from_bytes(piece[:2], "little"), "A checkpoint")
        _, checkpoint, start, end, number, count = _HEAD.unpack_from(piece)
        if end <= self.offset:
            return
        parts = self._partial[checkpoint]
        parts[number] = memoryview(piece)[_HEAD.size :]
        if len(parts) < count:
            return
        del self._partial[checkpoint]
        if start <= self.offset:
            data = b"".join(parts.pop(n) for n in range(count))
            if start == 0:
                self.core.state = State(self.core.state.header.settings)
            self.core.state.restore(data)
            self._extend(start == 0, len(data), end)

    def drop_torn(self) -> None:
        self._partial.clear()

    def _extend(self, whole: bool, size: int, offset: int) -> None:
        self.offset = self.saved = offset
        if whole:
            self._base_bytes, self._change_bytes, self._changes = size, 0, 0
        else:
            self._change_bytes += size
            self._changes += 1
