"""The worker: one agent reads the posts log into the table, and a loop beside it checkpoints.

The order of writes is the guarantee: alerts, forwards, messages, dead letters, then the state that no longer owes them.
"""

import asyncio
import time
from collections.abc import Iterable, Sequence
from contextlib import closing
from itertools import count
from pathlib import Path
from typing import Any, cast

import structlog
from aiokafka.structs import RecordMetadata
from faust.types import TP
from kafka import TopicPartition
from kafka.admin import OffsetSpec
from msgspec.structs import replace

from ...connectors.broker.cluster import MAX_RECORD_BYTES, BrokerError
from ...connectors.broker.publisher import Publisher
from ...connectors.broker.topics import ALERTS, AUTHORS, DEAD_LETTERS, POSTS, REPLIES
from ...connectors.broker.wire import CONTROL_HEADER, pack
from .. import metrics
from ..alerts import encode
from ..bundles import ModelFile, model_finder
from ..campaigns.messages import HEADERS
from ..controls import Configure, Settings, Tick
from ..core import Core
from ..log import Record, read_log
from ..observer import Observer
from ..rehearsal import compile_kernels
from ..state import State, StateError
from . import shelf
from .app import make_app
from .store import Partition, PartitionStore
from .watchdog import Pulse, Watchdog, die, fatal_errors, next_record_offset

log = structlog.get_logger()
TURN_SECONDS = 0.25
# Under load, checkpoints are large and mostly rewrite each other, so the pause after one grows with its size.
_SHORTEST_PAUSE, _LONGEST_PAUSE, _CHECKPOINT_BYTES_A_SECOND = 3, 15, 5_000_000
_REPLY_BYTES = MAX_RECORD_BYTES - 100_000
Outgoing = tuple[str, int, bytes | None, bytes]  # topic, partition, key, value


