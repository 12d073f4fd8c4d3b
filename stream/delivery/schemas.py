"""The topics' JSON Schemas, from the structs that read and write the records.

To write them again: python -m trollwatch.stream.delivery.schemas docs/schemas
"""

import sys
from pathlib import Path

import msgspec

from ...connectors.post import Post
from ..alerts import Alert
from ..log import DeadLetter

_RECORDS = {"post": Post, "alert": Alert, "dead-letter": DeadLetter}
_DIALECT = {"$schema": "https://json-schema.org/draft/2020-12/schema"}


def schema_files() -> dict[str, bytes]:
    encoded = {name: msgspec.json.encode(_DIALECT | msgspec.json.schema(record)) for name, record in _RECORDS.items()}
    return {f"{name}.schema.json": msgspec.json.format(schema) + b"\n" for name, schema in encoded.items()}


if __name__ == "__main__":
    for file_name, content in schema_files().items():
        Path(sys.argv[1], file_name).write_bytes(content)
