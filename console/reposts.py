"""Who reposts whom, in bounded memory and without any text. The core abstains on reposts, so it cannot say."""

import re
import threading
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple, TypeVar

from ..connectors.post import Post
from .entries import Subject

MIN_REPOSTS, MIN_SHARE = 3, 0.5
_CAPACITY, _TARGETS = 200_000, 32
_RETWEET = re.compile(r"RT @([\w.@-]{1,100}):")
# Bluesky and Telegram name the author in the post's id.
_AUTHOR_IN_ID = re.compile(r"(?:at://)?(did:[^/]+|-?\d+)[/:]")
K = TypeVar("K")
V = TypeVar("V")
Key = tuple[str, str]  # platform, and an id


@dataclass(slots=True)
class _Reposter:
    handle: str | None
    targets: Counter[str] = field(default_factory=Counter)  # ids, and handles in lower case


class Amplifier(NamedTuple):
    platform: str | None
    author: str
    handle: str | None
    posts: int
    reposts: int  # of flagged authors
    targets: list[tuple[str, str]]  # their ids and names, most reposted first


class Reposts:
    def __init__(self, capacity: int = _CAPACITY) -> None:
        self._capacity, self._lock = capacity, threading.Lock()
        self._origins: dict[Key, str] = {}  # the authors of recent posts
        self._posts: dict[Key, int] = {}  # per author, the least recently active first
        self._reposters: dict[Key, _Reposter] = {}

    def see(self, posts: list[Post]) -> None:
        with self._lock:
            for post in posts:
                if post.op == "create":
                    self._count(post)
            _trim(self._origins, self._capacity)
            for key in _trim(self._posts, self._capacity):
                self._reposters.pop(key, None)

    def forget(self, erased: Callable[[Subject], bool]) -> None:
        with self._lock:
            gone = {key for key in self._posts if erased(Subject(key[0] or None, key[1]))}
            self._origins = {key: author for key, author in self._origins.items() if (key[0], author) not in gone}
            for key in gone:
                del self._posts[key]
                self._reposters.pop(key, None)

    def amplifiers(self, flagged: Iterable[tuple[str, str, str | None]]) -> list[Amplifier]:
        """The accounts most of whose posts repost these authors, the busiest first."""
        known: dict[Key, tuple[str, str]] = {}
        for platform, author, handle in flagged:
            for name in author, author.lower(), (handle or author).lower().removeprefix("@"):
                known[platform, name] = author, handle or author
        found = []
        with self._lock:
            for (platform, author), reposter in self._reposters.items():
                if (posts := self._posts[platform, author]) < MIN_REPOSTS:
                    continue
                targets = Counter[tuple[str, str]]()
                for name, count in reposter.targets.items():
                    if (target := known.get((platform, name))) and target[0] != author:
                        targets[target] += count
                if (total := targets.total()) >= MIN_REPOSTS and total > MIN_SHARE * posts:
                    ranked = [target for target, _ in targets.most_common()]
                    found.append(Amplifier(platform or None, author, reposter.handle, posts, total, ranked))
        return sorted(found, key=lambda each: each.reposts, reverse=True)

    def _count(self, post: Post) -> None:
        platform = post.platform or ""
        if self._origins.get((platform, post.id)) == post.author:  # sent twice
            return
        key = platform, post.author
        self._origins[platform, post.id] = post.author
        self._posts[key] = self._posts.pop(key, 0) + 1
        if (post.repost_of or post.text.startswith("RT @")) and (target := self._target(platform, post)):
            targets = self._reposters.setdefault(key, _Reposter(post.handle)).targets
            if target not in targets and len(targets) >= _TARGETS:
                del targets[min(targets, key=targets.__getitem__)]
            targets[target] += 1

    def _target(self, platform: str, post: Post) -> str | None:
        if author := self._origins.get((platform, post.repost_of or "")):
            return author
        if retweet := _RETWEET.match(post.text):
            return retweet[1].lower()
        return found[1] if (found := _AUTHOR_IN_ID.match(post.repost_of or "")) else None


def _trim(recent: dict[K, V], capacity: int) -> list[K]:
    """Drops a quarter at a time, because a dict is slow to give up its first key again and again."""
    oldest = list(islice(recent, len(recent) - capacity * 3 // 4)) if len(recent) > capacity else []
    for key in oldest:
        del recent[key]
    return oldest
