"""Scores a file with the stream's own counting, keeping nothing."""

from collections.abc import Iterable, Iterator
from itertools import compress
from typing import Any

import numpy as np

from ..connectors.post import Post
from ..models import Model
from .authors import OUTCOMES, AuthorTable, score_posts
from .columns import Columns
from .reports import verdict_of

Row = dict[str, Any]


def score_by_author(batches: Iterable[list[Post]], model: Model) -> Iterator[Row]:
    """Highest risk first."""
    table, flagged = AuthorTable(), set[int]()
    authors: list[str] = []
    platforms: list[str | None] = []
    for batch in batches:
        posts = [post for post in batch if post.op == "create"]
        slots, _, looks = table.count(Columns.of(posts), model, day=0)
        flagged.update(looks.slot[(looks.risk >= model.threshold) & (looks.counted >= model.min_posts)].tolist())
        # Slots are handed out in order, so a new author's first post is one that raises the highest slot.
        firsts = list(compress(posts, (np.diff(np.maximum.accumulate(np.r_[len(authors) - 1, slots])) > 0).tolist()))
        authors += [post.author for post in firsts]
        platforms += [post.platform for post in firsts]

    counted, risk, group = table.standing(np.arange(table.size), model)
    order, names = np.argsort(-risk, kind="stable"), (*model.groups, None)
    columns = order, table.rows["posts"][order], counted[order], risk[order], group[order]
    for slot, posts, evidence, author_risk, closest in zip(*(column.tolist() for column in columns), strict=True):
        yield {
            "author": authors[slot],
            "platform": platforms[slot],
            "posts": posts,
            "counted": evidence,
            "risk": author_risk,
            "group": names[closest],
            "verdict": verdict_of(slot in flagged, evidence, model),
        }


def score_by_post(batches: Iterable[list[Post]], model: Model) -> Iterator[Row]:
    labels = (*model.groups, "ordinary")
    for posts in batches:
        scored, outcomes = score_posts(Columns.of(posts), model)
        scores = scored.scores.astype(np.float64).round(1).tolist()
        for post, outcome, label, own in zip(posts, outcomes.tolist(), scored.label.tolist(), scores, strict=True):
            row = {"id": post.id, "author": post.author}
            if outcome:
                yield row | {"label": "undecided", "score": None, "scores": None, "reason": OUTCOMES[outcome]}
            else:
                by_group = dict(zip(model.groups, own, strict=True))
                yield row | {"label": labels[label], "score": max(own), "scores": by_group, "reason": None}
