"""Writes the table of docs/metrics.md from the registry: `.venv/bin/python deploy/catalogue.py`."""

import re
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

from prometheus_client import REGISTRY
from prometheus_client.metrics import MetricWrapperBase

from trollwatch.connectors.source import SourceHealth
from trollwatch.stream.metrics import SourceMetrics

ROOT = Path(__file__).resolve().parents[1]
PAGE = ROOT / "docs/metrics.md"


def table() -> str:
    # The registry knows a metric's labels only once it has a series, so they are read from its definition.
    labels: dict[str, tuple[str, ...]] = {}
    for path in sorted([*ROOT.glob("stream/**/metrics.py"), *ROOT.glob("console/**/metrics.py")]):
        module = import_module(".".join(["trollwatch", *path.relative_to(ROOT).with_suffix("").parts]))
        labels |= {
            each._name: each._labelnames for each in vars(module).values() if isinstance(each, MetricWrapperBase)
        }
    sources = SourceMetrics()
    sources.sources = [SimpleNamespace(name="any", health=SourceHealth())]  # pyright: ignore[reportAttributeAccessIssue]
    labels |= {family.name: tuple(family.samples[0].labels) for family in sources.collect()}

    rows = [
        f"| `{family.name}{'_total' if family.type == 'counter' else ''}` | {family.type} "
        f"| {', '.join(f'`{label}`' for label in labels[family.name])} | {family.documentation} |\n"
        for family in REGISTRY.collect()
        if family.name.startswith("trollwatch_")
    ]
    return "".join(["| Metric | Type | Labels | Meaning |\n|---|---|---|---|\n", *sorted(rows)])


if __name__ == "__main__":
    PAGE.write_text(re.sub(r"\| Metric \| Type .*\n(\|.*\n)*", lambda _: table(), PAGE.read_text()))
