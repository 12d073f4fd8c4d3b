"""Author state in a form that two runs can be compared by."""

from collections import defaultdict
from contextlib import closing
from copy import copy

import numpy as np

from trollwatch.connectors.broker.reader import TopicReader
from trollwatch.connectors.broker.topics import AUTHORS
from trollwatch.stream.checkpoints import Chain
from trollwatch.stream.controls import Settings
from trollwatch.stream.core import Core
from trollwatch.stream.database import Database
from trollwatch.stream.state import State

from .traffic import bundled


def new_core(*others, partition=0, partitions=1, **settings):
    models = {model.id: model for model in (bundled(), *others)}
    return Core(State(Settings(bundled().id, **settings)), models.__getitem__, partition, partitions)


def evidence_of(*states):
    """Each author's counts, exact sums and kept posts. Times differ from run to run, and are left out."""
    found = {}
    for state in states:
        rows, sums = state.authors.take(np.arange(state.authors.size))
        for row, own in zip(rows, sums, strict=True):
            dossier = state.dossiers.get(int(row["key"]))
            kept = dossier and (
                [(each.id, each.text) for each in copy(dossier).filed().exhibits],
                [a.id for a in dossier.alerts],
            )
            found[int(row["key"])] = int(row["posts"]), int(row["counted"]), own.tobytes(), kept
    return found


def restored(pieces, **options):
    chain = Chain(new_core(**options))
    for piece in pieces:
        chain.restore(piece)
    return chain


def chains_on(cluster):
    pieces = defaultdict(list)
    with TopicReader(cluster, AUTHORS) as reader:
        for record in reader.backlog():
            pieces[record.partition].append(record.value)
    return {partition: restored(own) for partition, own in pieces.items()}


def chain_in(folder):
    with closing(Database(folder)) as database:
        return restored(database.pieces())
