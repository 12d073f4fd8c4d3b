"""Slack and Telegram: one message for each alert up to an hourly cap, and a summary of the rest."""

import html
from abc import abstractmethod
from functools import partial
from typing import TypeVar

import orjson

from . import metrics
from .outbox import Notice, Outbox, Parcel
from .receivers import Chat, Slack, Telegram
from .wording import Message, message_on, summary_of

C = TypeVar("C", bound=Chat)

HOUR, SUMMARY_EVERY = 3_600, 900
_escaped = partial(html.escape, quote=False)  # both ask for exactly &, < and >


class ChatOutbox(Outbox[C]):
    GAP = 1.0

    @abstractmethod
    def request(self, message: Message) -> tuple[str, bytes]:
        """The address and the body."""

    def parcel(self, now: float, finishing: bool) -> Parcel | None:
        memo = self.ledger.memo
        memo.announced = [time for time in memo.announced if now - time < HOUR]
        if len(memo.announced) >= self.receiver.per_hour:
            self._hold([notice for notice in self.waiting.values() if _is_capped(notice)])
        if notice := max(self.due(now), key=_urgency, default=None):
            message = message_on(notice.alert, self.console)
            parcel = Parcel(*self.request(message if self.receiver.quote else message._replace(quote="")), [notice])
            if _is_capped(notice):
                parcel.on_delivery = partial(memo.announced.append, now)
            return parcel
        if memo.held and (finishing or now - memo.summarised_at >= SUMMARY_EVERY):
            summary = summary_of(memo.held, self.receiver.per_hour, self.console)
            return Parcel(*self.request(summary), [], on_delivery=partial(self._summarised, now))
        return None

    def _hold(self, notices: list[Notice]) -> None:
        held = self.ledger.memo.held
        for notice in notices:
            group = notice.alert.group or "campaigns"
            held[group] = held.get(group, 0) + 1
            self.dispose(notice)
        metrics.HELD.labels(self.receiver.name).inc(len(notices))

    def _summarised(self, now: float) -> None:
        self.ledger.memo.held, self.ledger.memo.summarised_at = {}, now


class SlackOutbox(ChatOutbox[Slack]):
    def request(self, message: Message) -> tuple[str, bytes]:
        """Strangers' words go only into plain_text, where Slack makes no link and no mention."""

        def plain(text: str) -> dict[str, object]:
            return {"type": "plain_text", "text": _escaped(text), "emoji": False}

        link = f" <{_escaped(message.link)}|Open in the console>" if message.link else ""
        texts = [{"type": "mrkdwn", "text": f"*{message.title}*{link}", "verbatim": True}, plain(message.facts)]
        texts += [plain(f"“{message.quote}”")] if message.quote else []
        blocks = [{"type": "section", "text": text} for text in texts]
        blocks.append({"type": "context", "elements": [plain(message.note)]})
        return self.receiver.url, orjson.dumps({"text": message.title, "blocks": blocks, "unfurl_links": False})


class TelegramOutbox(ChatOutbox[Telegram]):
    def request(self, message: Message) -> tuple[str, bytes]:
        """Strangers' words go only into code, where Telegram makes no link, mention or command."""
        lines = [f"<b>{message.title}</b>", f"<code>{_escaped(message.facts)}</code>"]
        lines += [f"<pre>{_escaped(message.quote)}</pre>"] if message.quote else []
        lines.append(f"<i>{message.note}</i>")
        lines += [f'<a href="{html.escape(message.link)}">Open in the console</a>'] if message.link else []
        body = {
            "chat_id": self.receiver.chat,
            "text": "\n".join(lines),
            "parse_mode": "HTML",
            "link_preview_options": {"is_disabled": True},
        }
        return f"{self.receiver.url.rstrip('/')}/bot{self.receiver.token}/sendMessage", orjson.dumps(body)


def _is_capped(notice: Notice) -> bool:
    """Retractions are not: there is at most one for each message that the cap let through."""
    return notice.alert.kind != "retraction"


def _urgency(notice: Notice) -> tuple[int, bool, float]:
    return -notice.failures, not _is_capped(notice), 1 if notice.alert.risk is None else notice.alert.risk
