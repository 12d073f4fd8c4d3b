"""One written word to its lemma and part of speech, without context, so that each spelling is looked up once."""

from enum import IntEnum
from functools import cache
from typing import Any, NamedTuple

import pymorphy3
import simplemma
import wordfreq

LANGUAGES = ("en", "ru", "uk")
# The frequency lists stop at one word in a million.
RARE = 3e-7


class Part(IntEnum):
    NOUN = 0
    NAME = 1
    ADJECTIVE = 2
    VERB = 3
    ADVERB = 4
    HASHTAG = 5
    FUNCTION = 6
    SYMBOL = 7
    STOP = 8  # punctuation that ends a sentence


class Word(NamedTuple):
    form: str
    lemma: str
    part: Part
    language: str
    entity: str = ""  # person, place or organisation, where the dictionary knows
    genitive: bool = False  # it can be one
    oblique: bool = False  # it is most likely not a nominative


_PENN = {"NN": Part.NOUN, "JJ": Part.ADJECTIVE, "VB": Part.VERB, "RB": Part.ADVERB}
_OPENCORPORA = {
    "NOUN": Part.NOUN,
    "ADVB": Part.ADVERB,
    **dict.fromkeys(["ADJF", "ADJS", "COMP"], Part.ADJECTIVE),
    **dict.fromkeys(["VERB", "INFN", "PRTF", "PRTS", "GRND"], Part.VERB),
}
_ENTITIES = {"Geox": "place", "Orgn": "organisation", "Name": "person", "Surn": "person", "Patr": "person"}
# The dictionaries call these nouns and verbs, but they name nothing.
_EMPTY = {"be", "have", "do", "быть", "бути", "bit", "lot", "thing"}
_EMPTY |= {"via", "amp", "im", "dont", "lol", "ur", "vs", "rt"}
_EMPTY |= {start + end for start in ("any", "every", "some", "no") for end in ("thing", "one", "body")}


@cache
def frequencies(language: str) -> dict[str, float]:
    """Each spelling's share of all words in everyday text."""
    return wordfreq.get_frequency_dict(language, "small")


def analyse(form: str, language: str) -> Word:
    """`form` is in lower case. `language` is the post's; a word in Latin letters is read as English in any post."""
    if form[0] == "#" and len(form) > 1:
        return Word(form, form, Part.HASHTAG, language)
    if not form[0].isalpha():
        return Word(form, form, Part.STOP if form[0] in ".!?…\n" else Part.SYMBOL, language)
    form = form.replace(".", "")
    word = _slavic(form, "uk" if language == "uk" else "ru") if is_cyrillic(form[0]) else _english(form)
    return word._replace(part=Part.FUNCTION) if len(form) == 1 or word.lemma in _EMPTY else word


def is_cyrillic(letter: str) -> bool:
    return "\u0400" <= letter <= "\u04ff"


def _english(form: str) -> Word:
    bare, tags = form.removesuffix("'s"), _english_tags()
    if bare.partition("'")[2] in ("t", "m", "re", "ve", "ll", "d"):
        return Word(form, bare, Part.FUNCTION, "en")
    tag = tags.get(bare) or tags.get(bare.title()) or ("RB" if bare.endswith("ly") else "NN")
    if tag == "NNP":
        return Word(form, bare, Part.NAME, "en")
    part = _PENN.get(tag[:2], Part.FUNCTION)
    # As a noun, "shooting" is not a form of "shoot", nor "media" of "medium".
    unchanged = part == Part.FUNCTION or (part == Part.NOUN and not bare.endswith(("s", "men", "children")))
    return Word(form, bare if unchanged else simplemma.lemmatize(bare, "en").lower(), part, "en")


@cache
def _english_tags() -> dict[str, str]:
    from textblob.en import lexicon  # imports all of NLTK, which Cyrillic text does not need

    return dict(lexicon.items())


def _slavic(form: str, language: str) -> Word:
    parses: list[Any] = _analyser(language).parse(form)
    if language == "uk":
        # The Ukrainian dictionary has no probabilities: prefer a function word, then the commonest lemma.
        known = frequencies("uk")
        parses.sort(
            key=lambda each: (
                _part(each.tag) != Part.FUNCTION,
                -known.get(each.normal_form, 0),
                bool(_entity(each.tag)),
            )
        )
    best = parses[0]
    entity = _entity(best.tag)
    genitive = any("gent" in each.tag.grammemes for each in parses if each.normal_form == best.normal_form)
    part = Part.NAME if entity else _part(best.tag)
    return Word(
        form, best.normal_form.replace("ё", "е"), part, language, entity, genitive, "nomn" not in best.tag.grammemes
    )


def _entity(tag: Any) -> str:
    return next((entity for mark, entity in _ENTITIES.items() if mark in tag.grammemes), "")


def _part(tag: Any) -> Part:
    if tag.grammemes & {"Apro", "NPRO", "Anum"}:
        return Part.FUNCTION
    return _OPENCORPORA.get(str(tag.POS), Part.FUNCTION)


@cache
def _analyser(language: str) -> pymorphy3.MorphAnalyzer:
    return pymorphy3.MorphAnalyzer(lang=language)
