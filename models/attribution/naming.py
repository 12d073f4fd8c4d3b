"""From texts to names: the methods compete on the known texts, and the winner names the unknown ones."""

from collections.abc import Iterator, Mapping, Sequence
from math import ceil
from statistics import mean, median
from typing import NamedTuple

import numpy as np

from ..errors import ModelError
from ..normalise import MIN_LETTERS
from ..progress import Progress, quietly
from .scores import Scores, unit_of_strength
from .style import score_by_style
from .word_vectors import WordVectors

METHODS = ("style", "logistic", "neighbours")
CAUTIOUS_STRENGTH = 1.5
# The work grows with the cube of the texts that are compared at once.
_PASSAGES, _UNKNOWN_AT_ONCE = 1_000, 1_000


class Attribution(NamedTuple):
    author: str | None  # None for nobody
    closest: str | None  # None when the text is too short to judge
    strength: float
    method: str | None


def attribute(
    known: Mapping[str, Sequence[str]],
    unknown: Sequence[str],
    min_strength: float = CAUTIOUS_STRENGTH,
    method: str | None = None,
    vectors: WordVectors | None = None,
    progress: Progress = quietly,
) -> list[Attribution]:
    """One answer for each unknown text. `known` holds each candidate's texts.

    Without a `method`, all that can run compete. The unknown texts inform each other, so an answer can depend on
    which others are asked about.
    """
    if method not in (None, "style") and vectors is None:
        raise ModelError(f"The {method} method needs word vectors. Name a file or a hub model with --vectors.")
    texts = {name: [text for text in own if text.strip()] for name, own in sorted(known.items())}
    if len(texts) < 2:
        raise ModelError(
            "Attribution needs known texts of at least two authors. Add some, or look for one author with `similar`."
        )
    if silent := [name for name, own in texts.items() if not _is_readable("".join(own))]:
        raise ModelError(f"There is next to no known text by {', '.join(silent[:5])}. Add some, or drop the candidate.")
    answers = [Attribution(None, None, 0.0, None)] * len(unknown)
    if not (readable := [at for at, text in enumerate(unknown) if _is_readable(text)]):
        return answers
    names, length = list(texts), median(len(unknown[at]) for at in readable)
    each_author = [_passages(own, length, max(_PASSAGES // len(texts), 2)) for own in texts.values()]
    passages = [passage for own in each_author for passage in own]
    authors = np.repeat(np.arange(len(names)), list(map(len, each_author)))
    blocks = np.array_split(readable, ceil(len(readable) / _UNKNOWN_AT_ONCE))
    for done, block in enumerate(blocks):
        progress("Comparing texts", done / len(blocks))
        entries = dict(_compete(passages, authors, [unknown[at] for at in map(int, block)], method, vectors))
        method = max(entries, key=lambda name: np.mean(entries[name].held_out.argmax(axis=1) == authors))
        strengths = entries[method].unknown / unit_of_strength(entries[method].held_out, authors)
        for at, best, strength in zip(block, strengths.argmax(axis=1), strengths.max(axis=1).tolist(), strict=True):
            answers[at] = Attribution(names[best] if strength > min_strength else None, names[best], strength, method)
    return answers


def _is_readable(text: str) -> bool:
    return sum(map(str.isalpha, text)) >= MIN_LETTERS


def _passages(texts: list[str], length: float, most: int) -> list[str]:
    """Joins short texts to about the unknown texts' length. One passage is held out at a time, so two are needed."""
    if len(texts) == 1:
        middle = len(texts[0]) // 2
        return [texts[0][:middle], texts[0][middle:]]
    joined = max(int(length / mean(map(len, texts))), 1)
    count = min(max(len(texts) // joined, 4), len(texts), most)
    return ["\n".join(texts[len(texts) * at // count : len(texts) * (at + 1) // count]) for at in range(count)]


def _compete(
    known: list[str], authors: np.ndarray, unknown: list[str], method: str | None, vectors: WordVectors | None
) -> Iterator[tuple[str, Scores]]:
    if method in (None, "style"):
        yield "style", score_by_style(known, authors, unknown)
    if vectors is not None and method != "style":
        from .averaged import score_by_logistic, score_by_neighbours  # scikit-learn takes a second to import

        means = vectors.means(known), authors, vectors.means(unknown)
        for name, score in (("logistic", score_by_logistic), ("neighbours", score_by_neighbours)):
            if method in (None, name):
                yield name, score(*means)
