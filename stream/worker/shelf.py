"""Model bundles on the models topic, so that any worker can score any stretch of the log."""

import re

from ...connectors.broker.cluster import Cluster
from ...connectors.broker.publisher import Publisher
from ...connectors.broker.reader import TopicReader
from ...connectors.broker.topics import MODELS
from ..checkpoints import PIECE_BYTES


def shelve(publisher: Publisher, model_id: str, bundle: bytes) -> None:
    if fetch(publisher.cluster, model_id) is None:
        starts = range(0, len(bundle), PIECE_BYTES)
        pieces = {f"{model_id}/{n}/{len(starts)}": bundle[at : at + PIECE_BYTES] for n, at in enumerate(starts)}
        publisher.send(MODELS, [{"key": key.encode(), "value": piece} for key, piece in pieces.items()])


def fetch(cluster: Cluster, model_id: str) -> bytes | None:
    pieces: dict[int, bytes] = {}
    own = re.compile(re.escape(model_id).encode() + rb"/(\d{1,9})/(\d{1,9})")
    with TopicReader(cluster, MODELS) as reader:
        for record in reader.backlog():
            if (key := own.fullmatch(record.key or b"")) and record.value:
                pieces[int(key[1])] = record.value
                if len(pieces) == int(key[2]):
                    return b"".join(pieces[n] for n in sorted(pieces))
    return None
