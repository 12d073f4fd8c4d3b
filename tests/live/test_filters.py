import pytest
from hypothesis import given
from hypothesis import strategies as st

from trollwatch.connectors.filters import Filters
from trollwatch.connectors.post import Post


@pytest.mark.parametrize(
    ("filters", "post", "kept"),
    [
        ({"keywords": ["nato"]}, {"text": "#NATO's summit"}, True),
        ({"keywords": ["nato"]}, {"text": "the senator"}, False),
        ({"keywords": ["x", "вибор"]}, {"text": "На ВИБОРАХ"}, True),
        ({"keywords": ["選挙"]}, {"text": "明日は選挙です"}, True),
        ({"keywords": ["a.b"]}, {"text": "axb"}, False),
        ({"languages": ["uk"]}, {"lang": "UK-ua"}, True),
        ({"languages": ["uk"]}, {"lang": "ru"}, False),
        ({"languages": ["uk"]}, {"lang": "und"}, True),
        ({"languages": ["uk"]}, {}, True),
        ({"accounts": ["@Olha"]}, {"handle": "olha"}, True),
        ({"accounts": ["7"]}, {"handle": "olha"}, True),
        ({"accounts": ["olha"]}, {}, False),
        ({"accounts": ["7"], "keywords": ["nato"]}, {"text": "rain"}, False),
        ({"accounts": ["olha"], "keywords": ["nato"]}, {"op": "delete"}, True),
    ],
)
def test_what_filters_keep(filters, post, kept):
    assert Filters(**filters).keep(Post(**{"id": "1", "author": "7", "text": ""} | post)) is kept


@given(st.lists(st.text(min_size=1), min_size=1), st.text())
def test_any_keyword_finds_itself_and_order_does_not_matter(keywords, rest):
    filters = Filters(keywords)
    assert filters.keep(Post("1", "a", f"{rest} {keywords[0]}{rest}"))
    assert filters.fingerprint == Filters(reversed(keywords)).fingerprint != Filters(accounts=keywords).fingerprint
