"""Who gets alerts: the kinds of receiver, their routes, and the file that lists them."""

import base64
import os
import re
import tomllib
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import msgspec

from ...connectors.live.settings import TELEGRAM_API
from ...connectors.live.web import web_address
from ...connectors.source import SourceError
from ..alerts import Alert

_SECRET_BYTES = range(24, 65)
_VARIABLE = re.compile(r"\$\{(\w+)\}")


class DeliveryError(Exception):
    """Delivery cannot start, or cannot finish."""


class Receiver(msgspec.Struct, kw_only=True, forbid_unknown_fields=True, tag_field="kind"):
    name: Annotated[str, msgspec.Meta(pattern=r"^[\w.-]{1,64}\Z")]  # what it has been told is kept under this
    url: str
    groups: list[str] = []  # none means all
    min_risk: Annotated[float, msgspec.Meta(ge=0, le=1)] = 0.0

    def __post_init__(self) -> None:
        try:
            self.url = str(web_address(self.url.strip(), "https://example.org/hook"))
        except SourceError as error:
            raise ValueError(str(error)) from None

    def __repr__(self) -> str:
        return f"<receiver {self.name}>"  # the other fields hold secrets

    def wants(self, alert: Alert) -> bool:
        """An alert without a risk, as a campaign may be, passes any `min_risk`."""
        risky = alert.risk is None or alert.risk >= self.min_risk
        return risky and (not self.groups or alert.group in self.groups)


class Webhook(Receiver, kw_only=True, tag="webhook"):
    secret: str  # several, with spaces between, while one replaces another

    def __post_init__(self) -> None:
        super().__post_init__()
        self.signing_keys()

    def signing_keys(self) -> list[bytes]:
        with suppress(ValueError):
            keys = [base64.b64decode(each.removeprefix("whsec_"), validate=True) for each in self.secret.split()]
            if keys and all(len(key) in _SECRET_BYTES for key in keys):
                return keys
        raise ValueError(
            'A webhook needs a secret of 24 to 64 bytes. Make one with: echo "whsec_$(openssl rand -base64 32)"'
        )


class Chat(Receiver, kw_only=True):
    per_hour: Annotated[int, msgspec.Meta(ge=1, le=1000)] = 15
    quote: bool = True


class Slack(Chat, kw_only=True, tag="slack"):
    pass


class Telegram(Chat, kw_only=True, tag="telegram"):
    url: str = TELEGRAM_API
    token: str
    chat: str | int

    def __post_init__(self) -> None:
        super().__post_init__()
        self.token = self.token.strip()
        if not re.fullmatch(r"\d+:[\w-]+", self.token, re.ASCII):
            raise ValueError("Telegram needs the bot's token from @BotFather, which looks like 123456:ABC-def")


class Alertmanager(Receiver, kw_only=True, tag="alertmanager"):
    pass


def receiver_from(name: str, fields: dict[str, Any]) -> Receiver:
    try:
        return msgspec.convert(fields | {"name": name}, Webhook | Slack | Telegram | Alertmanager)
    except msgspec.ValidationError as error:
        raise DeliveryError(f"Receiver {name} is not set up right. {error}") from None


def read_receivers(path: Path) -> list[Receiver]:
    """One TOML table for each receiver. ${NAME} in a value stands for that environment variable."""
    try:
        tables = tomllib.loads(path.read_text("utf-8-sig"))
    except ValueError as error:
        raise DeliveryError(f"{path} is not valid TOML: {error}") from None
    if not all(isinstance(table, dict) for table in tables.values()):
        raise DeliveryError(f"{path} must hold one table for each receiver, starting with a line such as [desk].")
    return [
        receiver_from(name, {key.replace("-", "_"): _expanded(value) for key, value in table.items()})
        for name, table in tables.items()
    ]


def require_distinct(receivers: list[Receiver]) -> None:
    for name, count in Counter(receiver.name for receiver in receivers).items():
        if count > 1:
            raise DeliveryError(f"Two receivers are named {name}. Rename the one in the --receivers file.")


def _expanded(value: object) -> object:
    try:
        return _VARIABLE.sub(lambda match: os.environ[match[1]], value) if isinstance(value, str) else value
    except KeyError as error:
        raise DeliveryError(f"The --receivers file uses the variable {error.args[0]}. Set it.") from None
