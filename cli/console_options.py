"""The console's options, and serving it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ..console.intake import DEFAULT_FLOOD_CAP, FLOOD_MINUTES
from .messages import note
from .service import Service
from .settings import gathered, option

if TYPE_CHECKING:
    from ..console.backend import Backend
    from ..console.guard import Access
    from ..console.traffic import Tap

MIN_PASSWORD_CHARACTERS = 12
NEEDS_PASSWORD = "Beyond loopback the console needs TROLLWATCH_CONSOLE_PASSWORD, or a --console-password-file."
_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@dataclass
class Pages:
    console_password: str | None
    console_password_file: Path | None
    console_analysts: Path | None
    allowed_host: tuple[str, ...]
    flood_cap: int

    @cached_property
    def access(self) -> "Access":
        from ..console.guard import Access

        password = _read(self.console_password_file) if self.console_password_file else self.console_password or None
        lines = _read(self.console_analysts).splitlines() if self.console_analysts else []
        analysts = {name: secret for name, _, secret in (line.strip().partition(":") for line in lines) if name}
        if any(len(each) < MIN_PASSWORD_CHARACTERS for each in [password, *analysts.values()] if each is not None):
            raise click.UsageError(
                f"A console password needs at least {MIN_PASSWORD_CHARACTERS} characters. "
                "In --console-analysts, write NAME:PASSWORD on each line."
            )
        hosts = (re.sub(r":\d+$", "", name.strip().lower()) for names in self.allowed_host for name in names.split(","))
        return Access(password, analysts, frozenset(filter(None, hosts)))

    def require_safe(self, service: Service) -> None:
        if not self.access.is_safe_on(service.host):
            raise click.UsageError(NEEDS_PASSWORD)

    @contextmanager
    def serving(
        self, service: Service, backend: "Backend", tap: "Tap", retention_days: int, notice: str = ""
    ) -> Iterator[None]:
        from ..console.app import make_app
        from ..console.console import Console
        from ..console.desk import Desk

        self.require_safe(service)
        console = Console(Desk(backend, retention_days, self.flood_cap), tap)
        with console.running(), service.serving(make_app(console, self.access, notice)) as address:
            note(f"The console is at {address}")
            yield


def _read(path: Path) -> str:
    return path.read_text("utf-8-sig", errors="replace").strip()


console_options = gathered(
    "pages",
    Pages,
    option("--console-password", metavar="SECRET", help="Shared by all. Best given as TROLLWATCH_CONSOLE_PASSWORD."),
    option("--console-password-file", type=_FILE, help="A file that holds that password."),
    option("--console-analysts", type=_FILE, help="A file of NAME:PASSWORD lines, for a password each."),
    option("--allowed-host", multiple=True, metavar="NAME,…", help="A host name that the console is reached by."),
    option(
        "--flood-cap",
        type=click.IntRange(min=1),
        default=DEFAULT_FLOOD_CAP,
        help=f"New cases of a group that the watch shows in {FLOOD_MINUTES} minutes. The rest wait in the queue.",
    ),
)
