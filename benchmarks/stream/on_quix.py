"""The job on Quix Streams, with its RocksDB state and changelog. It hands over one record at a time."""

import tempfile

from quixstreams import Application, State

from . import peer


def apply(record: bytes, state: State) -> list[dict[str, str]]:
    looks, alerts = [], []
    for author, features in peer.scored([record]):
        sums = peer.add(state.get(author), features)
        state.set(author, sums)
        looks.append((author, sums))
    for author in peer.over_threshold(looks):
        if not state.exists(f"alerted {author}"):
            state.set(f"alerted {author}", True)
            alerts.append({"author": author})
    return alerts


options = peer.start()
with tempfile.TemporaryDirectory() as folder:
    app = Application(
        options.broker,
        consumer_group=f"quix-{options.topic_prefix}",
        auto_offset_reset="earliest",
        state_dir=folder,
        loglevel="WARNING",
    )
    posts = app.topic(f"{options.topic_prefix}.posts", value_deserializer="bytes")
    app.dataframe(posts).apply(apply, stateful=True, expand=True).to_topic(app.topic(f"{options.topic_prefix}.alerts"))
    app.run()
