"""Files of every format."""

import bz2
import gzip
import io
import lzma
import zipfile
from contextlib import suppress
from datetime import datetime
from tempfile import NamedTemporaryFile

import msgspec
import openpyxl
import zstandard

from trollwatch.connectors.files import FileOptions
from trollwatch.connectors.files.reader import FileReader
from trollwatch.connectors.post import Post
from trollwatch.connectors.source import SourceError

from .mutation import Target, as_json, changed, mutate_json, mutate_text

_TABLES = [
    b"id,author,date,time,text,retweet,links,op\n"
    b'1,a,31.01.2024,18:30,"One, ""two""\nthree",0,a.b,\n2,b,45000,,Four,1,,edit\n',
    "Звіт\r\n\r\nАвтор;Дата;Текст\r\n1.234E+03;1 січня 2024 р.;Один\r\n1,234;1706725800;Два\r\n".encode(),
    b'text\tuser\thandle\tcreated\n"One\t9.06E+17\th\tJan 5 2024 6:30 PM EST\nTwo\t5\th\t2024-01-31 18:30\n',
    "text,author\nОдин,a\nДва,b\n".encode("utf-16"),
]
_OWN = {
    "id": "1",
    "author": "a",
    "text": "Words",
    "created_at": "2024-01-31T18:30:00Z",
    "links": ["a.b"],
    "op": "create",
}
_FOREIGN = {"post_id": 1, "user": {"id": 5, "name": "a"}, "body": "Words", "date": 1706725800.5, "retweet": True}
_TWEET = {"id": "2", "author_id": "7", "text": "RT", "referenced_tweets": [{"type": "retweeted", "id": "1"}]}
_EXPORTS = [
    {"data": [_TWEET], "includes": {"users": [{"id": "7", "username": "a"}], "tweets": [{"id": "1", "text": "All"}]}},
    {"id_str": "2", "full_text": "Words", "user": {"id_str": "7"}, "entities": {"urls": [{"url": "a.b"}]}},
    {
        "id": "a",
        "author": "a",
        "subreddit": "n",
        "created_utc": 1706725800,
        "title": "T",
        "selftext": "S",
        "url": "a.b",
    },
]
_MESSAGE = {"id": 2, "from_id": "user5", "text": ["A", {"type": "link", "text": "a.b"}], "reply_to_message_id": 1}
_CHAT = {"name": "C", "type": "public_supergroup", "id": 123, "messages": [_MESSAGE, _MESSAGE | {"date_unixtime": "9"}]}
_LINES = [b"\n".join(as_json(*[record] * 3)) for record in (_OWN, _FOREIGN, *_EXPORTS)]
_DOCUMENTS = as_json([_OWN, _OWN, _FOREIGN], {"posts": [_FOREIGN] * 3}, _CHAT, {"chats": {"list": [_CHAT]}}, _EXPORTS)


def _check(data):
    """The file is refused in words, or gives posts that a worker would accept. Returns the count of its rows."""
    with NamedTemporaryFile() as file, suppress(SourceError):
        file.write(data)
        file.flush()
        reader = FileReader(file.name, Post, FileOptions(), None)
        posts = [post for batch in reader.batches() for post in batch]
        assert len(msgspec.json.decode(msgspec.json.encode(posts), type=list[Post])) == reader.problems.good
        return reader.problems.good + reader.problems.bad + reader.problems.wordless
    return None


def _check_between_good_lines(line):
    """Whatever a line holds, it costs no other and is counted."""
    good, lines = as_json(_OWN)[0], [each for each in line.splitlines() if each.strip()][:3]
    if b"includes" not in line:  # a twarc response holds any number of posts
        assert _check(b"\n".join([good, good, *lines, good])) == 3 + len(lines)


def _zipped(parts):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(zipfile.ZipInfo(name), content)
    return file.getvalue()


def _workbooks():
    book = openpyxl.Workbook()
    for row in ["id", "author", "date", "text"], [1, "a", datetime(2024, 1, 31), "One_x000D_"], [2.5, True, 9, "Two"]:
        book.active.append(row)
    book.save(file := io.BytesIO())
    return [file.getvalue()]


def _mutate_workbook(data, chance):
    with zipfile.ZipFile(io.BytesIO(data or _workbooks()[0])) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    name = chance.choice([*parts, *["xl/worksheets/sheet1.xml"] * 20])
    return _zipped(parts | {name: mutate_text(parts[name], chance)})


def _packed():
    packers = gzip.compress, bz2.compress, lzma.compress, zstandard.compress, lambda data: _zipped({"a.csv": data})
    return [pack(_TABLES[0]) for pack in packers]


def _mutate_bytes(data, chance):
    mutant = changed(data, chance)
    return mutant if isinstance(mutant, bytes) else mutate_text(data, chance)


TARGETS = {
    "csv": Target(_TABLES.copy, mutate_text, _check),
    "json-lines": Target(_LINES.copy, mutate_json, _check),
    "json-line": Target(lambda: as_json(_OWN, _FOREIGN, *_EXPORTS[1:]), mutate_json, _check_between_good_lines),
    "json": Target(_DOCUMENTS.copy, mutate_json, _check),
    "xlsx": Target(_workbooks, _mutate_workbook, _check),
    "compressed": Target(_packed, _mutate_bytes, _check),
}
