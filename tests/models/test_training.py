from string import ascii_lowercase

import msgspec
import numpy as np
import pytest

from trollwatch.connectors.files import read_labelled
from trollwatch.models import ABSTENTIONS, ModelError, dumps, loads
from trollwatch.models.evaluation.corpus import Corpus
from trollwatch.models.evaluation.figures import evaluate
from trollwatch.models.training import sample
from trollwatch.models.training.pipeline import train
from trollwatch.models.training.settings import Settings

QUICK = Settings(rivals=False)


def test_it_learns_groups_and_the_same_seed_gives_the_same_model(invent):
    first, second = (train(Corpus.of([invent(20, 12)]), QUICK) for _ in range(2))
    figures = evaluate(first, Corpus.of([invent(20, 12, seed=1)]))
    assert first.id == second.id == loads(dumps(first)).id
    assert figures.right_group.value == 1 and figures.flagged_trolls.value == 1
    assert figures.flagged_ordinary.value <= first.false_alarms
    assert "pickaxe" in [entry.text for entry in first.glossary["miners"]]


@pytest.mark.parametrize("method", ["profiles", "paper"])
def test_46_messages_without_authors_are_enough_to_alert(invent, method):
    messages, new = (invent(23, 1, seed, ("ordinary", "miners"), words=60) for seed in (0, 1))
    model = train(Corpus.of([messages]), Settings(method=method))
    figures = evaluate(model, Corpus.of([new]))
    assert model.min_posts == 1 and figures.right_posts.value > 0.9 and figures.flagged_trolls.value > 0.5
    assert any("Too few ordinary accounts" in warning for warning in model.facts.warnings)
    assert not any("chance" in warning for warning in model.facts.warnings)
    if method == "paper":
        assert {len(entry.text) for entry in model.glossary["miners"]} == {1}


def test_random_labels_are_called_no_better_than_chance(invent):
    posts = invent(120, 1, labels=("ordinary",))
    posts[::2] = [msgspec.structs.replace(post, label="noise") for post in posts[::2]]
    assert "no better than chance" in train(Corpus.of([posts]), QUICK).facts.warnings[0]


@pytest.mark.parametrize(
    ("accounts", "labels", "message"),
    [
        (3, ("ordinary", "miners"), "Too few data.*`miners` has 3"),
        (9, ("sailors", "miners"), "no readable posts labelled `ordinary`"),
        (9, ("ordinary",), "needs 1 to 100 groups"),
        (0, ("ordinary",), "no readable posts"),
    ],
)
def test_unusable_data_are_refused_plainly(invent, accounts, labels, message):
    with pytest.raises(ModelError, match=message):
        train(Corpus.of([invent(accounts, 3, labels=labels)]))


def test_every_class_is_in_every_fold_and_sequence_at_the_least_size(invent):
    accounts = sample.Accounts.of(Corpus.of([invent(sample.MIN_ACCOUNTS, 1)]), np.random.default_rng(0))
    for label in range(3):
        assert set(accounts.sequence[accounts.label == label]) == {sample.A, sample.B, sample.C}
        assert set(accounts.fold[accounts.label == label]) == set(range(sample.FOLDS))


def test_a_huge_file_loses_accounts_of_its_largest_class_only(invent, monkeypatch):
    monkeypatch.setattr(sample, "MAX_CHARACTERS", 20_000)
    corpus = Corpus.of([invent(500, 4, labels=("ordinary",)), invent(10, 4, labels=("miners",))])
    kept = sample.thinned(corpus, np.random.default_rng(0))
    assert 19_000 < sum(map(len, kept.texts)) <= 20_000 and kept.accounts()["miners"] == 10


def test_a_ukrainian_model_reads_ukrainian_and_not_english(data):
    training, dev = (Corpus.of(read_labelled(data / f"ukrainian/{name}.jsonl.gz")) for name in ("train", "dev"))
    model = train(training, QUICK)
    figures = evaluate(model, dev)
    assert figures.post_auc.value > 0.8 and figures.flagged_trolls.some > 0 and figures.undecided.value < 0.02
    assert ABSTENTIONS[model.score(["We walked to the park and then had some tea"]).abstention[0]] == "language"


def test_a_script_that_no_other_language_shares_can_be_learnt(invent):
    georgian = str.maketrans({letter: chr(0x10D0 + at) for at, letter in enumerate(ascii_lowercase)})
    english = invent(15, 4, labels=("ordinary", "miners"))
    corpus = Corpus.of([[msgspec.structs.replace(post, text=post.text.translate(georgian)) for post in english]])
    model = train(corpus, QUICK)
    assert evaluate(model, corpus).right_posts.value > 0.9 and model.score([english[0].text]).abstention.all()
