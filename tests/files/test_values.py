"""Ids, dates and labels."""

import json
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from trollwatch.connectors.files import FileSource
from trollwatch.connectors.files.ids import are_exact, exact_id
from trollwatch.connectors.source import SourceError


def column(name, *cells):
    return f"text\t{name}\n" + "".join(f"post {at}\t{cell}\n" for at, cell in enumerate(cells))


def json_column(name, *values):
    records = ({"id": f"p{at}", "author": "a", "text": "post", name: value} for at, value in enumerate(values))
    return "\n".join(map(json.dumps, records))


@pytest.mark.parametrize("same", ["007", "905874659358453761", "12e45678", "1.10", "10.0.0.1", "+380501234567"])
def test_ids_stay_text(same, read):
    assert read(column("author", same))[0].author == same


@pytest.mark.parametrize("written", ["1234", " 1234 ", "1234.0", "1.234E+03", "1,234E+03", "1,234", "1\xa0234"])
def test_a_whole_number_is_one_id_however_it_is_formatted(written, read, notes):
    assert read(column("author", written))[0].author == "1234"
    assert notes.lines == []


def test_a_negative_id_keeps_its_sign(read):
    assert read(column("author", "-1001234567891.0"))[0].author == "-1001234567891"


def test_json_numbers_become_exact_ids(read):
    assert [post.id for post in read(json_column("id", 2**70 + 1, 12.0))] == [str(2**70 + 1), "12"]


@pytest.mark.parametrize("saved", [column, json_column])
@pytest.mark.parametrize(
    "rounded",
    ["9.06E+17", "9,06E+17", "9.06E17", "906000000000000000", "1.23457E+11", "-1.00123E+12", 9.058746593584538e17],
)
@pytest.mark.parametrize("field", ["id", "author"])
def test_rounded_ids_are_reported_and_never_merged(field, rounded, saved, read, notes):
    first, second = read(saved(field, rounded, rounded))
    assert getattr(first, field) != getattr(second, field)
    assert f"in 2 rows the {field} was rounded by a spreadsheet" in notes


def test_a_handle_stands_in_for_a_rounded_author(read):
    posts = read("user_id,handle,text\n9.06E+17,ann,a\n9.06E+17,bob,b\n9.06E+17,ann,c\n")
    assert [post.author for post in posts] == ["ann", "bob", "ann"]


@pytest.mark.parametrize("saved", [column, json_column])
@pytest.mark.parametrize("nobody", ["", "n/a", "NaN", "#REF!", "[deleted]"])
def test_rows_without_an_author_are_never_merged(nobody, saved, read):
    assert len({post.author for post in read(saved("author", nobody, nobody, "ann"))}) == 3


def test_made_up_names_are_stable_and_differ_between_files(read):
    posts = read("text\none\nsame\nsame\n")
    assert len({post.id for post in posts}) == len({post.author for post in posts}) == 3
    assert read("A title\n\ntext\none\nsame\nsame\nmore\n")[:3] == posts
    assert read("text\nй\n")[0].author == read("text\nи\u0306\n")[0].author
    assert {post.author for post in read("text\nother\nsame\nsame\n")}.isdisjoint(post.author for post in posts)


@settings(max_examples=300)
@given(
    st.lists(
        st.sampled_from(["1", "000", "0" * 10, "123456", ".", "0", ",", "E+", "E", "-", " ", "\xa0", "nan", "и\u0306"]),
        max_size=5,
    )
)
def test_the_quick_check_of_ids_misses_no_change(parts):
    cell = "".join(parts)
    assert not are_exact([cell]) or exact_id(cell) == cell


@pytest.mark.parametrize(
    "written",
    [
        *["2024-01-31T18:30:00Z", "2024-01-31T20:30:00+02:00", "2024-01-31 18:30:00", "2024-01-31 18:30"],
        *["31.01.2024 18:30", "31/01/2024, 18:30", "1/31/24 6:30 PM", "2024/01/31 18:30", "20240131183000"],
        *["31 Jan 2024 18:30", "31 січня 2024 р. 18:30", "Wed Jan 31 18:30:00 +0000 2024", "2024-01-31 13:30:00 EST"],
        *["31.01.2024 20:30:00 UTC+02:00", "Wed Jan 31 2024 20:30:00 GMT+0200", "2024-01-31 13:30 GMT-5"],
        *["1706725800", "1706725800000", "45322.7708333333", "45322,7708333333"],
    ],
)
def test_dates_in_any_spelling(written, read):
    assert read(column("date", written))[0].created_at == datetime(2024, 1, 31, 18, 30, tzinfo=UTC)


