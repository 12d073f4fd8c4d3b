import random

import orjson
import pytest
from click.testing import CliRunner

from trollwatch.cli.main import main


class Writer:
    """Invents an author, who has favourite words and a way of ending sentences."""

    def __init__(self, name, letters="aeioubdfgklmnprst"):
        self.chance = random.Random(name)
        shared = random.Random(0)
        words = ["".join(shared.choices(letters, k=shared.randint(2, 8))) for _ in range(400)]
        self.words = words[:40] * 2 + self.chance.sample(words, 60)
        self.ends = self.chance.sample([".", "!", "!!", "...", "?", " -", ";", ")", ",", ":"], 2)

    def post(self):
        clauses = (" ".join(self.chance.choices(self.words, k=6)) + self.chance.choice(self.ends) for _ in range(2))
        return " ".join(clauses)

    def posts(self, count):
        return [self.post() for _ in range(count)]

    def essays(self, count):
        return [" ".join(self.posts(12)) for _ in range(count)]


@pytest.fixture(scope="session")
def writer():
    return Writer


@pytest.fixture
def posts_file(tmp_path):
    def write(name, texts_by_author, **fields):
        rows = (
            {"id": f"{author}-{at}", "author": author, "text": text, **fields}
            for author, texts in texts_by_author.items()
            for at, text in enumerate(texts)
        )
        (tmp_path / name).write_bytes(b"\n".join(map(orjson.dumps, rows)))
        return tmp_path / name

    return write


@pytest.fixture
def run():
    return lambda *arguments: CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture
def rows(run):
    def succeed(*arguments):
        done = run(*arguments)
        assert done.exit_code == 0, done.output
        return list(map(orjson.loads, done.stdout.splitlines()))

    return succeed
