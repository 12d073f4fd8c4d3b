"""The fault suite: the same posts through Kafka, once undisturbed and once with a fault during each file."""

import os
import random
import shutil
import signal
import time
from contextlib import ExitStack, closing, suppress
from typing import NamedTuple

import msgspec
from kafka import TopicPartition
from kafka.admin import OffsetSpec
from kafka.errors import KafkaError

from trollwatch.connectors.broker.cluster import Cluster
from trollwatch.connectors.broker.publisher import Publisher
from trollwatch.connectors.broker.reader import TopicReader
from trollwatch.connectors.broker.topics import ALERTS, DEAD_LETTERS, DEFAULT_PARTITIONS, POSITIONS, POSTS
from trollwatch.stream.campaigns.offline import campaigns_in
from trollwatch.stream.remote import latest_alerts

from .program import PROGRAM, Service, patched, trollwatch, wait_for
from .rings import STEP_SECONDS, campaigns_of, with_rings
from .states import chains_on, evidence_of
from .traffic import POISON, bundled, traffic, write_posts

FAULTS = "kill", "join_or_leave", "freeze", "restart_broker", "connector", "exception", "wipe", "poison"
SESSION_SECONDS, FILE_SECONDS, PARTITIONS = 3, 1.5, DEFAULT_PARTITIONS
# Scoring raises at its third call.
FAILING_PROGRAM = patched(
    "import itertools; from trollwatch.models import Model",
    "score, calls = Model.score, itertools.count(1)",
    "Model.score = lambda model, texts: 1 / 0 if next(calls) == 3 else score(model, texts)",
)


class Outcome(NamedTuple):
    authors: dict
    alert_ids: set
    campaigns: list
    dead_letters: int
    unplanned_exits: list


