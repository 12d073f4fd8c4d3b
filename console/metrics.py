"""The console's metrics. Both are gauges, because a rebuild would count every alert again."""

from prometheus_client import Gauge

OPEN_CASES = Gauge("trollwatch_open_cases", "Cases that await a decision.")
HELD_ALERTS = Gauge("trollwatch_console_held_alerts", "Open cases that the flood cap kept off the live feed.")
