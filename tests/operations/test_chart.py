"""The Helm chart, as Helm renders it and as Kubernetes' schemas see it."""

import json
import re

import click
import kubernetes_validate
import pytest
import trustme
import yaml
from click.testing import CliRunner
from operations.containers import ENVIRONMENT, from_pod, instruction
from operations.tools import DASHBOARDS, ROOT, helm_template, manifests, rules, tool

from trollwatch.cli.broker_options import broker_options

OLDEST_AND_NEWEST = "1.27", "1.37"
CUSTOM_KINDS = {"ServiceMonitor", "PrometheusRule", "ScaledObject"}
EVERYTHING = {
    "image": {"repository": "registry.example/trollwatch", "pullSecrets": ["registry"]},
    "kafka": {
        "brokers": ["one.kafka:9093", "two.kafka:9094"],
        "tls": {"caSecret": "authority", "clientSecret": "client"},
        "sasl": {"secret": "login"},
    },
    "model": {"path": "/models/current.model", "volume": {"persistentVolumeClaim": {"claimName": "models"}}},
    "worker": {
        "autoscaling": {"enabled": True, "prometheusUrl": "http://prometheus.monitoring:9090"},
        "nodeSelector": {"pool": "cpu"},
        "tolerations": [{"key": "cpu", "operator": "Exists"}],
        "podAnnotations": {"team": "soc"},
    },
    "connectors": [
        {"name": "bluesky", "sources": ["bluesky"], "resources": {"limits": {"memory": "1Gi"}}},
        {
            "name": "push",
            "sources": ["http:0.0.0.0:8471"],
            "port": 8471,
            "secret": "push",
            "volumes": [{"name": "extra", "emptyDir": {}}],
            "volumeMounts": [{"name": "extra", "mountPath": "/extra"}],
        },
    ],
    "console": {"passwordSecret": "console", "url": "https://console.example.org"},
    "delivery": {"receivers": "[desk]", "settings": {"telegram_chat": -1001234567890, "notify_min_risk": 0.9}},
    "monitoring": {"serviceMonitor": True, "rules": True, "dashboards": True, "labels": {"release": "monitoring"}},
}
LEAST = {
    "connectors": [],
    "console": {"enabled": False},
    "delivery": {"persistence": {"enabled": False}},
    "networkPolicy": {"metricsFrom": [], "clientsFrom": [], "kafkaEgress": [{"to": [{"podSelector": {}}]}]},
}


@pytest.fixture(scope="module")
def chart():
    return manifests(EVERYTHING)


def pod_of(chart, name):
    return chart["Deployment"][name]["spec"]["template"]["spec"]


def selected(chart, selector):
    def matches(labels):
        expressions = all(labels[each["key"]] in each["values"] for each in selector.get("matchExpressions", []))
        return expressions and selector["matchLabels"].items() <= labels.items()

    pods = {name: deployment["spec"]["template"] for name, deployment in chart["Deployment"].items()}
    return {name for name, pod in pods.items() if matches(pod["metadata"]["labels"])}


def test_it_lints_without_values():
    tool("helm", "lint", "--strict", ROOT / "helm")


@pytest.mark.parametrize("values", [{}, EVERYTHING, LEAST], ids=["defaults", "everything", "least"])
def test_manifests_fit_kubernetes_schemas(values):
    chart = manifests(values)
    assert "Deployment" in chart
    for kind in chart.keys() - CUSTOM_KINDS:
        for manifest in chart[kind].values():
            for version in OLDEST_AND_NEWEST if values is EVERYTHING else OLDEST_AND_NEWEST[-1:]:
                kubernetes_validate.validate(manifest, version, strict=True)


@pytest.mark.parametrize(
    ("values", "complaint"),
    [
        ({"worker": {"replica": 3}}, "replica"),
        ({"kafka": {"brokers": ["kafka"]}}, "brokers"),
        ({"kafka": {"sasl": {"username": "soc"}}}, "needs kafka.sasl.secret"),
        ({"worker": {"replicas": 9}}, "above kafka.partitions"),
        ({"worker": {"autoscaling": {"enabled": True, "maxReplicas": 9}}}, "must lie between"),
        ({"model": {"volume": {"emptyDir": {}}}}, "needs model.path"),
        ({"connectors": [{"name": "a", "sources": ["bluesky"]}] * 2}, "Two connectors"),
        ({"monitoring": {"rules": True}}, "serviceMonitor"),
    ],
)
def test_mistaken_values_are_refused(values, complaint):
    done = helm_template(values, check=False)
    assert done.returncode
    assert complaint in done.stderr


def test_every_pod_is_restricted_and_bounded(chart):
    for name in chart["Deployment"]:
        pod = pod_of(chart, name)
        assert pod["securityContext"]["runAsUser"] == int(instruction("USER"))
        assert not pod["automountServiceAccountToken"]
        assert not pod["enableServiceLinks"]
        assert pod["containers"][0]["ports"][0]["containerPort"] == int(ENVIRONMENT["TROLLWATCH_PORT"])
        for container in pod["containers"]:
            assert container["securityContext"]["readOnlyRootFilesystem"]
            assert container["resources"]["limits"]["memory"]
            assert container["resources"]["requests"]["cpu"]
            assert {each["name"] for each in container["volumeMounts"]} == {each["name"] for each in pod["volumes"]}
    assert "Secret" not in chart


