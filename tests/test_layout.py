"""Imports run one way: cli, console, stream, then models and connectors."""

import ast
from importlib.util import resolve_name
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
MAY_IMPORT = {
    "cli": {"console", "stream", "models", "connectors"},
    "console": {"stream", "models", "connectors"},
    "stream": {"models", "connectors"},
    "models": set(),
    "connectors": set(),
}
# In a checkout these can be imported by their bare names, which no installed copy has.
CHECKOUT_ONLY = {*MAY_IMPORT, "benchmarks", "deploy", "support", "tests"}


def imports(path, source):
    package = ".".join(["trollwatch", *path.parent.parts])
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


def is_allowed(path, name):
    folder = path.parts[0]
    match name.split("."):
        case ["trollwatch", other, *_]:
            return other == folder or other in MAY_IMPORT[folder]
        case ["faust" | "mode", *_]:
            return path.is_relative_to("stream/worker")
        case [top, *_]:
            return top not in CHECKOUT_ONLY


def forbidden(path, source):
    return [f"{path}: {name}" for name in imports(path, source) if not is_allowed(path, name)]


@pytest.mark.parametrize("folder", MAY_IMPORT)
def test_imports_run_one_way_and_faust_stays_in_its_folder(folder):
    sources = {path.relative_to(ROOT): path.read_text("utf-8") for path in (ROOT / folder).rglob("*.py")}
    assert sources
    assert [each for path, source in sources.items() for each in forbidden(path, source)] == []


@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("models/x.py", "from ..connectors.post import Post"),
        ("stream/delivery/x.py", "def late():\n    from ... import console"),
        ("console/x.py", "import trollwatch.cli.main"),
        ("connectors/x.py", "from stream import core"),
        ("stream/x.py", "import faust"),
    ],
)
def test_a_wrong_import_is_caught(path, source):
    assert forbidden(Path(path), source)
