"""What can be chosen about training. The defaults were found by cross-validation inside the training set."""

from dataclasses import dataclass, replace

from ..grams import WORDS

METHODS = ("profiles", "paper")
CRITERIA = ("information", "chi-square", "frequency")
LEARNERS = ("gmdh", "combinatorial", "neural", "linear", "best")
SMALL_CHARACTERS = 3_000_000


@dataclass(frozen=True)
class Settings:
    method: str = "profiles"
    criterion: str = "information"
    sufficiency: float = 0.99  # the share of a group's informativeness that its dictionary must hold
    runs: tuple[int, ...] = ()  # lengths of the character combinations; the method's own if empty
    emphasis: float = 0.5  # how much faster the weights of rare and telling grams grow, as a power
    learner: str = "gmdh"
    rivals: bool = True  # whether the other learners also compete, for the report
    false_alarms: float = 0.005
    seed: int = 0

    @property
    def as_in_papers(self) -> bool:
        return self.method == "paper"

    @property
    def run_lengths(self) -> list[int]:
        return sorted(set(self.runs)) or ([1] if self.as_in_papers else [3, 5])

    @property
    def kinds(self) -> int:
        return sum(1 << length - 1 for length in self.run_lengths) | (0 if self.as_in_papers else WORDS)

    def suited_to(self, characters: int) -> "Settings":
        """In a small file long runs seldom recur, and a gram that looks telling is often only lucky."""
        if self.as_in_papers or characters >= SMALL_CHARACTERS:
            return self
        return replace(self, runs=self.runs or (1, 4), emphasis=self.emphasis / 2)

    def may_win(self, learner: str) -> bool:
        return self.learner in ("best", learner.split()[0])


@dataclass(frozen=True)
class About:
    """The parts of the model card that only the person who trains can know."""

    data: str = "not stated"
    credit: str = "not stated"
    limits: tuple[str, ...] = ()
