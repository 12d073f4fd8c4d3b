"""Which column holds which field: in the tables that platforms and researchers publish, and in any other."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from . import cells
from .names import COMMON_NAMES, Names, name_key, names
from .options import DateOrder
from .problems import quoted

Columns = dict[str, Sequence[str]]  # field -> one value a row, empty where the row has none


@dataclass(frozen=True)
class Layout:
    names: Names
    marks: str = ""  # the columns by which it is recognised
    platform: str | None = None
    date_order: DateOrder | None = None
    derive: Callable[[Columns], Columns] = field(default=lambda _: {})
    is_export: bool = True  # a post without text is then normal, and not a bad row


class Rows(NamedTuple):
    """What every format is read into."""

    places: Sequence[int]
    columns: Columns
    layout: Layout


def _date_with_clock(columns: Columns) -> Columns:
    if "clock" not in columns or "created_at" not in columns:
        return {}
    pairs = zip(columns["created_at"], columns["clock"], strict=True)
    return {"created_at": [f"{day} {clock}" if ":" in clock and ":" not in day else day for day, clock in pairs]}


def _repost_if_shared(columns: Columns) -> Columns:
    if "repost_of" not in columns:
        return {}
    return {"is_repost": [str(bool(cells.name(shared))) for shared in columns["repost_of"]]}


COMMON = Layout(COMMON_NAMES, derive=_date_with_clock, is_export=False)

_CROWDTANGLE = {"id": "url", "url": "url", "created_at": "post_created"}
_PUBLISHED = [
    # FiveThirtyEight. Its numeric author ids went through a spreadsheet, so the handle is the identity.
    Layout(
        names(text="content", id="tweet_id", author="author", handle="author", created_at="publish_date")
        | names(lang="language", url="article_url", is_repost="retweet", links="tco1_step1", label="account_category"),
        marks="external_author_id author content",
        platform="x",
        date_order="mdy",
    ),
    # Twitter's information-operations archive.
    Layout(
        names(text="tweet_text", id="tweetid", author="userid", handle="user_screen_name", created_at="tweet_time")
        | names(lang="tweet_language", is_repost="is_retweet", repost_of="retweet_tweetid")
        | names(reply_to="in_reply_to_tweetid", links="urls"),
        marks="tweetid userid tweet_text tweet_time",
        platform="x",
    ),
    # Meta Content Library.
    Layout(
        names(text="text", id="id", author="post_owner.id", handle="post_owner.username", channel="surface.name")
        | names(created_at="creation_time", lang="lang", url="mcl_url", repost_of="shared_post_id")
        | names(links="link_attachment.link"),
        marks="post_owner.id creation_time",
        platform="facebook",
        derive=_repost_if_shared,
    ),
    # CrowdTangle's groups. `Facebook Id` is the group's, and the members who post are not named.
    Layout(
        names(text="message", channel="group_name", links="link", **_CROWDTANGLE),
        marks="group_name facebook_id post_created",
        platform="facebook",
    ),
    # CrowdTangle's pages.
    Layout(
        names(text="message", author="facebook_id", handle="user_name", channel="page_name", links="link")
        | names(**_CROWDTANGLE),
        marks="facebook_id post_created",
        platform="facebook",
    ),
    # CrowdTangle's Instagram accounts.
    Layout(
        names(text="description", author="user_name", handle="user_name", **_CROWDTANGLE),
        marks="account user_name post_created description",
        platform="instagram",
    ),
]


class Match(NamedTuple):
    layout: Layout
    found: dict[str, list[int]]  # field -> the header's columns that may hold it, the surest first


def match(header: Sequence[str], chosen: Mapping[str, str], layout: Layout | None = None) -> Match:
    """Finds the fields in a header. `chosen` is --columns."""
    positions: dict[str, list[int]] = {}
    for position, name in enumerate(header):
        positions.setdefault(name_key(name), []).append(position)
    published = (each for each in _PUBLISHED if all(name_key(mark) in positions for mark in each.marks.split()))
    layout = layout or next(published, COMMON)
    # An analyst may have added labels to an export.
    known = layout.names | {"label": ["label", *layout.names.get("label", COMMON_NAMES["label"])]}
    taken = {name_key(name) for name in chosen.values()}
    wanted = {field: [key for key in dict.fromkeys(keys) if key not in taken] for field, keys in known.items()}
    wanted |= {field: [name_key(name)] if name else [] for field, name in chosen.items()}
    found = {field: [at for key in keys for at in positions.get(key, [])] for field, keys in wanted.items()}
    return Match(layout, {field: columns for field, columns in found.items() if columns})


def listed(header: Sequence[str]) -> str:
    named = [quoted(name) for name in header if name.strip()]
    return ", ".join(named[:40]) + (", …" if len(named) > 40 else "") or "its columns"
