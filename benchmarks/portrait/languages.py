"""Joining words and finding translations across languages: python -m benchmarks.portrait.languages [--large]"""

import sys
from collections import defaultdict
from itertools import permutations

import numpy as np

from trollwatch.models.language import corpus
from trollwatch.models.language.words import LANGUAGES, analyse
from trollwatch.models.portrait.passages import passages
from trollwatch.models.portrait.translations import Translations
from trollwatch.models.progress import quietly
from trollwatch.models.terms.likeness import discount_hubs, likeness, meanings, sound_likeness

from ..data import read
from .cached_encoder import CachedEncoder

encoder = CachedEncoder() if "--large" in sys.argv else None


def words(name: str, source: str, target: str, chosen: slice = slice(None)) -> None:
    """Each chosen word picks among the translations of all the chosen words."""
    truth = defaultdict(set)
    for row in read(f"languages/{name}"):
        if all(row[side].replace("'", "").isalpha() for side in (source, target)):
            truth[row[source].lower()].add(row[target].lower())
    queries = sorted(truth)[chosen]
    candidates = sorted({word for query in queries for word in truth[query]})
    left, right = [analyse(x, source).lemma for x in queries], [analyse(x, target).lemma for x in candidates]
    meaning = meanings([[x] for x in left], encoder) @ meanings([[x] for x in right], encoder).T
    best = discount_hubs(likeness(meaning, sound_likeness(left, right))).argmax(1)
    precision = np.mean([candidates[found] in truth[query] for query, found in zip(queries, best, strict=True)])
    print(f"{source}-{target}: precision at 1 {precision:.3f} ({len(queries)} words, {len(candidates)} candidates)")


# Every sixth Apertium word from the first, and MUSE's Russian-English, were used for tuning.
words("apertium_ru_uk.all", "uk", "ru", slice(1, None, 2))
words("muse_uk_en.test", "uk", "en")

rows = read("languages/ntrex")
texts = [row[language] for language in LANGUAGES for row in rows]
sentences, numbers = corpus.read(texts), dict(zip(LANGUAGES, np.arange(len(texts)).reshape(3, -1), strict=True))
finder, held = Translations(sentences, texts, encoder), slice(len(rows) // 2, None)  # the first half was for tuning
for own, other in permutations(LANGUAGES, 2):
    right = finder.match(numbers[own], numbers[other]).best == np.arange(len(rows))
    print(f"NTREX {own}-{other}: first {right.mean():.3f} of the time ({right[held].mean():.3f} in the second half)")

earliest = passages(sentences, texts, encoder, quietly)
later = np.flatnonzero((earliest >= 0) & (earliest != np.arange(len(texts))))
right = earliest[later] % len(rows) == later % len(rows)
print(f"Links that a portrait makes: {right.mean():.3f} right, {right.sum() / (2 * len(rows)):.3f} of those possible")
