"""What a user may say about a file, and how reading it reports back."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from ..post import LabelledPost
from ..source import SourceError

DateOrder = Literal["dmy", "mdy"]

ORDINARY = "ordinary"
FIELDS = tuple(name for name in LabelledPost.__struct_fields__ if name not in ("feed", "sequence"))


@dataclass(frozen=True)
class FileOptions:
    # A post's field -> the file's name for it. An empty name leaves the field unread.
    columns: Mapping[str, str] = field(default_factory=dict[str, str])
    ordinary: str = ORDINARY
    encoding: str | None = None  # None reads UTF-8, -16 and -32
    date_order: DateOrder | None = None
    sheet: str | None = None

    def __post_init__(self) -> None:
        if unknown := [name for name in self.columns if name not in FIELDS]:
            raise SourceError(f"--columns: a post has no field {unknown[0]!r}. Its fields are {', '.join(FIELDS)}.")
        try:
            "a".encode(self.encoding or "utf-8")
        except (LookupError, ValueError):
            raise SourceError(f"--encoding: {self.encoding!r} is unknown. Try cp1251, cp1252 or koi8-u.") from None


DEFAULT_OPTIONS = FileOptions()


class Report:
    """Hears how reading goes. This one ignores everything."""

    def progress(self, file: str, done: float | None) -> None:
        """`done` is the fraction read, or None when the size is unknown."""

    def note(self, message: str) -> None:
        """Something that the user should know, such as a skipped row."""
