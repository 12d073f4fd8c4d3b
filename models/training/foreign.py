"""Imitation posts in the languages that the training data lack, from which familiarity is learnt.

Each is a training post with its words replaced, so that only the language differs: by common words of the other
language, and by made-up words with its spelling habits.
"""

import re
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path
from random import Random

# A language counts as trained when this share of the posts is in it.
MIN_SHARE = 0.03
_WORD = re.compile(r"[^\W\d_]+")


@cache
def common_words() -> dict[str, list[str]]:
    lines = Path(__file__).with_name("languages.txt").read_text("utf-8").splitlines()
    return {language: words for language, *words in map(str.split, lines)}


def languages_of(texts: list[str]) -> list[str]:
    """The listed languages that the texts are in, the most frequent first."""
    lists, votes = {name: set(words) for name, words in common_words().items()}, Counter[str]()
    for text in texts:
        words = {word for word in _WORD.findall(text.lower()) if len(word) > 2}
        hits = {name: len(words & common) for name, common in lists.items()}
        runner_up, best = sorted(hits, key=hits.__getitem__)[-2:]
        votes[best] += hits[best] >= max(hits[runner_up] + 1, 2)
    return [name for name, count in votes.most_common() if count > MIN_SHARE * votes.total()]


def imitations(texts: list[str], known: list[str], count: int, random: Random) -> list[str]:
    writers = [_Writer(words, random) for name, words in common_words().items() if name not in known]
    return [_WORD.sub(random.choice(writers).replace, random.choice(texts)[:300]) for _ in range(count)]


class _Writer:
    def __init__(self, words: list[str], random: Random) -> None:
        self._words, self._random = words, random
        self._next = defaultdict[str, list[str]](list)
        for word in words:
            for letter, following in zip(f" {word}", f"{word} ", strict=True):
                self._next[letter].append(following)

    def replace(self, match: re.Match[str]) -> str:
        original, draw = match[0], self._random.random()
        if draw < 0.1 and len(original) > 3:
            return original  # names and loanwords
        word = self._random.choice(self._words) if draw < 0.5 else self._invent(len(original) + 2)
        return word.upper() if original.isupper() else word.capitalize() if original.istitle() else word

    def _invent(self, length: int) -> str:
        word = " "
        while len(word.replace(" ", "")) < length or word[-1] != " ":
            word += self._random.choice(self._next[word[-1]])
        return word.replace(" ", "")