class Worker:
    def __init__(
        self,
        publisher: Publisher,
        file: ModelFile,
        settings: Settings,
        watchdog: Watchdog,
        session: float,
        scratch: Path,
    ) -> None:
        self._publisher, self._cluster = publisher, publisher.cluster
        self._file, self._settings, self._watchdog = file, settings, watchdog
        self._models = model_finder(lambda model_id: shelf.fetch(self._cluster, model_id), file)
        self._observer = Observer()
        self._owing = asyncio.Lock()  # held while the state is ahead of the records that it owes
        self._saving = asyncio.Lock()

        self.app = app = make_app(self._cluster, publisher.partitions, session, scratch)
        changelog = app.topic(self._cluster.topic(AUTHORS), acks=False, internal=False)
        table = app.Table(
            "authors", changelog_topic=changelog, recovery_buffer_size=2, options={"new_core": self._core}
        )
        self._store = cast(PartitionStore, table.data)
        app.resume_at = lambda number: self._store.partition(number).offset
        app.agent(app.topic(self._cluster.topic(POSTS), acks=False), name="posts")(self._read)
        app.on_partitions_revoked.connect(self._hand_over)

    @property
    def ready(self) -> bool:
        return self.app.tables.actives_ready and not self.app.rebalancing

    async def run(self, stop: asyncio.Event) -> None:
        await self._adopt_model()
        await asyncio.to_thread(compile_kernels, self._file.model, self._settings.campaigns)
        await self.app.start()
        ready_at = checkpoint_due = time.monotonic()
        for turn in count():
            if stop.is_set():
                break
            if self.app.should_stop:
                die("Faust stopped", cause=repr(self.app.crash_reason))
            if self.ready and not self._watchdog.pulse.ready:
                metrics.RECOVERY_SECONDS.set(took := time.monotonic() - ready_at)
                log.info("ready", partitions=sorted(self._store.data), recovery_seconds=round(took, 1))
            self._describe(turn)
            if self.ready:
                ready_at = time.monotonic()
                await self._steer()
                if ready_at >= checkpoint_due:
                    pause = await self._checkpoint() / _CHECKPOINT_BYTES_A_SECOND
                    checkpoint_due = time.monotonic() + min(max(pause, _SHORTEST_PAUSE), _LONGEST_PAUSE)
            await asyncio.sleep(TURN_SECONDS)
        self.app.consumer.stop_flow()
        await self._checkpoint()

    def _core(self, number: int) -> Core:
        return Core(State(self._settings), self._models, number, self._publisher.partitions)

    async def _read(self, stream: Any) -> None:
        with fatal_errors():
            async for event in stream.events():
                tp, records = event.message.tp, cast(Sequence[Record], event.message.value)
                async with self._owing:
                    partition = self._store.data.get(tp.partition)
                    if partition and await self._follows_on(partition, tp, records[0].offset):
                        await self._apply(partition, [each for each in records if each.offset >= partition.offset])

    async def _apply(self, partition: Partition, records: list[Record]) -> None:
        if not records:
            return
        effects = read_log(partition.core, records)
        partition.offset = records[-1].offset + 1
        outgoing: list[Outgoing] = [(ALERTS, 0, alert.id.encode(), encode(alert)) for alert in effects.alerts]
        outgoing += [(REPLIES, 0, reply.request.encode(), reply.within(_REPLY_BYTES)) for reply in effects.replies]
        outgoing += [(DEAD_LETTERS, 0, None, encode(letter)) for letter in effects.dead_letters]
        outgoing += [(POSTS, to, None, record) for to, record in pack(effects.forwards, self._publisher.partitions)]
        messages = ((POSTS, to, None, message) for to, message in effects.messages)
        await asyncio.gather(self._send(outgoing), self._send(messages, HEADERS))
        self._observer.see(effects, time.time() - records[0].timestamp / 1000)
        metrics.FORWARDED.inc(len(effects.forwards))
        metrics.DEAD_LETTERS.inc(len(effects.dead_letters))

    async def _follows_on(self, partition: Partition, tp: TP, first: int) -> bool:
        """Faust drops fetches around a rebalance, so a gap in the offsets is believed only if the broker agrees."""
        if first <= partition.offset:
            return True
        if await asyncio.to_thread(next_record_offset, self._cluster, tp.partition, partition.offset) != first:
            if tp in self.app.consumer.assignment():
                await self.app.consumer.seek_wait({tp: partition.offset})
            return False
        if lost := await asyncio.to_thread(self._deleted_unread, tp, partition.offset):
            metrics.LOST_RECORDS.inc(lost)
            log.error("Kafka deleted posts before they were read", partition=tp.partition, records=lost)
        return True

    def _deleted_unread(self, tp: TP, offset: int) -> int:
        group, where = self._cluster.workers_group, TopicPartition(*tp)
        with self._cluster.explained(), closing(self._cluster.admin()) as admin:
            lost = max(0, admin.list_partition_offsets({where: OffsetSpec.EARLIEST})[where].offset - offset)
            committed = admin.list_group_offsets(group)[group].get(where)
        if lost and committed and committed.offset > offset:
            raise StateError(
                f"The state of partition {tp.partition} was not all restored, and its posts are gone. Restart; if "
                f"{self._cluster.topic(AUTHORS)} was deleted, delete the consumer group {group} to go on without it."
            )
        return lost

    async def _checkpoint(self) -> int:
        """Returns the bytes written."""
        async with self._saving:
            started, size = time.time(), 0
            for number, partition in list(self._store.data.items()):
                async with self._owing:
                    checkpoint = partition.cut()
                if checkpoint:
                    size += sum(map(len, checkpoint.pieces))
                    written = await self._send((AUTHORS, number, b"", piece) for piece in checkpoint.pieces)
                    partition.changelog_offset = max(partition.changelog_offset, written[-1].offset)
                    if checkpoint.whole:
                        await asyncio.to_thread(self._trim, number, written[0].offset)
            metrics.LAST_CHECKPOINT.set(started)
        if self.ready:
            posts = self._cluster.topic(POSTS)
            self.app.commit_soon({TP(posts, number): each.saved for number, each in self._store.data.items()})
        return size

    async def _hand_over(self, *_: Any, **__: Any) -> None:
        """Spares the next owner a replay, and subscribers its repeated alerts."""
        with fatal_errors():
            await self._checkpoint()

    def _trim(self, partition: int, before: int) -> None:
        try:
            with self._cluster.explained(), closing(self._cluster.admin()) as admin:
                admin.delete_records({TopicPartition(self._cluster.topic(AUTHORS), partition): before})
        except BrokerError as error:
            log.warning("the changelog was not trimmed, and will be at the next whole checkpoint", reason=str(error))

    async def _steer(self) -> None:
        """Brings each partition to this worker's model and settings, by way of its log."""
        if await asyncio.to_thread(self._file.refresh):
            await self._adopt_model()
        for number, partition in list(self._store.data.items()):
            header = partition.core.state.header
            if partition.offset <= partition.awaited_offset:
                continue
            if header.settings != self._settings or partition.core.state.wants_tick(time.time()):
                control = Tick() if header.settings == self._settings else Configure(self._settings)
                (written,) = await self._send([(POSTS, number, None, encode(control))], [CONTROL_HEADER])
                partition.awaited_offset = written.offset

    async def _adopt_model(self) -> None:
        model = self._file.model
        await asyncio.to_thread(shelf.shelve, self._publisher, model.id, self._file.data)
        self._settings = replace(self._settings, model=model.id)
        metrics.show_model(model)

    async def _send(self, records: Iterable[Outgoing], headers: Any = None) -> list[RecordMetadata]:
        producer, topic = self.app.producer, self._cluster.topic
        sent = [await producer.send(topic(name), key, value, to, None, headers) for name, to, key, value in records]
        return cast(list[RecordMetadata], await asyncio.gather(*sent))

    def _describe(self, turn: int) -> None:
        partitions = self._store.data.items()
        posts = {number: each.offset for number, each in partitions}
        self._watchdog.pulse = Pulse(turn, self.ready, posts, {n: each.changelog_offset for n, each in partitions})
        metrics.RECOVERING.set(not self.ready)
        metrics.show_states([each.core.state for _, each in partitions])
