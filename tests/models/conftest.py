import random

import pytest

from trollwatch.connectors.files import read_labelled
from trollwatch.connectors.post import LabelledPost
from trollwatch.models import BUNDLED_MODEL, load
from trollwatch.models.evaluation.corpus import Corpus

EVERYDAY = "the a and we they it was is not very today really think going have with about people time good just".split()  # noqa: SIM905
TOPICS = {
    "ordinary": ["garden", "coffee", "weekend", "football", "dinner", "holiday", "train", "weather"],
    "sailors": ["anchor", "harbour", "captain", "voyage", "compass", "rigging", "starboard", "lighthouse"],
    "miners": ["quartz", "tunnel", "pickaxe", "copper", "lantern", "bedrock", "shaft", "nugget"],
}


@pytest.fixture(scope="session")
def model():
    return load(BUNDLED_MODEL)


@pytest.fixture(scope="session")
def dev(data):
    return Corpus.of(read_labelled(data / "trolls/dev.jsonl.gz"))


@pytest.fixture(scope="session")
def invent():
    """Makes posts whose label shows in a third of their words."""

    def posts(accounts, each, seed=0, labels=tuple(TOPICS), words=12):
        chance = random.Random(seed)
        return [
            LabelledPost(
                id=f"{label}-{account}-{number}",
                author=f"{label}-{account}",
                text=" ".join(
                    chance.choice(TOPICS[label] if chance.random() < 0.33 else EVERYDAY) for _ in range(words)
                ),
                label=label,
            )
            for label in labels
            for account in range(accounts)
            for number in range(each)
        ]

    return posts
