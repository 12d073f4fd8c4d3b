"""Chunks of bytes as UTF-8, and as blocks of whole lines."""

import codecs
import json
from collections.abc import Iterable, Iterator
from itertools import chain

from .problems import FileError

MAX_LINE_BYTES = 16 << 20
LINE_LIMIT = f"{MAX_LINE_BYTES >> 20} MB"
NOT_UTF8 = "it is not UTF-8 text. Name the encoding, as in --encoding cp1251 (Cyrillic) or cp1252 (Western)."


def as_utf8(chunks: Iterator[bytes], encoding: str | None) -> Iterator[bytes]:
    """UTF-8 passes unchecked, so that a damaged byte later costs one row rather than the file."""
    first = next(chunks, b"")
    # Only the Unicode forms can be told apart for certain; guessing a code page garbles text silently.
    codec = codecs.lookup(encoding or json.detect_encoding(first)).name
    if codec in ("utf-8", "utf-8-sig"):
        yield from chain([first.removeprefix(codecs.BOM_UTF8)], chunks)
        return
    try:
        yield from map(str.encode, codecs.iterdecode(chain([first], chunks), codec))
    except UnicodeError as error:
        raise FileError(f"it is not {codec} text ({error}). Name its encoding with --encoding.") from error


def count_lines(block: bytes) -> int:
    ends = block.count(b"\n")
    if b"\r" in block:
        ends += block.count(b"\r") - block.count(b"\r\n")
    return ends + (block[-1:] not in b"\r\n")


def whole_lines(chunks: Iterable[bytes]) -> Iterator[bytes]:
    rest = b""
    for chunk in chunks:
        # A final \r may be half of \r\n.
        end = chunk.rfind(b"\n") + 1 or chunk.rfind(b"\r", 0, -1) + 1
        if end:
            yield rest + memoryview(chunk)[:end]
            rest = b""
        rest += chunk[end:]
        if len(rest) > MAX_LINE_BYTES:
            raise FileError(f"a line is longer than {LINE_LIMIT}. Save the file with one post a line.")
    if rest:
        yield rest
