"""Stock endings such as "Read more", which a channel adds to every post and which would swamp its terms."""

from collections import Counter
from collections.abc import Sequence

from ..language.corpus import plain

_MIN_TEXTS, _MIN_SHARE, _MAX_WORDS = 50, 0.05, 8


def find_signatures(texts: Sequence[str]) -> list[str]:
    """The endings of two words or more that many distinct texts share, the longest first. Hashtags are message."""
    least = max(_MIN_TEXTS, _MIN_SHARE * len(texts))
    counts: dict[str, int] = {}
    for length in range(2, _MAX_WORDS + 1):
        cut = (text.rsplit(maxsplit=length) for text in texts)
        endings = Counter(" ".join(words[1:]) for words in cut if len(words) > length)
        if not (common := {text: count for text, count in endings.items() if count >= least and "#" not in text}):
            break
        for ending, count in common.items():
            if count >= 0.9 * counts.get(shorter := ending.partition(" ")[2], 0):
                counts.pop(shorter, None)
                counts[ending] = count
    return sorted(counts, key=len, reverse=True)


def unsigned(text: str, signatures: Sequence[str]) -> str:
    for signature in signatures:
        if " ".join(plain(text).split()).endswith(f" {signature}"):
            return plain(text).rsplit(maxsplit=signature.count(" ") + 1)[0]
    return text
