from collections import defaultdict
from dataclasses import replace
from itertools import chain

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import average_precision_score

from trollwatch.connectors.files import read_labelled
from trollwatch.models import BUNDLED_MODEL, ModelError, dumps, load, loads
from trollwatch.models.lookalikes import rank_authors, ranking, watching_model

CYRILLIC = "аеиоубдфгклмнпрст"


@pytest.fixture(scope="module")
def crowd(writer):
    return {f"other {at}": writer(at, CYRILLIC).posts(10) for at in range(60)}


@pytest.fixture
def farm(writer):
    return writer("farm", CYRILLIC)


@pytest.fixture(scope="module")
def accounts(data):
    """Each label's accounts in the training set, as their first 20 posts."""
    found = defaultdict(lambda: defaultdict(list))
    for post in chain.from_iterable(read_labelled(data / "trolls/train.jsonl.gz")):
        found[post.label][post.author].append(post.text)
    return {label: [texts[:20] for texts in authors.values()] for label, authors in found.items()}


@pytest.fixture(scope="module")
def search(accounts):
    examples, file = accounts["NewsFeed"][:2], dict(enumerate(accounts["NewsFeed"][2:12] + accounts["ordinary"][::5]))
    return examples, file, rank_authors(examples, file)


def verdicts(model, timelines):
    """Whether each author is ever flagged, and the last group."""
    for texts in timelines:
        scored = model.score(texts)
        features = scored.features[scored.abstention == 0]
        risk, group = model.author_level.replay(np.arange(len(features)) + 1, features)
        yield (risk[model.min_posts - 1 :] >= model.threshold).any(), model.groups[group[-1]] if len(group) else None


@pytest.mark.parametrize("shortlist", [2_000, 20])
def test_two_posts_find_their_authors_other_accounts(crowd, farm, monkeypatch, shortlist):
    monkeypatch.setattr(ranking, "_SHORTLIST", shortlist)
    puppets = {f"puppet {at}": farm.posts(10) for at in range(3)}
    found = rank_authors([farm.posts(1), farm.posts(1)], {"mute": ["https://t.co/x"]} | crowd | puppets)
    assert {each.author for each in found[:3]} == set(puppets)
    assert len(found) == 64
    assert (found[-1].author, found[-1].posts) == ("mute", 0)


def test_repeating_a_post_changes_nothing(crowd, farm):
    examples = [farm.posts(2)]
    assert rank_authors(examples, crowd) == rank_authors(examples, {name: 2 * texts for name, texts in crowd.items()})


@settings(max_examples=6)
@given(st.lists(st.lists(st.text(max_size=20).map("readable words {}".format), min_size=1), min_size=4, max_size=7))
def test_any_texts_give_a_finite_ranking_of_everyone(authors):
    found = rank_authors(authors[:1], dict(enumerate(authors[1:])))
    assert sorted(each.author for each in found) == list(range(len(authors) - 1))
    assert np.isfinite([each.similarity for each in found]).all()


def test_too_little_readable_text_is_explained(crowd, farm):
    with pytest.raises(ModelError, match="No example"):
        rank_authors([["@someone https://t.co/x"]], crowd)
    with pytest.raises(ModelError, match="at least 3"):
        rank_authors([farm.posts(2)], {"one": farm.posts(2)})
    examples = [farm.posts(2)]
    with pytest.raises(ModelError, match="--alone"):
        watching_model(load(BUNDLED_MODEL), "farm", examples, crowd, rank_authors(examples, crowd))
    few = dict(list(crowd.items())[:5])
    with pytest.raises(ModelError, match="more authors"):
        watching_model(load(BUNDLED_MODEL), "farm", examples, few, rank_authors(examples, few), alone=True)


def test_a_saved_model_flags_new_accounts_in_a_language_that_the_base_cannot_read(
    rows, run, posts_file, crowd, farm, writer
):
    file = posts_file("file.jsonl", crowd | {name: farm.posts(10) for name in ("seen", "twin")})
    model = file.with_name("farm.model")
    found = rows("similar", file, "--like", posts_file("like.jsonl", {"seen": farm.posts(5)}), "--out", model)
    assert [row["author"] for row in found if row["author"] not in crowd] == ["twin"] == [found[0]["author"]]
    later = posts_file("later.jsonl", {"puppet": farm.posts(10), "bystander": writer("new", CYRILLIC).posts(10)})
    judged = {row["author"]: row for row in rows("score", later, "--by", "author", "--model", model)}
    assert (judged["puppet"]["verdict"], judged["puppet"]["group"]) == ("flagged", "look-alike")
    assert judged["bystander"]["verdict"] == "clear"
    assert "AUC" not in run("model", "--model", model).output


def test_the_command_takes_accounts_of_the_file_and_guards_its_input(rows, run, posts_file, crowd, farm):
    file = posts_file("file.jsonl", crowd | {name: farm.posts(10) for name in ("seen", "twin")})
    assert [row["author"] for row in rows("similar", file, "--like-author", "seen", "--top", 1)] == ["twin"]
    assert "Give examples" in run("similar", file).output
    assert "no author ghost" in run("similar", file, "--like-author", "ghost").output
    assert "overwrite" in run("similar", file, "--like-author", "seen", "--out", file).output
    assert "with --out" in run("similar", file, "--like-author", "seen", "--alone").output


def test_an_example_is_found_by_its_handle_and_the_ranking_shows_handles(rows, posts_file, crowd, farm):
    parts = [posts_file(f"{name}.jsonl", {name: farm.posts(10)}, handle=f"{name}.Example") for name in ("seen", "twin")]
    file = posts_file("file.jsonl", crowd)
    file.write_bytes(b"\n".join(part.read_bytes() for part in [file, *parts]))
    first, second = rows("similar", file, "--like-author", "@seen.example", "--top", 2)
    assert (first["author"], first["handle"], second["handle"]) == ("twin", "twin.Example", None)


def test_real_news_feeds_are_found(search):
    _, _, found = search
    assert average_precision_score([each.author < 10 for each in found], [each.similarity for each in found]) > 0.6


def test_an_added_group_leaves_the_others_as_they_were(search, accounts):
    base = replace(load(BUNDLED_MODEL), calibrated=True, calibrated_platforms=("bluesky",))
    model = loads(dumps(watching_model(watching_model(base, "first", *search), "second", *search)))
    assert model.groups == (*base.groups, "first", "second")
    assert (model.calibrated, model.calibrated_platforms) == (False, ())
    timelines = [*accounts["RightTroll"][:30], *accounts["ordinary"][1::10]]
    before, after = (each.score(list(chain(*timelines))) for each in (base, model))
    assert np.array_equal(before.scores, after.scores[:, :-2])
    assert np.array_equal(before.abstention, after.abstention)
    pairs = list(zip(verdicts(base, timelines), verdicts(model, timelines), strict=True))
    assert all(now for (was, _), (now, _) in pairs if was)
    assert sum(now and not was for (was, _), (now, _) in pairs) <= 6
    assert sum(old == new for old, new in pairs[:30]) >= 25


def test_an_added_group_is_named_and_explained_on_unseen_accounts(search, accounts):
    model, unseen = watching_model(load(BUNDLED_MODEL), "wire", *search, 0.05), accounts["NewsFeed"][12:]
    assert list(verdicts(model, unseen)).count((True, "wire")) >= len(unseen) / 2
    assert any(model.spans(unseen[0], [len(model.groups) - 1] * len(unseen[0])))
    with pytest.raises(ModelError, match="--name"):
        watching_model(model, "wire", *search)
