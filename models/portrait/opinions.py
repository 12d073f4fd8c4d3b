"""The tone toward each target: that of the clauses which mention it."""

from collections.abc import Sequence

import numpy as np

from ..terms.concepts import NONE, Lookup
from ..terms.targets import find_targets
from ..tone.lexicon import clauses
from ..tone.model import NEGATIVE, POSITIVE, bundled_tone
from .material import Material
from .records import Target
from .vocabulary import Vocabulary

_MAX_CLAUSES = 1_000  # for each target, evenly spread over time


def targets_with_tone(material: Material, vocabulary: Vocabulary, seeds: Sequence[str], limit: int) -> list[Target]:
    """The seeds first, then the most mentioned."""
    phrases, corpus, of_term = vocabulary.phrases, material.corpus, vocabulary.concepts.of_term
    seeded = np.setdiff1d(of_term[Lookup(phrases.terms).find([seeds])[0] if seeds else []], [NONE])
    mentions = find_targets(phrases, vocabulary.expected, np.isin(of_term, seeded)).mentions
    concept_of = of_term[phrases.term_of[mentions]]
    counts = np.bincount(concept_of[concept_of != NONE], minlength=len(of_term))
    ranked = np.lexsort((-counts, ~np.isin(np.arange(len(counts)), seeded)))
    if not (chosen := ranked[counts[ranked] > 0][:limit].tolist()):
        return []
    clause = clauses(corpus)
    samples = [np.unique(clause[phrases.starts[mentions[concept_of == concept]]]) for concept in chosen]
    samples = [sample[:: 1 + len(sample) // _MAX_CLAUSES] for sample in samples]
    wanted = np.unique(np.concatenate(samples))
    starts = np.searchsorted(clause, wanted)
    tones = bundled_tone().judge(corpus.excerpts(starts, np.searchsorted(clause, wanted, "right")))
    lead, targets = tones.margins[:, POSITIVE] - tones.margins[:, NEGATIVE], []
    for concept, sample in zip(chosen, samples, strict=True):
        rows = np.searchsorted(wanted, sample)
        tone = tones.summary(rows)
        # A clear example of the prevailing tone, but not the most extreme.
        typical = rows[np.argsort(lead[rows] * (np.sign(tone.balance) or 1))[int(0.85 * len(rows))]]
        example = material.quote_text(int(corpus.text_of[starts[typical]]))
        targets.append(Target(vocabulary.label(concept), int(counts[concept]), tone, example))
    return targets
