"""Lets kafka-python read a record whose header name is not UTF-8, which brokers accept and Java clients mend."""

from typing import Any, cast

from kafka.record import memory_records
from kafka.record.default_records import DefaultRecordBatch


class _Forgiving(bytearray):
    """A batch's bytes, of which only header names are ever decoded."""

    def __getitem__(self, at: Any) -> Any:
        part = super().__getitem__(at)
        return _Forgiving(part) if isinstance(at, slice) else part

    def decode(self, encoding: str = "utf-8", errors: str = "replace") -> str:
        return super().decode(encoding, errors)


class _Batch(DefaultRecordBatch):
    def _read_msg(self, *arguments: Any) -> Any:
        read = cast(Any, super())._read_msg
        try:
            return read(*arguments)
        except UnicodeDecodeError:
            self._buffer = _Forgiving(self._buffer)
            return read(*arguments)


def forgive_header_names() -> None:
    """For every consumer in this process: the library has no setting for it."""
    cast(Any, memory_records).DefaultRecordBatch = _Batch
