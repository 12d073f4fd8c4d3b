"""How far the model travels: each group, then each source of controls, is left out of training in turn."""

import numpy as np

from trollwatch.models import BUNDLED_MODEL, Model, load
from trollwatch.models.evaluation.corpus import Corpus
from trollwatch.models.evaluation.measures import Share, caught
from trollwatch.models.training.pipeline import train
from trollwatch.models.training.settings import Settings

from .accuracy import timelines_of
from .inputs import corpus, heading, row

QUICK = Settings(rivals=False)


def flagged(model: Model, test: Corpus, chosen: np.ndarray) -> Share:
    return Share.true((timelines_of(model, test).peaks(model.min_posts) >= model.threshold)[chosen])


def main() -> None:
    training, test, whole = corpus("trolls/train"), corpus("trolls/dev"), load(BUNDLED_MODEL)
    label = test.author_label
    heading("Group", "Caught at 1% after 20 posts", "The same, left out", "Flagged when left out")
    for number, name in enumerate(test.classes[1:], 1):
        without = train(training.where(training.label != training.classes.index(name)), QUICK)
        among = np.isin(label, (0, number))
        recalls = (caught(timelines_of(each, test).after(20)[0][among], label[among] > 0) for each in (whole, without))
        row(name, *(f"{recall:.0%}" for recall in recalls), flagged(without, test, label == number))

    heading("Source of controls", "Flagged in dev", "Left out: flagged in dev", "Left out: flagged in train")
    for name in sorted(set(test.source[label == 0])):
        without = train(training.where((training.source != name)[training.author]), QUICK)
        in_dev = (flagged(model, test, test.source == name) for model in (whole, without))
        row(name, *in_dev, flagged(without, training, training.source == name))


if __name__ == "__main__":
    main()
