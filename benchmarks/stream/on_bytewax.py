"""The job on Bytewax, with its SQLite recovery, and scoring and judging in batches."""

import tempfile
from datetime import timedelta
from pathlib import Path

import bytewax.operators as op
from bytewax.connectors.kafka import KafkaSink, KafkaSinkMessage, KafkaSource
from bytewax.dataflow import Dataflow
from bytewax.recovery import RecoveryConfig, init_db_dir
from bytewax.testing import run_main

from . import peer

options = peer.start()
prefix, flow = options.topic_prefix, Dataflow("watch")
source = KafkaSource([options.broker], [f"{prefix}.posts"], batch_size=8 if "packed" in prefix else 2_000)
posts = op.flat_map_batch("score", op.input("in", flow, source), lambda batch: peer.scored([m.value for m in batch]))
looks = op.stateful_map("add", posts, lambda sums, features: (peer.add(sums, features),) * 2)
over = op.flat_map_batch("judge", looks, lambda batch: [(author, None) for author in peer.over_threshold(batch)])
firsts = op.stateful_flat_map("once", over, lambda alerted, _: (True, [] if alerted else [None]))
alerts = op.map("alert", firsts, lambda first: KafkaSinkMessage(first[0], first[0]))
op.output("out", alerts, KafkaSink([options.broker], f"{prefix}.alerts"))
with tempfile.TemporaryDirectory() as folder:
    init_db_dir(Path(folder), 1)
    run_main(flow, epoch_interval=timedelta(seconds=5), recovery_config=RecoveryConfig(Path(folder)))
