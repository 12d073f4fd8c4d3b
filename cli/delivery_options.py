"""The options that say who gets alerts: one receiver of each kind, or a file of any number."""

from pathlib import Path

import click

from ..connectors.live.web import web_address
from ..stream.delivery.dispatch import Delivery
from ..stream.delivery.receivers import read_receivers, receiver_from, require_distinct
from .settings import gathered, option


def _delivery(
    webhook_url: str | None,
    webhook_secret: str | None,
    slack_url: str | None,
    telegram_chat: str | None,
    telegram_chat_token: str | None,
    alertmanager_url: str | None,
    notify_group: tuple[str, ...],
    notify_min_risk: float,
    notify_quote: bool,
    receivers_file: Path | None,
    console_url: str | None,
) -> Delivery:
    kinds = {
        "webhook": {"url": webhook_url, "secret": webhook_secret or ""},
        "slack": {"url": slack_url, "quote": notify_quote},
        "telegram": {"chat": telegram_chat, "token": telegram_chat_token or "", "quote": notify_quote},
        "alertmanager": {"url": alertmanager_url},
    }
    route = {"groups": notify_group, "min_risk": notify_min_risk}
    chosen = {kind: fields for kind, fields in kinds.items() if fields.get("url") or fields.get("chat")}
    receivers = [receiver_from(kind, {"kind": kind, **fields, **route}) for kind, fields in chosen.items()]
    receivers += read_receivers(receivers_file) if receivers_file else []
    require_distinct(receivers)
    console = str(web_address(console_url, "https://console.example.org")).rstrip("/") if console_url else None
    return Delivery(receivers, console)


# Passes `delivery`. Use it as `with delivery.delivering(folder, finish=once)`, once the folder's runner exists.
delivery_options = gathered(
    "delivery",
    _delivery,
    option("--webhook-url", metavar="URL", help="Send every alert here, signed as a Standard Webhook."),
    option("--webhook-secret", metavar="SECRET", help="Its whsec_… secret. Best given as TROLLWATCH_WEBHOOK_SECRET."),
    option("--slack-url", metavar="SECRET", help="A Slack incoming webhook. Best given as TROLLWATCH_SLACK_URL."),
    option("--telegram-chat", metavar="ID", help="A Telegram chat's number, or a channel's @name, to notify."),
    option("--telegram-chat-token", metavar="SECRET", help="The token of the bot that posts there."),
    option("--alertmanager-url", metavar="URL", help="An Alertmanager, such as http://localhost:9093."),
    option("--notify-group", multiple=True, metavar="GROUP", help="Send those four only this group's alerts."),
    option("--notify-min-risk", type=click.FloatRange(0, 1), default=0.0, help="And only from this risk up."),
    option("--notify-quote/--no-notify-quote", default=True, help="Quote a post in chats, which `erase` cannot reach."),
    option(
        "--receivers",
        "receivers_file",
        type=click.Path(exists=True, dir_okay=False, path_type=Path),
        help="A TOML file of more receivers, each with its own route.",
    ),
    option("--console-url", metavar="URL", help="The console's address, for links in notices."),
)
