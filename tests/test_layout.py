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


def imports(path):
    package = ".".join(["trollwatch", *path.relative_to(ROOT).parent.parts])
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from ([*module.split("."), alias.name] for alias in node.names)


@pytest.mark.parametrize("folder", MAY_IMPORT)
def test_imports_run_one_way_and_faust_stays_in_its_folder(folder):
    paths = list((ROOT / folder).rglob("*.py"))
    assert paths
    for path in paths:
        for name in imports(path):
            assert name[0] != "trollwatch" or name[1] in {folder, *MAY_IMPORT[folder]}, path
            assert name[0] not in {"faust", "mode"} or path.parent == ROOT / "stream/worker", path
