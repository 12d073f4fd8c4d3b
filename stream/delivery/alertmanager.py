"""Alertmanager's API v2. An alert fires there for a day, or until it is retracted."""

from collections import OrderedDict
from functools import partial
from itertools import islice, takewhile

import orjson

from ..alerts import Alert, moment
from ..budget import DAY
from .drill import is_test
from .ledger import Ledger
from .outbox import Notice, Outbox, Parcel, version
from .receivers import Alertmanager
from .wording import message_on, one_line

FIRES_FOR, TEST_FIRES_FOR = DAY, 300
REPEAT_EVERY = 60  # Alertmanager keeps alerts only in memory, and expects to be told again
_AT_ONCE = 200
_CLOCK_SKEW = 60  # an end that is still ahead by Alertmanager's clock would lose to the later end that it has
# Alertmanager's templates pass text on to chats unescaped, where <!channel> is a mention and <a> a link.
_NO_MARKUP = str.maketrans("<>", "\u2039\u203a")


class AlertmanagerOutbox(Outbox[Alertmanager]):
    def __init__(self, receiver: Alertmanager, ledger: Ledger, console: str | None) -> None:
        super().__init__(receiver, ledger, console)
        self._firing: OrderedDict[str, Notice] = OrderedDict()  # the next to be repeated first

    def offer(self, alert: Alert, now: float) -> None:
        super().offer(alert, now)
        key = self.key(alert)
        if key in self.waiting:
            self._firing.pop(key, None)
        elif version(alert) == (entry := self.ledger.get(key)).version and now - entry.announced_at < FIRES_FOR:
            self._firing[key] = Notice(key, alert, entry.announced_at)

    def parcel(self, now: float, finishing: bool) -> Parcel | None:
        new = list(islice(self.due(now), _AT_ONCE))
        repeats = list(islice(takewhile(lambda notice: notice.due <= now, self._firing.values()), _AT_ONCE))
        if not (new or repeats):
            return None
        told = [Notice(notice.key, notice.alert, now) for notice in new] + repeats
        url = f"{self.receiver.url.rstrip('/').removesuffix('/api/v2/alerts')}/api/v2/alerts"
        body = orjson.dumps([self._posted(notice.alert, notice.since) for notice in told])
        return Parcel(url, body, new, on_delivery=partial(self._repeat_later, told, now))

    def _repeat_later(self, notices: list[Notice], now: float) -> None:
        for notice in notices:
            self._firing.pop(notice.key, None)
            notice.due = now + REPEAT_EVERY
            if notice.alert.kind != "retraction" and notice.due < notice.since + FIRES_FOR:
                self._firing[notice.key] = notice

    def _posted(self, alert: Alert, since: float) -> dict[str, object]:
        message = message_on(alert, self.console)
        # The labels are the alert's identity, so they hold only what its retraction repeats.
        labels = {
            "alertname": "TrollwatchTest" if is_test(alert) else "TrollwatchAlert",
            "alert_id": self.key(alert),
            "group": one_line(alert.group or ""),
            "platform": one_line(alert.platform or ""),
        }
        description = f"{message.facts}. {message.note}".translate(_NO_MARKUP)
        posted: dict[str, object] = {
            "labels": {name: value.translate(_NO_MARKUP) for name, value in labels.items() if value},
            "annotations": {"summary": message.title, "description": description},
        }
        if message.link:
            posted["generatorURL"] = message.link
        if alert.kind == "retraction" and not is_test(alert):
            return posted | {"endsAt": moment(since - _CLOCK_SKEW)}
        lasting = TEST_FIRES_FOR if is_test(alert) else FIRES_FOR
        return posted | {"startsAt": moment(since), "endsAt": moment(since + lasting)}