class Trial:
    def __init__(self, broker, folder, prefix, seed):
        self.broker, self.folder, self.chance = broker, folder / prefix, random.Random(seed)
        self.cluster, self.where = (
            Cluster(broker.address, prefix),
            ("--broker", broker.address, "--topic-prefix", prefix),
        )
        self.scratch, self.workers, self.unplanned_exits = self.folder / "local", [], []
        self.scratch.mkdir(parents=True)

    def run(self, files, posts_per_file, faults=()):
        posts = with_rings(traffic(files * posts_per_file))
        # Without faults, the stage is off and the campaigns come from the file, which is the stricter yardstick.
        self.stage = ["--campaigns"] if faults else []
        with ExitStack() as self.stack:
            self.publisher = self.stack.enter_context(Publisher(self.cluster))
            for worker in [self.start_worker() for _ in range(2 if faults else 1)]:
                worker.ready()
            for number in range(files):
                self.send(posts[number * posts_per_file :][:posts_per_file], faults[number] if faults else None)
            wait_for(self.caught_up, 300)
            states = [chain.core.state for chain in chains_on(self.cluster).values()]
        with TopicReader(self.cluster, ALERTS) as alerts, TopicReader(self.cluster, DEAD_LETTERS) as letters:
            latest = latest_alerts(alerts)
            alert_ids = {alert.id for alert in latest if alert.kind == "author"}
            dead_letters = {record.value for record in letters.backlog()}
        campaigns = campaigns_of(latest, *states) if faults else campaigns_of(campaigns_in([posts], bundled()))
        return Outcome(evidence_of(*states), alert_ids, campaigns, len(dead_letters), self.unplanned_exits)

    def send(self, posts, fault):
        """Most authors come through `ingest`. Some come as plain records to one partition, and are forwarded."""
        strays = [post for post in posts if post.author.endswith("-1")]
        posts = [post for post in posts if not post.author.endswith("-1")]
        file, pace = write_posts(self.folder / "posts.jsonl", posts), len(posts) * STEP_SECONDS / FILE_SECONDS
        self.ingest = Service(self.folder, "ingest", file, *self.where, *(["--pace", pace] if fault else []))
        with self.ingest:
            if fault:
                wait_for(lambda: self.ingest.metric("trollwatch_posts_total") or self.ingest.process.poll() is not None)
            self.publisher.send(POSTS, [{"partition": 0, "value": msgspec.json.encode(post)} for post in strays])
            if fault:
                time.sleep(self.chance.uniform(0, FILE_SECONDS * 0.7))
                getattr(self, fault)()
            if self.ingest.process.wait(200):
                trollwatch("ingest", file, *self.where)
        self.supervise()

    def start_worker(self, program=(PROGRAM,)):
        options = "--session-timeout", SESSION_SECONDS, "--stall-timeout", 30, *self.stage
        environment = os.environ | {"TMPDIR": str(self.scratch)}
        worker = Service(self.folder, "worker", *self.where, *options, program=program, env=environment)
        self.workers.append(self.stack.enter_context(worker))
        return worker

    def take_worker(self):
        return self.workers.pop(self.chance.randrange(len(self.workers)))

    def supervise(self):
        for worker in [worker for worker in self.workers if worker.process.poll() is not None]:
            self.workers.remove(worker)
            if "ZeroDivisionError" not in worker.log():
                self.unplanned_exits.append(worker.log()[-3000:])
            self.start_worker()

    def caught_up(self):
        """Offsets are committed after the checkpoint, so a forwarded post is already in the ends read next."""
        self.supervise()
        time.sleep(0.5)
        partitions = [TopicPartition(self.cluster.topic(POSTS), number) for number in range(PARTITIONS)]
        group = self.cluster.workers_group
        with suppress(KafkaError), closing(self.cluster.admin()) as admin:  # the broker may be starting
            committed = admin.list_group_offsets(group)[group]
            ends = admin.list_partition_offsets(dict.fromkeys(partitions, OffsetSpec.LATEST))
            if all(each in committed and committed[each].offset == ends[each].offset for each in partitions):
                chains = chains_on(self.cluster)
                waiting = any(chain.core.state.campaigns.is_waiting() for chain in chains.values())
                return not waiting and all(chains[each.partition].offset == ends[each].offset for each in partitions)
        return False

    def kill(self):
        self.take_worker().kill()
        self.start_worker()

    def join_or_leave(self):
        if len(self.workers) > 2:
            self.take_worker().stop()
        else:
            self.start_worker().ready()

    def freeze(self):
        worker = self.chance.choice(self.workers)
        worker.process.send_signal(signal.SIGSTOP)
        time.sleep(SESSION_SECONDS * self.chance.uniform(1.5, 2.5))
        worker.process.send_signal(signal.SIGCONT)

    def restart_broker(self):
        self.broker.kill()
        self.broker.start()

    def connector(self):
        """Its saved position goes too, so that it resends the file from the top."""
        self.ingest.kill()
        with TopicReader(self.cluster, POSITIONS) as reader:
            keys = {record.key for record in reader.backlog()}
        self.publisher.send(POSITIONS, [{"key": key, "value": None} for key in keys])

    def exception(self):
        self.take_worker().kill()
        failing = self.start_worker(FAILING_PROGRAM)
        filler = [{"partition": number, "value": b"[]"} for number in range(PARTITIONS)]
        wait_for(lambda: self.publisher.send(POSTS, filler) or failing.process.poll() is not None)
        assert "ZeroDivisionError" in failing.log()

    def wipe(self):
        shutil.rmtree(self.scratch)
        self.scratch.mkdir()
        self.kill()

    def poison(self):
        records = [{"partition": self.chance.randrange(PARTITIONS), "value": value} for value in POISON]
        self.publisher.send(POSTS, [record | {"timestamp_ms": 2**62} for record in records])


def compare(broker, folder, faults, posts_per_file, seed):
    calm = Trial(broker, folder, f"calm-{seed}", seed).run(1, len(faults) * posts_per_file)
    return calm, Trial(broker, folder, f"faults-{seed}", seed).run(len(faults), posts_per_file, faults)
