"""A file's posts, gathered by author."""

from collections import Counter, defaultdict
from itertools import chain
from pathlib import Path

from ..connectors.files import FileOptions, read_posts
from ..connectors.post import Post
from .file_options import reading


def read_all(path: Path, options: FileOptions) -> list[Post]:
    with reading() as report:
        return list(chain.from_iterable(read_posts(path, options, report)))


def texts_by_author(posts: list[Post]) -> dict[str, list[str]]:
    """What each author wrote, without reposts. An id that is in use on two platforms becomes `platform:id`."""
    texts: dict[tuple[str | None, str], list[str]] = defaultdict(list)
    for post in posts:
        own = texts[post.platform, post.author]
        if post.op == "create" and not post.is_repost and not post.repost_of:
            own.append(post.text)
    uses = Counter(author for _, author in texts)
    return {
        f"{platform}:{name}" if platform and uses[name] > 1 else name: own for (platform, name), own in texts.items()
    }
