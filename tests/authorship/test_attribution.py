import tarfile

import numpy as np
import orjson
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import f1_score

from trollwatch.cli.author_texts import texts_by_author
from trollwatch.connectors.post import Post
from trollwatch.models import ModelError
from trollwatch.models.attribution import WordVectors, attribute, naming, pan

NAMES = ["ann", "bob", "cyd", "dee"]


@pytest.fixture
def writers(writer):
    return {name: writer(name) for name in NAMES}


@pytest.fixture
def known(writers):
    return {name: each.essays(5) for name, each in writers.items()}


@pytest.fixture
def problem(tmp_path, known, writers, writer):
    folder = tmp_path / "collection" / "problem00001"
    unknown = [each.essays(1)[0] for each in [*writers.values(), writer("stranger")]]
    for name, texts in (known | {"unknown": unknown}).items():
        (folder / name).mkdir(parents=True)
        for at, text in enumerate(texts):
            (folder / name / f"{at}.txt").write_text(text)
    info = {"unknown-folder": "unknown", "candidate-authors": [{"author-name": name} for name in known]}
    (folder / "problem-info.json").write_bytes(orjson.dumps(info))
    return folder


@pytest.fixture
def vectors_file(tmp_path, writers):
    words, chance = sorted({word for each in writers.values() for word in each.words}), np.random.default_rng(0)
    lines = [f"{word} {' '.join(map(str, chance.normal(size=200).round(3)))}" for word in words]
    (tmp_path / "words.vec").write_text("\n".join([f"{len(words)} 200", *lines]))
    return tmp_path / "words.vec"


@pytest.mark.parametrize("candidates", [2, 4])
def test_one_text_alone_gets_its_author_and_a_stranger_nobody(known, writers, writer, candidates):
    known = dict(list(known.items())[:candidates])
    assert attribute(known, writers["bob"].essays(1))[0].author == "bob"
    assert attribute(known, writer("stranger").essays(1))[0].author is None


def test_a_file_of_one_authors_texts_or_only_of_strangers_is_not_taken_for_the_norm(known, writers, writer):
    assert {each.author for each in attribute(known, writers["cyd"].essays(40))} == {"cyd"}
    strangers = attribute(known, [writer(f"stranger {at}").essays(1)[0] for at in range(40)])
    assert sum(each.author is not None for each in strangers) < 40 * 0.15


def test_one_known_text_a_candidate_is_enough(known, writers):
    found = attribute({name: [" ".join(texts)] for name, texts in known.items()}, writers["dee"].essays(1))
    assert found[0].closest == "dee"


def test_answers_keep_their_order_across_blocks_and_unreadable_texts(known, writers, monkeypatch):
    monkeypatch.setattr(naming, "_UNKNOWN_AT_ONCE", 3)
    texts = [text for each in writers.values() for text in (each.essays(1)[0], "🙂 ok")]
    assert [each.closest for each in attribute(known, texts)] == [each for name in NAMES for each in (name, None)]


@settings(max_examples=8)
@given(st.lists(st.text(max_size=30).map("some words {}".format), min_size=3, max_size=6))
def test_any_texts_give_finite_answers(texts):
    found = attribute({"ann": texts[:1], "bob": texts[1:2]}, texts[2:])
    assert len(found) == len(texts) - 2
    assert all(np.isfinite(each.strength) and each.author in (None, each.closest) for each in found)


@pytest.mark.parametrize(
    ("candidates", "method", "fix"),
    [
        ({"ann": ["enough letters here"]}, None, "at least two"),
        ({"ann": ["enough letters here"], "bob": [" "]}, None, "by bob"),
        ({}, "logistic", "--vectors"),
    ],
)
def test_errors_name_the_fix(candidates, method, fix):
    with pytest.raises(ModelError, match=fix):
        attribute(candidates, ["a text of unknown origin"], method=method)


@pytest.mark.parametrize("method", ["logistic", "neighbours"])
def test_the_papers_methods_read_vectors_from_a_file(rows, problem, vectors_file, tmp_path, method):
    [row] = rows(
        "attribute",
        "--pan",
        problem,
        "--out",
        tmp_path,
        "--vectors",
        vectors_file,
        "--method",
        method,
        "--min-strength",
        0,
    )
    answers = orjson.loads((tmp_path / "answers-problem00001.json").read_bytes())
    assert row["method"] == method
    assert sum(each["predicted-author"] == name for each, name in zip(answers, NAMES, strict=False)) >= 3


def test_the_method_that_knows_the_known_texts_best_wins(tmp_path):
    # No word is used twice, so only the vectors can tell who wrote what.
    chance = np.random.default_rng(0)
    words = np.array(["".join(each) for each in chance.choice(list("abcdefghij"), (64, 9))]).reshape(2, 8, 4)
    lines = (f"{word} {side + chance.normal() / 9} {chance.normal()}" for side in (0, 1) for word in words[side].flat)
    (tmp_path / "sides.txt").write_text("\n".join(lines))
    ann, bob = ([" ".join(text) for text in side] for side in words)
    vectors = WordVectors.load(str(tmp_path / "sides.txt"), ann + bob)
    [found] = attribute({"ann": ann, "bob": bob[1:]}, bob[:1], vectors=vectors)
    assert (found.closest, found.method) == ("bob", "logistic")


