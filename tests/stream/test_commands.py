import os
import pty
import subprocess

import pytest

from support.program import PROGRAM, Service, rows, trollwatch
from support.traffic import posts_by, write_posts
from trollwatch.connectors.post import Post


@pytest.fixture
def file(tmp_path):
    posts = posts_by("few", "everyday", 1) + posts_by("suspect", "outrage", 20) + posts_by("plain", "everyday", 20)
    return write_posts(tmp_path / "posts.jsonl", [*posts, Post("emoji", "few", "🙂")])


def test_the_demo_flags_its_made_up_campaign_accounts_and_says_that_they_are_made_up():
    done = trollwatch("demo", "--once")
    assert "synthetic" in done.stderr
    assert done.stdout.count('"author":"synthetic-outrage') >= 2 and '"author":"synthetic-everyday' not in done.stdout


def test_score_by_author_and_by_post(file):
    authors = rows("score", file, "--by", "author")
    assert authors[0]["author"] == "suspect"
    verdicts = {row["author"]: (row["posts"], row["verdict"]) for row in authors}
    assert verdicts == {"suspect": (20, "flagged"), "plain": (20, "clear"), "few": (2, "undecided")}
    posts = rows("score", file)
    assert [posts[at]["label"] for at in (0, 1, -1)] == ["ordinary", authors[0]["group"], "undecided"]


def test_a_flag_beats_a_variable_which_beats_the_file(file, tmp_path):
    (config := tmp_path / "trollwatch.toml").write_text('by = "author"\ntopic-prefix = "of-another-command"\n')
    by_post = os.environ | {"TROLLWATCH_BY": "post", "TROLLWATCH_CONFIG": str(config)}
    assert len(rows("score", file, "--config", config)) == 3
    assert len(rows("score", file, env=by_post)) == 42
    assert len(rows("score", file, "--by", "author", env=by_post)) == 3
    config.write_text("modle = 1")
    assert "unknown settings: modle" in trollwatch("score", file, "--config", config, check=False).stderr


def test_a_state_folder_has_one_owner_and_a_file_counts_once_under_any_name(file, tmp_path):
    state = "--state", tmp_path / "state"
    assert rows("run", file, "--once", *state)
    with Service(tmp_path, "run", file.rename(tmp_path / "renamed.jsonl"), *state) as running:
        running.ready()
        assert "Another trollwatch is using" in trollwatch("run", "-", *state, input="", check=False).stderr
        assert running.stop() == 0
    assert rows("author", "suspect", *state)[0]["posts"] == 20


@pytest.mark.parametrize("command", [("run", "--once"), ("score", "--by", "author")])
def test_posts_stay_text_on_a_terminal(command, tmp_path):
    hostile = "\x1b]0;owned\x07[red]\x9b2J"
    posts = [Post(post.id, hostile, hostile + post.text) for post in posts_by("a", "outrage", 20)]
    screen, terminal = pty.openpty()
    subprocess.run([PROGRAM, *command, write_posts(tmp_path / "posts.jsonl", posts)], stdout=terminal, check=True)
    shown = os.read(screen, 65536).decode()
    assert "[red]" in shown and not any(part in shown for part in ("\x1b]", "\x07", "\x9b"))
