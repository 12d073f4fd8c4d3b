"""Implicit links: who first used a phrase or a passage, who took it up, and the sources ranked by that."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from ..language.corpus import OTHER_LANGUAGE
from .material import Material
from .records import Source, Spread

_CHANCE = 0.01
_NAMED_ADOPTERS, _EXAMPLES = 10, 3


class _Uptake(NamedTuple):
    concept: int | None  # None for a passage
    posts: np.ndarray  # in time order
    adoptions: np.ndarray  # each other author's first post
    new: bool


def find_uptake(
    material: Material, uses: Any, passages: np.ndarray, label: Callable[[int], str], limit: int
) -> tuple[list[Spread], list[Source]]:
    """`uses` is texts by the concepts to follow, and `passages` numbers the texts that say the same."""
    texts = np.flatnonzero(passages >= 0)
    repeats = sparse.csr_matrix((np.ones(len(texts)), (texts, passages[texts])), (len(passages), len(passages)))
    found = [*_follow(material, uses, are_passages=False), *_follow(material, repeats, are_passages=True)]
    found.sort(key=lambda uptake: (not uptake.new, -len(uptake.adoptions), uptake.posts[0]))

    def wording(uptake: _Uptake) -> str:
        return material.quote(uptake.posts[0]).text if uptake.concept is None else label(uptake.concept)

    spreads = [_spread(material, uptake, wording(uptake)) for uptake in found if uptake.concept is not None][:limit]
    whole = [uptake for uptake in found if uptake.concept is None]
    # Translations are rare beside plain copies, and would never reach the top by numbers alone.
    translated = [uptake for uptake in whole[limit // 2 :] if len(_first_in_each_language(material, uptake)) > 1]
    spreads += [_spread(material, uptake, wording(uptake)) for uptake in whole[: limit // 2] + translated[: limit // 2]]

    credits: dict[int, list[_Uptake]] = defaultdict(list)
    for uptake in found:
        if uptake.new:
            credits[int(material.author_of[uptake.posts[0]])].append(uptake)
    sources = [
        Source(
            material.name(own[0].posts[0]),
            len(np.unique(material.author_of[np.concatenate([uptake.adoptions for uptake in own])])),
            len(own),
            [wording(uptake) for uptake in own[:_EXAMPLES]],
        )
        for own in credits.values()
    ]
    return spreads, sorted(sources, key=lambda source: (-source.adopters, -source.phrases))[:limit]


def _follow(material: Material, uses: Any, are_passages: bool) -> Iterator[_Uptake]:
    by_post: Any = sparse.csc_matrix(uses[material.text_of])
    by_post.sort_indices()
    for column, (start, end) in enumerate(pairwise(by_post.indptr.tolist())):
        posts = by_post.indices[start:end]
        # When a repost comes first, the true source is not among these posts.
        if len(posts) < 2 or material.reposted[posts[0]]:
            continue
        adoptions = np.sort(posts[np.unique(material.author_of[posts], return_index=True)[1]])[1:]
        if len(adoptions):
            # Were the phrase in steady use, would so many posts have gone by without it?
            silence = (1 - posts[0] / len(material.posts)) ** (len(adoptions) + 1)
            yield _Uptake(None if are_passages else column, posts, adoptions, are_passages or bool(silence < _CHANCE))


def _first_in_each_language(material: Material, uptake: _Uptake) -> np.ndarray:
    languages = material.corpus.languages[material.text_of[uptake.posts]]
    found, firsts = np.unique(languages, return_index=True)
    return uptake.posts[np.union1d([0], firsts[found != OTHER_LANGUAGE])]


def _spread(material: Material, uptake: _Uptake, wording: str) -> Spread:
    first, *translations = map(material.quote, _first_in_each_language(material, uptake))
    adopters = [material.name(post) for post in uptake.adoptions[:_NAMED_ADOPTERS]]
    kind = "passage" if uptake.concept is None else "phrase"
    return Spread(wording, kind, uptake.new, first, len(uptake.adoptions), adopters, translations)
