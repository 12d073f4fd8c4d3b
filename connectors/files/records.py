"""JSON objects, whatever their keys, as columns of text."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import chain, groupby
from operator import itemgetter
from typing import Any

from .exports import Record, export_reader
from .layouts import COMMON, Columns, Layout, Rows, listed, match
from .names import name_key, names
from .options import FIELDS
from .problems import FileError
from .reading import Reading

MAX_DEPTH = 100
_FLATTENED_DEPTH = 4
# Every nested key repeats the keys above it, and every record is searched for each spelling of a field.
_MAX_PREFIX_CHARACTERS, _MAX_SPELLINGS = 100, 50
_EXPORT = Layout(names(**{field: field for field in FIELDS}))


class Records:
    def __init__(self, reading: Reading) -> None:
        self._reading, self._chosen = reading, reading.options.columns
        self._checked = False

    def is_native(self, value: Any) -> bool:
        """Whether a record calls every field that it has by our own name for it."""
        if self._chosen or not isinstance(value, dict) or export_reader(value):
            return False
        keys = list(_flat(value))
        layout, found = match(keys, {})
        fields = found.keys() & self._reading.kind.__struct_fields__
        return layout is COMMON and all(keys[found[field][0]] == field for field in fields)

    def rows(self, places: Sequence[int], values: list[Any]) -> Iterator[Rows]:
        for is_export, run in groupby(self._records(places, values), itemgetter(0)):
            _, run_places, records = zip(*run, strict=True)
            yield self._rows(run_places, records, _EXPORT if is_export else None)
        if not values:
            yield Rows([], {}, COMMON)  # lets the reader judge a file whose every line is bad

    def _records(self, places: Sequence[int], values: list[Any]) -> Iterator[tuple[bool, int, Record]]:
        for place, value in zip(places, values, strict=True):
            if not isinstance(value, dict):
                self._reading.problems.skip(place, 'it is not a JSON object such as {"text": "…"}.')
            elif "text" in self._chosen or not (read := export_reader(value)):
                yield False, place, value
            else:
                try:
                    posts = list(read(value))
                except (LookupError, TypeError, AttributeError, ValueError) as error:
                    self._reading.problems.skip(place, f"it is not as the platform exports it ({error!r}).")
                    continue
                added = self._added_by_user(value)
                yield from ((True, place, post | added) for post in posts)

    def _added_by_user(self, record: Record) -> Record:
        if not self._chosen:
            return {"label": record["label"]} if "label" in record else {}
        wanted = {"label", *map(name_key, self._chosen.values())}
        return {key: value for key, value in _flat(record).items() if name_key(key) in wanted}

    def _rows(self, places: Sequence[int], records: Sequence[Record], layout: Layout | None) -> Rows:
        if dict in map(type, chain.from_iterable(map(dict.values, records))):
            records = list(map(_flat, records))
        keys = list(dict.fromkeys(chain.from_iterable(records)))
        matched = match(keys, self._chosen, layout)
        if "text" not in matched.found:
            reason = f"it has no text among {listed(keys)}. Use --columns text=NAME."
            for place in places:
                self._reading.problems.skip(place, reason)
            return Rows([], {}, COMMON)
        if not self._checked:
            self._checked = True
            self._reading.check_header(keys, matched)
        columns: Columns = {}
        for field, found in matched.found.items():
            if len(found) > _MAX_SPELLINGS:
                raise FileError(f"over {_MAX_SPELLINGS} different keys name the {field}. Give them one name.")
            # Records may differ in their keys, so each takes the surest one that it has.
            candidates = [_column(records, keys[at], field) for at in found]
            columns[field] = candidates[0] if len(found) == 1 else list(map(_first_filled, *candidates))
        return Rows(places, columns, matched.layout)


def has_text(record: Record, reading: Reading) -> bool:
    return "text" in match(list(_flat(record)), reading.options.columns).found


def _flat(record: Record, depth: int = _FLATTENED_DEPTH, room: int = _MAX_PREFIX_CHARACTERS) -> Record:
    """{"user": {"id": 1}} becomes {"user.id": 1}."""
    flat: Record = {}
    for key, value in record.items():
        if not isinstance(value, dict):
            flat[key] = value
        elif depth and len(key) <= room:
            flat |= {f"{key}.{inner}": leaf for inner, leaf in _flat(value, depth - 1, room - len(key)).items()}
    return flat


def _column(records: Sequence[Record], key: str, field: str) -> list[str]:
    values = [record.get(key, "") for record in records]
    types = set(map(type, values))
    if types == {str}:
        return values
    if field == "text":
        return [value if isinstance(value, str) else "" for value in values]
    return list(map(str if types <= {str, int, bool} else _as_text, values))


def _as_text(value: object) -> str:
    if isinstance(value, str | int | float | Decimal):
        return str(value)
    return " ".join(item for item in value if isinstance(item, str)) if isinstance(value, list) else ""


def _first_filled(*values: str) -> str:
    return next(filter(None, values), "")
