"""What the Compose file promises, as Compose itself reads it."""

import re
from pathlib import Path
from urllib.parse import urlsplit

import pytest
import yaml
from operations.containers import ENVIRONMENT, instruction
from operations.tools import ROOT, compose_services


@pytest.fixture(scope="module")
def services(tmp_path_factory):
    return compose_services(tmp_path_factory.mktemp("checkout"))


def test_it_fits_in_four_gigabytes(services):
    limits = [int(each["mem_limit"]) * each.get("deploy", {}).get("replicas", 1) for each in services.values()]
    assert sum(limits) < 4 << 30


def test_the_console_has_room_for_a_portrait(services):
    assert int(services["console"]["mem_limit"]) >= 768 << 20


def test_the_index_of_cases_grows_on_disk_and_not_in_memory(services):
    console = services["console"]
    disks = [each["target"] for each in console["volumes"] if each["type"] == "volume" and not each.get("read_only")]
    assert disks == [console["environment"]["SQLITE_TMPDIR"]] == [instruction("WORKDIR")]


def test_it_is_safe_and_pinned_by_default(services):
    assert int(instruction("USER")) > 0
    for name, service in services.items():
        assert {port["host_ip"] for port in service.get("ports", [])} <= {"127.0.0.1"}
        assert service["read_only"] if "build" in service else re.search(r":v?\d+\.\d+\.\d+$", service["image"])
        assert "healthcheck" in service or name == "passwords"
        assert all(key.endswith("_FILE") for key in service.get("environment", {}) if "PASSWORD" in key)


def test_it_runs_the_kafka_that_the_tests_run(services):
    version = services["kafka"]["image"].partition(":")[2]
    assert f"kafka_2.13</artifactId><version>{version}<" in (ROOT / "tests/support/pom.xml").read_text()


def test_variables_choose_the_sources_workers_and_ports(tmp_path):
    changed = compose_services(tmp_path, TROLLWATCH_SOURCE="bluesky http", WORKERS=3, KAFKA_PORT=9192)
    assert changed["ingest"]["command"] == ["ingest", "bluesky", "http"]
    assert changed["worker"]["deploy"]["replicas"] == 3
    assert changed["kafka"]["ports"][0]["published"] == "9192"
    assert "127.0.0.1:9192" in changed["kafka"]["environment"]["KAFKA_ADVERTISED_LISTENERS"]


def mounted(service, path):
    """The file of ours that the service sees at this path."""
    (volume,) = [each for each in service["volumes"] if Path(path).is_relative_to(each["target"])]
    return Path(volume["source"]) / Path(path).relative_to(volume["target"])


def test_prometheus_scrapes_every_service_of_ours(services):
    config = mounted(services["prometheus"], services["prometheus"]["command"][0].removeprefix("--config.file="))
    (job,) = yaml.safe_load(config.read_text())["scrape_configs"]
    scraped = {*job["static_configs"][0]["targets"], *(f"{d['names'][0]}:{d['port']}" for d in job["dns_sd_configs"])}
    ours = [name for name, service in services.items() if "build" in service and "healthcheck" in service]
    assert scraped == {f"{name}:{ENVIRONMENT['TROLLWATCH_PORT']}" for name in ours}
    assert ENVIRONMENT["TROLLWATCH_HOST"] == "0.0.0.0"


def test_grafana_finds_prometheus_and_both_dashboards(services):
    grafana = services["grafana"]

    def provisioned(kind):
        (file,) = mounted(grafana, f"/etc/grafana/provisioning/{kind}").iterdir()
        return yaml.safe_load(file.read_text())

    source = urlsplit(provisioned("datasources")["datasources"][0]["url"])
    assert services[source.hostname]["ports"][0]["target"] == source.port
    boards = set(mounted(grafana, provisioned("dashboards")["providers"][0]["options"]["path"]).iterdir())
    assert len(boards) == 2
    assert mounted(grafana, grafana["environment"]["GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH"]) in boards
