"""Finds nouns, noun phrases, names and hashtags, and every place where they occur."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from ..language.corpus import Corpus
from ..language.words import Part

Lemmas = tuple[str, ...]
Kind = Literal["word", "phrase", "name", "hashtag"]
MAX_WORDS = 3
# A term is a name when it is capitalised this often where other words are not.
_NAME_SHARE = 0.65
_CYRILLIC_INITIAL = "\u0400"


@dataclass(frozen=True)
class Term:
    lemmas: Lemmas
    label: str
    kind: Kind
    language: str
    entity: str


@dataclass(frozen=True)
class Phrases:
    """Occurrence `i` is `terms[term_of[i]]`, beginning at token `starts[i]`. Nested ones are all listed."""

    corpus: Corpus
    terms: list[Term]
    term_of: np.ndarray
    starts: np.ndarray

    @cached_property
    def lengths(self) -> np.ndarray:
        """Of each term, in words."""
        return np.array([len(term.lemmas) for term in self.terms], np.int32)

    @cached_property
    def ends(self) -> np.ndarray:
        return self.starts + self.lengths[self.term_of]

    @cached_property
    def counts(self) -> np.ndarray:
        return self.count(slice(None))

    @cached_property
    def counts_by_lemmas(self) -> dict[Lemmas, int]:
        return dict(zip((term.lemmas for term in self.terms), self.counts.tolist(), strict=True))

    def count(self, occurrences: np.ndarray | slice) -> np.ndarray:
        return np.bincount(self.term_of[occurrences], minlength=len(self.terms))

    def outermost(self, accepted: np.ndarray) -> np.ndarray:
        """Marks the occurrences that lie inside no longer occurrence of an accepted term."""
        size, kept = len(self.corpus.tokens), accepted[self.term_of]
        reach = np.zeros(size + 1, self.ends.dtype)
        np.maximum.at(reach, self.starts[kept], self.ends[kept])
        earlier_reach = np.r_[0, np.maximum.accumulate(reach)]
        return (reach[self.starts] <= self.ends) & (earlier_reach[self.starts] < self.ends)


def find_phrases(corpus: Corpus, min_count: int = 1) -> Phrases:
    lemmas = number_lemmas(corpus)
    cyrillic = corpus.per_token(lambda word: word.form >= _CYRILLIC_INITIAL)
    telling = _telling_case(corpus)
    parts = _parts_with_names(corpus, lemmas, telling)
    nominal, adjective = parts <= Part.NAME, parts == Part.ADJECTIVE
    # In Russian and Ukrainian a noun is followed by its genitive or by a name; in English, by another noun.
    follows_noun = np.where(cyrillic, corpus.per_token(lambda word: word.genitive) | (parts == Part.NAME), nominal)
    joins = np.zeros(len(parts) + MAX_WORDS, bool)
    joins[1 : len(parts)] = (
        (adjective[:-1] | (nominal[:-1] & follows_noun[1:]))
        & (nominal | adjective)[1:]
        & (np.diff(corpus.text_of) == 0)
        & (np.diff(lemmas) != 0)
    )
    terms: list[Term] = []
    term_of, starts = [], []
    opening = np.flatnonzero(nominal | adjective | (parts == Part.HASHTAG))
    keys = np.zeros(len(opening), np.int64)
    for length in range(1, MAX_WORDS + 1):
        last = opening + length - 1
        keys = np.unique(keys * len(corpus.words) + lemmas[last], return_inverse=True)[1]
        whole = ~adjective[last]
        whole &= np.bincount(keys, whole)[keys] >= min_count
        numbers = np.unique(keys[whole], return_inverse=True)[1]
        term_of.append(numbers + len(terms))
        starts.append(opening[whole])
        terms += _describe(corpus, opening[whole, None] + np.arange(length), numbers, parts, telling)
        opening, keys = opening[joins[last + 1]], keys[joins[last + 1]]
    return Phrases(corpus, terms, np.concatenate(term_of), np.concatenate(starts))


def number_lemmas(corpus: Corpus) -> np.ndarray:
    numbers: dict[str, int] = {}
    return corpus.per_token(lambda word: numbers.setdefault(word.lemma, len(numbers)), np.int32)


def _telling_case(corpus: Corpus) -> np.ndarray:
    """Marks the tokens whose capital letter would mean something: inside a sentence that is not a headline."""
    sentence, is_word = corpus.sentence_of, corpus.parts < Part.HASHTAG
    headline = np.bincount(sentence, is_word & corpus.capitalised) > 0.7 * np.bincount(sentence, is_word)
    inside = np.zeros(len(sentence), bool)
    inside[1:] = (np.diff(sentence) == 0) & (corpus.parts[:-1] < Part.SYMBOL)
    return inside & ~headline[sentence]


def _is_name(numbers: np.ndarray, capitalised: np.ndarray, telling: np.ndarray, listed: np.ndarray) -> np.ndarray:
    """For each number. The dictionary's opinion counts as half a sighting."""
    prior = np.bincount(numbers, listed) / np.bincount(numbers).clip(1)
    return np.bincount(numbers, capitalised & telling) + prior / 2 > _NAME_SHARE * (np.bincount(numbers, telling) + 0.5)


def _parts_with_names(corpus: Corpus, lemmas: np.ndarray, telling: np.ndarray) -> np.ndarray:
    """The dictionary's parts of speech, corrected by how the corpus capitalises each lemma."""
    parts = corpus.parts
    named = _is_name(lemmas, corpus.capitalised, telling, parts == Part.NAME)[lemmas] & (parts < Part.HASHTAG)
    # "Russian" is capitalised and still an adjective, while "Зеленський" is a name.
    named &= (parts != Part.ADJECTIVE) | corpus.per_token(lambda word: word.language != "en")
    return np.where(named, Part.NAME, np.where(parts == Part.NAME, Part.NOUN, parts)).astype(np.int8)


def _describe(
    corpus: Corpus, places: np.ndarray, numbers: np.ndarray, parts: np.ndarray, telling: np.ndarray
) -> list[Term]:
    """`places` has a row of token positions for each occurrence of the terms in `numbers`."""
    listed = (parts[places] == Part.NAME).all(1)
    named = _is_name(numbers, corpus.capitalised[places].min(1), telling[places[:, -1]], listed)
    # A term is shown in its commonest spelling, with a strong preference for the nominative.
    spellings = corpus.tokens[places]
    codes = spellings @ 1_000_003 ** np.arange(places.shape[1], dtype=np.int64)
    _, spelling_of, uses = np.unique(codes, return_inverse=True, return_counts=True)
    oblique = corpus.per_token(lambda word: word.oblique)[places[:, 0]]
    order = np.lexsort((-uses[spelling_of] * np.where(oblique, 0.1, 1), numbers))
    terms = []
    for is_name, row in zip(named, spellings[order[np.diff(numbers[order], prepend=-1) > 0]].tolist(), strict=True):
        words, label = [corpus.words[token] for token in row], " ".join(corpus.spellings[token] for token in row)
        lemmas, last = tuple(word.lemma for word in words), words[-1]
        kind = "hashtag" if last.part == Part.HASHTAG else "name" if is_name else "phrase" if row[1:] else "word"
        if kind == "name" and not row[1:] and label.lower() != last.lemma:
            label = last.lemma.upper() if label.isupper() else last.lemma.title()
        label = {"word": last.lemma, "phrase": label.lower()}.get(kind, label).removesuffix("'s")
        language = "en" if last.form.isascii() else last.language
        terms.append(Term(lemmas, label, kind, language, last.entity if is_name else ""))
    return terms
