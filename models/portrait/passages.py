"""Groups the texts that say the same thing: copies with small changes, and translations."""

from collections.abc import Iterator
from itertools import pairwise, permutations

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from ..language.corpus import Corpus
from ..language.encoder import Encoder
from ..language.words import LANGUAGES, Part
from ..progress import Progress
from ..terms.phrases import number_lemmas
from .translations import Translations

MIN_WORDS = 4  # that carry meaning; shorter texts agree by chance
# A translation is looked for among this many earlier texts, which keeps the cost linear.
LOOK_BACK = 4_000
_STEP = 2_000
MIN_LEAD, MIN_CONFIDENCE = 0.1, 0.68
_SHORTNESS = 1.1  # over the number of words, the extra confidence needed: two short posts agree by one shared name


def passages(corpus: Corpus, texts: list[str], encoder: Encoder | None, progress: Progress) -> np.ndarray:
    """For each text, in time order, the earliest that says the same; -1 for one too short to tell."""
    content = corpus.parts < Part.HASHTAG
    lemmas, sizes = number_lemmas(corpus)[content], corpus.total(content).astype(int)
    sets, seen = DisjointSet(range(len(corpus))), {}
    for text, (start, end) in enumerate(pairwise([0, *np.cumsum(sizes).tolist()])):
        sets.merge(text, seen.setdefault(np.sort(lemmas[start:end]).tobytes(), text))
    originals = np.array([text for text in seen.values() if sizes[text] >= MIN_WORDS], int)
    for pair in _translated(corpus, texts, originals, sizes, encoder, progress):
        sets.merge(*pair)
    earliest: dict[int, int] = {}
    return np.where(sizes >= MIN_WORDS, [earliest.setdefault(sets[text], text) for text in range(len(corpus))], -1)


def _translated(
    corpus: Corpus,
    texts: list[str],
    originals: np.ndarray,
    sizes: np.ndarray,
    encoder: Encoder | None,
    progress: Progress,
) -> Iterator[tuple[int, int]]:
    languages = corpus.languages[originals]
    if len(present := [language for language in LANGUAGES if language in languages]) < 2:
        return
    finder = Translations(corpus, texts, encoder)
    for start in range(0, len(originals), _STEP):
        progress("Looking for translations", start / len(originals))
        step, window = slice(start, start + _STEP), slice(max(0, start - LOOK_BACK), start + _STEP)
        for own, other in permutations(present, 2):
            new, candidates = originals[step][languages[step] == own], originals[window][languages[window] == other]
            if len(new) and len(candidates):
                best, confidence = finder.match(new, candidates, MIN_LEAD)
                sure = confidence >= MIN_CONFIDENCE + _SHORTNESS / np.minimum(sizes[new], sizes[candidates[best]])
                yield from zip(new[sure].tolist(), candidates[best[sure]].tolist(), strict=True)
