"""Where Kafka is and how to sign in. Every client, Faust's too, is made from this."""

import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from kafka import KafkaAdminClient, KafkaConsumer, KafkaProducer
from kafka.errors import KafkaError

from .headers import forgive_header_names

MAX_RECORD_BYTES = 8_000_000
_CONNECT_MS = 15_000


class BrokerError(Exception):
    """Kafka cannot be reached, or refuses."""


@dataclass(frozen=True)
class Cluster:
    broker: str  # one or more HOST:PORT, comma-separated
    prefix: str = "trollwatch"
    partitions: int | None = None  # by default, those of the existing topics
    tls: bool = False
    tls_ca: Path | None = None
    tls_cert: Path | None = None
    tls_key: Path | None = None
    sasl_mechanism: str = "PLAIN"
    sasl_username: str | None = None
    sasl_password: str | None = field(default=None, repr=False)

    def topic(self, name: str) -> str:
        return f"{self.prefix}.{name}"

    @property
    def servers(self) -> list[str]:
        return [server.strip() for server in self.broker.split(",")]

    def ssl_context(self) -> ssl.SSLContext | None:
        if not (self.tls or self.tls_ca or self.tls_cert):
            return None
        context = ssl.create_default_context(cafile=self.tls_ca)
        if self.tls_cert:
            context.load_cert_chain(self.tls_cert, self.tls_key)
        return context

    def admin(self) -> KafkaAdminClient:
        return KafkaAdminClient(**self._connection())

    def producer(self) -> KafkaProducer:
        return KafkaProducer(max_request_size=MAX_RECORD_BYTES, allow_auto_create_topics=False, **self._connection())

    def consumer(self) -> KafkaConsumer:
        forgive_header_names()
        return KafkaConsumer(
            enable_auto_commit=False,
            auto_offset_reset="earliest",
            allow_auto_create_topics=False,
            fetch_max_wait_ms=200,
            **self._connection(),
        )

    @contextmanager
    def explained(self) -> Iterator[None]:
        try:
            yield
        except KafkaError as error:
            raise BrokerError(
                f"Kafka at {self.broker} failed ({error}). "
                "Check that it is running, and that --broker and the --tls and --sasl options match it."
            ) from error

    def _connection(self) -> dict[str, Any]:
        context = self.ssl_context()
        transport = "SSL" if context else "PLAINTEXT"
        return {
            "bootstrap_servers": self.servers,
            "bootstrap_timeout_ms": _CONNECT_MS,
            "reconnect_backoff_max_ms": 2_000,
            "client_id": "trollwatch",
            "ssl_context": context,
            "security_protocol": f"SASL_{transport}" if self.sasl_username else transport,
            "sasl_mechanism": self.sasl_mechanism,
            "sasl_plain_username": self.sasl_username,
            "sasl_plain_password": self.sasl_password,
        }
