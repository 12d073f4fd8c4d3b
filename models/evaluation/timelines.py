"""Authors' timelines: the posts that count as evidence, and the risk after each."""

from dataclasses import dataclass

import numpy as np

from ..author_level import AuthorLevel
from ..post_level import PostLevel, PostScores
from ..progress import Progress, quietly
from .corpus import Corpus, places

# A text adds nothing while it is among its author's latest. The stream keeps as many fingerprints.
RECENT_TEXTS = 16
BATCH = 20_000


def score_all(level: PostLevel, texts: list[str], progress: Progress = quietly) -> PostScores:
    parts = []
    for first in range(0, len(texts) or 1, BATCH):
        progress("Scoring", first / max(len(texts), 1))
        parts.append(level.score(texts[first : first + BATCH]))
    return PostScores(*map(np.concatenate, zip(*parts, strict=True)))


def counts_as_evidence(corpus: Corpus, abstention: np.ndarray, fingerprint: np.ndarray) -> np.ndarray:
    counts = (abstention == 0) & ~corpus.is_repost
    for back in range(1, RECENT_TEXTS + 1):
        counts[back:] &= (fingerprint[back:] != fingerprint[:-back]) | (corpus.author[back:] != corpus.author[:-back])
    return counts


@dataclass(frozen=True)
class Evidence:
    """One row for each post that counts."""

    authors: int  # including those with no such post
    author: np.ndarray
    place: np.ndarray  # among all of the author's posts
    counted: np.ndarray  # among those that count
    features: np.ndarray

    @classmethod
    def of(cls, corpus: Corpus, scored: PostScores) -> "Evidence":
        kept = counts_as_evidence(corpus, scored.abstention, scored.fingerprint)
        author = corpus.author[kept]
        return cls(corpus.authors, author, corpus.place[kept], places(author), scored.features[kept])

    @property
    def totals(self) -> np.ndarray:
        return np.bincount(self.author, minlength=self.authors)

    def judged(self, level: AuthorLevel) -> "Timelines":
        return Timelines(self, *level.replay(self.counted, self.features))


@dataclass(frozen=True)
class Timelines:
    evidence: Evidence
    risk: np.ndarray
    group: np.ndarray

    def peaks(self, min_posts: int, within: float = np.inf) -> np.ndarray:
        """Each author's highest risk once a verdict is allowed, in its first `within` posts; 0 for the undecided."""
        evidence, peaks = self.evidence, np.zeros(self.evidence.authors, np.float32)
        allowed = (evidence.counted >= min_posts) & (evidence.place <= within)
        np.maximum.at(peaks, evidence.author[allowed], self.risk[allowed])
        return peaks

    def after(self, posts: float) -> tuple[np.ndarray, np.ndarray]:
        """Each author's risk and group after its first `posts` posts; 0 and -1 if none of them counted."""
        seen = np.flatnonzero(self.evidence.place <= posts)
        last = seen[np.diff(self.evidence.author[seen], append=-1) != 0]
        risk, group = np.zeros(self.evidence.authors, np.float32), np.full(self.evidence.authors, -1)
        risk[self.evidence.author[last]], group[self.evidence.author[last]] = self.risk[last], self.group[last]
        return risk, group
