"""Every metric that trollwatch exports. Labels are bounded, and none names an author."""

from collections.abc import Iterator
from functools import partial
from itertools import product

from prometheus_client import REGISTRY, Counter, Gauge, Histogram, Metric, disable_created_metrics
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily
from prometheus_client.registry import Collector

from ..connectors.source import Source
from ..models import Model
from .effects import Effects
from .state import State

disable_created_metrics()
_counter = partial(Counter, namespace="trollwatch")
_gauge = partial(Gauge, namespace="trollwatch")
_histogram = partial(Histogram, namespace="trollwatch")

# Anyone may publish any platform name, so only these become label values.
SOURCES = frozenset(
    {"bluesky", "facebook", "http", "mastodon", "reddit", "rss", "synthetic", "telegram", "twitter", "x"}
)

POSTS = _counter("posts", "Posts read, by platform and by what became of them.", ["source", "outcome"])
POST_SCORES = _counter("post_scores", "Scored posts, by the tenth of -100..100 that their best score is in.", ["bin"])
BASELINE = _gauge("post_scores_baseline_ratio", "The share of ordinary posts that the model expects in a bin.", ["bin"])
ALERTS = _counter("alerts", "New alerts raised.", ["kind", "group"])
ALERTS_HELD = _counter("alerts_held", "Looks over the threshold that warm-up or the daily budget held back.")
AUTHORS = _gauge("authors", "Authors tracked.")
PARTITIONS = _gauge("partitions", "Partitions whose authors this process keeps.")
DOSSIERS = _gauge("authors_watched", "Authors whose posts or alerts are kept.")
MODEL = _gauge("model_info", "The model that is scoring.", ["model", "weights", "calibrated"])
MODELS_REFUSED = _counter("models_refused", "Changed model files that could not be loaded.")
LATENCY = _histogram(
    "latency_seconds",
    "From the arrival of a batch's oldest post until its alerts are stored.",
    buckets=(0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60, 600),
)
LAST_CHECKPOINT = _gauge("last_checkpoint_timestamp_seconds", "When all that had been read was last durable.")

CAMPAIGNS = _gauge("campaigns", "Campaigns kept.")
CAMPAIGN_MARKS = _gauge("campaign_marks", "Fingerprints of recent posts, kept for matching.")
CAMPAIGN_MATCHES = _counter("campaign_matches", "Pairs of like posts by two accounts within minutes.")
CAMPAIGN_OVERFLOWS = _counter(
    "campaign_overflows", "Marks matched early or dropped early, and links refused, for want of room.", ["what"]
)

FORWARDED = _counter("forwarded_posts", "Posts sent on to their author's partition, where they are counted.")
DEAD_LETTERS = _counter("dead_letters", "Records that were no post.")
LOST_RECORDS = _counter("lost_records", "Records that Kafka's retention deleted before they were read.")
LAG = _gauge("lag_records", "Records of this worker's partitions that it has yet to read.")
RECOVERING = _gauge("recovering", "1 while partitions are being assigned or their state restored.")
RECOVERY_SECONDS = _gauge("last_recovery_seconds", "How long the last assignment and restore took.")


class SourceMetrics(Collector):
    """Reads each source's health at every scrape."""

    STATES = (
        ("connected", "connected", "1 while the source is connected."),
        ("last_contact", "last_contact_timestamp_seconds", "The source's last sign of life, a heartbeat included."),
        ("last_post", "last_post_timestamp_seconds", "When the source last gave a post."),
    )
    EVENTS = "posts", "filtered", "rejected", "reconnects", "gaps"

    def __init__(self) -> None:
        self.sources: list[Source] = []

    def collect(self) -> Iterator[Metric]:
        for field, name, text in self.STATES:
            state = GaugeMetricFamily(f"trollwatch_source_{name}", text, labels=["name"])
            for source in self.sources:
                state.add_metric([source.name], getattr(source.health, field))
            yield state
        text = "A source's posts, filtered posts, rejected input, reconnects and gaps."
        events = CounterMetricFamily("trollwatch_source_events", text, labels=["name", "event"])
        for source, event in product(self.sources, self.EVENTS):
            events.add_metric([source.name, event], getattr(source.health, event))
        yield events


SOURCE_HEALTH = SourceMetrics()
REGISTRY.register(SOURCE_HEALTH)


def count_posts(platform: str | None, outcome: str, count: int) -> None:
    POSTS.labels(platform if platform in SOURCES else "other", outcome).inc(count)


def record(effects: Effects) -> None:
    for (platform, outcome), count in effects.posts.items():
        count_posts(platform, outcome, count)
    for number in effects.scores.nonzero()[0]:
        POST_SCORES.labels(number).inc(int(effects.scores[number]))
    for alert in effects.alerts:
        if alert.revision == 1 or alert.kind == "retraction":
            ALERTS.labels(alert.kind, alert.group or "").inc()
    ALERTS_HELD.inc(effects.held)
    CAMPAIGN_MATCHES.inc(effects.matches)
    for what, count in effects.overflows.items():
        CAMPAIGN_OVERFLOWS.labels(what).inc(count)


def show_model(model: Model) -> None:
    MODEL.clear()
    MODEL.labels(model.id, model.weights_id, str(model.calibrated).lower()).set(1)
    # Series that start at zero let `increase` see their first step.
    POSTS.labels("other", "counted")
    ALERTS.labels("campaign", "")
    for number, share in enumerate(model.baseline):
        BASELINE.labels(number).set(share)
        POST_SCORES.labels(number)
    for group in model.groups:
        ALERTS.labels("author", group)


def show_states(states: list[State]) -> None:
    PARTITIONS.set(len(states))
    AUTHORS.set(sum(state.authors.size for state in states))
    DOSSIERS.set(sum(len(state.dossiers) for state in states))
    CAMPAIGNS.set(sum(len(state.campaigns.linker.campaigns) for state in states))
    CAMPAIGN_MARKS.set(sum(len(state.campaigns.marks) for state in states))
