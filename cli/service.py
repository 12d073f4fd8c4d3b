"""What every command that keeps running shares: logs, a port for metrics and probes, and a clean stop."""

import signal
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

import click
import structlog

from .logs import start_logging
from .settings import gathered, option

if TYPE_CHECKING:
    from aiohttp import web

DEFAULT_PORT = 8470
log = structlog.get_logger()


@dataclass
class Service:
    host: str
    port: int | None
    verbose: bool

    def __post_init__(self) -> None:
        start_logging(self.verbose)

    @contextmanager
    def serving(self, app: "web.Application | None" = None) -> Iterator[str]:
        """Serves the app, or just metrics and probes, and yields the address."""
        from ..connectors.serving import serving
        from ..stream.probes import probes

        listener = self._listen()
        address = f"http://{f'[{self.host}]' if ':' in self.host else self.host}:{listener.getsockname()[1]}"
        with serving(probes() if app is None else app, listener):
            log.info("serving", address=address)
            yield address

    def _listen(self) -> socket.socket:
        family = socket.AF_INET6 if ":" in self.host else socket.AF_INET
        if self.port is None:
            with suppress(OSError):
                return socket.create_server((self.host, DEFAULT_PORT), family=family)
        try:
            return socket.create_server((self.host, self.port or 0), family=family)
        except OSError as error:
            raise click.ClickException(f"Cannot listen: {error.strerror}. Give another --port or --host.") from error


service_options = gathered(
    "service",
    Service,
    option("--host", default="127.0.0.1", help="The address to serve on."),
    option("--port", type=click.IntRange(0, 65535), help=f"[default: {DEFAULT_PORT}, or a free one if that is taken]"),
    option("--verbose", is_flag=True, help="Also log what Faust and the Kafka clients do."),
)


def stop_signal() -> threading.Event:
    """Set by Ctrl-C or SIGTERM. A second signal ends the process at once."""
    stop = threading.Event()

    def handle(number: int, _: object) -> None:
        signal.signal(number, signal.SIG_DFL)
        stop.set()

    for number in signal.SIGINT, signal.SIGTERM:
        signal.signal(number, handle)
    return stop
