"""The model file: a header with the format's version and a checksum, then compressed safetensors."""

import hashlib
import os
import struct
import zlib
from pathlib import Path

import msgspec
from safetensors import SafetensorError

from .errors import ModelError, require
from .model import Model
from .packing import pack, unpack

BUNDLED_MODEL = Path(__file__).with_name("bundled.model")
VERSION = 1
MAX_BYTES = 1 << 29

_MAGIC = b"trollwatch model"
_HEADER = struct.Struct("<16sI32s")


def dumps(model: Model) -> bytes:
    body = zlib.compress(pack(model))
    return _HEADER.pack(_MAGIC, VERSION, hashlib.sha256(body).digest()) + body


def loads(data: bytes) -> Model:
    if len(data) < _HEADER.size or not data.startswith(_MAGIC):
        raise ModelError("This is not a trollwatch model. Give a file made by `trollwatch train` or `calibrate`.")
    _, version, checksum = _HEADER.unpack_from(data)
    if version != VERSION:
        raise ModelError(f"The model has format {version} and this trollwatch reads {VERSION}. Train it again.")
    body = memoryview(data)[_HEADER.size :]
    require(hashlib.sha256(body).digest() == checksum, "its checksum does not match")
    try:
        inflater = zlib.decompressobj()
        packed = inflater.decompress(body, MAX_BYTES)
        require(inflater.eof, "it is cut short or too large")
        return unpack(packed, Model)
    except (
        zlib.error,
        SafetensorError,
        msgspec.MsgspecError,
        KeyError,
        TypeError,
        ValueError,
        RecursionError,
    ) as error:
        raise ModelError(f"The model is damaged: {error}. Make a new one with `trollwatch train`.") from error


def load(path: Path | str) -> Model:
    try:
        with Path(path).open("rb") as file:
            return loads(file.read(MAX_BYTES))
    except OSError as error:
        raise ModelError(f"{path}: {error.strerror}. Give a file made by `trollwatch train`.") from error
    except ModelError as error:
        raise ModelError(f"{path}: {error}") from error


def save(model: Model, path: Path) -> None:
    """Replaces the file in one step, so that a worker watching it never reads half a model."""
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        draft.write_bytes(dumps(model))
        draft.replace(path)
    except OSError as error:
        draft.unlink(missing_ok=True)
        raise ModelError(f"Cannot write {path}: {error.strerror}. Choose another place with --out.") from error
