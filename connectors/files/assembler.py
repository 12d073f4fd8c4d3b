"""Columns of text become posts that are within the limits of the record."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import compress, repeat
from typing import Any, cast

import msgspec
from xxhash import xxh3_64_intdigest

from ..post import LabelledPost, Post
from . import cells
from .dates import AmbiguousDate, Dates, are_usable, standard_times
from .ids import are_exact, exact_id
from .labels import Labels
from .layouts import Rows
from .problems import Doubt, FileError, quoted
from .reading import Reading

_ID_FIELDS = "id", "author", "repost_of", "reply_to"
_READERS: dict[str, Callable[[str], object]] = {
    **dict.fromkeys(_ID_FIELDS, exact_id),
    **dict.fromkeys(["platform", "handle", "channel", "url", "source"], cells.name),
    **{"op": cells.operation, "lang": cells.language, "is_repost": cells.flag, "links": cells.links},
}

Values = dict[str, list[Any]]  # field -> one value a row


class Assembler:
    def __init__(self, reading: Reading) -> None:
        self._reading, self._problems = reading, reading.problems
        self._fields = {field.name: field for field in msgspec.structs.fields(reading.kind)}
        self._dates = Dates(reading.options.date_order)
        self._reads_dates = True
        self._labels = Labels(reading.options.ordinary, reading.problems)
        self._trail = 0  # a hash of the rows so far that lacked an id or an author

    def posts(self, rows: Rows) -> list[Post]:
        self._dates.order = self._dates.order or rows.layout.date_order
        columns = rows.columns | rows.layout.derive(rows.columns)
        values = {field: self._read(field, columns[field], rows.places) for field in self._fields if field in columns}
        count = len(rows.places)
        for field in ("id", "author", *self._reading.required):
            values.setdefault(field, [None] * count)
        if "author" in columns and "handle" in values and not all(values["author"]):
            # The handle stands in for an id that was rounded, but not for one that was never there.
            accounts = zip(values["author"], columns["author"], values["handle"], strict=True)
            values["author"] = [author or (cells.name(cell) and handle) for author, cell, handle in accounts]
        if rows.layout.platform:
            values.setdefault("platform", [rows.layout.platform] * count)
        if unusable := self._unusable(values, rows):
            usable = [at not in unusable for at in range(count)]
            values = {field: list(compress(column, usable)) for field, column in values.items()}
        self._identify(values)
        arguments = (values.get(name, repeat(field.default)) for name, field in self._fields.items())
        return list(map(self._reading.kind, *arguments))

    def adopt(self, posts: list[Post]) -> bool:
        """Takes posts that were decoded whole, unless they need what only `posts` does."""
        if not (
            are_exact([post.id for post in posts])
            and are_exact([post.author for post in posts])
            and not [post for post in posts if not post.text or post.feed]
            and are_usable([post.created_at for post in posts if post.created_at])
        ):
            return False
        if self._reading.kind is not LabelledPost:
            return True
        labelled = cast(list[LabelledPost], posts)
        labels = {label: self._labels.read(label) for label in dict.fromkeys(post.label for post in labelled)}
        for post in labelled:
            post.label = labels[post.label]
        return all(labels.values())

    def _read(self, field: str, column: Sequence[str], places: Sequence[int]) -> list[Any]:
        if field == "text" or (field in _ID_FIELDS and are_exact(column)):
            return list(column)
        if field == "created_at" and not self._reads_dates:
            return [None] * len(column)
        if field == "created_at" and (times := standard_times(column)):
            return times
        readers = {**_READERS, "label": self._labels.read, "created_at": partial(self._dates.read, neighbours=column)}
        read = readers[field]
        known: dict[str, Any] = dict.fromkeys(column)
        doubts: dict[str, Doubt] = {}
        for cell in known:
            try:
                known[cell] = read(cell)
            except Doubt as doubt:
                doubts[cell] = doubt.with_traceback(None)
            except AmbiguousDate:
                self._give_up_dates(places[column.index(cell)], cell)
                return [None] * len(column)
        for place, cell in zip(places, column, strict=True) if doubts else ():
            if cell in doubts:
                self._problems.doubt(place, field, cell, doubts[cell])
        return list(map(known.__getitem__, column))

    def _give_up_dates(self, place: int, cell: str) -> None:
        """Later dates go too, even plain ones, since a part of the times would misstate the file's span."""
        cause = f"{self._problems.unit} {place}: the date {quoted(cell)} may have the day or the month first"
        advice = "Say which with --date-order dmy or --date-order mdy."
        if self._reading.is_stored:
            raise FileError(f"{cause}. {advice}")
        self._problems.note(f"{cause}, so the dates are not read. {advice}")
        self._reads_dates = False

    def _unusable(self, values: Values, rows: Rows) -> dict[int, str | None]:
        """Reports the rows that cannot be posts, and returns their positions."""
        reasons: dict[int, str | None] = dict(self._over_limits(values))
        for field in reversed(self._reading.required):
            for at, value in enumerate(values[field]) if not all(values[field]) else ():
                if value or (field == "text" and "op" in values and values["op"][at] == "delete"):
                    continue
                reasons[at] = None if field == "text" and rows.layout.is_export else f"it has no {field}."
        for at, reason in sorted(reasons.items()):
            if reason:
                self._problems.skip(rows.places[at], reason)
            else:
                self._problems.wordless += 1
        return reasons

    def _over_limits(self, values: Values) -> Iterator[tuple[int, str]]:
        for field, column in values.items():
            allowed: Any = self._fields[field].type | None
            if _breach(column, list[allowed]):
                for at, value in enumerate(column):
                    if breach := _breach(value, allowed):
                        yield at, f"its {field} does not fit a post ({breach})."

    def _identify(self, values: Values) -> None:
        """Names the rows that lack an id or an author after all the rows up to them.

        Such a name is the same on every reading and after the file grows, and is no name in any other file.
        """
        ids, authors = values["id"], values["author"]
        if all(ids) and all(authors):
            return
        for at, text in enumerate(values["text"]):
            if not (ids[at] and authors[at]):
                row = cells.composed("NFC", f"{ids[at]} {authors[at]} {text}")
                self._trail = xxh3_64_intdigest(row.encode(), self._trail)
                name = f"row-{self._problems.good + at + 1}-{self._trail:016x}"
                ids[at], authors[at] = ids[at] or name, authors[at] or name


def _breach(value: object, allowed: Any) -> str | None:
    try:
        msgspec.convert(value, allowed)
    except msgspec.ValidationError as error:
        return str(error)
    return None
