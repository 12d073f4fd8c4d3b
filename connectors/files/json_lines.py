"""JSON Lines."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import msgspec

from ..post import UNREADABLE, Post
from .layouts import Rows
from .reading import Reading
from .records import Records
from .text import NOT_UTF8, count_lines

_ANY_JSON = msgspec.json.Decoder()

Adopt = Callable[[list[Post]], bool]  # takes posts that need no mending, or declines them


def read_json_lines(blocks: Iterable[bytes], reading: Reading, adopt: Adopt) -> Iterator[Rows | list[Post]]:
    """A block in our own format is decoded straight into posts; any other goes the way of all records."""
    records, posts_decoder = Records(reading), msgspec.json.Decoder(reading.kind)
    places = range(1, 1)
    for block in blocks:
        count = count_lines(block)
        places = range(places.stop, places.stop + count)
        if block.isspace():
            continue
        posts = _one_a_line(posts_decoder, block, count)
        if posts and records.is_native(_first_value(block)) and adopt(posts):
            yield posts
        elif values := _one_a_line(_ANY_JSON, block, count):
            yield from records.rows(places, values)
        else:
            yield from records.rows(*_line_by_line(block, places.start, reading))


def _one_a_line(decoder: msgspec.json.Decoder[Any], block: bytes, lines: int) -> list[Any] | None:
    try:
        values = decoder.decode_lines(block)
    except UNREADABLE:
        return None
    return values if len(values) == lines else None


def _first_value(block: bytes) -> object:
    try:
        return _ANY_JSON.decode(block[: block.find(b"\n") + 1] or block)
    except UNREADABLE:
        return None


def _line_by_line(block: bytes, first_place: int, reading: Reading) -> tuple[list[int], list[Any]]:
    values: dict[int, Any] = {}
    for place, line in enumerate(block.splitlines(), first_place):
        try:
            if line.strip():
                values[place] = _ANY_JSON.decode(line.decode())
        except UnicodeDecodeError:
            reading.problems.skip(place, NOT_UTF8)
        except RecursionError:
            reading.problems.skip(place, "its JSON is nested too deeply.")
        except msgspec.DecodeError as error:
            reading.problems.skip(place, f"{error}. Each line should be one JSON object.")
    return list(values), list(values.values())
