"""Stands in for a container engine: the image is a read-only folder, and a container is a plain process.

Commands and variables stay as written. Only paths, Kafka's address and the listening address are moved.
"""

import base64
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from operations.tools import ROOT, installed

from support.kafka_broker import free_port
from support.program import Service

DOCKERFILE = (ROOT / "Dockerfile").read_text().replace("\\\n", " ")


def instruction(name):
    return re.findall(rf"^{name} (.*)", DOCKERFILE, re.MULTILINE)[-1]


ENVIRONMENT = dict(pair.split("=") for pair in shlex.split(instruction("ENV")))
ENTRYPOINT = json.loads(instruction("ENTRYPOINT"))


class Image:
    """It borrows this environment's libraries, and holds its own copy of our code."""

    def __init__(self, folder):
        self.folder = folder
        shutil.copytree(ROOT / "deploy/image", folder, dirs_exist_ok=True)
        for name in re.findall(r"^!([a-z]+)$", (ROOT / ".dockerignore").read_text(), re.MULTILINE):
            shutil.copytree(ROOT / name, folder / "trollwatch" / name, ignore=shutil.ignore_patterns("__pycache__"))
        self.environment = ENVIRONMENT | {
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
            "PYTHONPATH": str(folder),
            "HOME": str(folder),  # so that numba has no cache to fall back on
        }
        compiling = instruction("RUN").split("&&")[0].replace("/opt/trollwatch", str(folder))
        subprocess.run(compiling, shell=True, env=self.environment, check=True)
        subprocess.run(["chmod", "-R", "a-w", folder], check=True)

    def unlock(self):
        subprocess.run(["chmod", "-R", "u+w", self.folder], check=True)


class Container(Service):
    """`mounts` maps paths in the container to folders here."""

    def __init__(self, image, broker, folder, command, variables, mounts):
        self.scratch = Path(tempfile.mkdtemp(dir=folder))
        places = {"/opt/trollwatch": image.folder, "/tmp": self.scratch} | mounts

        def moved(text):
            text = re.sub(rf"^({'|'.join(places)})(?=/|$)", lambda found: str(places[found[1]]), text)
            return re.sub(r"^kafka:\d+$", broker, text)

        self.port = free_port()
        self.address = f"http://127.0.0.1:{self.port}"
        self.environment = image.environment | {name: moved(value) for name, value in variables.items()}
        self.environment |= {
            "NUMBA_CACHE_DIR": moved(ENVIRONMENT["NUMBA_CACHE_DIR"]),
            "NUMBA_DEBUG_CACHE": "1",
            "PYTHONUNBUFFERED": "1",
            "TMPDIR": str(self.scratch),
            "TROLLWATCH_HOST": "127.0.0.1",
            "TROLLWATCH_PORT": str(self.port),
        }
        # Without its capabilities, root too must obey the image's file modes.
        powerless = [installed("setpriv"), "--bounding-set=-all", "--inh-caps=-all"] if os.geteuid() == 0 else []
        self._command = lambda words: [*powerless, *map(moved, words)]
        self.stderr = self.scratch.with_suffix(".log")
        with self.stderr.open("wb") as log:
            options = {"env": self.environment, "cwd": image.folder, "stdout": log, "stderr": log}
            self.process = subprocess.Popen(self._command(command), **options)

    def execute(self, command):
        return subprocess.run(self._command(command), env=self.environment, capture_output=True, text=True)

    def completed(self):
        assert self.process.wait(200) == 0, self.log()


def from_compose(service, volumes):
    """A service's command, variables and mounts. Named volumes are folders in `volumes`."""
    mounts = {volume["target"]: volumes / volume["source"] for volume in service.get("volumes", [])}
    for folder in mounts.values():
        folder.mkdir(exist_ok=True)
    return [*(service.get("entrypoint") or ENTRYPOINT), *service["command"]], service.get("environment", {}), mounts


def from_pod(pod, container, chart, secrets, volumes):
    """The same for a pod's container. `secrets` are those that exist beside the chart's own."""
    secrets = secrets | {
        secret["metadata"]["name"]: {key: base64.b64decode(value).decode() for key, value in secret["data"].items()}
        for secret in chart.get("Secret", {}).values()
    }
    variables = {}
    for source in container.get("envFrom", []):
        variables |= secrets[source["secretRef"]["name"]]
    for variable in container["env"]:
        secret = variable.get("valueFrom", {}).get("secretKeyRef")
        variables[variable["name"]] = secrets[secret["name"]][secret["key"]] if secret else variable["value"]

    def folder_of(volume):
        if claim := volume.get("persistentVolumeClaim"):
            (volumes / claim["claimName"]).mkdir(exist_ok=True)
            return volumes / claim["claimName"]
        if secret := volume.get("secret"):
            data = secrets[secret["secretName"]]
            files = {item["path"]: data[item["key"]] for item in secret.get("items", [])} or data
        else:
            files = chart["ConfigMap"][volume["configMap"]["name"].removeprefix("trollwatch-")]["data"]
        folder = Path(tempfile.mkdtemp(dir=volumes))
        for name, text in files.items():
            (folder / name).write_text(text)
        return folder

    by_name = {volume["name"]: volume for volume in pod["volumes"]}
    mounts = {mount["mountPath"]: by_name[mount["name"]] for mount in container["volumeMounts"]}
    assert mounts.pop("/tmp")["emptyDir"] == {}
    command = [*container.get("command", ENTRYPOINT), *container.get("args", [])]
    return command, variables, {path: folder_of(volume) for path, volume in mounts.items()}
