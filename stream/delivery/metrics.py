"""Delivery's metrics. The only labels are the configured receivers' names and fixed words."""

from prometheus_client import Counter, Gauge

_RECEIVER = ["receiver"]

ATTEMPTS = Counter("trollwatch_delivery_attempts", "Requests made to a receiver.", _RECEIVER)
FAILURES = Counter("trollwatch_delivery_failures", "Requests that a receiver did not accept.", _RECEIVER)
DELIVERED = Counter("trollwatch_delivery_delivered", "Notices that a receiver accepted.", _RECEIVER)
HELD = Counter("trollwatch_delivery_held", "Alerts that a chat got only as a number in a summary.", _RECEIVER)
EXPIRED = Counter("trollwatch_delivery_expired", "Notices given up after three days of failures.", _RECEIVER)
WAITING = Gauge("trollwatch_delivery_waiting", "Notices that a receiver has yet to accept.", _RECEIVER)


def show_receiver(name: str) -> None:
    """Series that start at zero let `increase` see their first step."""
    for metric in ATTEMPTS, FAILURES, DELIVERED, HELD, EXPIRED, WAITING:
        metric.labels(name)
