"""Kafka as others set it up: secured, with transactional publishers, and with topics that are wrong."""

import socket
from contextlib import closing

import msgspec
import pytest
import trustme
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat, load_pem_private_key
from kafka import KafkaProducer, TopicPartition

from support.kafka_broker import Broker
from support.program import Service, patched, rows, trollwatch, wait_for
from support.traffic import posts_by, write_posts
from trollwatch.connectors.broker.cluster import BrokerError, Cluster
from trollwatch.connectors.broker.partitioning import partitions_of
from trollwatch.connectors.broker.publisher import Publisher
from trollwatch.connectors.broker.reader import TopicReader
from trollwatch.connectors.broker.topics import ensure_topics
from trollwatch.connectors.source import Batch
from trollwatch.stream.worker import shelf

PASSWORD = "hunter-two"


@pytest.fixture(scope="module")
def secured(kafka, tmp_path_factory):
    folder, authority = tmp_path_factory.mktemp("secured"), trustme.CA(key_type=trustme.KeyType.RSA)
    authority.cert_pem.write_to_path(folder / "ca.pem")
    for name in "broker", "client":
        issued = authority.issue_cert("127.0.0.1", key_type=trustme.KeyType.RSA)
        key = load_pem_private_key(issued.private_key_pem.bytes(), None)
        pkcs8 = key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())  # the only form Java reads
        (folder / f"{name}.pem").write_bytes(pkcs8 + issued.cert_chain_pems[0].bytes())
    security = "org.apache.kafka.common.security"
    broker = Broker(
        folder,
        listeners={"MUTUAL": "SSL", "SCRAM": "SASL_SSL", "PLAIN": "SASL_PLAINTEXT"},
        settings={
            "ssl.keystore.type": "PEM",
            "ssl.keystore.location": folder / "broker.pem",
            "ssl.truststore.type": "PEM",
            "ssl.truststore.location": folder / "ca.pem",
            "listener.name.mutual.ssl.client.auth": "required",
            "listener.name.scram.sasl.enabled.mechanisms": "SCRAM-SHA-512",
            "listener.name.scram.scram-sha-512.sasl.jaas.config": f"{security}.scram.ScramLoginModule required;",
            "listener.name.plain.sasl.enabled.mechanisms": "PLAIN",
            "listener.name.plain.plain.sasl.jaas.config": (
                f'{security}.plain.PlainLoginModule required user_watch="{PASSWORD}";'
            ),
        },
        format_options=["--add-scram", f"SCRAM-SHA-512=[name=watch,password={PASSWORD}]"],
    )
    ca, user = ("--tls-ca", folder / "ca.pem"), ("--sasl-username", "watch", "--sasl-password", PASSWORD)
    yield {
        "MUTUAL": ("--broker", broker.addresses["MUTUAL"], *ca, "--tls-cert", folder / "client.pem"),
        "SCRAM": ("--broker", broker.addresses["SCRAM"], *ca, *user, "--sasl-mechanism", "SCRAM-SHA-512"),
        "PLAIN": ("--broker", broker.addresses["PLAIN"], *user, "--no-tls"),
    }
    broker.kill()


@pytest.mark.parametrize("listener", ["MUTUAL", "SCRAM", "PLAIN"])
def test_every_client_signs_in(secured, listener, prefix, tmp_path):
    where = *secured[listener], "--topic-prefix", prefix
    with Service(tmp_path, "worker", *where, "--verbose") as worker:
        trollwatch("ingest", write_posts(tmp_path / "posts.jsonl", posts_by("a", "outrage", 20)), *where)
        assert rows("author", "a", *where)[0]["alerts"] == [alert["id"] for alert in rows("alerts", *where)] != []
        assert worker.get("/healthz")[0] == 200
    assert PASSWORD not in worker.log()


@pytest.fixture
def deaf_port():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


@pytest.mark.parametrize("mistake", ["password", "authority", "address"])
def test_a_failed_connection_is_one_plain_message(secured, mistake, deaf_port):
    where = {
        "password": (*secured["PLAIN"], "--sasl-password", "wrong"),
        "authority": ("--broker", secured["MUTUAL"][1], "--tls"),
        "address": ("--broker", f"127.0.0.1:{deaf_port}"),
    }[mistake]
    program = patched("from trollwatch.connectors.broker import cluster; cluster._CONNECT_MS = 1500")
    done = trollwatch("alerts", *where, check=False, program=program)
    assert done.returncode == 1 and done.stderr.startswith("Error: Kafka at") and "Traceback" not in done.stderr


