import socket
import time
from contextlib import ExitStack, closing
from types import SimpleNamespace

import pytest

from trollwatch.connectors.source import Batch
from trollwatch.console.app import make_app
from trollwatch.console.console import Console
from trollwatch.console.desk import Desk
from trollwatch.console.folder_backend import FolderBackend
from trollwatch.console.guard import Access
from trollwatch.console.sink_tap import SinkTap
from trollwatch.models import BUNDLED_MODEL
from trollwatch.stream.bundles import ModelFile
from trollwatch.stream.controls import Settings
from trollwatch.stream.embedded import Runner
from trollwatch.stream.server import serving


@pytest.fixture
def serve(tmp_path):
    """Starts the real runner and console in this process."""

    def start(access=None, model=BUNDLED_MODEL, loading=False):
        runner = stack.enter_context(
            closing(Runner(tmp_path, ModelFile(model), Settings("", campaigns=True), lambda _: None))
        )
        backend, tap = stack.enter_context(closing(FolderBackend(tmp_path, runner))), SinkTap(runner)
        console, listener = Console(Desk(backend, flood_cap=5), tap), socket.create_server(("127.0.0.1", 0))
        stack.enter_context(closing(console.desk) if loading else console.running())
        while not loading and "still loading" in (console.readiness() or ""):
            time.sleep(0.01)
        stack.enter_context(serving(make_app(console, access or Access()), listener))
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        return SimpleNamespace(address=address, desk=console.desk, send=lambda posts: tap.store("test", Batch(posts)))

    with ExitStack() as stack:
        yield start
