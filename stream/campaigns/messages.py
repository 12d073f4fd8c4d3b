"""What the partitions tell each other about campaigns. It travels in the posts log, like a control record."""

from typing import Annotated

import msgspec
import numpy as np

from ...connectors.broker.wire import CONTROL_HEADER
from .marks import KINDS, MARK
from .matching import MATCH
from .recent import Found, Wanted

MESSAGE_HEADER = ("trollwatch-campaigns", b"1")  # the format
HEADERS = [CONTROL_HEADER, MESSAGE_HEADER]
Round = Annotated[int, msgspec.Meta(ge=0, lt=2**32)]


class Marks(msgspec.Struct, tag="marks"):
    """To the partition that owns their keys. Even without rows, it says how far its sender has come."""

    rows: bytes
    round: Round  # in which the last of the posts arrived
    reached: Round  # no marks of an earlier round will follow

    def __post_init__(self) -> None:
        if np.frombuffer(self.rows, MARK)["kind"].max(initial=0) >= len(KINDS):
            raise ValueError("an unknown kind of mark")


class Matches(msgspec.Struct, tag="matches"):
    rows: bytes

    def __post_init__(self) -> None:
        if np.frombuffer(self.rows, MATCH)["kind"].max(initial=0) >= len(KINDS):
            raise ValueError("an unknown kind of match")


class Deleted(msgspec.Struct, tag="deleted"):
    author: int
    post: int


class Erased(msgspec.Struct, tag="erased"):
    author: int


Body = Marks | Matches | Wanted | Found | Deleted | Erased


class Message(msgspec.Struct):
    """A replay sends the same messages under the same numbers, so the receiver drops those that do not rise."""

    sender: int
    number: int
    body: Body


encode_message, decode_message = msgspec.msgpack.encode, msgspec.msgpack.Decoder(Message).decode
