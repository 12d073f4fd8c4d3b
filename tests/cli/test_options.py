from contextlib import closing
from datetime import timedelta
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

from support.console import alert_on
from support.program import trollwatch
from support.traffic import posts_by, write_posts
from trollwatch.cli import settings
from trollwatch.cli.broker_options import broker_options
from trollwatch.cli.delivery_options import delivery_options
from trollwatch.cli.place_options import place_options
from trollwatch.connectors.broker.cluster import Cluster
from trollwatch.stream.database import Database

BROKER, STATE = ("--broker", "127.0.0.1:1"), ("--state", "folder")
SASL = *BROKER, "--sasl-username", "soc", "--sasl-password", "secret"


def built(options, *arguments, **variables):
    """What a command would be given. Nothing connects."""
    values = []
    command = settings.command(options(lambda **given: values.extend(given.values())))
    CliRunner().invoke(command, arguments, env=variables, standalone_mode=False, catch_exceptions=False)
    return values[0]


def test_the_stronger_of_state_and_broker_says_where_the_monitor_is(tmp_path):
    (config := tmp_path / "all.toml").write_text('state = "deliveries"\nbroker = "127.0.0.1:1"')
    cluster = Cluster(BROKER[1])
    assert built(place_options) == Path("trollwatch-state")
    assert built(place_options, *BROKER, TROLLWATCH_STATE="folder") == cluster
    assert built(place_options, *STATE, TROLLWATCH_BROKER=BROKER[1]) == Path("folder")
    assert built(place_options, "--config", str(config)) == cluster
    assert built(place_options, "--config", str(config), TROLLWATCH_STATE="folder") == Path("folder")
    with pytest.raises(click.UsageError, match="not both"):
        built(place_options, *STATE, *BROKER)


def test_a_kafka_password_is_encrypted_unless_that_is_turned_off():
    assert built(broker_options, *SASL).ssl_context()
    assert not built(broker_options, *SASL, "--no-tls").ssl_context()
    assert not built(broker_options, *SASL, TROLLWATCH_TLS="false").ssl_context()
    assert not built(broker_options, *BROKER).ssl_context()


def test_posts_can_be_kept_out_of_chats_without_a_receivers_file():
    chats = "--slack-url", "http://127.0.0.1:1", "--telegram-chat", "1", "--telegram-chat-token", "1:a"
    assert [each.quote for each in built(delivery_options, *chats, "--no-notify-quote").receivers] == [False, False]


@pytest.mark.parametrize(("days", "exported"), [(7, 0), (90, 2)])
def test_export_keeps_to_the_retention_of_the_folder(days, exported, tmp_path):
    file, state = write_posts(tmp_path / "posts.jsonl", posts_by("plain", "everyday", 1)), tmp_path / "state"
    trollwatch("run", file, "--once", "--state", state, "--retention-days", days)
    with closing(Database(state)) as database, database.transaction():
        database.add_alerts([alert_on(f"{age} days old", age=timedelta(days=age)) for age in (10, 60)])
    assert f"Cases exported: {exported} " in trollwatch("export", "--state", state).stderr
    if exported:
        assert "Statuses: open. Groups: Red." in trollwatch("export", "--state", state, "--group", "red").stderr
