"""What `run` and `ingest` share: the SOURCE arguments, the filters and the platforms' credentials."""

import functools
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import click

from ..connectors.files import FileOptions, FileSource, Report
from ..connectors.filters import Filtered, Filters
from ..connectors.live.catalogue import FORMS, is_live, live_sources
from ..connectors.live.settings import FACEBOOK_API, TELEGRAM_API, LiveSettings
from ..connectors.source import Source
from . import messages
from .file_options import FILE, file_options
from .settings import gathered, option

PROGRESS_SECONDS = 10.0
_POSITIVE = click.FloatRange(min=0, min_open=True)


def _split_commas(_context: click.Context, _parameter: click.Parameter, values: tuple[str, ...]) -> list[str]:
    return [part.strip() for value in values for part in value.split(",") if part.strip()]


_list_option = functools.partial(option, multiple=True, callback=_split_commas)

_filter_options = gathered(
    "filters",
    Filters,
    _list_option(
        "--keyword", "keywords", metavar="WORD,…", help="Keep posts with a word that starts like this, in any case."
    ),
    _list_option(
        "--language",
        "languages",
        metavar="CODE,…",
        help="Drop posts that state another language than this, such as uk.",
    ),
    _list_option("--account", "accounts", metavar="NAME,…", help="Keep posts by this author id or handle."),
)
_live_options = gathered(
    "live",
    LiveSettings,
    option(
        "--poll-every",
        type=_POSITIVE,
        metavar="SECONDS",
        help="The pause between polls.  [default: 30 for Telegram channels, 120 for Facebook, 300 for feeds]",
    ),
    option("--bluesky-reposts", is_flag=True, help="Read Bluesky's reposts too, for the console's amplifiers."),
    option("--mastodon-token", metavar="SECRET", help="A user's access token with the read:statuses scope."),
    option("--telegram-token", metavar="SECRET", help="A bot's token, for `telegram`."),
    option("--telegram-api", metavar="URL", default=TELEGRAM_API, help="The Bot API's address."),
    option("--telegram-api-id", type=int, help="An app's id from my.telegram.org, for `telegram:CHANNEL`."),
    option("--telegram-api-hash", metavar="SECRET", help="That app's hash."),
    option("--telegram-login", type=click.Path(dir_okay=False, path_type=Path), help="A phone account's login file."),
    option("--facebook-token", metavar="SECRET", help="The Page's access token, for `facebook:PAGE_ID`."),
    option("--facebook-api", metavar="URL", default=FACEBOOK_API, help="The Graph API's address."),
    option("--facebook-app-secret", metavar="SECRET", help="The app secret, for `facebook-webhook`."),
    option("--facebook-verify-token", metavar="SECRET", help="The verify token that you gave Meta for the webhook."),
    option("--http-token", metavar="SECRET", help="The bearer token that clients of `http` must send."),
)


class _Notes(Report):
    """A progress bar would be torn by the alerts that are printed meanwhile, so files only leave notes."""

    def __init__(self) -> None:
        self._noted_at = time.monotonic()

    def progress(self, file: str, done: float | None) -> None:
        if done is not None and time.monotonic() - self._noted_at >= PROGRESS_SECONDS:
            self._noted_at = time.monotonic()
            self.note(f"{file}: {int(done * 100)}% read.")

    def note(self, message: str) -> None:
        messages.note(message)


def source_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the SOURCE arguments and their options, and passes them as one `sources` argument."""
    sources = gathered(
        "sources",
        _sources,
        click.argument("specs", metavar="SOURCE...", nargs=-1, required=True),
        option("--pace", type=_POSITIVE, metavar="TIMES", help="Replay files by their timestamps: 1 is real time."),
    )
    return _filter_options(_live_options(file_options(sources(command))))


def _sources(
    specs: tuple[str, ...], pace: float | None, filters: Filters, live: LiveSettings, file_options: FileOptions
) -> list[Source]:
    sources = [_file_source(spec, file_options, pace, filters) for spec in specs if not is_live(spec)]
    sources += live_sources([spec for spec in specs if is_live(spec)], live, filters)
    _refuse_repeats(sources)
    return [Filtered(source, filters) for source in sources] if filters else sources


def _file_source(spec: str, options: FileOptions, pace: float | None, filters: Filters) -> Source:
    if spec != "-" and not Path(spec).exists():
        # What follows a colon may be a mistyped source's address, with a secret in it.
        kind, colon, _ = spec.partition(":")
        shown = f"{kind}:…" if colon else spec
        raise click.UsageError(f"There is no file {shown}, and the live sources are: {', '.join(FORMS.values())}.")
    path = Path(str(FILE.convert(spec, None, None)))
    return FileSource(path, options, pace=pace, variant=filters.fingerprint, report=_Notes())


def _refuse_repeats(sources: list[Source]) -> None:
    name, count = Counter(source.name for source in sources).most_common(1)[0]
    if count > 1:
        raise click.UsageError(f"{name} is named {count} times, but keeps one position. Name it once.")
