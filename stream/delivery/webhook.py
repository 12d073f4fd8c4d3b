"""Standard Webhooks 1.0.0: every record of the alerts log, signed."""

import base64
import hmac

import msgspec

from ..alerts import Alert
from .drill import is_test
from .ledger import Entry
from .outbox import Outbox, Parcel
from .receivers import Webhook


class WebhookOutbox(Outbox[Webhook]):
    """A program keeps its own copy of each alert, so it needs even the revision that only takes text away."""

    def key(self, alert: Alert) -> str:
        return alert.id

    def is_news(self, alert: Alert, entry: Entry) -> bool:
        return True

    def parcel(self, now: float, finishing: bool) -> Parcel | None:
        if not (notice := next(self.due(now), None)):
            return None
        alert = notice.alert
        event = "test" if is_test(alert) else f"alert.{alert.kind}"
        body = msgspec.json.encode({"type": event, "timestamp": alert.created_at, "data": alert})
        # Ours are hexadecimal already. Another publisher's id might hold a dot or a line break.
        name = alert.id if alert.id.isascii() and alert.id.replace("-", "").isalnum() else alert.id.encode().hex()
        message_id, timestamp = f"{name}_{alert.revision}", str(int(now))
        signed = f"{message_id}.{timestamp}.".encode() + body
        digests = (base64.b64encode(hmac.digest(key, signed, "sha256")) for key in self.receiver.signing_keys())
        headers = {
            "webhook-id": message_id,
            "webhook-timestamp": timestamp,
            "webhook-signature": " ".join(f"v1,{digest.decode()}" for digest in digests),
        }
        return Parcel(self.receiver.url, body, [notice], headers)
