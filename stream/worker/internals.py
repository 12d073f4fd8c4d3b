"""Every use of Faust's and aiokafka's private parts. Both are pinned, and the broker tests go through each of these."""

import asyncio
import dataclasses
from collections.abc import Callable, Iterator, Mapping
from typing import Any, cast

import faust
from aiokafka import AIOKafkaConsumer, TopicPartition
from aiokafka.consumer import fetcher
from aiokafka.record.memory_records import MemoryRecords
from faust.transport.drivers import aiokafka as driver
from faust.types import TP, StoreT
from kafka.record import MemoryRecords as PlainRecords

from ...connectors.broker.headers import forgive_header_names
from .store import PartitionStore

# Faust's 1.5 s would hold back a post on any partition that the fetch in flight leaves out.
_FETCH_WAIT_MS = 100


class AuthorsTable(faust.Table):
    """The Faust table of authors: a partition number maps to that partition's state."""

    def _new_store(self) -> StoreT:
        return PartitionStore("memory://", self.app, self, table_name=self.name, loop=self.loop)


class _Fetched:
    """aiokafka's compiled reader of a fetch, with the bytes kept for a second try."""

    def __init__(self, data: bytes) -> None:
        self.data, self._records = data, MemoryRecords(data)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._records, name)


class _PartitionRecords(fetcher.PartitionRecords):
    def _unpack_records(self) -> Iterator[Any]:  # pyright: ignore[reportIncompatibleMethodOverride]
        """aiokafka cannot pass a header name that is not UTF-8, so kafka-python reads the rest of that fetch."""
        try:
            yield from super()._unpack_records()
        except UnicodeDecodeError:
            forgive_header_names()
            self._records = PlainRecords(cast(_Fetched, self._records).data)
            yield from super()._unpack_records()  # which skips the offsets that it has given


cast(Any, fetcher).MemoryRecords, fetcher.PartitionRecords = _Fetched, _PartitionRecords


class _ConsumerThread(driver.AIOKafkaConsumerThread):
    def _create_worker_consumer(self, transport: driver.Transport) -> AIOKafkaConsumer:
        consumer = super()._create_worker_consumer(transport)
        consumer._fetch_max_wait_ms = _FETCH_WAIT_MS
        return consumer


class _Consumer(driver.Consumer):
    def _new_consumer_thread(self) -> _ConsumerThread:
        return _ConsumerThread(self, loop=self.loop, beacon=self.beacon)

    async def _getmany(self, active_partitions: set[TP] | None, timeout: float) -> Any:
        """Faust's cost is per event, so each partition's whole fetch of posts becomes one."""
        fetched = await super()._getmany(active_partitions, timeout)
        return {
            tp: records if self._is_changelog_tp(tp) else [dataclasses.replace(records[0], key=None, value=records)]
            for tp, records in fetched.items()
            if records
        }

    def on_buffer_full(self, tp: TP) -> None:
        """A full queue blocks the fetcher anyway. Faust would also pause it, and then sleep for a second."""

    async def perform_seek(self) -> None:
        """Reading goes on from where the restored state ends, whatever offset was committed."""
        offset_of = cast(App, self.app).resume_at
        await self.seek_wait({tp: offset_of(tp.partition) for tp in self.assignment() if not self._is_changelog_tp(tp)})

    def verify_event_path(self, now: float, tp: TP) -> None:
        """Faust's check expects acks, and only logs. The watchdog does its job."""


class _Producer(driver.Producer):
    def _settings_extra(self) -> Mapping[str, Any]:
        # Keeps forwarded posts in order, and retries through a broker's restart.
        return {"acks": "all", "enable_idempotence": True}


class _Transport(driver.Transport):
    Consumer = _Consumer
    Producer = _Producer


class App(faust.App):
    resume_at: Callable[[int], int]

    def _new_transport(self) -> _Transport:
        return _Transport(self.conf.broker_consumer, self)

    _new_producer_transport = _new_transport

    def commit_soon(self, offsets: Mapping[TP, int]) -> None:
        """Committed offsets only show the lag to outside tools, so a failure is left to the next checkpoint."""
        thread = cast(_Consumer, self.consumer)._thread
        assert isinstance(thread, _ConsumerThread)
        commit = thread._ensure_consumer().commit({TopicPartition(*tp): offset for tp, offset in offsets.items()})
        asyncio.run_coroutine_threadsafe(commit, thread.thread_loop)
