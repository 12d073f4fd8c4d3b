"""The store behind the Faust table: one chain of checkpoints per partition, restored from the changelog."""

from collections.abc import Callable, Iterable, MutableMapping
from typing import Any

from faust.stores.memory import Store
from faust.types import TP, EventT

from ..checkpoints import Chain
from ..core import Core
from .watchdog import fatal_errors


class Partition(Chain):
    changelog_offset = -1  # the last piece read or written
    awaited_offset = -1  # of the last control record that this worker sent here


class PartitionStore(Store):
    data: MutableMapping[int, Partition]

    def partition(self, number: int) -> Partition:
        if number not in self.data:
            new_core: Callable[[int], Core] = self.table.options["new_core"]  # pyright: ignore[reportOptionalSubscript]
            self.data[number] = Partition(new_core(number))
        return self.data[number]

    def persisted_offset(self, tp: TP) -> int:
        return self.partition(tp.partition).changelog_offset

    def apply_changelog_batch(self, batch: Iterable[EventT], to_key: Any, to_value: Any) -> None:
        with fatal_errors():  # Faust would log the error and go on without the state
            for message in (event.message for event in batch):
                if partition := self.data.get(message.partition):
                    partition.restore(message.value or b"")
                    partition.changelog_offset = message.offset

    async def on_rebalance(
        self, assigned: set[TP], revoked: set[TP], newly_assigned: set[TP], generation_id: int = 0
    ) -> None:
        for number in self.data.keys() - {tp.partition for tp in assigned}:
            del self.data[number]

    async def on_recovery_completed(self, active_tps: set[TP], standby_tps: set[TP]) -> None:
        for partition in self.data.values():
            partition.drop_torn()
