"""Campaigns as one GraphML network, for Gephi, Cytoscape and NetworkX."""

import re
from collections.abc import Iterable
from typing import Any

from lxml.builder import ElementMaker
from lxml.etree import tostring

from ..alerts import Alert

_NAMESPACE = "http://graphml.graphdrawing.org/xmlns"
_FIELDS = {
    "node": {"label": "string", "author": "string", "platform": "string", "campaign": "string"},
    "edge": {"matches": "int", "weight": "double"},
}
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_make: Any = ElementMaker(namespace=_NAMESPACE, nsmap={None: _NAMESPACE})


def graphml(campaigns: Iterable[Alert]) -> bytes:
    graph = _make.graph(edgedefault="undirected")
    for alert in campaigns:
        for at, member in enumerate(alert.accounts()):
            values = _data(label=member.name, author=member.author, platform=member.platform, campaign=alert.id)
            graph.append(_make.node(*values, id=f"{alert.id}-{at}"))
        for link in alert.activity.links if alert.activity else []:
            ends = {"source": f"{alert.id}-{link.one}", "target": f"{alert.id}-{link.other}"}
            graph.append(_make.edge(*_data(matches=link.matches, weight=link.weight), ends))
    keys = [
        _make.key({"id": name, "for": owner, "attr.name": name, "attr.type": kind})
        for owner, fields in _FIELDS.items()
        for name, kind in fields.items()
    ]
    return tostring(_make.graphml(*keys, graph), xml_declaration=True, encoding="utf-8", pretty_print=True)


def _data(**values: object) -> list:
    return [_make.data(_NOT_XML.sub("\ufffd", str(value)), key=key) for key, value in values.items() if value]
