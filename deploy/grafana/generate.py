"""Writes both dashboards: `.venv/bin/python deploy/grafana/generate.py [FOLDER]`."""

import sys
from pathlib import Path

import yaml
from grafana_foundation_sdk.cog.encoder import JSONEncoder
from panels import Panel, bars, board, lines, names, number

from trollwatch.models import ABSTENTIONS
from trollwatch.stream.effects import SCORE_BINS

HERE = Path(__file__).parent
RULES = yaml.safe_load((HERE.parent / "prometheus/rules.yml").read_text())["groups"][0]["rules"]
# The rule's expression and not its series, so that the dashboards work without the rules.
DRIFT = next(rule["expr"] for rule in RULES if rule.get("record") == "job:trollwatch_score_drift:ratio1h")

# Connectors count the same posts as `published`, so sums leave that out.
READ = 'trollwatch_posts_total{outcome!="published"}'
ABSTAINED = f'trollwatch_posts_total{{outcome=~"{"|".join(ABSTENTIONS[1:])}"}}'
RAISED = 'trollwatch_alerts_total{kind!="retraction"}'
OF_WORKERS = "and on (instance) trollwatch_model_info"


def rate(series: str, by: str = "") -> str:
    return f"sum{f' by ({by}) ' if by else ''}(rate({series}[$__rate_interval]))"


def total(series: str, by: str = "") -> str:
    """Over the dashboard's time range."""
    return f"round(sum{f' by ({by}) ' if by else ''}(increase({series}[$__range])))"


def latency(quantile: float) -> str:
    return f"histogram_quantile({quantile}, {rate('trollwatch_latency_seconds_bucket', 'le')})"


def by_bin(shares: str) -> dict[str, str]:
    width = 200 // SCORE_BINS
    return {f"{n * width - 100} to {(n + 1) * width - 100}": shares.replace("BIN", str(n)) for n in range(SCORE_BINS)}


def by_receiver(*events: str) -> dict[str, str]:
    return {"{{receiver}} " + each: f"60 * {rate(f'trollwatch_delivery_{each}_total', 'receiver')}" for each in events}


def watch() -> dict[str, list[Panel]]:
    scores = "trollwatch_post_scores_total"
    seen = f'sum(increase({scores}{{bin="BIN"}}[$__range])) / sum(increase({scores}[$__range]))'
    expected = 'avg(trollwatch_post_scores_baseline_ratio{bin="BIN"})'
    model = "count by (model, calibrated) (trollwatch_model_info)"
    return {
        "Now": [
            number("Open cases", "Cases that await a decision in the console.", "max(trollwatch_open_cases)"),
            number("Alerts", "In this time range. An alert is a resemblance for a person to judge.", total(RAISED)),
            number("Posts a second", "Read by the workers.", rate(READ)),
            number("Authors", "Every author who is tracked.", "sum(trollwatch_authors)"),
            number("Watched authors", "Those whose posts or alerts are kept.", "sum(trollwatch_authors_watched)"),
            number(
                "Abstentions",
                "Posts that give no evidence: too short, in another language, or reposts.",
                f"({rate(ABSTAINED)} or 0 * {rate(READ)}) / {rate(READ)}",
                "percentunit",
                warn_from=0.5,
            ),
        ],
        "Alerts": [
            lines(
                "Alerts an hour", "By closest group.", {"{{group}}": f"3600 * {rate(RAISED, 'group')}"}, stacked=True
            ),
            bars("Alerts by group", "In this time range.", {"{{group}}": total(RAISED, "group")}).decimals(0),
            lines(
                "Queue and held back",
                "Warm-up and the daily budget hold back looks; the flood cap keeps cases off the console's live feed.",
                {
                    "open cases": "max(trollwatch_open_cases)",
                    "cases held by the flood cap": "max(trollwatch_console_held_alerts)",
                    "looks held a minute": f"60 * {rate('trollwatch_alerts_held_total')}",
                },
            ),
        ],
        "Traffic": [
            lines("Posts a second by platform", "Read by the workers.", {"{{source}}": rate(READ, "source")}),
            lines(
                "Posts a second by outcome",
                "Only counted posts are evidence.",
                {"{{outcome}}": rate(READ, "outcome")},
                stacked=True,
            ),
            lines(
                "Watched authors over time", "Above the watch level.", {"watched": "sum(trollwatch_authors_watched)"}
            ),
        ],
        "Campaigns, with --campaigns": [
            lines("Campaigns", "Sets of accounts that act together.", {"kept": "sum(trollwatch_campaigns)"}),
            lines(
                "Matches a minute",
                "Pairs of like posts by two accounts within minutes.",
                {"matches": f"60 * {rate('trollwatch_campaign_matches_total')}"},
            ),
            lines(
                "Room for matching",
                "Overflows are marks dropped early and links refused, so campaigns may be missed.",
                {
                    "marks kept": "sum(trollwatch_campaign_marks)",
                    "overflows a minute": f"60 * {rate('trollwatch_campaign_overflows_total')} or vector(0)",
                },
            ),
        ],
        "Does the model fit this traffic?": [
            bars("Scores seen", "Posts in this time range, by their best score.", by_bin(seen), "percentunit").max(1),
            bars("Scores expected", "The model's baseline of ordinary posts.", by_bin(expected), "percentunit").max(1),
            lines(
                "Drift",
                "The share of an hour's posts that would have to change bins to match the baseline.",
                {"drift": DRIFT},
                "percentunit",
            ).max(1),
            names(
                "Model",
                "Two names mean that the workers disagree.",
                {"{{model}}, calibrated: {{calibrated}}": model},
            ),
        ],
    }


