import os
import random
import signal

import pytest

from support.faults import FAILING_PROGRAM, FAULTS, compare
from support.program import Service, patched, rows, trollwatch, wait_for
from support.rings import RINGS
from support.states import chain_in, evidence_of
from support.traffic import POISON, traffic, write_posts
from trollwatch.connectors.broker.cluster import Cluster
from trollwatch.connectors.post import Post
from trollwatch.stream.worker.watchdog import Pulse, Watchdog


@pytest.mark.timeout(600)
def test_every_kind_of_fault_leaves_the_state_and_alerts_of_a_calm_run(kafka, tmp_path):
    calm, disturbed = compare(kafka, tmp_path, random.Random(1).sample(FAULTS, len(FAULTS)), 4_000, seed=1)
    assert sum(posts for posts, *_ in calm.authors.values()) == 4_000 * len(FAULTS)
    assert len(calm.alert_ids) > 20
    assert disturbed.authors == calm.authors
    assert disturbed.alert_ids == calm.alert_ids
    assert len(calm.campaigns) >= RINGS and disturbed.campaigns == calm.campaigns
    assert disturbed.dead_letters == len(POISON)
    assert disturbed.unplanned_exits == []


def test_the_embedded_runner_keeps_the_same_promise(tmp_path):
    file, chance = write_posts(tmp_path / "posts.jsonl", traffic(120_000)), random.Random(2)
    calm = rows("run", file, "--once", "--state", tmp_path / "calm")
    run, printed = ("run", file, "--once", "--state", tmp_path / "disturbed"), ""
    with Service(tmp_path, *run, program=FAILING_PROGRAM) as failing:
        assert failing.process.wait(120) == 1
        printed += failing.stdout.read_text()
    for _ in range(3):
        with Service(tmp_path, *run) as victim:
            size = chance.randrange(1, 30_000)
            wait_for(lambda: victim.stdout.stat().st_size > size or victim.process.poll() is not None)  # noqa: B023
        printed += victim.stdout.read_text()
    printed += trollwatch(*run).stdout

    states = [chain_in(tmp_path / name).core.state for name in ("calm", "disturbed")]
    assert evidence_of(states[0]) == evidence_of(states[1])
    assert calm and all(alert["id"] in printed for alert in calm)


STUCK_PROGRAM = patched(
    "import time; from trollwatch.models import Model",
    "score = Model.score",
    "Model.score = lambda model, texts: time.sleep(1000) if texts == ['stuck'] else score(model, texts)",
)


def test_a_stuck_worker_fails_its_health_check_and_then_exits(broker, prefix, tmp_path):
    where = "--broker", broker, "--topic-prefix", prefix
    with Service(tmp_path, "worker", *where, "--stall-timeout", 8, program=STUCK_PROGRAM) as worker:
        worker.ready()
        trollwatch("ingest", write_posts(tmp_path / "posts.jsonl", [Post("1", "a", "stuck")]), *where)
        wait_for(lambda: worker.get("/healthz")[0] == 503 or "unhealthy" in worker.log())
        assert worker.process.wait(60) == 1
    assert "has posts that are not being read" in worker.log()


# At first it knows no partitions, as when a broker that is starting has answered it.
BLIND_PROGRAM = patched(
    "from aiokafka.cluster import ClusterMetadata as Metadata",
    "from faust.assignor.partition_assignor import PartitionAssignor as Assignor",
    "import os; known, assigned, seen = Metadata.partitions_for_topic, Assignor.on_assignment, []",
    "Metadata.partitions_for_topic = lambda *them: known(*them) if seen and 'BLIND' not in os.environ else None",
    "Assignor.on_assignment = lambda *them: seen.append(assigned(*them))",
)


def test_a_group_that_was_given_no_partitions_asks_again(broker, prefix, tmp_path):
    where = "--broker", broker, "--topic-prefix", prefix
    trollwatch("ingest", write_posts(tmp_path / "posts.jsonl", [Post("1", "a", "waiting")]), *where)
    with Service(tmp_path, "worker", *where, program=BLIND_PROGRAM) as worker:
        assert wait_for(lambda: worker.metric("trollwatch_posts_total"), 50) == 1


def test_a_group_that_never_gets_partitions_is_unhealthy(broker, prefix, tmp_path):
    options = "--broker", broker, "--topic-prefix", prefix, "--stall-timeout", 4
    with Service(tmp_path, "worker", *options, program=BLIND_PROGRAM, env=os.environ | {"BLIND": "1"}) as worker:
        wait_for(lambda: "no worker has been given a partition" in worker.log() or worker.process.poll() is not None)
        assert "no worker has been given a partition" in worker.log()


def test_a_spare_worker_is_healthy(broker, prefix, tmp_path):
    options = "--broker", broker, "--topic-prefix", prefix, "--partitions", 1
    with Service(tmp_path, "worker", *options) as worker:
        worker.ready()
        spare = Watchdog(Cluster(broker, prefix), stall_seconds=1)
        assert spare._symptom(Pulse(1, ready=True), Pulse(2, ready=True), thorough=True) is None


def test_a_worker_without_kafka_is_unhealthy_and_recovers_by_itself(kafka, prefix, tmp_path):
    with Service(tmp_path, "worker", "--broker", kafka.address, "--topic-prefix", prefix) as worker:
        worker.ready()
        kafka.process.send_signal(signal.SIGSTOP)
        try:
            wait_for(lambda: "Kafka cannot be reached" in worker.get("/healthz")[1])
        finally:
            kafka.process.send_signal(signal.SIGCONT)
        assert worker.ready().stop() == 0
