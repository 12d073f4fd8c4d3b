"""Attribution's accuracy and speed beside PAN's baseline: python -m benchmarks.authorship.attribution pan|accounts"""

import random
import tarfile
import tempfile
import time
from collections.abc import Callable
from itertools import chain
from pathlib import Path
from statistics import mean

import click
import numpy as np
from sklearn.calibration import CalibratedClassifierCV
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.multiclass import OneVsRestClassifier
from sklearn.preprocessing import MaxAbsScaler, normalize
from sklearn.svm import SVC

from trollwatch.cli.author_texts import read_all, texts_by_author
from trollwatch.connectors.files import FileOptions
from trollwatch.models.attribution import METHODS, WordVectors, attribute, pan

from ..data import DATA

Solver = Callable[[dict[str, list[str]], list[str]], list[str | None]]


def trigram_baseline(known: dict[str, list[str]], unknown: list[str]) -> list[str | None]:
    """PAN's: an SVM on character trigrams, which says nobody when its best two chances are within 0.1."""
    counter = CountVectorizer(analyzer="char", ngram_range=(3, 3), lowercase=False)
    counts = counter.fit_transform(chain(*known.values())).toarray()
    frequent, scaler = counts.sum(axis=0) >= 5, MaxAbsScaler()
    learner = CalibratedClassifierCV(OneVsRestClassifier(SVC(gamma="auto")), cv=3)
    authors = [name for name, texts in known.items() for _ in texts]
    learner.fit(scaler.fit_transform(normalize(counts[:, frequent], "l1")), authors)
    chances = learner.predict_proba(
        scaler.transform(normalize(counter.transform(unknown).toarray()[:, frequent], "l1"))
    )
    return [learner.classes_[row.argmax()] if np.ptp(np.sort(row)[-2:]) >= 0.1 else None for row in chances]


def on_pan(vectors: str | None) -> None:
    with tempfile.TemporaryDirectory() as folder, tarfile.open(DATA / "authorship/pan19.tar.gz") as archive:
        archive.extractall(folder, filter="data")
        problems = pan.read_problems(Path(folder, "pan19"))
        truths = list(map(pan.read_truth, problems))
    texts = (text for each in problems for text in chain(each.unknown.values(), *each.known.values()))
    loaded = WordVectors.load(vectors, texts) if vectors else None

    def ours(method: str | None) -> Solver:
        return lambda *texts: [each.author for each in attribute(*texts, pan.BALANCED_STRENGTH, method, loaded)]

    solvers = {"trigram baseline": trigram_baseline, "default": ours(None)}
    for name, solve in (
        {method or "winner": ours(method) for method in (*METHODS[1:], None)} if vectors else solvers
    ).items():
        started, scores, even = time.process_time(), [], []
        for problem, truth in zip(problems, truths, strict=True):
            found = solve(problem.known, list(problem.unknown.values()))
            answers = {text: author or pan.NOBODY for text, author in zip(problem.unknown, found, strict=True)}
            scores.append(pan.macro_f1(truth, answers))
            even.append(_f1_with_half_strangers(truth, answers))
        print(
            f"{name}: macro-F1 {mean(scores):.3f} ({min(scores):.2f} to {max(scores):.2f}),"
            f" {mean(even):.3f} with half strangers, {time.process_time() - started:.1f} CPU s"
        )


def _f1_with_half_strangers(truth: dict[str, str], answers: dict[str, str]) -> float | None:
    """Counts the strangers' texts again until they are as many as the candidates'."""
    strangers = [text for text, author in truth.items() if author == pan.NOBODY]
    again = {f"{at}": strangers[at % len(strangers)] for at in range(len(truth) - 2 * len(strangers))}
    more_answers = {copy: answers[text] for copy, text in again.items()}
    return pan.macro_f1(truth | dict.fromkeys(again, pan.NOBODY), answers | more_answers)


def on_accounts(asked: int) -> None:
    """A candidate's first 80 posts are known. The next are one unknown text, among four times as many strangers."""
    authors = texts_by_author(read_all(DATA / "trolls/dev.jsonl.gz", FileOptions()))
    prolific, chance = [name for name, texts in authors.items() if len(texts) >= 100], random.Random(0)
    for candidates, repeats in ((2, 50), (10, 20), (50, 4)):
        returning, strangers = [], []
        for _ in range(repeats):
            names = chance.sample(prolific, 5 * candidates)
            known = {name: authors[name][:80] for name in names[:candidates]}
            found = attribute(known, ["\n".join(authors[name][80 : 80 + asked]) for name in names])
            returning += [each.strength * (each.closest == name) for name, each in zip(known, found, strict=False)]
            strangers += [each.strength for each in found[candidates:]]
        for least in (1, 1.5, 2):
            right, wrong = (np.mean(np.array(each) > least) for each in (returning, strangers))
            print(
                f"{candidates} candidates, strength {least}: {right:.0%} named rightly, {wrong:.1%} of strangers named"
            )


@click.command()
@click.argument("part", type=click.Choice(["pan", "accounts"]))
@click.option("--vectors", help="Measure the word-vector methods on PAN's problems instead.")
@click.option("--posts", default=20, help="Of each unknown account.")
def main(part: str, vectors: str | None, posts: int) -> None:
    on_pan(vectors) if part == "pan" else on_accounts(posts)


if __name__ == "__main__":
    main()
