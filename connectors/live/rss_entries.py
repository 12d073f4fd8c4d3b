"""The entries of an RSS or Atom feed as posts."""

from datetime import UTC, datetime
from typing import Any

import xxhash

from ..post import Post
from .markup import text_and_links
from .posts import fitted, own_author

# What blogs and forums call a writer who gave no name.
_NOBODY = {"", "anonymous", "anon", "guest", "unknown", "deleted", "[deleted]", "анонім", "аноним", "гість", "гость"}
_NOBODY |= {"анонімний", "анонимный", "анонімно", "анонимно", "noreply@blogger.com"}


def post_of(entry: Any, site: str, language: str | None) -> Post:
    """`entry` is feedparser's. Names and bare ids mean something on one `site` only, so they are marked with it."""
    try:
        return _post_of(entry, site, language)
    except (AttributeError, LookupError, TypeError) as error:
        # feedparser files an unknown element under its name, even over a key of its own.
        raise ValueError(f"an entry has a misplaced element ({error})") from None


def _post_of(entry: Any, site: str, language: str | None) -> Post:
    body, links = _words(entry.get("content", [None])[0] or entry.get("summary_detail"))
    # A title is often the thread's or "Comment by…", so it stands in only for a missing body.
    text = body or _words(entry.get("title_detail"))[0]
    key = entry.get("id") or entry.get("link") or xxhash.xxh3_64_hexdigest(f"{entry.get('author')}\n{text}".encode())
    id = key if site in key else f"{site}/{key}"
    name = (entry.get("author_detail", {}).get("name") or entry.get("author", "")).strip()
    named = name.casefold() not in _NOBODY
    time = entry.get("published_parsed") or dict.get(entry, "updated_parsed")  # `entry.get` warns for this key
    return fitted(
        Post(
            id,
            f"{name}@{site}" if named else own_author(id),
            text,
            handle=name if named else None,
            channel=site,
            created_at=datetime(*time[:6], tzinfo=UTC) if time else None,
            lang=language,
            url=entry.get("link"),
            links=links,
        )
    )


def _words(detail: Any) -> tuple[str, list[str]]:
    if not detail:
        return "", []
    return (detail.value.strip(), []) if detail.type == "text/plain" else text_and_links(detail.value)
