import re
from pathlib import Path

import jsonschema
import msgspec
import orjson
import pytest
from delivery.samples import alert, erasure_of, without_text

from trollwatch.connectors.post import Post
from trollwatch.stream.alerts import Alert, encode
from trollwatch.stream.delivery.schemas import schema_files
from trollwatch.stream.log import DeadLetter

DOCS = Path(__file__).parents[2] / "docs"


def validate(name, record):
    jsonschema.validate(orjson.loads(record), orjson.loads((DOCS / "schemas" / f"{name}.schema.json").read_bytes()))


def test_the_published_schemas_are_current():
    published = {path.name: path.read_bytes() for path in (DOCS / "schemas").iterdir()}
    assert published == schema_files(), "run: python -m trollwatch.stream.delivery.schemas docs/schemas"


def test_the_schemas_accept_our_records_and_refuse_others():
    first = alert("a")
    for record in first, without_text(first), *erasure_of(first):
        validate("alert", encode(record))
    with pytest.raises(jsonschema.ValidationError):
        validate("post", b'{"id": "1", "text": "no author"}')


def test_the_examples_in_the_docs_are_valid():
    examples = re.findall(r"```json\n(.*?)```", (DOCS / "topics.md").read_text(), re.DOTALL)
    for example, (name, kind) in zip(
        examples, {"post": Post, "alert": Alert, "dead-letter": DeadLetter}.items(), strict=True
    ):
        validate(name, example)
        msgspec.json.decode(example, type=kind)
