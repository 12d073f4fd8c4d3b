"""Tells a file's format from how it starts, whatever it is called, and reads it with the right reader."""

import re
from collections.abc import Iterator
from itertools import chain

import msgspec

from ..post import UNREADABLE, Post
from .content import Content
from .delimited import read_delimited
from .exports import export_reader
from .json_lines import Adopt, read_json_lines
from .layouts import Rows
from .problems import FileError
from .reading import Reading
from .records import has_text
from .text import MAX_LINE_BYTES, as_utf8, whole_lines

_LIST = re.compile(rb'\[\s*(?:[\[\]{"]|$)')
# An object that starts one of the next lines, and is no item of a list.
_LATER_OBJECT = re.compile(rb'(?:[^\r\n]*+(?<![\[,])[\r\n]++){1,3}\{ ?"')
_FIRST_LINE = re.compile(rb"[^\r\n]*")
_START_BYTES = 1 << 16


def read_rows(content: Content, reading: Reading, adopt: Adopt) -> Iterator[Rows | list[Post]]:
    if content.workbook:
        from .workbook import read_workbook

        return read_workbook(content.workbook, reading)
    chunks = as_utf8(content.chunks(), reading.options.encoding)
    head = _first_line_at_least(chunks)
    chunks, start = chain([head], chunks), head.lstrip()
    if not start and len(head) <= MAX_LINE_BYTES:
        raise FileError("it is empty. Check that the export finished.")
    is_list, is_object = _LIST.match(start), start.startswith(b"{")
    # The first lines of JSON Lines may be damaged, or a comment.
    if not is_list and (_LATER_OBJECT.match(start[:_START_BYTES]) or (is_object and _starts_with_post(start, reading))):
        return read_json_lines(whole_lines(chunks), reading, adopt)
    if is_list or is_object:
        from .json_document import read_json_document

        return read_json_document(chunks, reading)
    return read_delimited(whole_lines(chunks), reading)


def _first_line_at_least(chunks: Iterator[bytes]) -> bytes:
    head = b""
    for chunk in chunks:
        head += chunk
        start = head.lstrip()
        if b"\n" in start or b"\r" in start or len(head) > MAX_LINE_BYTES or _LIST.match(start):
            break
    return head


def _starts_with_post(start: bytes, reading: Reading) -> bool:
    """False for a document, whose first line is either unfinished or a wrapper around the posts."""
    try:
        record = msgspec.json.decode(_FIRST_LINE.findall(start[: start.find(b"\n") + 1] or start)[0])
    except UNREADABLE:
        return False
    return bool(export_reader(record)) or has_text(record, reading)
