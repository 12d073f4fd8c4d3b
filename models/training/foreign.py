"""Imitation posts in the languages that the training data lack, from which familiarity is learnt.

Each is a training post whose words are replaced by another language's, drawn by their frequency, so that nothing but
the language differs.
"""

import re
from collections import Counter
from functools import cache
from itertools import accumulate
from math import log
from random import Random

import wordfreq

# A language counts as trained when this share of the posts is in it.
MIN_SHARE = 0.03
WORDS_A_LANGUAGE = 8_000
_WORD = re.compile(r"[^\W\d_]+")


@cache
def _frequencies() -> dict[str, dict[str, float]]:
    """By language code, the commonest words first."""
    lists = {}
    for language in sorted(wordfreq.available_languages("small")):
        frequency = wordfreq.get_frequency_dict(language, "small")
        lists[language] = {word: frequency[word] for word in wordfreq.top_n_list(language, WORDS_A_LANGUAGE, "small")}
    return lists


def languages_of(texts: list[str]) -> list[str]:
    """The codes of the languages that the texts are in, the most frequent first."""
    votes = Counter[str]()
    for text in texts:
        words = set(_WORD.findall(text[:300].lower()))
        evidence = {
            language: sum(log(frequency[word] * 1e6) for word in frequency.keys() & words)
            for language, frequency in _frequencies().items()
        }
        runner_up, best = sorted(evidence, key=evidence.__getitem__)[-2:]
        votes[best] += evidence[best] > evidence[runner_up] + 3
    return [language for language, count in votes.most_common() if count > MIN_SHARE * votes.total()]


def imitations(texts: list[str], known: list[str], count: int, random: Random) -> list[str]:
    foreign = [each for language, each in _frequencies().items() if language not in known]
    # The alphabet already turns other scripts away, so the effort goes to languages with our letters.
    usage = Counter("".join(texts).lower())
    letters = {letter for letter, count in usage.items() if count > usage.total() / 20_000}
    likeness = [0.01 + sum(letters.issuperset(word) for word in each) / len(each) for each in foreign]
    lists = [(list(each), list(accumulate(frequency**0.85 for frequency in each.values()))) for each in foreign]
    return [_reworded(random.choice(texts)[:300], *each, random) for each in random.choices(lists, likeness, k=count)]


def _reworded(text: str, words: list[str], cumulative: list[float], random: Random) -> str:
    def replace(original: re.Match[str]) -> str:
        if original[0][0].isupper() and random.random() < 0.15:
            return original[0]  # names travel between languages
        word = random.choices(words, cum_weights=cumulative)[0]
        return word.upper() if original[0].isupper() else word.capitalize() if original[0].istitle() else word

    return _WORD.sub(replace, text)
