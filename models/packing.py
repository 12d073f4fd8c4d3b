"""Nested dataclasses of arrays and plain values, to and from safetensors. Nothing in the result can execute."""

import hashlib
from typing import Any, TypeVar

import msgspec
import numpy as np
import safetensors.numpy

T = TypeVar("T")
_FIELDS = "fields"


def pack(value: object) -> bytes:
    arrays: dict[str, np.ndarray] = {}

    def set_aside(array: np.ndarray) -> str:
        name = str(len(arrays))
        arrays[name] = np.ascontiguousarray(array)
        return name

    fields = msgspec.json.encode(value, enc_hook=set_aside)
    return safetensors.numpy.save({**arrays, _FIELDS: np.frombuffer(fields, np.uint8)})


def unpack(data: bytes, kind: type[T]) -> T:
    arrays = safetensors.numpy.load(data)

    def fetch(_: type, name: Any) -> np.ndarray:
        return np.require(arrays[name], requirements=["C", "A", "W"])

    return msgspec.json.decode(arrays[_FIELDS].tobytes(), type=kind, dec_hook=fetch)


def digest(value: object) -> str:
    return hashlib.sha256(pack(value)).hexdigest()[:16]
