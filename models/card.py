"""The model card: what a bundle says about its data, its figures and its limits."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Examination:
    """On the accounts of sequence C, each scored by profiles and networks that never saw it. Pairs are (some, of)."""

    accounts: int
    auc: float  # after up to 20 posts, as are the next three
    p_value: float  # of so high an AUC by chance
    caught_at_1_percent: float
    right_group: tuple[int, int]
    right_posts: tuple[int, int]
    flagged_trolls: tuple[int, int]
    flagged_ordinary: tuple[int, int]


@dataclass(frozen=True)
class Contest:
    """For one network: the learner that was kept, and each learner's deviation on sequences B and C."""

    kept: str
    deviations: dict[str, tuple[float, float]]


@dataclass(frozen=True)
class Calibration:
    posts: int
    authors: int
    judged: int  # authors with enough posts for a verdict
    median_posts: int  # among those
    flagged_before: int
    flagged: int


@dataclass(frozen=True)
class Card:
    data: str
    credit: str
    posts: int
    accounts: dict[str, int]
    languages: list[str]
    settings: dict[str, str | bool | int | float | list[int]]
    dictionary: dict[str, int]  # how many entries were sufficient for each class
    contests: dict[str, list[Contest]]  # by level
    examination: Examination
    limits: list[str]
    warnings: list[str]
    calibration: Calibration | None = None
