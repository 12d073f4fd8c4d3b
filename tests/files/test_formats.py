"""The same posts, however the file was saved."""

import bz2
import csv
import gzip
import io
import json
import lzma
import zipfile
from datetime import UTC, datetime

import msgspec
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from xopen import xopen

from trollwatch.connectors.files import read_posts
from trollwatch.connectors.post import Post
from trollwatch.connectors.source import SourceError

HEADER = ["id", "author", "text", "created_at"]
ROWS = [
    ["1", "Олена", 'Привіт, "світе"; як справи?', "2024-01-31 18:30:00"],
    ["905874659358453761", "bob", "two\nlines", "2024-02-01 09:05:00"],
]
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
POSTS = [Post(*row[:3], created_at=datetime.fromisoformat(row[3]).replace(tzinfo=UTC)) for row in ROWS]


def table(rows=(HEADER, *ROWS), **dialect):
    csv.writer(text := io.StringIO(), **dialect).writerows(rows)
    return text.getvalue()


def lines(records=RECORDS, end="\n"):
    return "".join(json.dumps(record, ensure_ascii=False) + end for record in records)


def workbook(**sheets):
    book = openpyxl.Workbook(write_only=True)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def zipped(members):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


SAVED = {
    "csv": table(),
    "semicolons": table(delimiter=";"),
    "tabs": table(delimiter="\t"),
    "pipes": table(delimiter="|"),
    "all quoted": table(quoting=csv.QUOTE_ALL),
    "spaces after separators": table(quoting=csv.QUOTE_ALL).replace('","', '", "'),
    "old Mac line ends": table(quoting=csv.QUOTE_ALL, lineterminator="\r"),
    "no final line end": table().rstrip(),
    "byte-order mark": table().encode("utf-8-sig"),
    "Excel's Unicode text": table(delimiter="\t").encode("utf-16"),
    "title": "sep=;\nExported; 2024\n\n" + table(delimiter=";"),
    "empty rows": table([HEADER, [], ROWS[0], [""] * 4, ["  "], ROWS[1], [""] * 9]),
    "trailing separator": table([HEADER, *([*row, ""] for row in ROWS)]),
    "two exports joined": table([HEADER, ROWS[0], HEADER, ROWS[1]]),
    "other names": table([["Post ID ", "USER", "Message", "Date"], *ROWS]),
    "Ukrainian names": table([["Ідентифікатор", "Автор", "Текст допису", "Дата і час"], *ROWS]),
    "date and time apart": table([[*HEADER[:3], "Дата", "Час"], *([*row[:3], *row[3].split()] for row in ROWS)]),
    "other order": table([["likes", *reversed(HEADER)], *(["3", *reversed(row)] for row in ROWS)]),
    "json lines": lines(),
    "json lines from Windows": lines(end="\r\n\r\n").encode("utf-16"),
    "json lines with numbers": lines([record | {"id": int(record["id"])} for record in RECORDS]),
    "json lines, nested": lines([{"ID": i, "user": {"id": a}, "body": t, "date": d} for i, a, t, d in ROWS]),
    "json lines of two shapes": lines([RECORDS[0], dict(zip(["id", "user", "body", "date"], ROWS[1], strict=True))]),
    "json list": json.dumps(RECORDS),
    "json list, indented": json.dumps(RECORDS, indent=2),
    "json wrapper": json.dumps({"count": 2, "posts": RECORDS}),
    "json wrapper, a post a line": '{"posts": [\n' + ",\n".join(map(json.dumps, RECORDS)) + "\n]}",
    "json as jq prints it": "\n".join(json.dumps(record, indent=2) for record in RECORDS),
    "gzip": gzip.compress(table().encode()),
    "bzip2": bz2.compress(lines().encode()),
    "xz": lzma.compress(json.dumps(RECORDS).encode()),
    "zip": zipped({"export/posts.csv": table(), "__MACOSX/._posts.csv": ""}),
    "xlsx": workbook(Posts=[HEADER, *ROWS]),
    "xlsx with a title and notes": workbook(
        Notes=[["Collected in January"]],
        Posts=[["Comment"], [], *([None, *row] for row in (HEADER, *ROWS))],
    ),
    "xlsx with typed cells": workbook(Posts=[HEADER, [1, *ROWS[0][1:3], datetime(2024, 1, 31, 18, 30)], ROWS[1]]),
}


@pytest.mark.parametrize("form", SAVED)
def test_every_form_gives_the_same_posts(form, read, notes):
    assert read(SAVED[form]) == POSTS
    assert notes.lines == []


@pytest.mark.parametrize("form", SAVED)
def test_chunk_borders_change_nothing(form, read, small_chunks):
    assert read(SAVED[form]) == POSTS


def test_zstandard(tmp_path):
    with xopen(path := tmp_path / "posts.zst", "wb", threads=0) as file:
        file.write(lines().encode())
    assert list(read_posts(path)) == [POSTS]


@settings(max_examples=60)
@given(st.lists(st.text("ab ї😀,;\t\"'\r\n\\{}", min_size=1), min_size=1, max_size=8), st.sampled_from(",;\t"))
def test_any_text_survives_any_format(read, small_chunks, texts, separator):
    records = [{"id": str(at), "author": "a", "text": text} for at, text in enumerate(texts)]
    posts = [Post(**record) for record in records]
    assert read(table([records[0], *map(dict.values, records)], delimiter=separator)) == posts
    assert read(lines(records)) == posts
    assert read(json.dumps(records)) == posts


