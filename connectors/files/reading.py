"""What the parts of one reading of a file share."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..post import LabelledPost, Post
from .layouts import COMMON, Match, listed
from .options import FileOptions
from .problems import FileError, Problems, quoted


@dataclass(frozen=True)
class Reading:
    kind: type[Post]
    options: FileOptions
    problems: Problems
    is_stored: bool = False  # the posts are kept, so reading them again with other options would count them twice

    @property
    def required(self) -> tuple[str, ...]:
        return ("text", "label") if self.kind is LabelledPost else ("text",)

    def check_header(self, header: Sequence[str], match: Match) -> None:
        """Stops if a needed column is missing, and says where a column may have been misjudged."""
        chosen, found = self.options.columns, match.found
        for field in (*self.required, *filter(chosen.get, chosen)):
            if field not in found:
                column = f"column {chosen[field]!r}" if chosen.get(field) else f"{field} column"
                raise FileError(f"there is no {column} among {listed(header)}. Name it with --columns {field}=NAME.")
        for field in self.required:
            first, *rivals = (header[at] for at in found[field])
            if rivals and first.strip().casefold() != field:
                choice = f"reading the {field} from {quoted(first)}, not {listed(rivals)}"
                self.problems.note(f"{choice}. --columns {field}=NAME changes that.")
        used = {at for columns in found.values() for at in columns}
        unknown = [name for at, name in enumerate(header) if at not in used and name.strip()]
        if unknown and match.layout is COMMON and "author" not in {*found, *chosen}:
            self.problems.note(
                "no author column was recognised, so each row is its own author."
                f" If it is among {listed(unknown)}, name it with --columns author=NAME."
            )
