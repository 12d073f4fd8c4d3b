"""Runs the installed `trollwatch` program."""

import subprocess
import sys
import time
import urllib.error
import urllib.request
from pathlib import Path

import orjson
from prometheus_client.parser import text_string_to_metric_families

from .kafka_broker import free_port

PROGRAM = Path(sys.executable).with_name("trollwatch")


def patched(*lines):
    """The real program, after these lines of Python."""
    return sys.executable, "-c", "\n".join(["from trollwatch.cli.main import main", *lines, "main()"])


def trollwatch(*arguments, check=True, program=(PROGRAM,), **options):
    done = subprocess.run([*program, *map(str, arguments)], capture_output=True, text=True, timeout=200, **options)
    assert not check or done.returncode == 0, done.stderr
    return done


def rows(*arguments, **options):
    return [orjson.loads(line) for line in trollwatch(*arguments, **options).stdout.split("\n") if line]


def wait_for(condition, seconds=120):
    """Returns the condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up after {seconds} s"
        time.sleep(0.1)
    return result


class Service:
    """A command that keeps running, on a port of its own."""

    def __init__(self, folder, *arguments, program=(PROGRAM,), **options):
        self.port = free_port()
        self.address = f"http://127.0.0.1:{self.port}"
        self.stdout, self.stderr = (Path(folder) / f"{arguments[0]}-{self.port}.{name}" for name in ("out", "log"))
        with self.stdout.open("wb") as stdout, self.stderr.open("wb") as stderr:
            command = [*program, *map(str, arguments), "--port", str(self.port)]
            self.process = subprocess.Popen(command, stdout=stdout, stderr=stderr, **options)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()

    def get(self, path):
        """The status and body, or (None, "") while nothing listens."""
        try:
            with urllib.request.urlopen(self.address + path, timeout=30) as response:
                return response.status, response.read().decode()
        except urllib.error.HTTPError as error:
            return error.code, error.read().decode()
        except OSError:
            return None, ""

    def ready(self):
        def answers():
            assert self.process.poll() is None, self.log()
            return self.get("/readyz")[0] == 200

        wait_for(answers)
        return self

    def samples(self):
        return [each for family in text_string_to_metric_families(self.get("/metrics")[1]) for each in family.samples]

    def metric(self, name, **labels):
        """The sum of the samples that have these labels."""
        return sum(each.value for each in self.samples() if each.name == name and labels.items() <= each.labels.items())

    def log(self):
        return self.stderr.read_text()

    def stop(self):
        self.process.terminate()
        return self.process.wait(60)

    def kill(self):
        self.process.kill()
        self.process.wait()
