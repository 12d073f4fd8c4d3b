"""A STIX 2.1 bundle in OpenCTI's conventions and with its ids, so that a second import adds no twins."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import Any
from uuid import UUID, uuid4, uuid5

import orjson

from ...models.markup import visible
from ...stream.alerts import Evidence
from ..cases import Case
from ..markup import web_link
from .extract import CAVEAT, Extract, timestamp

Stix = dict[str, Any]

_NAMESPACE = UUID("00abedb4-aa42-466c-9c01-fed23315a9b7")
_TLP_AMBER = {
    "type": "marking-definition",
    "spec_version": "2.1",
    "id": "marking-definition--f88d31f6-486f-44da-b317-01333bde0b82",
    "created": "2017-01-20T00:00:00.000Z",
    "definition_type": "tlp",
    "name": "TLP:AMBER",
    "definition": {"tlp": "amber"},
}
# Medium, Low and None on STIX's own scale. Risk is no probability, so it does not set the confidence.
_CONFIDENCE = {"confirmed": 50, "open": 15, "dismissed": 0, "allowed": 0}


def stix_bundle(extract: Extract) -> Iterator[bytes]:
    maker = _Maker(extract)
    yield b'{"type": "bundle", "id": "bundle--%b", "objects": [\n' % str(uuid4()).encode()
    yield orjson.dumps(_TLP_AMBER) + b",\n" + orjson.dumps(maker.identity)
    written: dict[str, None] = {}
    for each in chain.from_iterable(map(maker.objects_of, extract.cases())):
        if each["id"] not in written:
            written[each["id"]] = None
            yield b",\n" + orjson.dumps(each)
    if written:  # a report must refer to something
        yield b",\n" + orjson.dumps(maker.report(list(written)))
    yield b"\n]}\n"


class _Maker:
    def __init__(self, extract: Extract) -> None:
        self._extract, self._now = extract, timestamp(extract.made)
        self._dated: Stix = {"created": self._now, "modified": self._now}
        self._texts: dict[str, str] = {}  # the digest of the post that has each address
        key = {"name": "trollwatch", "identity_class": "system"}
        self.identity = _object("identity", key, **key, **self._dated)

    def report(self, contents: list[str]) -> Stix:
        key = {"name": self._extract.title, "published": self._now}
        return self._made("report", key, **key, description=CAVEAT, report_types=["campaign"], object_refs=contents)

    def objects_of(self, case: Case) -> Iterator[Stix]:
        # OpenCTI merges channels by name, and two accounts can have one handle.
        name = visible(f"{case.platform or 'unknown'}/{case.name}")
        name += visible(f" ({case.author})") if case.name != case.author else ""
        channel = self._made("channel", {"name": name}, name=name, channel_types=case.platform and [case.platform])
        login = {"account_type": case.platform, "user_id": case.author, "account_login": case.alert.handle}
        account = _object("user-account", login, **login)
        group = self._made("campaign", {"name": case.group}, name=case.group)
        yield from (channel, account, group, self._related(channel, "belongs-to", account))
        # Not `uses` or `attributed-to`, which would state what only an investigation can.
        confidence, description = _CONFIDENCE[case.status], _resemblance(case)
        yield self._related(channel, "related-to", group, confidence=confidence, description=description)
        for post in case.evidence:
            yield from self._published(post, channel)
        for entry in self._extract.notes(case):
            yield self._note(channel, "An analyst's note", entry.note, authors=[entry.analyst])

    def _published(self, post: Evidence, channel: Stix) -> Iterator[Stix]:
        """Media content is known by its address, so a post without one of its own becomes a note."""
        if (url := web_link(post.url)) and self._texts.setdefault(url, post.sha256) == post.sha256:
            fields = {"url": url, "content": post.text, "publication_date": timestamp(post.created_at)}
            media = _object("media-content", {"url": url}, **fields)
            yield from (media, self._related(channel, "publishes", media))
        elif post.text:
            yield self._note(channel, "A post in evidence", post.text)

    def _note(self, channel: Stix, abstract: str, text: str, **fields: object) -> Stix:
        content = f"{abstract}, on the channel\n\n{_fenced(channel['name'])}\n\n{_fenced(text)}"
        key = {"content": content, "attribute_abstract": abstract}
        return self._made("note", key, abstract=abstract, content=content, object_refs=[channel["id"]], **fields)

    def _related(self, source: Stix, kind: str, target: Stix, **fields: object) -> Stix:
        key = {"relationship_type": kind, "source_ref": source["id"], "target_ref": target["id"]}
        return self._made("relationship", key, **key, **fields)

    def _made(self, kind: str, key: Stix, /, **fields: object) -> Stix:
        return _object(kind, key, **fields, **self._dated, created_by_ref=self.identity["id"])


def _object(kind: str, key: Stix, /, **fields: object) -> Stix:
    """`key` holds what OpenCTI, or for an observable STIX itself, derives the id from."""
    key = {name: value.lower().strip() if name == "name" else value for name, value in key.items() if value}
    own_id = f"{kind}--{uuid5(_NAMESPACE, orjson.dumps(key, option=orjson.OPT_SORT_KEYS).decode())}"
    given = {name: value for name, value in fields.items() if value not in (None, "")}
    return {"type": kind, "spec_version": "2.1", "id": own_id, **given, "object_marking_refs": [_TLP_AMBER["id"]]}


def _resemblance(case: Case) -> str:
    alert, reason = case.alert, f": {case.decision.reason}" if case.decision else ""
    review = {
        "open": "Not yet reviewed",
        "confirmed": f"Confirmed by an analyst{reason}",
        "dismissed": f"Dismissed by an analyst{reason}",
        "allowed": "Put on the allowlist by an analyst",
    }[case.status]
    return (
        f"The account's writing resembles this group's: risk {alert.risk or 0:.3f} after {alert.posts} posts, by model "
        f"{alert.model}, {'' if alert.calibrated else 'not '}calibrated on this traffic. Alert {alert.id} of "
        f"{timestamp(alert.created_at)}. {review}. Resemblance is not attribution."
    )


def _fenced(text: str) -> str:
    """OpenCTI shows a note as Markdown, in which a post could load an image and so see its readers."""
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence}\n{text}\n{fence}"
