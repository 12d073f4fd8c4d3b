"""What live sources need besides their address."""

from dataclasses import dataclass, fields
from pathlib import Path

from ..source import SourceError

TELEGRAM_API = "https://api.telegram.org"
FACEBOOK_API = "https://graph.facebook.com/v27.0"
_SECRET_ENDINGS = ("_token", "_secret", "_hash")


@dataclass(frozen=True, repr=False)
class LiveSettings:
    """Each field is the option of the same name."""

    poll_every: float | None = None
    bluesky_reposts: bool = False
    mastodon_token: str | None = None
    telegram_token: str | None = None
    telegram_api: str = TELEGRAM_API
    telegram_api_id: int | None = None
    telegram_api_hash: str | None = None
    telegram_login: Path | None = None
    facebook_token: str | None = None
    facebook_api: str = FACEBOOK_API
    facebook_app_secret: str | None = None
    facebook_verify_token: str | None = None
    http_token: str | None = None

    def required(self, name: str, what: str) -> str:
        """The setting `name`, or an error that says how to give `what`."""
        # A secret read from a file usually ends in a line break.
        value = str(getattr(self, name) or "").strip()
        if not value:
            raise SourceError(f"{what} is missing. Set {how_to_set(name)}.")
        if name.endswith(_SECRET_ENDINGS) and not (value.isascii() and value.isprintable()):
            raise SourceError(f"{what} holds a character that it cannot have. Copy it again into {how_to_set(name)}.")
        return value

    def without_secrets(self, text: str) -> str:
        for name in (field.name for field in fields(self) if field.name.endswith(_SECRET_ENDINGS)):
            if secret := (getattr(self, name) or "").strip():
                text = text.replace(secret, "[secret]")
        return text


def how_to_set(name: str) -> str:
    return f"TROLLWATCH_{name.upper()} or --{name.replace('_', '-')}"
