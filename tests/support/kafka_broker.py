"""A real Apache Kafka broker on loopback, from its Maven Central jars. As a script, this is `make kafka`."""

import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
JARS = HERE.parents[1] / ".kafka" / "libs"
CLUSTER_ID = "dHJvbGx3YXRjaC1sb2NhbA"


def missing_tools():
    return [tool for tool in (["java"] if JARS.exists() else ["java", "mvn"]) if not shutil.which(tool)]


def fetch_jars():
    if not JARS.exists():
        print("Fetching Apache Kafka (43 MB) with Maven…", file=sys.stderr)
        partial = JARS.with_name("partial")
        goal = ["dependency:copy-dependencies", f"-DoutputDirectory={partial}"]
        subprocess.run(["mvn", "-B", "-q", "-f", HERE / "pom.xml", *goal], check=True)
        partial.rename(JARS)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Broker:
    """`listeners` adds {name: protocol} beside the plain one, and `settings` any other broker properties."""

    def __init__(self, folder, port=None, listeners=None, settings=None, format_options=()):
        fetch_jars()
        self.folder = Path(folder)
        protocols = {"PLAINTEXT": "PLAINTEXT", "CONTROLLER": "PLAINTEXT"} | (listeners or {})
        self.addresses = {name: f"127.0.0.1:{free_port()}" for name in protocols}
        if port:
            self.addresses["PLAINTEXT"] = f"127.0.0.1:{port}"
        self.address = self.addresses["PLAINTEXT"]
        endpoints = ",".join(f"{name}://{address}" for name, address in self.addresses.items())
        properties = {
            "process.roles": "broker,controller",
            "node.id": 1,
            "controller.quorum.voters": f"1@{self.addresses['CONTROLLER']}",
            "controller.listener.names": "CONTROLLER",
            "listeners": endpoints,
            "advertised.listeners": endpoints,
            "listener.security.protocol.map": ",".join(f"{name}:{kind}" for name, kind in protocols.items()),
            "log.dirs": self.folder / "data",
            "offsets.topic.replication.factor": 1,
            "offsets.topic.num.partitions": 1,
            "transaction.state.log.replication.factor": 1,
            "transaction.state.log.num.partitions": 1,
            "transaction.state.log.min.isr": 1,
            "group.initial.rebalance.delay.ms": 0,
            "group.min.session.timeout.ms": 1000,
            "auto.create.topics.enable": "false",
        } | (settings or {})
        self._properties = self.folder / "server.properties"
        self._properties.write_text("".join(f"{key}={value}\n" for key, value in properties.items()))
        formatting = self._java("kafka.tools.StorageTool", "format", "-t", CLUSTER_ID, "-c", self._properties)
        subprocess.run([*formatting, *format_options], check=True, capture_output=True)
        self.start()

    def start(self):
        log = self.folder / "broker.log"
        with log.open("ab") as output:
            self.process = subprocess.Popen(self._java("kafka.Kafka", self._properties), stdout=output, stderr=output)
        deadline = time.monotonic() + 120
        while self.process.poll() is None and time.monotonic() < deadline:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", int(self.address.split(":")[1]))) == 0:
                    return
            time.sleep(0.1)
        self.kill()
        raise RuntimeError(f"Kafka did not start:\n{log.read_text()[-2000:]}")

    def kill(self):
        self.process.kill()
        self.process.wait()

    def _java(self, *arguments):
        # The quick compiler alone halves the start-up's CPU time.
        options = [
            "-Xmx1g",
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
        ]
        return ["java", *options, "-cp", f"{JARS}/*", *map(str, arguments)]


def main():
    if missing := missing_tools():
        sys.exit(f"Kafka needs {' and '.join(missing)}. On Debian: apt install openjdk-17-jre-headless maven")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with tempfile.TemporaryDirectory(prefix="trollwatch-kafka-") as folder:
        try:
            broker = Broker(folder, port=int(sys.argv[1]))
        except RuntimeError as error:
            sys.exit(f"{error}\nIf the port is taken, give another: make kafka KAFKA_PORT=9192")
        print(f"Kafka is at {broker.address}. Ctrl-C stops it and deletes its data.", flush=True)
        try:
            broker.process.wait()
        except KeyboardInterrupt:
            broker.kill()


if __name__ == "__main__":
    main()
