"""How each character is read. The table is stored in the bundle, so a newer Unicode cannot change a score.

An entry holds the folded letter in its low 16 bits and its kind above them. Zero means that the character is ignored.
"""

import unicodedata
from collections import Counter
from functools import cache

import numpy as np

SIZE = 0x20000
LETTER_MASK = 0xFFFF
KIND_SHIFT = 16
# A STRANGE letter is one of a script that the model was not trained on.
SPACE, SIGN, DIGIT, LOWER, UPPER, STRANGE = range(1, 7)
MIN_SCRIPT_SHARE = 0.01

# Look-alikes fold to one letter in both cases, so swapping them changes nothing and Cyrillic words stay distinct.
_LOOK_ALIKES = dict(zip("авекмнорстухіјѕԁԛԝһӏүοαικρ", "abekmhopctyxijsdqwhlyoaikp", strict=True))
_TYPOGRAPHY = {"'": "‘’‚‛ʼ´`′", '"': "“”„‟«»″", "-": "‐‑‒–—―−", ".": "…", "\n": "\r\v\f\x85\u2028\u2029"}
_PLAIN = {fancy: plain for plain, variants in _TYPOGRAPHY.items() for fancy in variants}
# Fillers that draw nothing and emoji, which Unicode nevertheless files under letters or punctuation.
_IGNORED = "\u115f\u1160\u3164\uffa0ℹ‼⁉〰〽"


@cache
def build_alphabet() -> np.ndarray:
    return np.array([_entry(chr(code)) for code in range(SIZE)], np.uint32)


def alphabet_for(texts: list[str]) -> np.ndarray:
    """The alphabet with the letters of the scripts that `texts` hardly use marked as strange."""
    alphabet, usage = build_alphabet().copy(), Counter[str]()
    for character, count in Counter("".join(texts)).items():
        if ord(character) < SIZE and alphabet[ord(character)] >> KIND_SHIFT >= LOWER:
            usage[_script(alphabet[ord(character)])] += count
    known = {script for script, count in usage.items() if count >= MIN_SCRIPT_SHARE * usage.total()}
    strange = [code for code in np.flatnonzero(alphabet >> KIND_SHIFT >= LOWER) if _script(alphabet[code]) not in known]
    alphabet[strange] = alphabet[strange] & LETTER_MASK | STRANGE << KIND_SHIFT
    return alphabet


def _script(entry: np.uint32) -> str:
    return unicodedata.name(chr(entry & LETTER_MASK), "").partition(" ")[0]


def _entry(character: str) -> int:
    character = _PLAIN.get(character, character)
    if character.isspace():
        return SPACE << KIND_SHIFT | ord("\n" if character == "\n" else " ")
    category = unicodedata.category(character)
    is_symbol = category[0] in "SMC" and category not in ("Sc", "Mc") and not "!" <= character <= "~"
    if is_symbol or character in _IGNORED:
        return 0
    character = unicodedata.normalize("NFKC", character)[0]
    if (base := unicodedata.normalize("NFD", character)[0]).isascii():
        character = base
    if character.isspace():
        return 0
    kind = UPPER if character.isupper() else LOWER if category[0] in "LM" else DIGIT if character.isdigit() else SIGN
    letter = character.lower()[0]
    return kind << KIND_SHIFT | min(ord(_LOOK_ALIKES.get(letter, letter)), LETTER_MASK)
