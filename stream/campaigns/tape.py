"""A bounded run of rows, oldest first, that is searched by key and stored by its changes."""

import msgspec
import numpy as np
from numba import njit

from .marks import Rows

_OLD_PER_KEY = 256  # so that a viral text is not sorted again at every search


class Stretch(msgspec.Struct, array_like=True):
    """Rows are numbered from the first that the tape ever held."""

    first: int  # those before it are gone
    start: int
    rows: memoryview


class Tape:
    """Rows have a `key` and a `stamp`, which are kept apart too, since every search reads them all."""

    def __init__(self, dtype: np.dtype) -> None:
        self._dtype, self._first, self._saved = dtype, 0, 0
        self._columns = [np.empty(0, kind) for kind in (f"V{dtype.itemsize}", np.uint32, np.uint32)]
        self._start = self._end = 0

    def __len__(self) -> int:
        return self._end - self._start

    @property
    def rows(self) -> Rows:
        return self._columns[0][self._start : self._end].view(self._dtype)

    @property
    def stamps(self) -> np.ndarray:
        return self._columns[2][self._start : self._end]

    def append(self, rows: Rows, stamp: int | None = None) -> None:
        """Without a `stamp`, the rows keep their own."""
        if self._end + len(rows) > len(self._columns[0]):
            size, kept = len(self), [column[self._start : self._end] for column in self._columns]
            if 5 * (size + len(rows)) > 4 * len(self._columns[0]):  # otherwise moving up makes room enough
                self._columns = [np.empty(3 * (size + len(rows)) // 2, column.dtype) for column in kept]
            for column, values in zip(self._columns, kept, strict=True):
                column[:size] = values
            self._start, self._end = 0, size
        for column, values in zip(self._columns, (_opaque(rows), rows["key"], rows["stamp"]), strict=True):
            column[self._end : self._end + len(rows)] = values
        self._end += len(rows)
        if stamp is not None and len(rows):
            self.rows["stamp"][-len(rows) :] = self.stamps[-len(rows) :] = stamp

    def drop(self, count: int) -> None:
        count = min(max(count, 0), len(self))
        self._first += count
        self._start += count

    def expire(self, first_stamp: int) -> None:
        if len(self) and self.stamps[0] < first_stamp:
            young = self.stamps >= first_stamp
            self.drop(int(young.argmax()) if young.any() else len(self))

    def keep(self, kept: np.ndarray) -> None:
        rows = take(self.rows, np.flatnonzero(kept))
        self.drop(len(self))
        self.append(rows)

    def sharing(self, fresh: np.ndarray, old: np.ndarray, at_least: int) -> np.ndarray:
        """Where the rows are that share a `fresh` row's key, if it has so many. Of the `old`, only the latest."""
        keys = self._columns[1][self._start : self._end]
        return _sharing(keys, keys[fresh], old, at_least)

    def stretch(self, whole: bool) -> Stretch:
        start = self._first if whole else max(self._first, self._saved)
        self._saved = self._first + len(self)
        return Stretch(self._first, start, self.rows[start - self._first :].view(np.uint8).data)

    def restore(self, stretch: Stretch) -> None:
        self.drop(stretch.first - self._first)
        self._first = stretch.first
        # A former owner's checkpoint may overlap what is here.
        self.append(np.frombuffer(stretch.rows, self._dtype)[self._first + len(self) - stretch.start :])
        self._saved = self._first + len(self)


def take(rows: Rows, places: np.ndarray) -> Rows:
    return _opaque(rows).take(places).view(rows.dtype)


def _opaque(rows: Rows) -> Rows:
    """numpy copies structured rows field by field, and plain bytes many times faster."""
    return rows.view(f"V{rows.dtype.itemsize}")


@njit(cache=True)
def _sharing(keys: np.ndarray, wanted: np.ndarray, old: np.ndarray, at_least: int) -> np.ndarray:
    size = 1 << int(np.log2(len(wanted) + 1024) + 2)
    table = np.zeros((size, 3), np.uint32)  # key, rows found + 1, old rows found
    sieve = np.zeros(4 * size, np.bool_)  # turns most keys away without a probe
    for key in wanted:
        slot = _slot(table, key)
        table[slot, 0], table[slot, 1], sieve[key & len(sieve) - 1] = key, 1, True
    places, slots, count = np.empty(len(keys), np.int32), np.empty(len(keys), np.int32), 0
    for at in range(len(keys) - 1, -1, -1):
        if sieve[keys[at] & len(sieve) - 1]:
            slot = _slot(table, keys[at])
            if table[slot, 1] and not (old[at] and table[slot, 2] >= _OLD_PER_KEY):
                table[slot, 1] += 1
                table[slot, 2] += old[at]
                places[count], slots[count] = at, slot
                count += 1
    return places[:count][table[slots[:count], 1] > at_least][::-1]


@njit(cache=True, inline="always")
def _slot(table: np.ndarray, key: int) -> int:
    slot = key & len(table) - 1
    while table[slot, 1] and table[slot, 0] != key:
        slot = slot + 1 & len(table) - 1
    return slot
