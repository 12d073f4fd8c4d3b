"""Bad rows, and input past the limits."""

import gzip
import io
import json
import zipfile

import pytest

from trollwatch.connectors.files import FileOptions, read_posts
from trollwatch.connectors.post import MAX_NAME_CHARACTERS, MAX_TEXT_CHARACTERS
from trollwatch.connectors.source import SourceError

GOOD = b'{"id": "1", "author": "a", "text": "fine"}\n'


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b'{"text": "cut', "truncated"),
        (b"[1, 2]", "not a JSON object"),
        (b'{"id": "2", "text": null}', "no text"),
        (b'{"text": "\xff"}', "--encoding"),
        (b'{"text": "x", "op": "explode"}', "its op does not fit"),
        (b'{"text": "x", "extra": ' + b"[" * 100_000, "nested too deeply"),
        (json.dumps({"text": "x" * (MAX_TEXT_CHARACTERS + 1)}).encode(), "its text does not fit"),
        (json.dumps({"text": "x", "author": "a" * (MAX_NAME_CHARACTERS + 1)}).encode(), "its author does not fit"),
        (b'{"id_str": "1", "user": 7, "text": "x"}', "not as the platform exports it"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_json_line_is_named_and_counted(line, cause, read, notes):
    assert len(read(GOOD + b"\n" + line + b"\n" + GOOD)) == 2
    assert "skipped line 3: " in notes.lines[0] and cause in notes.lines[0]
    assert "skipped 1 of 3 rows" in notes


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b"b,one,two", "cells number 3"),
        (b"b", "cells number 1"),
        (b"b,", "no text"),
        (b"b,caf\xe9", "--encoding"),
        (b'b,"never closed', "a quote is out of place"),
    ],
)
def test_a_bad_csv_row_is_named_and_costs_no_other(line, cause, read, notes, small_chunks):
    posts = read(b'author,text\na,"two\nlines"\n' + line + b'\nc,after\nd,"quoted, too"\n')
    assert [post.author for post in posts] == ["a", "c", "d"]
    assert "skipped line 4: " in notes.lines[0] and cause in notes.lines[0]


def test_lines_are_counted_across_blocks(read, notes, small_chunks):
    read(GOOD * 50 + b"\n" * 80 + b"oops\n")
    assert "skipped line 131: " in notes


def test_only_the_first_bad_rows_are_named(read, notes):
    assert len(read((GOOD * 2 + b"oops\n") * 100)) == 200
    assert len(notes.lines) == 11
    assert "skipped 100 of 300 rows" in notes


@pytest.mark.parametrize("copies", [1, 100_000])
def test_a_mostly_bad_file_fails_before_giving_a_post(copies, save):
    with pytest.raises(SourceError, match=r"most rows are bad .* The first is line 2: JSON is malformed"):
        next(read_posts(save((GOOD + b"oops\n" * 2) * copies)))


@pytest.mark.parametrize(
    ("start", "filler", "cause"),
    [
        (GOOD * 2, b"x", "longer than 16 MB"),
        (b"", b"x", "longer than 16 MB"),
        (b'[{"text": "', b"x", "16 MB of its JSON hold no whole post"),
        (b"", b"[", "nested over 100 deep"),
        (b"", b" ", "longer than 16 MB"),
    ],
)
def test_endless_input_is_refused(start, filler, cause, read):
    with pytest.raises(SourceError, match=cause):
        read(start + filler * (18 << 20))


@pytest.mark.parametrize("start", [GOOD * 2, b"text\nfine\n"])
def test_a_decompression_bomb_is_refused(start, read):
    with pytest.raises(SourceError, match="over 500 times its size"):
        read(gzip.compress(start) + gzip.compress(b"\n" * (4 << 20)) * 250)


def test_a_workbook_bomb_is_refused(read):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("[Content_Types].xml", "")
        archive.writestr("xl/sharedStrings.xml", b" " * (20 << 20))
    with pytest.raises(SourceError, match="over 500 times its size"):
        read(file.getvalue())


@pytest.mark.parametrize(
    ("options", "cause"), [({"columns": {"txet": "a"}}, "no field 'txet'"), ({"encoding": "zip"}, "'zip' is unknown")]
)
def test_wrong_options_are_explained(options, cause):
    with pytest.raises(SourceError, match=cause):
        FileOptions(**options)
