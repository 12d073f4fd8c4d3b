"""A file or standard input as bytes: decompressed, measured, and held to a size that can be read safely."""

import io
import select
import shutil
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, BinaryIO, cast

from xopen import xopen

from .problems import FileError

CHUNK_BYTES = 1 << 20
MAX_EXPANSION = 500
_EXPANSION_ALLOWANCE = 16 << 20
_SIP_BYTES = 1 << 14
_PIPE_PATIENCE_SECONDS = 0.01


@contextmanager
def damage_explained() -> Iterator[None]:
    """Each compression and workbook library has errors of its own, and all mean the same to a user."""
    try:
        yield
    except FileError:
        raise
    except Exception as error:
        raise FileError(f"it is damaged or cut short ({error}). Export or download it again.") from error


def _refuse_bomb(packed: int, unpacked: int) -> None:
    if unpacked > _EXPANSION_ALLOWANCE and unpacked > MAX_EXPANSION * packed:
        raise FileError(f"it unpacks to over {MAX_EXPANSION} times its size. If you trust it, unpack it first.")


def _check_members(members: list[zipfile.ZipInfo]) -> None:
    _refuse_bomb(sum(each.compress_size for each in members), sum(each.file_size for each in members))
    for member in members:
        _refuse_bomb(member.compress_size, member.file_size)
        # zipfile unpacks the other methods without a bound, whatever size the index claims.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise FileError("it is a zip with a compression other than Deflate. Unpack it first.")


class _Metered(io.RawIOBase):
    """Counts the bytes taken from a file, since a pipe cannot tell its position."""

    def __init__(self, file: io.RawIOBase) -> None:
        self.file, self.taken = file, 0

    def readinto(self, buffer: Any) -> int:
        count = self.file.readinto(buffer) or 0
        self.taken += count
        return count

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return self.file.seekable()

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        return self.file.seek(offset, whence)


class _Sipped(io.BufferedReader):
    """Keeps a decompressor from reading far ahead, which would hide how much its input expands."""

    def read(self, size: int | None = -1) -> bytes:
        return super().read(size) if size is None or size < 0 else self.read1(min(size, _SIP_BYTES))

    def readinto(self, buffer: Any) -> int:
        return self.readinto1(memoryview(buffer)[:_SIP_BYTES])


class Content:
    """Either `workbook` is set, or `chunks` gives the bytes. `closing` closes whatever is opened."""

    def __init__(self, path: Path | str, closing: ExitStack) -> None:
        self._closing = closing
        self._size = Path(path).stat().st_size if is_on_disk(path) else 0
        if str(path) == "-":
            # Unbuffered, or a thread that waits on it would hold a lock that Python needs in order to exit.
            file = cast(io.RawIOBase, getattr(sys.stdin.buffer, "raw", sys.stdin.buffer))
        else:
            file = closing.enter_context(io.FileIO(path))
        self._meter = _Metered(file)
        self.workbook: BinaryIO | None = None
        with damage_explained():
            self._stream = self._unpack(_Sipped(self._meter))

    @property
    def done(self) -> float | None:
        return min(self._meter.taken / self._size, 1.0) if self._size else None

    def chunks(self) -> Iterator[bytes]:
        unpacked = 0
        while chunk := self._read():
            unpacked += len(chunk)
            _refuse_bomb(self._meter.taken, unpacked)
            yield chunk

    def _read(self) -> bytes:
        """A whole chunk, or as much as a slow pipe has sent."""
        parts: list[bytes] = []
        room = CHUNK_BYTES
        with damage_explained():
            while room and (not parts or self._has_more()) and (part := self._stream.read1(room)):
                parts.append(part)
                room -= len(part)
        return b"".join(parts)

    def _has_more(self) -> bool:
        file = self._meter.file
        return file.seekable() or bool(select.select([file], [], [], _PIPE_PATIENCE_SECONDS)[0])

    def _unpack(self, file: io.BufferedReader) -> io.BufferedIOBase:
        if not file.peek(4).startswith(b"PK\x03\x04"):
            return cast(io.BufferedIOBase, self._closing.enter_context(xopen(file, "rb", threads=0)))
        packed = io.BufferedReader(file.detach()) if file.seekable() else self._spool(file)
        archive = self._closing.enter_context(zipfile.ZipFile(packed))
        _check_members(archive.infolist())
        if "[Content_Types].xml" in archive.namelist():
            self.workbook = packed
            return io.BytesIO()
        members = [name for name in archive.namelist() if not name.endswith("/") and not name.startswith("__MACOSX/")]
        if len(members) != 1:
            raise FileError(f"it is a zip of {len(members)} files. Unpack it and name one, or save it as xlsx or CSV.")
        return cast(io.BufferedIOBase, self._closing.enter_context(archive.open(members[0])))

    def _spool(self, pipe: BinaryIO) -> BinaryIO:
        """A zip keeps its index at the end."""
        copy = self._closing.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        shutil.copyfileobj(pipe, copy)
        return copy


def is_on_disk(path: Path | str) -> bool:
    return str(path) != "-" and Path(path).is_file()