def test_gaps_in_the_offsets_stop_nothing_and_lost_posts_are_counted(broker, prefix, tmp_path):
    cluster, posts = Cluster(broker, prefix), posts_by("a", "everyday", 9)
    where = "--broker", broker, "--topic-prefix", prefix
    partition = TopicPartition(cluster.topic("posts"), int(partitions_of(["a"], 8)[0]))
    with Publisher(cluster) as publisher, closing(cluster.admin()) as admin:
        for post in posts[:3]:
            publisher.store("test", Batch([post]))
        admin.delete_records({partition: 2})
    with Service(tmp_path, "worker", *where) as worker:
        with closing(KafkaProducer(bootstrap_servers=broker, transactional_id=prefix)) as producer:
            producer.init_transactions()
            for count, post in enumerate(posts[3:], 2):
                producer.begin_transaction()
                producer.send(partition.topic, msgspec.json.encode(post), b"a")
                producer.commit_transaction()
                wait_for(lambda count=count: worker.metric("trollwatch_posts_total") == count)
        assert rows("author", "a", *where)[0]["posts"] == 7
        assert worker.metric("trollwatch_lost_records_total") == 2


class _Unencodable(str):
    def encode(self, *_):
        return b"\xff\xfe"


@pytest.mark.parametrize("compression", [None, "zstd"])
def test_a_header_name_that_is_not_utf8_stops_no_reader(compression, broker, prefix, tmp_path):
    cluster, posts = Cluster(broker, prefix, 1), posts_by("a", "everyday", 6)
    where = "--broker", broker, "--topic-prefix", prefix
    ensure_topics(cluster)
    with closing(KafkaProducer(bootstrap_servers=broker, linger_ms=1_000, compression_type=compression)) as producer:
        for number, post in enumerate(posts):
            headers = [(_Unencodable("odd"), b"1")] if number in (1, 4) else []
            producer.send(cluster.topic("posts"), msgspec.json.encode(post), b"a", headers)
            if number % 3 == 2:
                producer.flush()
    with TopicReader(cluster, "posts") as reader:
        names = [[name for name, _ in record.headers] for record in reader.backlog()]
    assert names == [[], ["\ufffd\ufffd"], []] * 2
    with Service(tmp_path, "worker", *where) as worker:
        wait_for(lambda: worker.ready().metric("trollwatch_posts_total") == 6)
        assert rows("author", "a", *where)[0]["posts"] == 6


def test_topics_that_would_lose_evidence_are_refused(broker, prefix):
    cluster = Cluster(broker, prefix)
    assert (ensure_topics(Cluster(broker, prefix, 3)), ensure_topics(cluster)) == (3, 3)
    with pytest.raises(BrokerError, match="has 3 partitions, not 4"):
        ensure_topics(Cluster(broker, prefix, 4))
    with closing(cluster.admin()) as admin:
        expiring = {"num_partitions": 8, "configs": {"max.message.bytes": "9000000"}}
        admin.create_topics({f"{prefix}-own.authors-changelog": expiring, f"{prefix}-small.alerts": {}})
        admin.wait_for_topics([f"{prefix}-own.authors-changelog", f"{prefix}-small.alerts"])
    with pytest.raises(BrokerError, match=r"max\.message\.bytes"):
        ensure_topics(Cluster(broker, f"{prefix}-small"))
    with pytest.raises(BrokerError, match=r"retention\.ms"):
        ensure_topics(Cluster(broker, f"{prefix}-own"))


def test_foreign_records_on_the_models_topic_hide_no_bundle(broker, prefix):
    with Publisher(Cluster(broker, prefix)) as publisher:
        publisher.send("models", [{"key": key, "value": b"junk"} for key in (b"\xff", b"abc/x/y", b"abcd/0/1")])
        shelf.shelve(publisher, "abc", b"a bundle")
        assert shelf.fetch(publisher.cluster, "abc") == b"a bundle"
