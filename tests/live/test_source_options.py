import subprocess
import sys
import threading

import pytest
from click.testing import CliRunner
from live.standins.base import SECRET

from trollwatch.cli import settings
from trollwatch.cli.messages import explained_errors
from trollwatch.cli.source_options import source_options
from trollwatch.connectors.pump import pump


def invoke(*arguments, env=None):
    """The sources that the arguments name, none of them started, and the command's output."""
    made = []

    @settings.command
    @explained_errors()
    @source_options
    def command(sources):
        made.extend(sources)

    return made, CliRunner().invoke(command, list(map(str, arguments)), env=env, catch_exceptions=False).output


def test_credentials_come_from_flags_variables_and_the_file(tmp_path):
    (config := tmp_path / "settings.toml").write_text(
        f'http-token = "{SECRET}"\ntelegram_login = "me"\ntelegram_api_id = 1\ntelegram_api_hash = "h"\n'
    )
    specs = ["bluesky:ws://127.0.0.1:1", "http", "telegram:first", "telegram:second", "mastodon:127.0.0.1:1/tags/x"]
    environment = {"TROLLWATCH_MASTODON_TOKEN": f"{SECRET}\n"}
    sources, _ = invoke(*specs, "facebook:7", "--facebook-token", SECRET, "--config", config, env=environment)
    names = ["bluesky", "http", "mastodon:127.0.0.1:1/tags/x", "facebook:7", "telegram:channels"]
    assert [source.name for source in sources] == names


def test_filters_apply_to_a_file_and_other_filters_make_another_feed(tmp_path, sink):
    (file := tmp_path / "posts.csv").write_text("author,text\na,NATO meets\nb,Rain today\nc,Sun today\n")
    for keywords in "nato, rain", "sun":
        pump(invoke(file, "--keyword", keywords)[0], sink, threading.Event())
    assert sink.texts == ["NATO meets", "Rain today", "Sun today"]
    assert sink.posts[0].feed == sink.posts[1].feed != sink.posts[2].feed


@pytest.mark.parametrize(("seconds", "notes"), [(0, ["posts.csv: 100% read."]), (3600, [])])
def test_only_a_long_reading_tells_its_progress(seconds, notes, tmp_path, sink, monkeypatch):
    (file := tmp_path / "posts.csv").write_text("author,text\na,Rain today\n")
    monkeypatch.setattr("trollwatch.cli.source_options.PROGRESS_SECONDS", seconds)
    monkeypatch.setattr("trollwatch.cli.messages.note", (heard := []).append)
    pump(invoke(file)[0], sink, threading.Event())
    assert heard[-1:] == notes


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["blusky"], "the live sources are: bluesky"),
        ([f"rs:https://a.example/?key={SECRET}"], "no file rs:…"),
        (["https://a.example/feed"], "rss:https://"),
        (["http://a.example/feed"], "rss:https://"),
        (["rss:file:///etc/passwd"], "rss:https://HOST"),
        (["rss"], "rss:https://HOST"),
        (["rss:https://a.example:99999"], "rss:https://HOST"),
        (["rss:a.example", "rss:https://a.example/"], "Name it once"),
        (["mastodon:a.example"], "TROLLWATCH_MASTODON_TOKEN"),
        (["mastodon:a.example", "--mastodon-token", f"{SECRET}\nб"], "Copy it again"),
        (["mastodon:a.example/@olha"], "/tags/NAME"),
        (["telegram", "--telegram-token", SECRET], "@BotFather"),
        (["telegram:https://t.me/+invite"], "telegram:name"),
        (["telegram:news"], "TROLLWATCH_TELEGRAM_LOGIN"),
        (["facebook"], "facebook:1234567890"),
        (["facebook-webhook"], "TROLLWATCH_FACEBOOK_APP_SECRET"),
        (["http", "--http-token", "short"], "16 characters"),
        (["http:there"], "http:PORT"),
    ],
)
def test_a_mistake_names_its_fix_and_no_secret(arguments, advice):
    sources, output = invoke(*arguments)
    assert not sources and advice in output and SECRET not in output


def test_a_missing_extra_names_its_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "telethon", None)
    assert "pip install 'telethon>=1.45,<2'" in invoke("telegram:news")[1]


def test_no_platforms_client_is_imported_until_it_is_named():
    code = "import sys, trollwatch.cli.source_options; print(*sys.modules)"
    imported = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert {"httpx", "websockets", "feedparser", "telethon"}.isdisjoint(imported)
