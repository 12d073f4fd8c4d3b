"""A trained model: what the stream, the offline commands and training itself all score with."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import msgspec
import numpy as np

from .author_level import AuthorLevel, accumulate
from .card import Card
from .errors import require
from .packing import digest
from .post_level import PostLevel, PostScores
from .spans import Spans, find_spans

ORDINARY = "ordinary"
BASELINE_BINS = 10


class Entry(NamedTuple):
    text: str
    kind: str
    informativeness: float
    weight: float


@dataclass(frozen=True, eq=False)
class Model:
    groups: tuple[str, ...]
    post_level: PostLevel
    author_level: AuthorLevel
    threshold: float
    watch_level: float
    min_posts: int
    false_alarms: float
    calibrated: bool
    calibrated_platforms: tuple[str, ...]
    baseline: tuple[float, ...]
    facts: Card
    glossary: dict[str, list[Entry]]  # the most informative entries of each class's dictionary, spelled out

    def __post_init__(self) -> None:
        posts, authors = self.post_level.networks, self.author_level.networks
        require(0 < len(self.groups) == len(set(self.groups) - {ORDINARY}), "bad group names")
        require(len(posts.outputs) == len(authors.outputs) == len(self.groups) + 1, "a group has no network")
        require(authors.inputs == self.width, "the two levels do not fit each other")
        require(0 <= self.watch_level < self.threshold <= 1 and 0 < self.false_alarms < 1, "bad threshold")
        require(1 <= self.min_posts <= 10_000, "bad least number of posts")
        require(len(self.baseline) == BASELINE_BINS and all(0 <= x <= 1 for x in self.baseline), "bad baseline")

    @cached_property
    def id(self) -> str:
        """Changes with anything in the bundle."""
        return digest(self)

    @cached_property
    def weights_id(self) -> str:
        """Unchanged by calibration: evidence gathered under equal `weights_id`s may be mixed."""
        return digest((self.groups, self.post_level, self.author_level))

    @property
    def card(self) -> dict[str, Any]:
        """The facts as plain JSON values."""
        return msgspec.json.decode(msgspec.json.encode(self.facts))

    @property
    def width(self) -> int:
        """How many numbers an author's evidence takes."""
        return self.post_level.width

    def score(self, texts: list[str]) -> PostScores:
        """Any strings are safe, and a text's result is bit-identical whatever else is in the batch."""
        return self.post_level.score(texts)

    def accumulate(self, sums: np.ndarray, slots: np.ndarray, counted: np.ndarray, features: np.ndarray) -> np.ndarray:
        """Fades row `slots[i]` of `sums` in place and adds `features[i]`, afresh when `counted[i]` is 1.

        A post that repeats one of its author's latest hashtags adds only its words. Returns the row after each post.
        """
        return accumulate(sums, slots, counted, features, self.author_level.fade)

    def judge(self, running: np.ndarray, counted: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The risk, from 0 to 1, and the closest group after each post."""
        return self.author_level.judge(running, counted)

    def spans(self, texts: list[str], groups: list[int]) -> list[Spans]:
        """The stretches of each text, as code-point offsets, that did most to raise its group's score."""
        return find_spans(self.post_level, texts, groups)
