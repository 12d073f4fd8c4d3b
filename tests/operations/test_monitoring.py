"""One catalogue: the docs, the rules and the dashboards agree with the registry."""

import re
import runpy
import subprocess
import sys

import pytest
import yaml
from operations.tools import DASHBOARDS, ROOT, RULES, dashboard_queries, rules, tool
from prometheus_client import generate_latest

RULE_TESTS = RULES.with_name("rules_test.yml")


@pytest.fixture(scope="module")
def table():
    return runpy.run_path(ROOT / "deploy/catalogue.py")["table"]()


@pytest.fixture(scope="module")
def labels(table):
    """Of every series that a process may export."""
    found = {}
    for name, kind, names in re.findall(r"^\| `(\w+)` \| (\w+) \|(.*?)\|", table, re.MULTILINE):
        for suffix in ("_bucket", "_sum", "_count") if kind == "histogram" else ("",):
            found[name + suffix] = set(re.findall(r"\w+", names))
    return found


def test_the_metrics_page_is_current(table):
    assert f"\n\n{table}\n" in (ROOT / "docs/metrics.md").read_text(), "run: .venv/bin/python deploy/catalogue.py"


def test_names_follow_prometheus_conventions_and_no_label_is_personal(labels):
    tool("promtool", "check", "metrics", input=generate_latest().decode())
    assert not {"author", "handle", "id", "channel", "url"} & set().union(*labels.values())


def test_rules_and_dashboards_select_real_metrics_of_one_job(labels):
    for query in [*dashboard_queries(), *(rule["expr"] for rule in rules())]:
        for name, matchers in re.findall(r"(?<!:)\b(trollwatch_\w+)(\{.*?\})?", query):
            assert {"job"} == set(re.findall(r"(\w+)[=!]~?=?\"", matchers)) - labels[name], query


def test_the_docs_name_real_metrics(labels):
    for page in (ROOT / "docs").rglob("*.md"):
        for name in re.findall(r"`(trollwatch_[a-z_]+)[`{]", page.read_text()):
            assert {name, f"{name}_sum"} & labels.keys(), page


def test_dashboards_never_add_published_posts_to_read_ones():
    selectors = re.findall(r"trollwatch_posts_total\{.*?\}", " ".join(dashboard_queries()))
    assert selectors
    assert all(re.search(r'outcome!="published"|outcome=~"(?!.*published)', each) for each in selectors)


def test_the_dashboards_are_current(tmp_path):
    subprocess.run([sys.executable, ROOT / "deploy/grafana/generate.py", tmp_path], check=True)
    made, kept = ({path.name: path.read_text() for path in folder.iterdir()} for folder in (tmp_path, DASHBOARDS))
    assert made == kept, "run: .venv/bin/python deploy/grafana/generate.py"


def test_the_rules_pass_promtool():
    tool("promtool", "check", "config", RULES.with_name("prometheus.yml"))
    tool("promtool", "test", "rules", RULE_TESTS)


def test_every_rule_is_seen_firing_and_has_a_runbook_entry():
    alerts = {rule["alert"]: rule["annotations"]["runbook"] for rule in rules() if "alert" in rule}
    checks = [check for test in yaml.safe_load(RULE_TESTS.read_text())["tests"] for check in test["alert_rule_test"]]
    assert {check["alertname"] for check in checks if check["exp_alerts"]} == alerts.keys()
    entries = re.findall(r"^## (Trollwatch\w+)$", (ROOT / "docs/runbook.md").read_text(), re.MULTILINE)
    assert alerts == {entry: f"docs/runbook.md#{entry.lower()}" for entry in entries}
