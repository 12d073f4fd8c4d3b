import socket
from contextlib import closing

import pytest

from support.console import Analyst, alert_on, case_of
from trollwatch.connectors.serving import serving
from trollwatch.console.app import make_app
from trollwatch.console.console import Console
from trollwatch.console.desk import Desk
from trollwatch.console.entries import REASONS
from trollwatch.console.folder_backend import FolderBackend
from trollwatch.console.guard import Access
from trollwatch.console.sink_tap import SinkTap
from trollwatch.models import BUNDLED_MODEL
from trollwatch.stream.bundles import ModelFile
from trollwatch.stream.controls import Settings
from trollwatch.stream.embedded import Runner


@pytest.fixture
def analyst(tmp_path):
    with (
        closing(Runner(tmp_path, ModelFile(BUNDLED_MODEL), Settings(""), lambda _: None)) as runner,
        closing(FolderBackend(tmp_path, runner)) as backend,
    ):
        console, listener = Console(Desk(backend), SinkTap(runner)), socket.create_server(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        with console.running(), serving(make_app(console, Access()), listener), Analyst(address) as analyst:
            console.desk.intake.add_alerts(
                [
                    alert_on("ann", "Red", "I hate the corrupt senate <script>"),
                    alert_on("bob", "Red", "The senate is a disgusting disgrace <script>"),
                    alert_on("cat", "Blue", "I love my wonderful garden"),
                ]
            )
            yield analyst


def test_a_case_shows_the_tone_of_its_evidence(analyst):
    section = analyst.read(f"/cases/{case_of('cat', 'Blue')}").partition("Tone of the evidence")[2]
    assert ">positive<" in section
    assert "joy" in section


def test_the_portrait_follows_the_selection_and_the_decisions(analyst):
    page = analyst.read("/portrait")
    assert all(text in page for text in ("senate", "−1.00", "+1.00", "&lt;script&gt;"))
    assert not any(text in page for text in ("<style", " style=", "<script>"))
    assert ".portrait" in analyst.read("/portrait.css")
    assert "<style>" in analyst.read("/portrait.html", group="Red")
    assert analyst.get("/portrait.json", params={"author": ["ann", "cat"]}).json()["authors"] == 2
    analyst.decide(f"dismiss:{REASONS['dismiss'][0]}", case_of("cat", "Blue"))
    assert "No posts are stored" in analyst.read("/portrait", group="Blue")
    assert analyst.get("/portrait.json", params={"group": "Blue"}).status_code == 404
