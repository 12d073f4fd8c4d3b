"""A dict that can be stored by its changes."""

from typing import Generic, TypeVar

K = TypeVar("K")
V = TypeVar("V")


class TrackedDict(dict[K, V], Generic[K, V]):
    """A dict whose users note in `changed` the keys that they touch."""

    def __init__(self) -> None:
        self.changed: set[K] = set()

    def put(self, key: K, value: V | None) -> None:
        self.changed.add(key)
        if value is None:
            self.pop(key, None)
        else:
            self[key] = value

    def entries(self, whole: bool) -> dict[K, V | None]:
        return dict(self) if whole else {key: self.get(key) for key in self.changed}

    def lay(self, entries: dict[K, V | None]) -> None:
        for key, value in entries.items():
            self.put(key, value)
