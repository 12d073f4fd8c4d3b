"""The commands and variables of the Compose file and of the chart, run against real Kafka and Prometheus."""

import shutil
import subprocess
import uuid
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from types import SimpleNamespace

import httpx
import pytest
import yaml
from delivery.standins import SECRET, Subscriber
from operations.containers import Container, Image, from_compose, from_pod
from operations.tools import RULES, compose_services, dashboard_queries, installed, manifests

from support.kafka_broker import free_port
from support.program import wait_for
from trollwatch.connectors.broker.cluster import Cluster
from trollwatch.connectors.broker.publisher import Publisher
from trollwatch.connectors.broker.topics import POSTS, ensure_topics
from trollwatch.models import BUNDLED_MODEL

pytestmark = pytest.mark.timeout(600)  # the first test also compiles the kernels
get = partial(httpx.get, trust_env=False, timeout=60)


@pytest.fixture(scope="module")
def image(tmp_path_factory):
    image = Image(tmp_path_factory.mktemp("image"))
    yield image
    image.unlock()


@contextmanager
def engine(image, broker, folder):
    with ExitStack() as running:
        yield SimpleNamespace(
            folder=folder,
            cluster=Cluster(broker, f"test-{uuid.uuid4().hex[:8]}"),
            subscriber=running.enter_context(closing(Subscriber())),
            start=lambda *spec: running.enter_context(Container(image, broker, folder, *spec)),
        )


def assert_alerts_come_out(stack, console, password):
    wait_for(lambda: any(event["type"] == "alert.author" for event in stack.subscriber.accepted))
    wait_for(lambda: console.metric("trollwatch_open_cases"))
    assert get(console.address).status_code == 401
    assert get(console.address, auth=("analyst", password), follow_redirects=True).status_code == 200


@pytest.fixture(scope="class")
def stack(image, broker, tmp_path_factory):
    with engine(image, broker, tmp_path_factory.mktemp("compose")) as stack:
        stack.services = compose_services(
            stack.folder,
            TROLLWATCH_TOPIC_PREFIX=stack.cluster.prefix,
            TROLLWATCH_PARTITIONS=2,
            TROLLWATCH_WEBHOOK_URL=stack.subscriber.fields()["url"],
            TROLLWATCH_WEBHOOK_SECRET=SECRET,
        )
        stack.up = lambda name: stack.start(*from_compose(stack.services[name], stack.folder))
        stack.up("passwords").completed()
        stack.containers = {name: stack.up(name) for name in ("ingest", "worker", "console")}
        stack.containers["worker"].ready()
        stack.containers |= {"deliver": stack.up("deliver"), "second worker": stack.up("worker")}
        with prometheus(stack) as stack.query:
            yield stack


class TestCompose:
    def test_every_health_check_passes(self, stack):
        for name, container in stack.containers.items():
            _, *check = stack.services[name.split()[-1]]["healthcheck"]["test"]
            # A worker is unready again while the other joins.
            wait_for(lambda container=container, check=check: container.ready().execute(check).returncode == 0)

    def test_alerts_reach_a_webhook_and_the_console(self, stack):
        password = (stack.folder / "passwords/console").read_text().strip()
        assert_alerts_come_out(stack, stack.containers["console"], password)

    def test_passwords_differ_and_outlast_a_restart(self, stack):
        before = {path: path.read_text() for path in (stack.folder / "passwords").iterdir()}
        stack.up("passwords").completed()
        assert len(set(before.values())) == 2
        assert before == {path: path.read_text() for path in before}

    def test_workers_share_the_load(self, stack):
        wait_for(lambda: stack.query("trollwatch_partitions > 0") == [1, 1])

    def test_every_dashboard_query_returns_data(self, stack):
        # A rule has to fire for the panel that lists them, and a counter must be seen before it rises.
        wait_for(lambda: stack.query("trollwatch_dead_letters_total") == [0] * len(stack.containers))
        with Publisher(stack.cluster) as publisher:
            publisher.send(POSTS, [{"value": b"no post"}])
        empty = set(dashboard_queries())
        assert len(empty) > 50

        def all_answered():
            empty.difference_update([query for query in empty if stack.query(query)])
            return not empty

        try:
            wait_for(all_answered)
        finally:
            assert empty == set()
        assert stack.query('ALERTS{alertname="TrollwatchDeadLetters", alertstate="firing"}')

    def test_no_kernel_is_compiled_at_run_time(self, stack):
        wait_for(lambda: stack.containers["second worker"].metric("trollwatch_posts_total", outcome="counted"))
        assert all("[cache] data loaded" in stack.containers[name].log() for name in ("ingest", "second worker"))
        assert not any("[cache] data saved" in container.log() for container in stack.containers.values())


