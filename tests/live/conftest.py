import logging

import pytest
from live.standins.base import SECRET, WRONG_SECRET
from live.watching import Memory
from structlog.testing import capture_logs

from trollwatch.connectors import pump
from trollwatch.connectors.live import listener, source, telegram_bot, websocket


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    for module in source, websocket, listener, telegram_bot:
        monkeypatch.setattr(module, "TICK_SECONDS", 0.01)
    monkeypatch.setattr(source, "FIRST_RETRY_SECONDS", 0.01)
    monkeypatch.setattr(source, "LONGEST_RETRY_SECONDS", 0.05)
    monkeypatch.setattr(pump, "_GLANCE_SECONDS", 0.005)


@pytest.fixture(autouse=True)
def logs(caplog):
    """What the sources logged. No test may leave a secret in it, nor in what their libraries log."""
    caplog.set_level(logging.DEBUG)
    with capture_logs() as entries:
        yield entries
    everything = str(entries) + "".join(record.getMessage() for record in caplog.get_records("call"))
    assert SECRET not in everything and WRONG_SECRET not in everything


@pytest.fixture
def start():
    """Starts a stand-in of the given class for the length of the test."""
    started = []

    def starting(kind):
        started.append(kind())
        return started[-1]

    yield starting
    for platform in started:
        platform.close()


@pytest.fixture
def sink():
    return Memory()
