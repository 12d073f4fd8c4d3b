"""Puts a portrait together."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from ..errors import ModelError
from ..language.corpus import plain, read
from ..language.encoder import Encoder
from ..progress import Progress, quietly
from ..terms import relations
from ..terms.glossary import Glossary, load_glossaries
from ..tone.model import Tones, bundled_tone
from .material import Material
from .opinions import targets_with_tone
from .passages import passages
from .records import SCHEMA, Message, Period, Portrait, Topic
from .trends import find_trends
from .uptake import find_uptake
from .vocabulary import Vocabulary

_TOPIC_CONCEPTS = 150  # of each kind


@dataclass(frozen=True)
class Options:
    ordinary: Sequence[str] = ()  # texts to rank terms against, in place of everyday language
    glossary: Glossary = field(default_factory=load_glossaries)
    seeds: Sequence[str] = ()
    period: Period | None = None
    encoder: Encoder | None = None
    top: int = 30


def draw(
    posts: Sequence[Message], subject: str, options: Options | None = None, progress: Progress = quietly
) -> Portrait:
    if not posts:
        raise ModelError(f"There are no posts of {subject} to draw a portrait from. Choose a wider selection.")
    options = options or Options()
    material = Material(posts, progress)
    corpus, top = material.corpus, options.top
    tones = bundled_tone().judge(corpus, progress)
    ordinary = read(list(dict.fromkeys(map(plain, options.ordinary))), progress) if options.ordinary else None
    progress("Finding terms", None)
    vocabulary = Vocabulary(corpus, ordinary, options.glossary, options.encoder)
    progress("Finding targets, topics and trends", None)
    targets = targets_with_tone(material, vocabulary, options.seeds, top)
    topics = _topics(material, vocabulary, tones)
    times = material.times[material.first_post]
    timeline, trends = find_trends(vocabulary.uses, times, tones, vocabulary.label, options.period, top)
    repeated = passages(corpus, material.texts, options.encoder, progress)
    progress("Following uptake", None)
    spreads, sources = find_uptake(material, vocabulary.coined_uses(), repeated, vocabulary.label, top)
    return Portrait(
        schema=SCHEMA,
        subject=subject,
        posts=len(posts),
        texts=len(corpus),
        authors=material.authors,
        languages=dict(Counter(corpus.languages.tolist()).most_common()),
        signatures=material.signatures,
        against=f"{len(ordinary):,} ordinary texts" if ordinary else "everyday language",
        tone=tones.summary(),
        terms=vocabulary.key_terms(vocabulary.key_concepts(top)),
        targets=targets,
        topics=topics,
        timeline=timeline,
        trends=trends,
        spreads=spreads,
        sources=sources,
    )


def _topics(material: Material, vocabulary: Vocabulary, tones: Tones) -> list[Topic]:
    concepts = vocabulary.key_concepts(_TOPIC_CONCEPTS)
    found, topics = relations.topics(vocabulary.distinct_uses(concepts)), []
    for number, columns in enumerate(found.concepts):
        weights = found.weights[:, number]
        if len(columns) > 1 and len(texts := np.flatnonzero((weights > 0) & (found.weights.argmax(1) == number))):
            labels = [vocabulary.label(concept) for concept in concepts[columns]]
            # The example is the text with most of the topic's terms.
            held = np.asarray(vocabulary.uses[texts][:, concepts[columns]].sum(1)).ravel()
            example = material.quote_text(texts[np.argmax(held + weights[texts])])
            topics.append(Topic(labels, len(texts), tones.summary(texts), example))
    return sorted(topics, key=lambda topic: -topic.texts)