@contextmanager
def prometheus(stack):
    """With Compose's command, configuration and rules, but these processes as targets and a faster clock."""
    config = yaml.safe_load(RULES.with_name("prometheus.yml").read_text())
    config["global"] = {"scrape_interval": "1s", "evaluation_interval": "1s"}
    (job,) = config["scrape_configs"]
    del job["dns_sd_configs"]
    job["static_configs"] = [{"targets": [f"127.0.0.1:{each.port}" for each in stack.containers.values()]}]
    (stack.folder / "prometheus.yml").write_text(yaml.safe_dump(config))
    shutil.copy(RULES, stack.folder)
    address = f"127.0.0.1:{free_port()}"
    flags = [
        flag.replace("=/etc/prometheus", f"={stack.folder}").replace("=/prometheus", f"={stack.folder}/series")
        for flag in stack.services["prometheus"]["command"]
    ]
    client = httpx.Client(base_url=f"http://{address}", trust_env=False, timeout=60)

    def is_ready():
        assert process.poll() is None
        try:
            return client.get("/-/ready").is_success
        except httpx.ConnectError:
            return False

    def query(text):
        """The values that are numbers."""
        for variable, value in {"$job": job["job_name"], "$__rate_interval": "5m", "$__range": "1h"}.items():
            text = text.replace(variable, value)
        results = client.get("/api/v1/query", params={"query": text}).raise_for_status().json()["data"]["result"]
        return [float(each["value"][1]) for each in results if each["value"][1] != "NaN"]

    with client, subprocess.Popen([installed("prometheus"), *flags, f"--web.listen-address={address}"]) as process:
        try:
            wait_for(is_ready)
            yield query
        finally:
            process.kill()


def test_the_charts_pods_raise_alerts_and_answer_every_probe(image, broker, tmp_path):
    with engine(image, broker, tmp_path) as stack:
        (tmp_path / "models").mkdir()
        shutil.copy(BUNDLED_MODEL, tmp_path / "models/own.model")
        receivers = f'[desk]\nkind = "webhook"\nurl = "{stack.subscriber.fields()["url"]}"\nsecret = "${{DESK}}"\n'
        chart = manifests(
            {
                "kafka": {"topicPrefix": stack.cluster.prefix, "partitions": 2},
                "model": {"path": "/models/own.model", "volume": {"persistentVolumeClaim": {"claimName": "models"}}},
                "console": {"url": "https://console.example.org"},
                "delivery": {"receivers": receivers, "secret": "receivers"},
            }
        )
        pods = {name: deployment["spec"]["template"]["spec"] for name, deployment in chart["Deployment"].items()}

        def start(pod, container):
            return stack.start(*from_pod(pod, container, chart, {"receivers": {"DESK": SECRET}}, tmp_path))

        running = {name: start(pod, *pod["containers"]) for name, pod in pods.items()}
        assert running.keys() == {"worker", "ingest-demo", "console", "delivery"}

        for name, container in running.items():
            container.ready()
            for probe in "startupProbe", "livenessProbe", "readinessProbe":
                assert container.get(pods[name]["containers"][0][probe]["httpGet"]["path"])[0] == 200
        assert ensure_topics(stack.cluster) == 2
        password = running["console"].environment["TROLLWATCH_CONSOLE_PASSWORD"]
        assert_alerts_come_out(stack, running["console"], password)
        for host, status in ("console.example.org", 401), ("trollwatch-console.soc.svc", 401), ("other.example", 421):
            assert get(running["console"].address, headers={"Host": host}).status_code == status

        (tmp_path / "models/own.model").write_text("no model")
        wait_for(lambda: running["worker"].metric("trollwatch_models_refused_total"))
        for container in running.values():
            container.process.terminate()
        for container in running.values():
            container.completed()
