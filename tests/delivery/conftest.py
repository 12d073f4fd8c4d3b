import time
from contextlib import ExitStack, closing

import pytest
from delivery import standins
from delivery.samples import store

from trollwatch.stream.delivery.courier import open_courier
from trollwatch.stream.delivery.receivers import receiver_from

CONSOLE = "https://console.example.org"


class Round:
    """One receiver's courier on a state folder, under a clock that moves only when told."""

    def __init__(self, folder):
        self.folder, self.now, self._stack = folder, time.time(), ExitStack()
        store(folder)

    def start(self, fields, **more):
        """Also restarts."""
        self.close()
        receiver = receiver_from("desk", fields | more)
        opened = open_courier(receiver, self.folder, self.folder, CONSOLE, lambda: self.now)
        self.courier = self._stack.enter_context(opened)

    def send(self, *alerts, patience=1):
        """Adds the alerts to the log, and delivers until nothing is due within `patience` seconds."""
        store(self.folder, *alerts)
        while (wait := self.courier.step()) <= patience:
            self.now += max(wait, 0)

    def close(self):
        self._stack.close()


@pytest.fixture
def rounds(tmp_path):
    with closing(Round(tmp_path)) as made:
        yield made


@pytest.fixture
def serve():
    with ExitStack() as stack:
        yield lambda kind: stack.enter_context(closing(kind()))


@pytest.fixture
def hook(serve):
    return serve(standins.Subscriber)


@pytest.fixture(params=[standins.Slack, standins.Telegram])
def chat(request, serve):
    return serve(request.param)
