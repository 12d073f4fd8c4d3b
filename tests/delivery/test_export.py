import csv
import io
import re
import shutil
from contextlib import closing
from datetime import datetime

import msgspec
import orjson
import pytest
import stix2
from click.testing import CliRunner
from delivery.samples import HOSTILE, alert, erasure_of, post, store, without_text
from playwright.sync_api import sync_playwright

from support.needs import unavailable
from trollwatch.cli.main import main
from trollwatch.connectors.broker.cluster import Cluster
from trollwatch.connectors.broker.publisher import Publisher
from trollwatch.connectors.broker.topics import ALERTS
from trollwatch.console.desk import new_entry
from trollwatch.console.entries import Subject
from trollwatch.console.folder_backend import FolderBackend
from trollwatch.console.handoff.spreadsheet import inert
from trollwatch.stream.alerts import encode
from trollwatch.stream.delivery.drill import raise_test_alert

TEXT = "Слава 🌻 and some marked words"
MARKDOWN = "```\n![x](https://example.org/x.png)"


@pytest.fixture(scope="module")
def state(tmp_path_factory):
    folder = tmp_path_factory.mktemp("export")
    odd_time = msgspec.structs.replace(post(HOSTILE, HOSTILE), created_at=datetime.fromisoformat("0001-01-01T00:00+02"))
    posts = [odd_time, post("same address"), post(MARKDOWN, url="javascript:alert(1)"), post("x" * 40_000, url=None)]
    store(
        folder,
        alert("sure", risk=0.99, evidence=[post(TEXT, url="https://example.org/sure", spans=[(17, 23)])]),
        alert("hostile", evidence=posts, **dict.fromkeys(["author", "handle", "platform", "group", "model"], HOSTILE)),
        without_text(alert("deleted", "deleted words", risk=0.8, author="1234567890123456789", platform=None)),
        alert("dismissed"),
        *erasure_of(alert("erased")),
    )
    raise_test_alert(folder)
    sure, dismissed = (Subject("bluesky", f"author-{name}", "RightTroll") for name in ("sure", "dismissed"))
    with closing(FolderBackend(folder)) as backend:
        backend.record([new_entry("1", "Olena", "confirm", sure, reason="Outside evidence", note=HOSTILE)])
        backend.record([new_entry("2", "Olena", "dismiss", dismissed, reason="Wrong group")])
    return folder


def export(*options):
    done = CliRunner().invoke(main, ["export", *map(str, options)], catch_exceptions=False)
    assert done.exit_code == 0, done.stderr
    return done.stdout_bytes


def table(*options):
    return list(csv.DictReader(io.StringIO(export("--format", "csv", *options).decode("utf-8-sig"), newline="")))


@pytest.mark.parametrize(
    ("options", "alerts"),
    [
        ((), ["sure", "hostile", "deleted"]),
        (("--status", "dismissed"), ["dismissed"]),
        (("--group", "RightTroll", "--min-risk", 0.85), ["sure"]),
        (("--limit", 2), ["sure", "hostile"]),
        (("--author", "author-erased"), []),
        (("--since", "2999-01-01"), []),
    ],
)
def test_cases_are_selected_riskiest_first(state, options, alerts):
    assert list(dict.fromkeys(row["alert"] for row in table("--state", state, *options))) == alerts


@pytest.mark.parametrize("form", ["html", "csv", "stix"])
def test_decisions_are_included_and_analysts_only_on_request(state, form):
    plain, full = (export("--state", state, "--format", form, *more) for more in ([], ["--notes"]))
    assert b"Outside evidence" in plain and b"Olena" not in plain and b"Olena" in full
    assert b"deleted words" not in full and b"erased" not in full


def test_no_cell_is_a_formula_and_ids_and_text_survive(state):
    rows = table("--state", state, "--notes")
    assert rows[0]["text"] == TEXT and rows[-1]["author"] == "'1234567890123456789" and rows[1]["author"][:3] == "'=1"
    assert all(len(cell) <= 32_767 and cell[:1] not in {*"=+-@\t\r"} for row in rows for cell in row.values())


