"""The test alert: a retraction of nothing, so a subscriber that knows no better has nothing to act on."""

import secrets
import time
from contextlib import closing
from pathlib import Path

from ...connectors.broker.cluster import Cluster
from ...connectors.broker.publisher import Publisher
from ...connectors.broker.topics import ALERTS
from ..alerts import Alert, encode, moment
from ..database import Database

_TEST_PREFIX = "test-"  # every other id is hexadecimal


def is_test(alert: Alert) -> bool:
    return alert.id.startswith(_TEST_PREFIX)


def raise_test_alert(source: Cluster | Path) -> Alert:
    name = _TEST_PREFIX + secrets.token_hex(6)
    alert = Alert(id=name, kind="retraction", retracts=name, handle="TEST ALERT", created_at=moment(time.time()))
    if isinstance(source, Path):
        with closing(Database(source)) as database, database.transaction():
            database.add_alerts([alert])
    else:
        with Publisher(source) as publisher:
            publisher.send(ALERTS, [{"key": alert.id.encode(), "value": encode(alert)}])
    return alert
