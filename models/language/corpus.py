"""Many texts as one array of tokens, each pointing at a spelling that was analysed once."""

import html
import re
from array import array
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from scipy import sparse

from ..progress import Progress, quietly
from .words import LANGUAGES, RARE, Part, Word, analyse, frequencies

OTHER_LANGUAGE = "other"
GAP = "@"  # the token left where a link or a mention was

_NOT_WORDS = re.compile(
    r"^RT @\w+:?|https?://\S*|www\.\S+|pic\.twitter\.com\S*|@\w[\w.-]*"
    r"|</?[a-z]{1,6}(?: [a-z]{1,9}=[^<>]{0,500})? ?/?>|(?:%[0-9A-F]{2})+"  # markup that an export left behind
)
_TOKEN = re.compile(
    r"[:;=]-?[()DPp*/](?!\w)|<3|\b(?:[A-Z]\.){2,}|#?\w{1,40}(?:['-]\w{1,40}){0,3}|\){1,3}|\({1,3}|[.!?]{1,3}|\n|\S"
)
_HUGE_REFERENCE = re.compile(r"&#[0-9]{1000,};?")  # `html.unescape` fails where `int` does
_PLAIN = str.maketrans("’ʼ`", "'''", "\u200b\u200c\u200d\ufe0f\ufffd\u0301\u00ad")
_CYRILLIC_WORD = re.compile("(?<!')[а-яёіїєґ']*[а-яёіїєґ]")
_UKRAINIAN, _RUSSIAN = re.compile("[іїєґ]"), re.compile("[ыэъё]")
_ACRONYMS = {"US": "usa", "U.S.": "usa"}  # in lower case they would be a pronoun
_MIN_WORDS_TO_JUDGE, _MIN_KNOWN_SHARE = 4, 0.5


@dataclass(frozen=True)
class Corpus:
    """Text `i` is `tokens[bounds[i]:bounds[i + 1]]`. A token indexes both `spellings` and `words`."""

    spellings: list[str]
    words: list[Word]
    tokens: np.ndarray
    bounds: np.ndarray

    def __len__(self) -> int:
        return len(self.bounds) - 1

    @cached_property
    def text_of(self) -> np.ndarray:
        return np.repeat(np.arange(len(self), dtype=np.int32), np.diff(self.bounds))

    @cached_property
    def parts(self) -> np.ndarray:
        return self.per_token(lambda word: word.part, np.int8)

    @cached_property
    def sentence_of(self) -> np.ndarray:
        return self.stretches(self.parts == Part.STOP)

    @cached_property
    def languages(self) -> np.ndarray:
        """Each text's language: that of most of its words, or `other` when few of them are known."""
        is_word = self.per_token(lambda word: len(word.form) > 1 and word.form[0].isalpha())
        written = self.per_token(lambda word: LANGUAGES.index(word.language), np.int8)
        counts = [self.total(is_word & (written == number)) for number in range(len(LANGUAGES))]
        # Names are rare words in any language, so they are not held against a text.
        judged = is_word & ~self.capitalised
        known = judged & ((written > 0) | self.per_token(lambda word: word.form in frequencies("en")))
        words = self.total(judged)
        foreign = (words >= _MIN_WORDS_TO_JUDGE) & (self.total(known) <= _MIN_KNOWN_SHARE * words)
        return np.where(foreign, OTHER_LANGUAGE, np.array(LANGUAGES)[np.argmax(counts, axis=0)])

    @cached_property
    def capitalised(self) -> np.ndarray:
        return np.array([spelling[0].isupper() for spelling in self.spellings], bool)[self.tokens]

    def excerpts(self, starts: np.ndarray, ends: np.ndarray) -> "Corpus":
        """These ranges of tokens as the texts of a new corpus, which knows only their words."""
        bounds = np.r_[0, np.cumsum(ends - starts)]
        positions = np.arange(bounds[-1]) + np.repeat(starts - bounds[:-1], ends - starts)
        used, tokens = np.unique(self.tokens[positions], return_inverse=True)
        return Corpus([self.spellings[i] for i in used], [self.words[i] for i in used], tokens, bounds)

    def select(self, texts: np.ndarray) -> "Corpus":
        return self.excerpts(self.bounds[texts], self.bounds[texts + 1])

    def per_token(self, value: Callable[[Word], object], dtype: type = bool) -> np.ndarray:
        return np.array([value(word) for word in self.words], dtype)[self.tokens]

    def stretches(self, ends: np.ndarray) -> np.ndarray:
        """Numbers the runs of tokens. A run stops after a token in `ends`, and with its text."""
        starts = np.zeros(len(self.tokens), bool)
        starts[1:] = ends[:-1] | (np.diff(self.text_of) > 0)
        return np.cumsum(starts, dtype=np.int32)

    def total(self, values: np.ndarray) -> np.ndarray:
        """Each text's sum of its tokens' values."""
        return np.bincount(self.text_of, values, len(self))

    def bag(self, weights: np.ndarray) -> sparse.csr_matrix:
        """Texts by spellings, summing the tokens' weights."""
        kept = np.flatnonzero(weights)
        cells = self.text_of[kept], self.tokens[kept]
        return sparse.csr_matrix((weights[kept].astype(np.float32), cells), (len(self), len(self.words)))


def plain(text: str, gap: str = "") -> str:
    """With `gap` for each link and mention."""
    return _NOT_WORDS.sub(gap, html.unescape(_HUGE_REFERENCE.sub("", text))).translate(_PLAIN).strip()


def read(texts: Sequence[str], progress: Progress = quietly) -> Corpus:
    numbers: dict[str, dict[str, int]] = {"en": {}, "ru": {}, "uk": {}}
    spellings: list[str] = []
    words: list[Word] = []
    tokens, bounds = array("i"), array("q", [0])
    analysed = cache(analyse)
    for done, text in enumerate(texts):
        if done % 2_000 == 0:
            progress("Reading words", done / len(texts))
        text = plain(text, f" {GAP} ")
        language = "en" if text.isascii() else _cyrillic_language(text.lower())
        known = numbers[language]
        for spelling in _TOKEN.findall(text):
            if (number := known.get(spelling)) is None:
                number = known[spelling] = len(words)
                spellings.append(spelling)
                words.append(analysed(_ACRONYMS.get(spelling) or spelling.lower(), language))
            tokens.append(number)
        bounds.append(len(tokens))
    return Corpus(spellings, words, np.array(tokens, np.int32), np.array(bounds))


def _cyrillic_language(text: str) -> str:
    """Letters that only one of the two alphabets has decide first, then the words' frequencies."""
    lead = len(_UKRAINIAN.findall(text)) - len(_RUSSIAN.findall(text))
    if not lead:
        if not (words := _CYRILLIC_WORD.findall(text)):
            return "en"
        ukrainian, russian = frequencies("uk"), frequencies("ru")
        lead = np.log([ukrainian.get(word, RARE) / russian.get(word, RARE) for word in words]).sum()
    return "uk" if lead > 0 else "ru"
