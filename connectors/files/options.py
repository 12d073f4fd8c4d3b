"""What a user may say about a file, and how reading it reports back."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class FileOptions:
    columns: Mapping[str, str] = field(default_factory=dict[str, str])  # a post's field -> the file's name for it
    ordinary: str = "ordinary"
    encoding: str = "utf-8"
    date_order: Literal["dmy", "mdy"] | None = None
    sheet: str | None = None


class Report:
    """Hears how reading goes. This one ignores everything."""

    def progress(self, file: str, done: float | None) -> None:
        """`done` is the fraction read, or None when the size is unknown."""

    def note(self, message: str) -> None:
        """Something that the user should know, such as a skipped row."""
