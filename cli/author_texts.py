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
    """What each author wrote, without reposts."""
    return {
        name: [post.text for post in own if post.op == "create" and not post.is_borrowed]
        for name, own in _posts_by_author(posts).items()
    }


def handles_by_author(posts: list[Post]) -> dict[str, str]:
    """The last handle of each author who has one."""
    named = _posts_by_author(posts) if any(post.handle for post in posts) else {}
    return {name: post.handle for name, own in named.items() for post in own if post.handle}


def _posts_by_author(posts: list[Post]) -> dict[str, list[Post]]:
    """An id that is in use on two platforms becomes `platform:id`."""
    owned: dict[tuple[str | None, str], list[Post]] = defaultdict(list)
    for post in posts:
        owned[post.platform, post.author].append(post)
    uses = Counter(author for _, author in owned)
    return {
        f"{platform}:{name}" if platform and uses[name] > 1 else name: own for (platform, name), own in owned.items()
    }
