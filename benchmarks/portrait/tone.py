"""The bundled tone model on held-out data: python -m benchmarks.portrait.tone"""

from collections.abc import Callable
from functools import partial

import numpy as np
from sklearn.metrics import f1_score, recall_score

from trollwatch.models.tone.lexicon import EMOTIONS
from trollwatch.models.tone.model import POLARITIES, Tone, tones_of

from ..data import read

macro_f1 = partial(f1_score, average="macro", zero_division=0)
macro_recall = partial(recall_score, average="macro", labels=POLARITIES)


def judge(rows: list[dict]) -> list[Tone]:
    return tones_of([row["text"] for row in rows]).each()


def show(name: str, metric: Callable[..., float], truth: list, said: list) -> None:
    expected, answers = np.array(truth), np.array(said)
    draws = np.random.default_rng(0).integers(len(truth), size=(200, len(truth)))
    low, high = np.percentile([metric(expected[draw], answers[draw]) for draw in draws], [2.5, 97.5])
    print(f"{name}: {metric(expected, answers):.3f} (95% interval {low:.3f} to {high:.3f}, {len(truth)} texts)")


for name in ("tweeteval.val", "tweeteval.test", "rusentitweet.test"):
    rows = [row for row in read(f"tone/{name}") if row["label"] in POLARITIES]
    said = [tone.polarity or "none" for tone in judge(rows)]
    show(f"{name}, macro-recall", macro_recall, [row["label"] for row in rows], said)

for language in ("uk", "ru"):
    rows = read(f"tone/brighter_{language}.dev")
    tones = judge(rows)
    truth = [[emotion in row["emotions"] for emotion in EMOTIONS] for row in rows]
    said = [[emotion in tone.emotions for emotion in EMOTIONS] for tone in tones]
    show(f"brighter_{language}.dev emotions, macro-F1", macro_f1, truth, said)
    felt = [(set(row["emotions"]) - {"surprise"}, tone.polarity) for row, tone in zip(rows, tones, strict=True)]
    joyful = [polarity for emotions, polarity in felt if emotions == {"joy"}]
    unhappy = [polarity for emotions, polarity in felt if emotions and "joy" not in emotions]
    for kind, answers in (("joy", joyful), ("negative emotions", unhappy)):
        print(f"  {kind}: { ({polarity: answers.count(polarity) for polarity in POLARITIES}) }")
