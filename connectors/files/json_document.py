"""One JSON document with a list of posts in it, streamed."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

import ijson

from .layouts import Rows
from .problems import FileError
from .reading import Reading
from .records import MAX_DEPTH, Records
from .text import LINE_LIMIT, MAX_LINE_BYTES, NOT_UTF8

_LIST_KEYS = "messages", "posts", "comments", "tweets", "data", "items", "records", "results", "rows"
# The keys that lead to a list of posts. None stands for any item of a list.
_LIST_PATHS = {
    (),
    *((key,) for key in _LIST_KEYS),
    *((chats, "list", None, "messages") for chats in ("chats", "left_chats")),
}
_EVENT_BYTES = 1 << 16  # a whole chunk's events would take far more memory than its text
# ijson 3.6 crashes the process on an integer that is too long for Python's `int`.
_MAX_DIGITS = 4_000
_DIGITS_AS_ZEROS = bytes.maketrans(b"123456789", b"0" * 9)
_TOO_MANY_DIGITS = f"it has {_MAX_DIGITS:,} digits in a row. Remove them, or save the posts as JSON Lines."


def read_json_document(chunks: Iterable[bytes], reading: Reading) -> Iterator[Rows]:
    reading.problems.unit = "record"
    records, builder = Records(reading), _Builder()
    events: Any = ijson.sendable_list()
    parser: Any = ijson.basic_parse_coro(events, multiple_values=True)
    count, held, digits = 0, 0, b""
    for chunk in chain(filter(None, chunks), [b""]):  # empty bytes end the document
        found: list[Any] = []
        for start in range(0, len(chunk) or 1, _EVENT_BYTES):
            text = chunk[start : start + _EVENT_BYTES]
            digits = digits[-_MAX_DIGITS:] + text.translate(_DIGITS_AS_ZEROS)
            failure = _TOO_MANY_DIGITS if b"0" * _MAX_DIGITS in digits else _send(parser, text)
            found += builder.records(events)
            events.clear()
            if failure:
                raise FileError(f"after record {count + len(found):,}, {failure}")
        held = 0 if found else held + len(chunk)
        if held > MAX_LINE_BYTES:
            raise FileError(f"{LINE_LIMIT} of its JSON hold no whole post. Save the posts as a list or as JSON Lines.")
        yield from records.rows(range(count + 1, count + 1 + len(found)), found)
        count += len(found)


def _send(parser: Any, text: bytes) -> str | None:
    """Returns what is wrong with the text, if anything."""
    try:
        parser.send(text) if text else parser.close()
    except (ijson.JSONError, ValueError, ArithmeticError) as error:
        if "UTF8" in str(error):
            return NOT_UTF8
        reason = str(error).partition("\n")[0]
        return f"its JSON is broken or cut short ({reason}). Mend it there, or export it again."
    return None


class _Builder:
    """Builds the document from the parser's events, but hands over the items of a list of posts and forgets them."""

    def __init__(self) -> None:
        self._open: list[Any] = []  # the objects and lists around the parser, outermost first
        self._path: list[str | None] = []  # the key being filled in each
        self._posts: list[Any] | None = None
        self._had_list = False

    def records(self, events: Iterable[tuple[str, Any]]) -> Iterator[Any]:
        around, path = self._open, self._path
        for event, value in events:
            if event == "map_key":
                path[-1] = value
                continue
            if event == "start_map" or event == "start_array":
                self._start({} if event == "start_map" else [])
                continue
            if event == "end_map" or event == "end_array":
                value = around.pop()
                path.pop()
            if not around:
                # A post may stand alone, as `jq` prints it.
                if not self._had_list or (isinstance(value, dict) and "text" in value):
                    yield value
                self._had_list = False
            elif path[-1] is not None:
                around[-1][path[-1]] = value
            elif around[-1] is self._posts:
                yield self._with_chat(value)
            else:
                around[-1].append(value)

    def _start(self, container: dict[str, Any] | list[Any]) -> None:
        if len(self._open) >= MAX_DEPTH:
            raise FileError(f"its JSON is nested over {MAX_DEPTH} deep. Save the posts as a list or as JSON Lines.")
        if isinstance(container, list) and tuple(self._path) in _LIST_PATHS:
            self._posts, self._had_list = container, True
        self._open.append(container)
        self._path.append(None)

    def _with_chat(self, record: Any) -> Any:
        """Telegram names the chat once, above its messages."""
        if (
            self._path[-2:] == ["messages", None]
            and isinstance(record, dict)
            and self._open[-2].keys() >= {"type", "id"}
        ):
            record["telegram_chat"] = self._open[-2]
        return record
