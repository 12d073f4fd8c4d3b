import os
import uuid
from pathlib import Path

import pytest
from filelock import FileLock
from hypothesis import HealthCheck, settings

from support.kafka_broker import Broker, fetch_jars, missing_tools
from support.needs import unavailable

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    """The slowest folders first, so that the processes finish together."""
    items.sort(key=lambda item: item.path.parent.name not in ("stream", "operations"))


@pytest.fixture(scope="session")
def data():
    folder = Path(os.environ.get("TROLLWATCH_DATA", Path(__file__).resolve().parents[2] / "shared" / "data"))
    if not folder.is_dir():
        unavailable(f"the public data sets are not in {folder}; set TROLLWATCH_DATA")
    return folder


@pytest.fixture(scope="session")
def kafka(tmp_path_factory):
    if missing := missing_tools():
        unavailable(f"a real Kafka broker needs {' and '.join(missing)}")
    with FileLock(tmp_path_factory.getbasetemp().parent / "jars.lock"):  # each test process has its own broker
        fetch_jars()
    broker = Broker(tmp_path_factory.mktemp("kafka"))
    yield broker
    broker.kill()


@pytest.fixture(scope="session")
def broker(kafka):
    """The shared broker's HOST:PORT. Give each test its own `prefix`."""
    return kafka.address


@pytest.fixture
def prefix():
    return f"test-{uuid.uuid4().hex[:8]}"