@pytest.mark.parametrize("text", ["=1", "+1", "-1", "@a", " =1", "\t=1", "\r=1", "＝1", "a;=1", 'a;"=1', "a\n\n@b"])
def test_no_separator_uncovers_a_formula(text):
    assert not any(re.match(r'\s*"*[=+\-@＝]', cell) for cell in re.split("[;\t\r\n]", inert(text)))
    assert inert(text).replace("'", "") == text


def test_stix_parses_refers_only_to_itself_and_claims_only_resemblance(state):
    data = export("--state", state, "--format", "stix", "--notes")
    objects = {each["id"]: each for each in orjson.loads(data)["objects"]}
    assert len(stix2.parse(data, allow_custom=True).objects) == len(objects)
    for each in objects.values():
        if each["type"] not in ("channel", "media-content"):
            stix2.parse(each, allow_custom=each["type"] in ("relationship", "note", "report"))
    assert set(re.findall(r'"([a-z-]+--[0-9a-f-]{36})"', str(objects).replace("'", '"'))) == objects.keys()

    links = [each for each in objects.values() if each["type"] == "relationship"]
    ends = {(objects[e["source_ref"]]["type"], e["relationship_type"], objects[e["target_ref"]]["type"]) for e in links}
    assert ends == {
        ("channel", "belongs-to", "user-account"),
        ("channel", "publishes", "media-content"),
        ("channel", "related-to", "campaign"),
    }
    assert [link["confidence"] for link in links if "confidence" in link] == [50, 15, 15]
    notes = "".join(each["content"] for each in objects.values() if each["type"] == "note")
    assert f"````\n{MARKDOWN}\n````" in notes and "same address" in notes


def test_stix_ids_are_those_that_opencti_and_the_standard_give(state):
    objects = orjson.loads(export("--state", state, "--format", "stix", "--limit", 1))["objects"]
    ids = {each["type"]: each["id"] for each in objects}
    account = stix2.UserAccount(account_type="bluesky", user_id="author-sure", account_login="handle-sure")
    assert ids["user-account"] == account.id and ids["marking-definition"] == stix2.TLP_AMBER.id
    # From `generate_id` in pycti 7.261026.0.
    assert ids["channel"] == "channel--54c1f39a-7863-5456-9ad5-f3c54a548f75"
    assert ids["campaign"] == "campaign--fa5775e6-b97d-54a1-9140-3cff72a960a5"


def test_an_empty_bundle_is_valid(state):
    assert len(stix2.parse(export("--state", state, "--format", "stix", "--group", "none")).objects) == 2


def test_the_report_shows_hostile_text_as_text_and_loads_nothing(state, tmp_path):
    if not (chromium := shutil.which("chromium")):
        unavailable("chromium is not installed")
    export("--state", state, "--out", (out := tmp_path / "report.html"), "--notes", "--title", "</title><script>")
    assert out.stat().st_mode & 0o077 == 0
    with sync_playwright() as playwright, closing(playwright.chromium.launch(executable_path=chromium)) as browser:
        page, requests = browser.new_page(viewport={"width": 400, "height": 800}), []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(out.as_uri(), timeout=120_000)
        assert requests == [out.as_uri()] and page.locator("script, img").count() == 0
        assert page.locator("article").count() == 3 and page.locator("blockquote mark").all_inner_texts() == ["marked"]
        assert "<script>alert(1)</script>" in page.locator("blockquote").nth(1).inner_text()
        assert all(re.match("#|https://", link.get_attribute("href")) for link in page.locator("a").all())
        assert page.evaluate("document.documentElement.scrollWidth") <= 400


def test_cases_come_from_a_broker_too(broker, prefix):
    with Publisher(Cluster(broker, prefix, 1)) as publisher:
        publisher.send(ALERTS, [{"key": b"a", "value": encode(alert("a"))}])
    assert [row["author"] for row in table("--broker", broker, "--topic-prefix", prefix)] == ["author-a"]
