"""The detector beside its peers, all trained on the training files alone, with paired bootstrap intervals."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from trollwatch.connectors.files import read_posts
from trollwatch.models import BUNDLED_MODEL, Model, load
from trollwatch.models.evaluation.corpus import Corpus
from trollwatch.models.evaluation.measures import Figure, Share, auc, bootstrap, caught
from trollwatch.models.evaluation.timelines import Evidence, Timelines, score_all
from trollwatch.models.training.pipeline import train
from trollwatch.models.training.settings import Settings

from ..data import DATA
from .inputs import corpus, heading, row
from .peers import Stacked, fast_text, svm

Statistic = Callable[[np.ndarray], float]
After = Callable[[int], tuple[np.ndarray, np.ndarray]]
MEASURES = ("Caught after 20 posts", "Caught after 5 posts", "Right group after 20")
OURS = {"trollwatch": Settings(), "The papers' letter counts": Settings(method="paper", rivals=False)}
PEERS = {"TF-IDF, linear SVM": svm, "fastText": fast_text}


def timelines_of(model: Model, test: Corpus) -> Timelines:
    return Evidence.of(test, score_all(model.post_level, test.texts)).judged(model.author_level)


def statistics_of(after: After, label: np.ndarray) -> list[Statistic]:
    """The MEASURES, as functions of a resample of the accounts."""
    (late, group), (early, _), is_troll = after(20), after(5), label > 0
    return [
        lambda drawn: caught(late[drawn], is_troll[drawn]),
        lambda drawn: caught(early[drawn], is_troll[drawn]),
        lambda drawn: float(np.mean((group + 1 == label)[drawn[is_troll[drawn]]])),
    ]


def compared(own: Statistic, first: Statistic, is_troll: np.ndarray, scale: int = 100, digits: int = 1) -> str:
    """The first row's figure with its interval; another's with the paired interval of its distance from the first."""
    figure = bootstrap(own if own is first else lambda drawn: own(drawn) - first(drawn), is_troll)
    value, (_, low, high) = scale * own(np.arange(len(is_troll))), Figure(*np.multiply(figure, scale))
    sign = "" if own is first else "+"
    return f"{value:.{digits}f} ({low:{sign}.{digits}f} to {high:{sign}.{digits}f})"


def trolls() -> None:
    training, test = corpus("trolls/train"), corpus("trolls/dev")
    label, first = test.author_label, None
    heading("`trolls/dev`, %", *MEASURES)
    for name in (*OURS, *PEERS):
        if name in PEERS:
            system = Stacked(PEERS[name], training, test)
        else:  # the bundled model is the default training's result
            system = timelines_of(load(BUNDLED_MODEL) if first is None else train(training, OURS[name]), test)
        own = statistics_of(system.after, label)
        first = first or own
        row(name, *(compared(*pair, label > 0) for pair in zip(own, first, strict=True)))


def ukrainian() -> None:
    training, test = corpus("ukrainian/train"), corpus("ukrainian/dev")
    is_troll, first = test.label > 0, None
    heading("`ukrainian/dev`", "AUC")
    for name in (*OURS, *PEERS):
        if name in OURS:
            scores, _ = timelines_of(train(training, OURS[name]), test).after(1)
        else:
            scores = np.diff(PEERS[name](training.texts, training.label, test.texts)(np.arange(len(training.texts))))
            scores = scores[len(training.texts) :, 0]
        own = partial(lambda scores, drawn: auc(scores[drawn], is_troll[drawn]), scores)
        first = first or own
        row(name, compared(own, first, is_troll, scale=1, digits=3))


def at_the_threshold() -> None:
    model, dev = load(BUNDLED_MODEL), corpus("trolls/dev")
    early = dev.where((dev.label == 0) & (dev.place <= 20))
    crowds = {
        "Trolls of `trolls/dev`": dev.where(dev.label > 0),
        "Its ordinary accounts": dev.where(dev.label == 0),
        "Their first 20 posts, with #MAGA on each": replace(early, texts=[f"{text} #MAGA" for text in early.texts]),
        "`trolls/organic`": Corpus.of(read_posts(DATA / "trolls/organic.jsonl.gz")),
    }
    heading("At the shipped threshold", "Flagged, of the accounts with a verdict")
    for name, crowd in crowds.items():
        peaks = timelines_of(model, crowd).peaks(model.min_posts)
        row(name, Share.true(peaks[peaks > 0] >= model.threshold))


if __name__ == "__main__":
    at_the_threshold()
    ukrainian()
    trolls()
