"""Small files that could take quadratic time or memory."""

import io
import json
import tracemalloc
import zipfile

import pytest

from trollwatch.connectors.source import SourceError

pytestmark = pytest.mark.timeout(20)
ACCENTS = "a" + "\u0301\u0316" * 49_000  # out of Unicode's order


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


@pytest.fixture
def peak_megabytes():
    tracemalloc.start()
    yield lambda: tracemalloc.get_traced_memory()[1] >> 20
    tracemalloc.stop()


def test_a_long_run_of_accents_is_read_in_any_place(read, notes):
    usable = [{"text": ACCENTS, f"{n}{ACCENTS}": 1, "label": "a"} for n in range(5)]
    too_long = [{"text": "x", "id": ACCENTS * 5, "label": ACCENTS * 5}]
    assert [post.text for post in read(lines(*usable, *too_long), labelled=True)] == [ACCENTS] * 5
    assert "its id does not fit" in notes


@pytest.mark.parametrize("row", ['a","b\n', 'a"\t"b\n'])
def test_row_after_row_with_an_open_quote_is_refused(row, read):
    with pytest.raises(SourceError, match="leaves a quote open"):
        read(f"text{row[2]}author\n" + f"a{row[2]}b\n" * 100 + row.replace("a", "a" * 50) * 15_000)


def test_a_long_key_is_not_copied_for_every_key_under_it(read, peak_megabytes):
    [post] = read(lines({"text": "x", "k" * 100_000: dict.fromkeys(range(2_000)), "user": {"id": "7"}}))
    assert post.author == "7" and peak_megabytes() < 20


def test_endless_spellings_of_a_field_are_refused(read):
    with pytest.raises(SourceError, match="over 50 different keys name the text"):
        read(lines(*({"text" + "_" * count: "x"} for count in range(51))))


def test_retweets_share_their_original_and_a_page_is_bounded(read, notes, peak_megabytes):
    def page(count):
        retweet = {"author_id": "7", "text": "RT", "referenced_tweets": [{"type": "retweeted", "id": "o"}]}
        original = {"id": "o", "text": "&amp;" + "x" * 90_000}
        return {"data": [retweet | {"id": str(n)} for n in range(count)], "includes": {"tweets": [original]}}

    assert [post.text for post in read(lines(page(1_000), page(1_001)))].count("&" + "x" * 90_000) == 1_000
    assert "over 1,000 tweets" in notes and peak_megabytes() < 20


@pytest.mark.parametrize(
    ("method", "parts", "cause"),
    [
        (zipfile.ZIP_BZIP2, 1, "other than Deflate"),
        (zipfile.ZIP_LZMA, 1, "other than Deflate"),
        (zipfile.ZIP_DEFLATED, 20, "over 500 times its size"),
    ],
)
def test_a_zip_without_a_bound_is_refused(method, parts, cause, read):
    with zipfile.ZipFile(file := io.BytesIO(), "w", method) as archive:
        for number in range(parts):
            archive.writestr(str(number), b" " * (1 << 20))
    with pytest.raises(SourceError, match=cause):
        read(file.getvalue())
