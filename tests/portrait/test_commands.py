import sys

import orjson
import pytest
from click.testing import CliRunner

from trollwatch.cli.main import main

CSV = """id,author,label,text
1,ann,Red,I hate the corrupt senate
2,bob,Red,The senate is a disgusting disgrace
3,cat,ordinary,I love my wonderful garden
"""


@pytest.fixture
def posts(tmp_path):
    (path := tmp_path / "posts.csv").write_text(CSV)
    return path


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def rows(*arguments):
    return [orjson.loads(line) for line in run(*arguments).stdout.splitlines()]


def test_tone_by_post_author_and_group(posts):
    first, _, last = rows("tone", posts)
    assert (first["id"], first["polarity"], last["polarity"], last["emotions"]) == (
        "1",
        "negative",
        "positive",
        ["joy"],
    )
    assert [row["author"] for row in rows("tone", posts, "--by", "author")] == ["ann", "bob", "cat"]
    groups = rows("tone", posts, "--by", "group")
    assert [(row["group"], row["posts"], row["balance"]) for row in groups] == [("Red", 2, -1), ("ordinary", 1, 1)]


def test_the_portrait_of_a_group_is_written_as_json_and_html(posts, tmp_path):
    (portrait,) = rows("portrait", posts, "--group", "Red", "--out", tmp_path / "a.html", "--out", tmp_path / "a.json")
    assert (portrait["posts"], portrait["terms"][0]["term"]) == (2, "senate")
    assert "ordinary texts" in portrait["against"]
    assert orjson.loads((tmp_path / "a.json").read_bytes()) == portrait
    assert "senate" in (tmp_path / "a.html").read_text()
    assert rows("portrait", posts, "--author", "ann", "--author", "cat")[0]["authors"] == 2


def test_a_group_is_found_in_any_case_and_a_missing_author_is_pointed_out(posts):
    assert rows("portrait", posts, "--group", "red")[0]["posts"] == 2
    assert "no posts of anne, so" in run("portrait", posts, "--author", "anne", "--author", "bob").stderr


def test_edits_and_deletions_are_not_posts(tmp_path):
    (path := tmp_path / "posts.csv").write_text(
        "id,author,label,op,text\n" + "".join(f"1,a,Red,{op},I hate it {op}\n" for op in ("create", "edit", "delete"))
    )
    for command in ("tone", "--by", "author"), ("portrait",), ("portrait", "--group", "Red"):
        assert rows(*command, path)[0]["posts"] == 1


@pytest.mark.parametrize(
    ("flags", "advice"),
    [
        (["--group", "Blue"], "labels are 'Red', 'ordinary'"),
        (["--author", "nobody"], "no posts of nobody"),
        (["--out", "a.pdf"], "must end in .html or .json"),
        (["--large"], "pip install huggingface-hub tokenizers"),
    ],
)
def test_mistakes_are_explained(posts, monkeypatch, flags, advice):
    monkeypatch.setitem(sys.modules, "tokenizers", None)
    result = run("portrait", posts, *flags)
    assert result.exit_code != 0
    assert advice in result.stderr
