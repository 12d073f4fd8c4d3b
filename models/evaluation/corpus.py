"""Posts as columns, with each author's together and in their order of arrival."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..model import ORDINARY


@dataclass(frozen=True)
class Corpus:
    texts: list[str]
    author: np.ndarray  # per post, ascending from 0 without gaps
    label: np.ndarray  # per post, an index into `classes`
    is_repost: np.ndarray  # per post
    source: np.ndarray  # per author: where it was collected, or ""
    classes: tuple[str, ...]  # ordinary, then the groups

    @classmethod
    def of(cls, batches: Iterable[Sequence[Any]]) -> "Corpus":
        """From batches of the connectors' posts. One without a label is ordinary."""
        numbers: dict[tuple[str | None, str], int] = {}
        labels, sources = {ORDINARY: 0}, []
        texts, author, label, is_repost = [], [], [], []
        for post in (post for batch in batches for post in batch if post.op == "create"):
            author.append(numbers.setdefault((post.platform or None, post.author), len(numbers)))
            label.append(labels.setdefault(getattr(post, "label", ORDINARY), len(labels)))
            texts.append(post.text)
            is_repost.append(bool(post.is_repost or post.repost_of))
            if len(sources) < len(numbers):
                sources.append(getattr(post, "source", None) or "")
        classes = (ORDINARY, *sorted(labels.keys() - {ORDINARY}))
        renumbered, order = np.array([classes.index(name) for name in labels]), np.argsort(author, kind="stable")
        return cls(
            texts=[texts[at] for at in order],
            author=np.array(author, np.int64)[order],
            label=renumbered[np.array(label, np.int64)[order]],
            is_repost=np.array(is_repost, bool)[order],
            source=np.array(sources, object),
            classes=classes,
        )

    @property
    def authors(self) -> int:
        return len(self.source)

    @property
    def place(self) -> np.ndarray:
        """Each post's number in its author's timeline, from 1."""
        return places(self.author)

    @property
    def author_label(self) -> np.ndarray:
        """Each author's most frequent label."""
        pairs, posts = np.unique(self.author * len(self.classes) + self.label, return_counts=True)
        pairs = pairs[np.argsort(posts, kind="stable")]
        label = np.zeros(self.authors, np.int64)
        label[pairs // len(self.classes)] = pairs % len(self.classes)
        return label

    def accounts(self) -> dict[str, int]:
        counts = Counter(self.author_label.tolist())
        return {name: counts[number] for number, name in enumerate(self.classes)}

    def where(self, kept: np.ndarray) -> "Corpus":
        """The posts for which `kept` is true, without the authors and groups that have none left."""
        authors, author = np.unique(self.author[kept], return_inverse=True)
        labels = np.union1d(self.label[kept], [0])
        return Corpus(
            texts=[self.texts[at] for at in np.flatnonzero(kept)],
            author=author,
            label=np.searchsorted(labels, self.label[kept]),
            is_repost=self.is_repost[kept],
            source=self.source[authors],
            classes=tuple(self.classes[number] for number in labels),
        )


def places(author: np.ndarray) -> np.ndarray:
    return np.arange(len(author)) - np.searchsorted(author, author) + 1
