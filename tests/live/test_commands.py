"""Live sources under the installed program."""

import os

from live.standins.base import SECRET, WRONG_SECRET
from live.standins.bluesky import Jetstream
from live.standins.facebook_graph import Graph
from live.standins.feed import Feed
from live.standins.mastodon import Mastodon
from live.standins.senders import Meta, Script
from live.standins.telegram_bot import BotApi

from support.program import Service, rows, trollwatch, wait_for

TEXT = "The council meets again on Thursday to talk about the new bridge and what it will cost, part {}"


def environment(*platforms, secret=SECRET):
    settings = {name: value for platform in platforms for name, value in platform.settings(secret).items()}
    return os.environ | {f"TROLLWATCH_{name.upper()}": value for name, value in settings.items()}


def wait_until_connected(service, sources):
    service.ready()
    wait_for(lambda: service.metric("trollwatch_source_connected") == sources)


def test_run_follows_every_platform_and_goes_on_after_a_kill(start, tmp_path):
    platforms = [start(kind) for kind in (Jetstream, BotApi, Meta, Graph, Mastodon, Feed, Script)]
    arguments = ["run", *(each.spec for each in platforms), "--state", tmp_path / "state", "--poll-every", "0.2"]
    with Service(tmp_path, *arguments, env=environment(*platforms)) as service:
        wait_until_connected(service, len(platforms))
        for platform in platforms:
            platform.publish(TEXT.format("one"), author=4)
        wait_for(lambda: service.metric("trollwatch_posts_total") == len(platforms))
    for platform in platforms:
        platform.publish(TEXT.format("two"), author=4)
    with Service(tmp_path, *arguments, env=environment(*platforms)) as service:
        wait_for(lambda: service.metric("trollwatch_posts_total") >= len(platforms))
        assert SECRET not in service.get("/metrics")[1] + service.log()
        assert service.stop() == 0
    [author] = rows("author", platforms[0].author_id(4), "--state", tmp_path / "state")
    assert (author["platform"], author["posts"]) == ("bluesky", 2)


def test_a_wrong_token_ends_the_program_with_one_message(start):
    api = start(BotApi)
    done = trollwatch("run", "telegram", "--once", "--port", 0, env=environment(api, secret=WRONG_SECRET), check=False)
    assert done.returncode == 1 and "TROLLWATCH_TELEGRAM_TOKEN" in done.stderr
    assert "Traceback" not in done.stderr and WRONG_SECRET not in done.stderr


def test_ingest_resumes_from_the_position_in_kafka(start, tmp_path, broker, prefix):
    server = start(Jetstream)
    arguments = ["ingest", server.spec, "--broker", broker, "--topic-prefix", prefix]
    with Service(tmp_path, *arguments) as service:
        wait_until_connected(service, 1)
        server.publish("before")
        wait_for(lambda: service.metric("trollwatch_posts_total") == 1)
        assert service.stop() == 0
    server.publish("during")
    with Service(tmp_path, *arguments) as service:
        wait_for(lambda: service.metric("trollwatch_posts_total"))
        assert service.stop() == 0
    assert server.requests[-1].query["cursor"] == str(server.first_seq)
    assert f"Posts published to {prefix}.posts: 1." in service.log()