def pipeline() -> dict[str, list[Panel]]:
    firing = 'count by (alertname) (ALERTS{alertstate="firing"})'
    contact = "trollwatch_source_last_contact_timestamp_seconds"
    post = "trollwatch_source_last_post_timestamp_seconds"
    trouble = 'trollwatch_source_events_total{event!~"posts|filtered"}'
    return {
        "Now": [
            number("Workers", "Processes that score.", "count(trollwatch_model_info)").no_value("0"),
            number("Not answering", "Processes that cannot be scraped.", "count(up) - sum(up)", warn_from=1),
            number("Lag", "Unread records, of 1 to 1,000 posts each.", "sum(trollwatch_lag_records)"),
            number("Latency, 99%", "From Kafka's receipt of a post to its alert.", latency(0.99), "s", warn_from=60),
            number("Dead letters", "In this time range.", total("trollwatch_dead_letters_total"), warn_from=1),
            number("Lost records", "Deleted unread by Kafka.", total("trollwatch_lost_records_total"), warn_from=1),
            names("Firing rules", "See docs/runbook.md.", {"{{alertname}}": firing}, "orange").no_value("None"),
        ],
        "Sources": [
            lines(
                "Posts a second by source",
                "Before filters.",
                {"{{name}}": rate('trollwatch_source_events_total{event="posts"}', "name")},
            ),
            lines(
                "Time since the last sign of life",
                "A quiet source has contact and no posts. A dead one has neither.",
                {"{{name}} contact": f"time() - ({contact} > 0)", "{{name}} post": f"time() - ({post} > 0)"},
                "s",
            ),
            lines(
                "Source trouble",
                "Reconnects, rejected input and gaps, a minute.",
                {
                    "{{name}} {{event}}": f"60 * {rate(trouble, 'name, event')}",
                    "{{name}} disconnected": "1 - trollwatch_source_connected",
                },
            ),
        ],
        "Workers": [
            lines("Posts a second", "Read by each worker.", {"{{instance}}": rate(READ, "instance")}, stacked=True),
            lines("Lag by worker", "Unread records.", {"{{instance}}": f"trollwatch_lag_records {OF_WORKERS}"}),
            lines("Latency", "Of each batch's oldest post.", {"median": latency(0.5), "99%": latency(0.99)}, "s"),
            lines(
                "Partitions",
                "The sum dips while partitions move.",
                {"{{instance}}": f"trollwatch_partitions {OF_WORKERS}"},
                stacked=True,
            ),
            lines(
                "Checkpoints and recovery",
                "A worker checkpoints every two seconds, except while it recovers.",
                {
                    "oldest checkpoint": "time() - min(trollwatch_last_checkpoint_timestamp_seconds > 0)",
                    "longest last recovery": "max(trollwatch_last_recovery_seconds)",
                },
                "s",
            ),
            lines(
                "Detours",
                "Forwarded posts came by the wrong partition. Dead letters were no posts.",
                {
                    "forwarded a second": rate("trollwatch_forwarded_posts_total"),
                    "dead letters a second": rate("trollwatch_dead_letters_total"),
                    "workers recovering": "sum(trollwatch_recovering)",
                },
            ),
        ],
        "Delivery": [
            lines(title, about, queries).no_value("No receivers")
            for title, about, queries in (
                ("Notices waiting", "Yet to be accepted.", {"{{receiver}}": "trollwatch_delivery_waiting"}),
                ("Requests a minute", "A failed one is tried again.", by_receiver("delivered", "failures")),
                ("Not sent, a minute", "Held by a chat's cap, or given up.", by_receiver("held", "expired")),
            )
        ],
        "Resources": [
            lines(
                "CPU",
                "A worker can use about one core.",
                {"{{instance}}": rate("process_cpu_seconds_total", "instance")},
                "percentunit",
            ),
            lines("Memory", "Resident.", {"{{instance}}": "process_resident_memory_bytes"}, "bytes"),
            lines(
                "Authors", "What a worker's memory grows with.", {"{{instance}}": f"trollwatch_authors {OF_WORKERS}"}
            ),
        ],
    }


def main(folder: Path) -> None:
    for name, title, rows in ("watch", "SOC watch", watch()), ("pipeline", "pipeline health", pipeline()):
        (folder / f"{name}.json").write_text(JSONEncoder(indent=2).encode(board(name, title, rows)) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else HERE / "dashboards")
