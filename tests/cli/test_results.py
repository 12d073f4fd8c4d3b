import csv
import os
import pty
import subprocess
import sys
from contextlib import suppress

import pytest
from click.testing import CliRunner

from support.program import PROGRAM
from support.rings import ring
from support.traffic import posts_by, write_posts
from trollwatch.cli.main import main
from trollwatch.connectors.post import Post

FORMULA = Post("formula", "1234567890123456789", "=1+1 Слава", handle="olha")


@pytest.fixture
def file(tmp_path):
    posts = [FORMULA, *posts_by("suspect", "outrage", 20), *posts_by("plain", "everyday", 120), *ring(["a", "b"])]
    return write_posts(tmp_path / "posts.jsonl", posts)


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def saved(command, file, *options):
    done = run(command, file, *options, "--csv", out := file.with_name("out.csv"))
    assert (done.exit_code, done.stdout) == (0, "") and out.read_bytes().startswith(b"\xef\xbb\xbf")
    with out.open(encoding="utf-8-sig", newline="") as lines:
        return list(csv.DictReader(lines))


def on_terminal(*command, **options):
    screen, terminal = pty.openpty()
    with subprocess.Popen(command, stdout=terminal, stderr=terminal, **options), os.fdopen(screen, "rb", 0) as shown:
        os.close(terminal)
        parts = []
        with suppress(OSError):  # how Linux says that the other end has closed
            while part := shown.read(65536):
                parts.append(part)
    return b"".join(parts).decode()


def test_scores_are_saved_whole_and_safe_for_a_spreadsheet(file):
    posts, authors = saved("score", file), {row["author"]: row for row in saved("score", file, "--by", "author")}
    assert (len(posts), posts[0]["text"]) == (147, "'=1+1 Слава")
    assert (authors["suspect"]["verdict"], authors["'1234567890123456789"]["handle"]) == ("flagged", "olha")


def test_other_commands_save_their_tables_too(file):
    assert saved("tone", file)[1]["text"] == posts_by("suspect", "outrage", 1)[0].text
    assert [row["posts"] for row in saved("tone", file, "--by", "author") if row["author"] == "plain"] == ["120"]
    assert [row["authors"] for row in saved("campaigns", file)] == ["a, b"]
    assert len(saved("similar", file, "--like-author", "suspect")) == 4
    assert len(saved("attribute", file, file, "--by", "author")) == 5


def test_a_candidate_without_text_is_left_out_of_an_attribution(file):
    done = run("attribute", file, file, "--by", "author")
    assert done.exit_code == 0 and "next to no text: 1, such as 1234567890123456789" in done.stderr


@pytest.mark.parametrize("command", [("score", "--csv"), ("campaigns", "--graphml"), ("portrait", "--out")])
def test_a_result_never_replaces_its_input(file, command):
    file = file.rename(file.with_suffix(".json"))
    before = file.read_bytes()
    assert "would overwrite the input" in run(command[0], file, command[1], file).stderr
    assert "not a folder" in run(command[0], file, command[1], file.parent / "missing/out.json").stderr
    assert file.read_bytes() == before


def test_a_terminal_gets_the_first_rows_and_the_way_to_the_rest(file):
    shown = on_terminal(PROGRAM, "score", file, env=os.environ | {"COLUMNS": "300"})
    assert "=1+1 Слава" in shown and "first 100 of 147 rows" in shown
    assert "plain-everyday-78 " in shown and "plain-everyday-79 " not in shown


def test_a_report_is_not_poured_onto_a_terminal():
    assert "--out report.html" in on_terminal(PROGRAM, "export")


def test_compiling_is_announced_once():
    code = "from trollwatch.cli.compiling import announce_compiling as a; from numba import njit; a()\n"
    assert on_terminal(sys.executable, "-c", code + "njit(lambda: 1)(); njit(lambda: 2)()").count("Compiling") == 1


def test_no_summary_is_cut_short():
    assert "..." not in run("--help").stdout.partition("Commands:")[2]
