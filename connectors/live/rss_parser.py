"""Parses a feed in a process of its own, with limits on time and memory.

feedparser expands entities without bound and takes quadratic time on several kinds of markup, some of it in regular
expressions that no thread can interrupt.
"""

import re
import resource
import subprocess
import sys
from contextlib import suppress
from io import BytesIO

import msgspec

from ..post import Post
from .posts import MALFORMED
from .rss_entries import post_of

MAX_ENTRIES = 5_000
MAX_CPU_SECONDS, MAX_MEMORY_MB = 20, 500
_REFERENCE = re.compile(rb"&#(?:x([0-9a-f]+)|([0-9]+));", re.IGNORECASE)


class Feed(msgspec.Struct):
    is_feed: bool = False
    entries: list[Post | str] = []  # oldest first. A malformed one is the reason why
    is_cut: bool = False
    failure: str | None = None


def parse_apart(body: bytes, content_type: str, site: str) -> Feed:
    command = [sys.executable, "-P", "-m", __name__, str(MAX_CPU_SECONDS)]
    done = subprocess.run(command, input=msgspec.msgpack.encode((body, content_type, site)), capture_output=True)
    if done.returncode:
        return Feed(failure=f"it takes more than {MAX_CPU_SECONDS} s or {MAX_MEMORY_MB} MB")
    return msgspec.json.decode(done.stdout, type=Feed)


def parse(body: bytes, content_type: str, site: str) -> Feed:
    import feedparser

    try:
        # Given plain bytes, feedparser would try them as a file's name. The HTML is reduced to text later.
        parsed = feedparser.parse(
            BytesIO(_REFERENCE.sub(_possible_character, body)),
            response_headers={"content-type": content_type},
            sanitize_html=False,
            resolve_relative_uris=False,
        )
    except MemoryError:
        raise
    except Exception as error:  # on odd markup, feedparser fails in many ways
        return Feed(failure=ascii(error))
    feed = Feed(bool(parsed.get("version") or parsed.entries), is_cut=len(parsed.entries) > MAX_ENTRIES)
    for entry in reversed(parsed.entries[:MAX_ENTRIES]):  # feeds list the newest first
        try:
            feed.entries.append(post_of(entry, site, parsed.feed.get("language")))  # pyright: ignore
        except MALFORMED as error:
            feed.entries.append(ascii(error))
    return feed


def _possible_character(reference: re.Match[bytes]) -> bytes:
    """One reference to half an emoji, or to no character at all, would make feedparser refuse the whole feed."""
    digits = (reference[1] or reference[2]).lstrip(b"0")[:9] or b"0"
    code = int(digits, 16 if reference[1] else 10)
    return b"&#xFFFD;" if 0xD800 <= code <= 0xDFFF or code > sys.maxunicode else reference[0]


if __name__ == "__main__":
    for kind, limit in (resource.RLIMIT_CPU, int(sys.argv[1])), (resource.RLIMIT_AS, MAX_MEMORY_MB << 20):
        with suppress(ValueError):  # a lower limit is set already, or the system has no such limit
            resource.setrlimit(kind, (limit, limit))
    sys.stdout.buffer.write(msgspec.json.encode(parse(*msgspec.msgpack.decode(sys.stdin.buffer.read()))))
