"""The live sources by name."""

from importlib.util import find_spec

from ..filters import Filters
from ..source import Source, SourceError
from ..synthetic import SyntheticSource
from .settings import LiveSettings

FORMS = {
    "bluesky": "bluesky",
    "telegram": "telegram, telegram:CHANNEL",
    "facebook": "facebook:PAGE_ID",
    "facebook-webhook": "facebook-webhook[:PORT]",
    "mastodon": "mastodon:https://HOST",
    "rss": "rss:https://HOST/FEED",
    "http": "http[:PORT]",
    "synthetic": "synthetic",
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
    match kind:
        case "bluesky":
            from .bluesky import Bluesky

            return Bluesky(address, settings, filters)
        case "telegram" if spec == kind:
            from .telegram_bot import TelegramBot

            return TelegramBot(settings)
        case "telegram":
            _require_telethon()
            from .telegram_channels import TelegramChannels

            return TelegramChannels(address, settings)
        case "facebook":
            from .facebook_polling import FacebookPolling

            return FacebookPolling(address, settings)
        case "facebook-webhook":
            from .facebook_webhook import FacebookWebhook

            return FacebookWebhook(address, settings)
        case "mastodon":
            from .mastodon import Mastodon

            return Mastodon(address, settings)
        case "rss":
            from .rss import Rss

            return Rss(address, settings)
        case "http" if not address.startswith("//"):
            from .endpoint import Endpoint

            return Endpoint(address, settings)
        case "synthetic":
            if address:
                raise SourceError("The made-up stream takes no address. Write just synthetic.")
            return SyntheticSource()
    raise SourceError("A web address needs its kind in front, as in rss:https://… or mastodon:https://…")


def _require_telethon() -> None:
    if find_spec("telethon") is None:
        raise SourceError("Telegram channels need Telethon: pip install 'telethon>=1.45,<2'")
