"""`similar` beside TF-IDF cosine: python -m benchmarks.authorship.look_alikes train|dev.

Two accounts of a group are the examples, and the file is the first 20 posts of every account. With `train`, on which
the settings were chosen, half of its accounts supply the examples and the other half is the file.
"""

import random
import time
from collections import defaultdict
from collections.abc import Callable
from itertools import chain
from pathlib import Path
from statistics import mean, stdev

import click
import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import average_precision_score

from trollwatch.connectors.files import read_labelled
from trollwatch.connectors.post import Post
from trollwatch.models import BUNDLED_MODEL, ORDINARY, load
from trollwatch.models.evaluation.corpus import Corpus
from trollwatch.models.evaluation.timelines import Evidence
from trollwatch.models.lookalikes import rank_authors, watching_model

from ..data import DATA

POSTS = 20
Accounts = dict[str, list[str]]


def read(path: Path) -> tuple[Accounts, dict[str, str]]:
    texts, labels = defaultdict(list), {}
    for post in chain.from_iterable(read_labelled(path)):
        texts[post.author].append(post.text)
        labels[post.author] = post.label
    return texts, labels


def ours(examples: list[list[str]], accounts: Accounts) -> list[float]:
    found = {each.author: each.similarity for each in rank_authors(examples, accounts)}
    return [found[name] for name in accounts]


def tf_idf(examples: list[list[str]], accounts: Accounts) -> list[float]:
    weigher = TfidfVectorizer(sublinear_tf=True, ngram_range=(1, 2), min_df=2)
    rows = weigher.fit_transform(map("\n".join, accounts.values()))
    return (rows @ weigher.transform(["\n".join(chain(*examples))]).T).toarray().ravel().tolist()


def measure(
    rank: Callable[..., list[float]], tasks: list[tuple[str, list[list[str]]]], file: Accounts, labels: dict[str, str]
) -> None:
    started, precisions = time.process_time(), defaultdict(list)
    for group, examples in tasks:
        precisions[group].append(
            average_precision_score([labels[name] == group for name in file], rank(examples, file))
        )
    draws = list(map(mean, zip(*precisions.values(), strict=True)))
    groups = ", ".join(f"{group} {mean(each):.2f}" for group, each in precisions.items())
    seconds = (time.process_time() - started) / len(tasks)
    print(
        f"{rank.__name__}: {mean(draws):.3f}, SD of a draw {stdev(draws):.3f} ({groups}); {seconds:.2f} CPU s a search"
    )


def measure_saved(tasks: list[tuple[str, list[list[str]]]], file: Accounts, labels: dict[str, str]) -> None:
    """The model is made on half the accounts, and watches the other half. Only the new group's alerts count."""
    names, base = random.Random(0).sample(list(file), len(file)), load(BUNDLED_MODEL)
    seen, later = {name: file[name] for name in names[::2]}, names[1::2]
    corpus = Corpus.of([[Post("post", name, text) for name in later for text in file[name]]])
    truth, shares = np.array([labels[name] for name in later]), defaultdict(list)
    for group, examples in tasks:
        ranking = rank_authors(examples, seen)
        for alone in (False, True):
            model = watching_model(base, "new", examples, seen, ranking, 0.01, alone)
            judged = Evidence.of(corpus, model.score(corpus.texts)).judged(model.author_level)
            alerts = (judged.risk >= model.threshold) & (judged.group == len(model.groups) - 1)
            alerted = judged.evidence.author[alerts & (judged.evidence.counted >= model.min_posts)]
            flagged = np.isin(np.arange(len(later)), alerted)
            shares[alone].append([flagged[truth == label].mean() for label in (group, ORDINARY)])
    for alone, each in shares.items():
        caught, mistaken = np.mean(each, axis=0)
        print(f"alone={alone}: {caught:.0%} of the group flagged, and {mistaken:.2%} of the ordinary accounts")


@click.command()
@click.argument("split", type=click.Choice(["train", "dev"]))
@click.option("--draws", default=10, help="Pairs of examples for each group.")
@click.option("--example-posts", default=POSTS, help="Of each example account.")
@click.option("--saved", is_flag=True, help="Measure the saved model instead of the ranking.")
def main(split: str, draws: int, example_posts: int, saved: bool) -> None:
    chance = random.Random(0)
    pool, labels = read(DATA / "trolls/train.jsonl.gz")
    if split == "dev":
        timelines, more = read(DATA / "trolls/dev.jsonl.gz")
        labels |= more
    else:
        timelines = {name: pool.pop(name) for name in chance.sample(list(pool), len(pool) // 2)}
    tasks = [
        (group, [pool[name][:example_posts] for name in chance.sample([n for n in pool if labels[n] == group], 2)])
        for group in sorted(set(labels.values()) - {ORDINARY})
        for _ in range(draws)
    ]
    file = {name: texts[:POSTS] for name, texts in timelines.items()}
    if saved:
        measure_saved(tasks, file, labels)
    else:
        for rank in (ours, tf_idf):
            measure(rank, tasks, file, labels)


if __name__ == "__main__":
    main()
