"""The live sources by name."""

from ..filters import Filters
from ..source import Source, SourceError
from .settings import LiveSettings

FORMS = {
    "bluesky": "bluesky",
    "telegram": "telegram, telegram:CHANNEL",
    "facebook": "facebook:PAGE_ID",
    "facebook-webhook": "facebook-webhook[:PORT]",
    "mastodon": "mastodon:https://HOST",
    "rss": "rss:https://HOST/FEED",
    "http": "http[:PORT]",
}


def is_live(spec: str) -> bool:
    return spec.partition(":")[0] in (*FORMS, "https")


def live_sources(specs: list[str], settings: LiveSettings, filters: Filters) -> list[Source]:
    """The sources that `specs` name. Nothing connects until a source is read."""
    # One Telegram login serves one client, so all channels make one source.
    channels = [spec.removeprefix("telegram:") for spec in specs if spec.startswith("telegram:")]
    specs = [spec for spec in specs if not spec.startswith("telegram:")]
    if channels:
        specs.append("telegram:" + ",".join(channels))
    return [_live_source(spec, settings, filters) for spec in specs]


def _live_source(spec: str, settings: LiveSettings, filters: Filters) -> Source:
    kind, _, address = spec.partition(":")
    raise SourceError("A web address needs its kind in front, as in rss:https://… or mastodon:https://…")