def test_a_single_column_may_hold_commas(read):
    assert [post.text for post in read("text\nWell, yes; no\n")] == ["Well, yes; no"]


def test_quotes_in_plain_tsv_are_text(read):
    posts = read('author\ttext\na\t"Hi" he said\nb\t"unclosed\nc\tlast\n')
    assert [post.text for post in posts] == ['"Hi" he said', '"unclosed', "last"]


def test_a_code_page_must_be_named(read):
    saved = table().encode("cp1251")
    with pytest.raises(SourceError, match="--encoding cp1251"):
        read(SAVED["Ukrainian names"].encode("cp1251"))
    assert read(saved, encoding="cp1251") == POSTS
    assert read(lines().encode("cp1251"), encoding="windows-1251") == POSTS


def test_columns_can_be_named(read):
    saved = table([["id", "Хто", "Що", "text"], *ROWS])
    posts = read(saved, columns={"text": "що", "author": "Хто", "created_at": "text"})
    assert posts == POSTS
    nested = read(lines([{"a": {"b": "hello"}, "user": "u"}]), columns={"text": "a.b", "author": ""})
    assert nested[0].text == "hello" and nested[0].author != "u"


@pytest.mark.parametrize(
    "save_as", [lambda header: table([header, header[::-1]]), lambda h: lines([dict.fromkeys(h, "x")])]
)
def test_missing_columns_are_explained(save_as, read, notes):
    with pytest.raises(SourceError, match=r"'who', 'what'.*--columns text="):
        read(save_as(["who", "what"]))
    with pytest.raises(SourceError, match="no column 'woh'"):
        read(save_as(["who", "text"]), columns={"author": "woh"})


def test_a_value_is_not_taken_for_a_column_name(read):
    with pytest.raises(SourceError, match="no text column among 'who', 'kind', 'words'"):
        read("who,kind,words\nann,comment,hello\nbob,post,hi\n")


def test_doubtful_columns_are_pointed_out(read, notes):
    assert read("who,comment,message\na,mine,theirs\n")[0].text == "theirs"
    assert "text from 'message', not 'comment'" in notes
    assert "among 'who', name it with --columns author=" in notes
    with pytest.raises(SourceError, match="two columns are called 'text'"):
        read("text,Text\na,b\n")


def test_a_second_sheet_of_posts_is_pointed_out(read, notes):
    book = workbook(January=[HEADER, ROWS[0]], February=[HEADER, ROWS[1]])
    assert read(book) == POSTS[:1]
    assert "not 'February'. --sheet" in notes
    assert read(book, sheet="february") == POSTS[1:]
    with pytest.raises(SourceError, match="no sheet 'March'"):
        read(book, sheet="March")


def test_workbook_cells_that_excel_changed(read, notes):
    first, second = read(
        workbook(Posts=[["author", "text"], [9.05874659358453e17, "a_x000D_\nb"], [9.05874659358453e17, 7]])
    )
    assert (first.text, second.text) == ("a\r\nb", "7")
    assert first.author != second.author
    assert "row 2: the author '9.05874659358453e+17' was rounded" in notes


def test_a_workbook_keeps_whole_numbers_and_names_the_right_rows(read, notes):
    rows = [[None, 123456789012345, n] if n != 20_000 else [None, 1234567890123456, n] for n in range(5, 25_000)]
    posts = read(workbook(Posts=[[], [], [], [None, "author", "text"], *rows]))
    assert [post.text for post in posts] == [str(n) for n in range(5, 25_000)]
    assert posts[0].author == "123456789012345"
    assert "row 20000: the author '1234567890123456.0' was rounded" in notes


@pytest.mark.parametrize("stray", ["CM1048576", "XFD1048576"])
def test_a_small_workbook_cannot_take_all_memory(stray, read):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["A2"], book.active[stray] = "text", "hello", "x"
    book.save(file := io.BytesIO())
    with pytest.raises(SourceError, match="Delete any stray cell"):
        read(file.getvalue())


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "it is empty"),
        ("id,text\n", "no posts"),
        ("[]", "no posts"),
        (SAVED["gzip"][:-12], "damaged or cut short"),
        (SAVED["xlsx"][:-200], "damaged or cut short"),
        (json.dumps(RECORDS)[:-9], "after record 1, its JSON is broken"),
        (f"[{{}}, {'1' * 5_000}]", "4,000 digits in a row"),
        ("[{}, 1e99999999999999999999]", "its JSON is broken"),
        (json.dumps(RECORDS, ensure_ascii=False).encode("cp1251"), "--encoding"),
        (zipped({"a.csv": "", "b.csv": ""}), "zip of 2 files"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(100), "not CSV, TSV, xlsx"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 40 else "",
)
def test_an_unreadable_file_names_the_cause(content, cause, read):
    with pytest.raises(SourceError, match=f"posts: .*{cause}"):
        read(content)


@settings(max_examples=120)
@given(st.sampled_from(sorted(SAVED)), st.floats(0, 1), st.binary(max_size=3) | st.sampled_from([b'"', b"\n", b"{"]))
def test_damage_is_explained_or_survived(read, form, where, damage):
    saved = SAVED[form].encode() if isinstance(SAVED[form], str) else SAVED[form]
    at = int(where * len(saved))
    try:
        posts = read(saved[:at] + damage + saved[at + 1 :])
    except SourceError as error:
        assert "posts: " in str(error)
    else:
        assert msgspec.json.decode(msgspec.json.encode(posts), type=list[Post]) == posts
