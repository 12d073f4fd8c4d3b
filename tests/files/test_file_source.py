"""Files and pipes as sources: feeds, positions and pace."""

import io
import os
import sys
from datetime import UTC, datetime
from itertools import compress, islice

import click
import pytest
from click.testing import CliRunner

from trollwatch.cli.file_options import FILE, file_options, reading
from trollwatch.connectors.files import FileOptions, FileSource, read_posts
from trollwatch.connectors.files.pacing import paced
from trollwatch.connectors.post import Post
from trollwatch.stream.controls import Settings
from trollwatch.stream.resends import first_sightings
from trollwatch.stream.state import State


def rows(numbers):
    return "text\n" + "".join(f"post number {number}\n" for number in numbers)


def sent(source, position=None):
    return [post for batch in source.batches(position) for post in batch.posts]


def last_position(source):
    return list(source.batches(None))[-1].position


def test_the_feed_follows_the_content_and_the_options(save):
    def feed(name="a", content=None, **settings):
        [feed] = {post.feed for post in sent(FileSource(save(content or rows(range(3)), name), **settings))}
        return feed

    assert feed() == feed("b") == feed(options=FileOptions(ordinary="human"))
    others = feed(content=rows([0, 1, 9])), feed(variant="keyword"), feed(options=FileOptions(columns={"text": "text"}))
    assert len({feed(), *others}) == 4
    assert not feed().startswith("live:")


def test_a_restart_after_any_batch_sends_exactly_the_rest(save, small_chunks):
    path = save(rows(range(12)))
    batches, everything = list(FileSource(path).batches(None)), sent(FileSource(path))
    assert len(batches) > 3
    assert [post.sequence for post in everything] == list(range(12))
    for batch in batches:
        everything = everything[len(batch.posts) :]
        assert sent(FileSource(path), batch.position) == everything


def counted(posts):
    """The texts that the stream would not drop as resends."""
    return [post.text for post in compress(posts, first_sightings(posts, State(Settings("any"))))]


def killed(source, position, stored):
    """The posts sent and the position saved, had the process died between the two for batch number `stored`."""
    batches = list(islice(source.batches(position), stored + 1))
    saved = [position, *filter(None, (batch.position for batch in batches[:stored]))]
    return [post for batch in batches for post in batch.posts], saved[-1]


@pytest.mark.parametrize("pace", [None, 1])
@pytest.mark.parametrize("first_death", range(7))
@pytest.mark.parametrize("second_death", range(3))
def test_a_file_that_grows_after_each_crash_counts_each_post_once(first_death, second_death, pace, save, small_chunks):
    first, position = killed(FileSource(save(rows(range(7))), pace=pace), None, first_death)
    second, position = killed(FileSource(save(rows(range(10))), pace=pace), position, second_death)
    third = sent(FileSource(save(rows(range(14))), pace=pace), position)
    assert counted(first + second + third) == [f"post number {number}" for number in range(14)]


def test_a_file_that_is_replaced_after_a_crash_loses_no_post(save):
    first, position = killed(FileSource(save(rows([0, 1]))), None, 1)
    second = sent(FileSource(save(rows([7, 8, 9]))), position)
    assert counted(first + second) == [f"post number {number}" for number in (0, 1, 7, 8, 9)]


def test_a_grown_file_gives_only_its_new_rows(save):
    position = last_position(FileSource(save(rows(range(5)))))
    grown = FileSource(save(rows(range(8))))
    assert sent(grown, position) == sent(grown)[5:]


@pytest.mark.parametrize("numbers", [[0, 1, 9, 3, 4, 5], [0, 1], [9, 0, 1, 2, 3, 4]])
def test_a_changed_file_is_read_from_the_start(numbers, save, notes):
    position = last_position(FileSource(save(rows(range(5)))))
    assert len(sent(FileSource(save(rows(numbers)), report=notes), position)) == len(numbers)
    assert "read from the start" in notes


def test_other_filters_or_a_foreign_position_start_afresh(save):
    path = save(rows(range(5)))
    assert len(sent(FileSource(path, variant="keyword"), last_position(FileSource(path)))) == 5
    assert len(sent(FileSource(path), "nonsense")) == 5


def test_health_name_and_progress(save, notes, small_chunks):
    source = FileSource(save("id,text\n1,a\n2,\n3,c\n" + "4,some more words\n" * 9, 'my "posts".csv'), report=notes)
    assert all(source.health.connected for _ in source.batches(None))
    assert (source.health.posts, source.health.rejected, source.health.connected) == (11, 1, False)
    assert source.health.last_post > 0
    assert source.name.startswith("file:my__posts_.csv:")
    assert FileSource("a/result.json").name != FileSource("b/result.json").name
    assert notes.fractions == sorted(notes.fractions) and notes.fractions[-1] == 1


@pytest.mark.timeout(20)
@pytest.mark.parametrize(
    ("first", "second"),
    [
        (b'{"text": "one"}\n', b'{"text": "two"}\n'),
        (b"text\none\n", b"two\n"),
        (b'[{"text": "one"},', b'{"text": "two"}]'),
    ],
)
def test_a_slow_pipe_gives_what_it_has(first, second, monkeypatch):
    output, entry = os.pipe()
    with os.fdopen(output) as stdin, io.FileIO(entry, "w") as pipe:
        monkeypatch.setattr(sys, "stdin", stdin)
        batches = FileSource("-").batches(None)
        pipe.write(first)
        batch = next(batches)
        assert ([post.text for post in batch.posts], batch.position) == (["one"], None)
        pipe.write(second)
        pipe.close()
        assert [(post.text, post.sequence) for batch in batches for post in batch.posts] == [("two", 1)]


def test_pace_follows_the_timestamps():
    now = 0.0

    def sleep(seconds):
        nonlocal now
        now += seconds

    seconds = [1_000, 1_000, None, 1_020, 1_005, 1_055]
    posts = [Post(str(n), "a", "x", created_at=s and datetime.fromtimestamp(s, UTC)) for n, s in enumerate(seconds)]
    replayed = [(post, now) for batch in paced([posts[:4], posts[4:]], 10, lambda: now, sleep) for post in batch]
    assert replayed == list(zip(posts, [0, 0, 0, 2, 2, 5.5], strict=True))


def test_pace_without_times_is_pointed_out(save, notes):
    assert len(sent(FileSource(save(rows(range(3))), pace=1, report=notes))) == 3
    assert "no times to pace by" in notes


def test_a_command_takes_the_file_flags():
    @click.command
    @click.argument("path", type=FILE)
    @file_options
    def texts(path, file_options):
        with reading() as report:
            click.echo([post.text for batch in read_posts(path, file_options, report) for post in batch])

    saved = "a,b\nx,один\ny,\nz,два\n".encode("cp1251")
    result = CliRunner().invoke(texts, ["-", "--columns", "text=b, author=a", "--encoding", "cp1251"], saved)
    assert result.stdout == "['один', 'два']\n"
    assert "standard input: skipped line 3" in result.stderr
    assert "text=COLUMN" in CliRunner().invoke(texts, ["-", "--columns", "b"]).stderr