@pytest.mark.parametrize("written", ["2024-01-31 18:30 +9900", "Jan 31 2024 18:30 +99:00"])
def test_an_impossible_zone_costs_only_the_time(written, read, notes):
    assert read(column("date", written))[0].created_at is None
    assert "is not a date" in notes


def test_an_ambiguous_date_leaves_the_posts_without_times(read, notes, small_chunks):
    posts = read(column("date", *["01/02/2024"] * 5, *["13/02/2024"] * 5))
    assert [post.created_at for post in posts] == [None] * 10
    [note] = notes.lines
    assert "line 2: the date '01/02/2024'" in note and "--date-order" in note


def test_an_ambiguous_date_stops_posts_from_being_stored(save):
    with pytest.raises(SourceError, match=r"line 3: the date '01/02/2024'.*--date-order"):
        next(FileSource(save(column("date", "01/01/2024", "01/02/2024"))).batches(None))


def test_the_order_of_day_and_month_is_given_or_evident(read):
    assert read(column("date", "01/02/2024"), date_order="dmy")[0].created_at.month == 2
    assert read(column("date", "01/02/2024"), date_order="mdy")[0].created_at.month == 1
    assert read(column("date", "01/02/2024", "13/02/2024"))[0].created_at.month == 2
    assert read(column("date", "01/02/2024", "01/13/2024"))[0].created_at.month == 1
    assert read(column("date", "01.02.2024 9:05"))[0].created_at == datetime(2024, 2, 1, 9, 5, tzinfo=UTC)


@pytest.mark.parametrize("saved", [column, json_column])
@pytest.mark.parametrize(
    "written",
    ["yesterday", "18:30", "31.02.2024", "99/99/2024", "0001-01-01T00:00:00Z", "2024-01-31 18:30 XYZ", "9" * 40],
)
def test_a_post_outlives_its_unreadable_date(written, saved, read, notes):
    assert read(saved("created_at", written))[0].created_at is None
    assert f"{written!r} is not a date" in notes


def test_flags_languages_and_links(read, notes):
    posts = read("text;Репост;Мова;urls\na;ТАК;Ukrainian;['https://a.example', 'b.example/c']\nb;0;ru;[]\nc;maybe;;\n")
    assert [(post.is_repost, post.lang, post.links) for post in posts] == [
        (True, "uk", ["https://a.example", "b.example/c"]),
        (False, "ru", None),
        (None, None, None),
    ]
    assert "line 4: the is_repost 'maybe'" in notes


def test_a_feed_written_in_a_file_is_not_believed(read):
    assert read(json_column("feed", "live:bluesky"))[0].feed is None


def test_a_deletion_needs_no_text(read):
    assert read('{"id": "1", "author": "a", "text": "", "op": "delete"}')[0].op == "delete"


@pytest.mark.parametrize("saved", [column, json_column])
def test_labels_are_tidied_and_controls_renamed(saved, read, notes):
    posts = read(saved("label", "Troll", " troll. ", "Human", "", "Ordinary"), labelled=True, ordinary="human")
    assert [post.label for post in posts] == ["Troll", "Troll", "ordinary", "ordinary"]
    assert "'Troll' and 'troll' are read as one" in notes
    assert "it has no label" in notes


def test_numbers_as_labels(read):
    assert [post.label for post in read(json_column("label", 0, 1.0), labelled=True, ordinary="0")] == ["ordinary", "1"]


@pytest.mark.parametrize("saved", [column, json_column])
def test_a_labelled_file_needs_a_label_column(saved, read):
    with pytest.raises(SourceError, match=r"no label column among .*'kind'.*--columns label="):
        read(saved("kind", "troll"), labelled=True)
