"""The file form of the bundled vectors and tone model."""

import zlib
from pathlib import Path
from typing import TypeVar

from ..packing import pack, unpack

T = TypeVar("T")


def load_compressed(path: Path, kind: type[T]) -> T:
    return unpack(zlib.decompress(path.read_bytes()), kind)


def save_compressed(value: object, path: Path) -> None:
    path.write_bytes(zlib.compress(pack(value), 9))