@pytest.mark.parametrize(("tls", "variable"), [({}, None), ({"enabled": False}, "false")])
def test_sasl_is_left_to_turn_tls_on(tls, variable):
    pod = pod_of(manifests({"kafka": {"sasl": {"secret": "login"}, "tls": tls}}), "worker")
    assert {each["name"]: each.get("value") for each in pod["containers"][0]["env"]}.get("TROLLWATCH_TLS") == variable


def test_existing_secrets_become_tls_and_sasl(chart, tmp_path):
    authority = trustme.CA()
    client = authority.issue_cert("trollwatch.example")
    secrets = {
        "authority": {"ca.crt": authority.cert_pem.bytes().decode(), "ca.key": "must stay out of the pod"},
        "client": {
            "tls.crt": client.cert_chain_pems[0].bytes().decode(),
            "tls.key": client.private_key_pem.bytes().decode(),
        },
        "login": {"username": "soc", "password": "a secret"},
    }
    pod = pod_of(chart, "ingest-bluesky")
    _, variables, mounts = from_pod(pod, *pod["containers"], chart, secrets, tmp_path)
    for path, folder in mounts.items():
        variables = {name: value.replace(path, str(folder)) for name, value in variables.items()}

    clusters = []
    command = click.command("connect")(broker_options(lambda cluster: clusters.append(cluster)))
    assert CliRunner().invoke(command, env=variables).exit_code == 0
    (cluster,) = clusters
    assert cluster.servers == EVERYTHING["kafka"]["brokers"]
    assert (cluster.sasl_mechanism, cluster.sasl_username, cluster.sasl_password) == (
        "SCRAM-SHA-512",
        "soc",
        "a secret",
    )
    assert cluster.tls_cert
    assert len(cluster.ssl_context().get_ca_certs()) == 1
    assert not list(tmp_path.rglob("ca.key"))


def test_numbers_reach_the_command_as_written(chart):
    variables = {each["name"]: each.get("value") for each in pod_of(chart, "delivery")["containers"][0]["env"]}
    assert variables["TROLLWATCH_TELEGRAM_CHAT"] == "-1001234567890"
    assert variables["TROLLWATCH_NOTIFY_MIN_RISK"] == "0.9"


def test_selectors_pick_the_right_pods(chart):
    everyone = chart["Deployment"].keys()
    for name, deployment in chart["Deployment"].items():
        assert selected(chart, deployment["spec"]["selector"]) == {name}
    for name, service in chart["Service"].items():
        assert selected(chart, {"matchLabels": service["spec"]["selector"]}) == (everyone & {name} or everyone)
    assert selected(chart, chart["PodDisruptionBudget"]["worker"]["spec"]["selector"]) == {"worker"}
    policies = chart["NetworkPolicy"].items()
    assert {name: selected(chart, policy["spec"]["podSelector"]) for name, policy in policies} == {
        "all": everyone,
        "outward": {"delivery", "ingest-bluesky", "ingest-push"},
        "console": {"console"},
        "ingest-push": {"ingest-push"},
    }
    assert chart["NetworkPolicy"]["all"]["spec"]["egress"][-1] == {"ports": [{"port": 9093}, {"port": 9094}]}


def test_an_empty_list_of_peers_admits_nobody():
    assert not any("ingress" in policy["spec"] for policy in manifests(LEAST)["NetworkPolicy"].values())


def test_rules_and_autoscaling_read_the_job_that_is_scraped(chart, tmp_path):
    monitor = chart["ServiceMonitor"]["metrics"]["spec"]
    assert monitor["selector"]["matchLabels"].items() <= chart["Service"]["metrics"]["metadata"]["labels"].items()
    job = monitor["endpoints"][0]["relabelings"][0]["replacement"]

    rule_file = chart["PrometheusRule"]["rules"]["spec"]
    (tmp_path / "rules.yml").write_text(yaml.safe_dump(rule_file))
    tool("promtool", "check", "rules", tmp_path / "rules.yml")
    scaling = chart["ScaledObject"]["worker"]["spec"]
    queries = [rule["expr"] for rule in rule_file["groups"][0]["rules"]] + [scaling["triggers"][0]["metadata"]["query"]]
    assert len(queries) == len(rules()) + 1
    for query in queries:
        assert set(re.findall(r'job="(.*?)"', query)) == {job}

    worker = chart["Deployment"]["worker"]
    assert scaling["scaleTargetRef"]["name"] == worker["metadata"]["name"]
    assert (scaling["minReplicaCount"], scaling["maxReplicaCount"]) == (2, 8)
    assert "replicas" not in worker["spec"]


def test_it_carries_both_dashboards(chart):
    carried = {name: json.loads(text) for name, text in chart["ConfigMap"]["dashboards"]["data"].items()}
    assert carried == {f"trollwatch-{path.name}": json.loads(path.read_text()) for path in DASHBOARDS.iterdir()}