@pytest.mark.parametrize("content", [b"\xff\xfe\x00binary", b"other 1 2\n", b"some 1 2\nwords 1\n", b"some nan 1\n"])
def test_unusable_vectors_are_explained(tmp_path, content):
    (tmp_path / "bad.vec").write_bytes(content)
    with pytest.raises(ModelError, match=r"bad\.vec"):
        WordVectors.load(str(tmp_path / "bad.vec"), ["some words"])


def test_posts_and_accounts_of_files_are_named(rows, run, posts_file, writers, writer):
    known = posts_file("known.jsonl", {name: each.posts(60) for name, each in writers.items()})
    unknown = posts_file("unknown.jsonl", {"back": writers["ann"].posts(15), "new": writer("stranger").posts(15)})
    by_account = rows("attribute", known, unknown, "--by", "author")
    assert [(row["account"], row["author"]) for row in by_account] == [("back", "ann"), ("new", None)]
    by_post = rows("attribute", known, unknown)
    assert [(row["id"], row["closest"]) for row in by_post[:2]] == [("back-0", "ann"), ("back-1", "ann")]
    assert "No such file" in run("attribute", known, unknown, "--vectors", "mistyped.vec").output
    assert "Give either" in run("attribute", known).output


def test_reposts_are_not_an_authors_writing_and_platforms_are_kept_apart():
    posts = [Post("1", "7", "a", platform="x"), Post("2", "7", "b", platform="y"), Post("3", "8", "c", is_repost=True)]
    posts += [Post("4", "8", "RT @ann: d"), Post("5", "8", "e", repost_of="1")]
    assert texts_by_author(posts) == {"x:7": ["a"], "y:7": ["b"], "8": []}


def test_a_repost_gets_no_author_and_a_deletion_no_answer(rows, posts_file, writers):
    known = posts_file("known.jsonl", {name: each.posts(20) for name, each in writers.items()})
    copied = {"fan": writers["ann"].essays(1)}
    assert [row["closest"] for row in rows("attribute", known, posts_file("own.jsonl", copied))] == ["ann"]
    reposts = posts_file("reposts.jsonl", copied, is_repost=True, handle="Fan")
    assert [row["closest"] for row in rows("attribute", known, reposts)] == [None]
    assert [row["handle"] for row in rows("attribute", known, reposts, "--by", "author")] == ["Fan"]
    assert rows("attribute", known, posts_file("deleted.jsonl", copied, op="delete")) == []


def test_pan_answers_are_the_same_with_and_without_the_truth(rows, problem, tmp_path):
    [blind] = rows("attribute", "--pan", problem.parent, "--out", tmp_path / "blind")
    truth = [{"unknown-text": f"{at}.txt", "true-author": name} for at, name in enumerate([*NAMES, "<UNK>"])]
    (problem / "ground-truth.json").write_bytes(orjson.dumps({"ground_truth": truth}))
    [seeing] = rows("attribute", "--pan", problem.parent, "--out", tmp_path / "seeing")
    assert (blind["macro_f1"], seeing["macro_f1"]) == (None, 1)
    for folder in ("blind", "seeing"):
        assert orjson.loads((tmp_path / folder / "answers-problem00001.json").read_bytes()) == [
            {"unknown-text": each["unknown-text"], "predicted-author": each["true-author"]} for each in truth
        ]


def test_a_broken_pan_folder_is_explained(run, problem, tmp_path):
    assert "not in PAN's layout" in run("attribute", "--pan", problem / "ann", "--out", tmp_path).output
    (problem / "ann" / "0.txt").write_bytes(b"\xff")
    assert "encoding" in run("attribute", "--pan", problem, "--out", tmp_path).output
    (problem / "problem-info.json").write_text("{}")
    assert "candidate-authors" in run("attribute", "--pan", problem, "--out", tmp_path).output


@settings(max_examples=40)
@given(st.lists(st.tuples(*[st.sampled_from([*NAMES, pan.NOBODY])] * 2), max_size=30))
def test_macro_f1_agrees_with_scikit_learn(pairs):
    truth, answers = map(list, zip(("ann", "bob"), *pairs, strict=True))
    expected = f1_score(truth, answers, labels=sorted(set(truth) - {pan.NOBODY}), average="macro", zero_division=0)
    assert pan.macro_f1(dict(enumerate(truth)), dict(enumerate(answers))) == pytest.approx(expected)


def test_accuracy_on_the_two_smallest_real_problems(rows, data, tmp_path):
    chosen = tuple(f"pan19/problem{number:05}" for number in (7, 17))
    with tarfile.open(data / "authorship/pan19.tar.gz", "r|gz") as archive:
        archive.extractall(tmp_path, (each for each in archive if each.name.startswith(chosen)), filter="data")
    scores = [row["macro_f1"] for row in rows("attribute", "--pan", tmp_path / "pan19", "--out", tmp_path / "answers")]
    assert len(scores) == 2
    assert np.mean(scores) > 0.7
