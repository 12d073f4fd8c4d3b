"""The posts of a portrait, in time order, with each distinct text read once."""

from collections.abc import Sequence
from datetime import UTC

import numpy as np

from ..language.corpus import plain, read
from ..progress import Progress
from .records import Message, Quote
from .signatures import find_signatures, unsigned

_QUOTED_CHARACTERS = 400


class Material:
    """Posts without a time come last, in the order given. Texts are numbered in order of first appearance."""

    def __init__(self, posts: Sequence[Message], progress: Progress) -> None:
        times = np.array([_seconds(post) for post in posts], float)
        order = np.argsort(times, kind="stable")
        self.posts, self.times = [posts[number] for number in order], times[order]
        texts: dict[str, int] = {}
        self.text_of = np.array([texts.setdefault(plain(post.text), len(texts)) for post in self.posts], int)
        self.first_post = np.unique(self.text_of, return_index=True)[1]
        authors: dict[tuple[str | None, str], int] = {}
        self.author_of = np.array([authors.setdefault((x.platform, x.author), len(authors)) for x in self.posts], int)
        self.authors = len(authors)
        self.reposted = np.array([post.is_borrowed for post in self.posts], bool)
        self.signatures = find_signatures(list(texts))
        self.texts = [unsigned(self.posts[post].text, self.signatures) for post in self.first_post]
        self.corpus = read(self.texts, progress)

    def name(self, post: int) -> str:
        return self.posts[post].handle or self.posts[post].author

    def quote(self, post: int) -> Quote:
        each, language = self.posts[post], str(self.corpus.languages[self.text_of[post]])
        text = each.text[:_QUOTED_CHARACTERS] + "…" * (len(each.text) > _QUOTED_CHARACTERS)
        return Quote(each.id, self.name(post), each.created_at, language, text)

    def quote_text(self, text: int) -> Quote:
        return self.quote(self.first_post[text])


def _seconds(post: Message) -> float:
    time = post.created_at
    return time.replace(tzinfo=time.tzinfo or UTC).timestamp() if time else np.inf
