import pytest

from trollwatch.connectors.files import FileOptions, Report, read_labelled, read_posts


class Notes(Report):
    def __init__(self):
        self.lines, self.fractions = [], []

    def note(self, message):
        self.lines.append(message)

    def progress(self, file, done):
        self.fractions.append(done)

    def __contains__(self, words):
        return any(words in line for line in self.lines)


@pytest.fixture
def notes():
    return Notes()


@pytest.fixture
def save(tmp_path):
    def save(content, name="posts"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def read(save, notes):
    """Reads the posts of a file with this content."""

    def read(content, labelled=False, **options):
        batches = (read_labelled if labelled else read_posts)(save(content), FileOptions(**options), notes)
        return [post for batch in batches for post in batch]

    return read


@pytest.fixture
def small_chunks(monkeypatch):
    """Puts chunk borders inside rows, cells and characters."""
    monkeypatch.setattr("trollwatch.connectors.files.content.CHUNK_BYTES", 37)
