"""Helm, Compose and promtool, and what they make of our files."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import yaml

from support.needs import unavailable

ROOT = Path(__file__).resolve().parents[2]
RULES = ROOT / "deploy/prometheus/rules.yml"
DASHBOARDS = ROOT / "deploy/grafana/dashboards"


def installed(program):
    # .ci/run installs into build/tools.
    path = shutil.which(program, path=f"{ROOT / 'build/tools/bin'}{os.pathsep}{os.environ['PATH']}")
    return path or unavailable(f"{program} is not installed")


def tool(program, *arguments, check=True, **options):
    # With a bare environment, since Compose would take settings from it.
    environment = {name: os.environ[name] for name in ("PATH", "HOME") if name in os.environ}
    command = [installed(program), *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, env=environment, **options)
    assert not check or done.returncode == 0, done.stdout + done.stderr
    return done


def compose_services(folder, **dot_env):
    """As `docker compose config` resolves them in a fresh checkout, with this .env file."""
    shutil.copy(ROOT / "docker-compose.yml", folder)
    (folder / "deploy").symlink_to(ROOT / "deploy")
    if dot_env:
        (folder / ".env").write_text("".join(f"{name}='{value}'\n" for name, value in dot_env.items()))
    return json.loads(tool("docker-compose", "config", "--format", "json", cwd=folder).stdout)["services"]


def helm_template(values, check=True):
    arguments = "template", "trollwatch", ROOT / "helm", "--namespace", "soc", "--values", "-"
    return tool("helm", *arguments, input=json.dumps(values), check=check)


def manifests(values):
    """By kind, then by name without the release's."""
    found = {}
    for manifest in filter(None, yaml.safe_load_all(helm_template(values).stdout)):
        of_kind = found.setdefault(manifest["kind"], {})
        name = manifest["metadata"]["name"].removeprefix("trollwatch-")
        assert name not in of_kind
        of_kind[name] = manifest
    return found


def rules():
    return yaml.safe_load(RULES.read_text())["groups"][0]["rules"]


def dashboard_queries():
    boards = [json.loads(path.read_text()) for path in DASHBOARDS.glob("*.json")]
    return [target["expr"] for board in boards for panel in board["panels"] for target in panel.get("targets", [])]
