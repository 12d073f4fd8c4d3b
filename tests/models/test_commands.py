from datetime import UTC, datetime, timedelta

import msgspec
import orjson
import pytest
from click.testing import CliRunner

from trollwatch.cli.main import main
from trollwatch.models import load

HOSTILE = "<script>\x1b[31mminers"


def run(*arguments, code=0):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result


def written(path, posts):
    path.write_bytes(msgspec.json.Encoder().encode_lines(posts))
    return path


@pytest.fixture(scope="module")
def labelled(tmp_path_factory, invent):
    posts = invent(12, 10)
    posts = [msgspec.structs.replace(post, label=HOSTILE) if post.label == "miners" else post for post in posts]
    return written(tmp_path_factory.mktemp("training") / "posts.jsonl", posts)


@pytest.fixture(scope="module")
def trained(labelled):
    out = labelled.with_name("own.model")
    result = run("train", labelled, "--out", out, "--credit", "Invented", "--criterion", "chi-square", "--runs", "2,4")
    assert all(name in result.stdout for name in ("gmdh quadratic", "combinatorial", "neural", "linear", "Invented"))
    assert "Too few accounts" in result.stderr and "\x1b" not in result.output
    return out


def test_evaluate_speaks_plainly_and_escapes_labels(trained, labelled, tmp_path):
    words = run("evaluate", labelled, "--model", trained, "--html", tmp_path / "report.html").stdout
    page = (tmp_path / "report.html").read_text()
    assert "Troll accounts flagged: 24 of 24" in words and "\x1b" not in words
    assert page.count("<svg") == 3 and "Confusion" in page and "&lt;script&gt;" in page and "<script" not in page


def test_evaluate_flags_as_many_authors_as_score(data, tmp_path):
    file = data / "trolls/dev.jsonl.gz"
    figures = orjson.loads(run("evaluate", file, "--json", "--html", tmp_path / "report.html").stdout)
    flagged = run("score", file, "--by", "author").stdout.count('"flagged"')
    assert flagged == figures["flagged_trolls"][0] + figures["flagged_ordinary"][0] > 0


def test_model_prints_its_parts(trained):
    assert orjson.loads(run("model", "--model", trained, "--json").stdout)["settings"]["runs"] == [2, 4]
    assert "'harbour'" in run("model", "dictionary", "--model", trained, "--group", "sailors", "--top", 300).stdout
    assert run("model", "polynomials").stdout.count("\n  Y = ") == 12
    assert "sailors" in run("model", "--model", trained, "--group", "pirates", code=2).stderr


def test_calibrate_by_rate_and_by_alerts_a_day(trained, invent, tmp_path):
    start, out = datetime(2026, 1, 1, tzinfo=UTC), tmp_path / "calibrated.model"
    posts = [
        msgspec.structs.replace(post, platform="bluesky", created_at=start + timedelta(days=at / 600))
        for at, post in enumerate(invent(200, 6, labels=("ordinary",)))
    ]
    calibrate = "calibrate", written(tmp_path / "sample.jsonl", posts), "--model", trained, "--out", out
    assert "too small for 0.1%" in run(*calibrate, "--false-alarms", "0.1%", code=1).stderr and not out.exists()
    assert "Did you mean 1%" in run(*calibrate, "--false-alarms", "1", code=2).stderr
    run(*calibrate, "--false-alarms", "5%")
    assert (load(out).false_alarms, load(out).calibrated_platforms) == (0.05, ("bluesky",))
    run(*calibrate, "--alerts-a-day", "4", "--platform", "mastodon")
    assert load(out).false_alarms == pytest.approx(0.04, abs=0.002) and load(out).calibrated_platforms == ("mastodon",)
    run(*calibrate, "--alerts-a-day", "1000")
    assert load(out).false_alarms == 0.05


def test_train_refuses_a_bad_destination_before_it_starts(labelled, tmp_path):
    assert "overwrite" in run("train", labelled, "--out", labelled, code=2).stderr
    assert "not a folder" in run("train", labelled, "--out", tmp_path / "missing" / "x.model", code=2).stderr
