"""What both peers are given: our decoder and model, and a lighter job.

They keep each author's sums durably and alert once. They catch no duplicates and keep no evidence.
"""

import argparse

import numpy as np
from prometheus_client import Counter, start_http_server

from trollwatch.connectors.broker.wire import unpack
from trollwatch.models import BUNDLED_MODEL, load

MODEL = load(BUNDLED_MODEL)
FADE = float(MODEL.author_level.fade)
POSTS = Counter("trollwatch_posts", "Posts read.")
Sums = list[float]  # the count comes first


def start() -> argparse.Namespace:
    parser = argparse.ArgumentParser()
    for name in "command", "--broker", "--topic-prefix", "--port":
        parser.add_argument(name)
    options = parser.parse_args()
    start_http_server(int(options.port), "127.0.0.1")
    return options


def scored(records: list[bytes]) -> list[tuple[str, list[float]]]:
    posts = [post for record in records for post in unpack(record, [])]
    POSTS.inc(len(posts))
    scores = MODEL.score([post.text for post in posts])
    each = zip(posts, scores.features[:, : MODEL.width].tolist(), scores.abstention.tolist(), strict=True)
    return [(post.author, features) for post, features, abstention in each if not abstention]


def add(sums: Sums | None, features: list[float]) -> Sums:
    if sums is None:
        return [1, *features]
    return [sums[0] + 1, *[old * FADE + new for old, new in zip(sums[1:], features, strict=True)]]


def over_threshold(looks: list[tuple[str, Sums]]) -> list[str]:
    looks = [look for look in looks if look[1][0] >= MODEL.min_posts]
    if not looks:
        return []
    table = np.array([sums for _, sums in looks], np.float32)
    risk, _ = MODEL.judge(np.ascontiguousarray(table[:, 1:]), table[:, 0].astype(np.int64))
    return [looks[at][0] for at in np.flatnonzero(risk >= MODEL.threshold)]
