import sys
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

import click
import msgspec

from ...connectors.files import FileOptions, read_labelled, read_posts
from ...connectors.files.options import ORDINARY
from ...connectors.post import Post
from .. import messages, settings
from ..file_options import FILE, file_options, reading
from ..outputs import OUTPUT, refuse_to_overwrite_inputs
from ..results import write_rows

if TYPE_CHECKING:
    from ...models.portrait.records import Period, Portrait

_SUFFIXES = (".html", ".htm", ".json")
_TERMINAL_ROWS = 12


def _check_outputs(_context: click.Context, _parameter: click.Parameter, paths: tuple[Path, ...]) -> tuple[Path, ...]:
    for path in paths:
        if path.suffix.lower() not in _SUFFIXES:
            raise click.BadParameter(f"{path} must end in .html or .json.")
    return paths


@settings.command
@click.argument("file", type=FILE)
@settings.option(
    "--out",
    "outputs",
    multiple=True,
    type=OUTPUT,
    callback=_check_outputs,
    help="Also write the portrait to this .html or .json file.",
)
@settings.option("--group", help="Only the posts with this label, ranked against the file's ordinary ones.")
@settings.option("--author", "authors", metavar="ID", multiple=True, help="Only these, such as a campaign's members.")
@settings.option("--against", type=FILE, help="Ordinary traffic to rank terms against. [default: everyday language]")
@settings.option("--glossary", "glossaries", type=FILE, multiple=True, help="A TOML glossary or an LMF .xml WordNet.")
@settings.option(
    "--target", "seeds", metavar="TERM", multiple=True, help="A known target, from which others are grown."
)
@settings.option("--period", type=click.Choice(["hour", "day", "week", "month"]), help="For trends. [default: by span]")
@settings.option("--top", type=click.IntRange(1, 500), default=30, help="How many of each kind to list.")
@settings.option("--large", is_flag=True, help="Link languages with the large model: better, and far slower.")
@settings.option("--large-model", metavar="FOLDER", help="Your own copy of the large model. Implies --large.")
@file_options
def command(
    file: Path,
    outputs: tuple[Path, ...],
    group: str | None,
    authors: tuple[str, ...],
    against: Path | None,
    glossaries: tuple[Path, ...],
    seeds: tuple[str, ...],
    period: "Period | None",
    top: int,
    large: bool,
    large_model: str | None,
    file_options: FileOptions,
) -> None:
    """Describe what a set of posts is pushing: terms, targets, topics, trends and who took up whose words."""
    from ...models.language.encoder import HUB_MODEL, Encoder
    from ...models.portrait.drawing import Options, draw
    from ...models.portrait.report import standalone
    from ...models.terms.glossary import load_glossaries

    refuse_to_overwrite_inputs("outputs")
    glossary = load_glossaries(glossaries)
    posts, ordinary = _read_group(file, file_options, group) if group else (_read(file, file_options), [])
    ordinary = _read(against, file_options) if against else ordinary
    posts = _by_authors(posts, set(authors)) if authors else posts
    subject = ", ".join(authors) or group or ("standard input" if str(file) == "-" else file.name)
    with messages.progress() as report:
        encoder = Encoder(large_model or HUB_MODEL, report) if large or large_model else None
        options = Options([post.text for post in ordinary], glossary, seeds, period, encoder, top)
        portrait = draw(posts, subject, options, report)
    document = msgspec.json.encode(portrait) + b"\n"
    for path in outputs:
        path.write_bytes(document if path.suffix.lower() == ".json" else standalone(portrait).encode())
        messages.note(f"Wrote {path}")
    if sys.stdout.isatty():
        _summarise(portrait)
        if not outputs:
            messages.note("For the whole portrait, add --out portrait.html")
    else:
        sys.stdout.buffer.write(document)


def _read(file: Path, options: FileOptions) -> list[Post]:
    with reading() as report:
        return [post for post in chain.from_iterable(read_posts(file, options, report)) if post.op == "create"]


def _read_group(file: Path, options: FileOptions, group: str) -> tuple[list[Post], list[Post]]:
    by_label: dict[str, list[Post]] = {}
    with reading() as report:
        for post in chain.from_iterable(read_labelled(file, options, report)):
            if post.op == "create":
                by_label.setdefault(post.label, []).append(post)
    group = next((label for label in by_label if label.casefold() == group.casefold()), group)
    if group not in by_label:
        labels = ", ".join(map(repr, sorted(by_label)[:20]))
        raise click.BadParameter(f"the file's labels are {labels}, not {group!r}.", param_hint="--group")
    return by_label.pop(group), by_label.get(ORDINARY, [])


def _by_authors(posts: list[Post], names: set[str]) -> list[Post]:
    theirs = [post for post in posts if post.author in names or post.handle in names]
    if theirs and (missing := names - {name for post in theirs for name in (post.author, post.handle)}):
        messages.note(f"There are no posts of {', '.join(sorted(missing))}, so the portrait is of the others.")
    return theirs


def _summarise(portrait: "Portrait") -> None:
    tables = (
        ({"key term": x.term, "texts": x.texts, "used with": ", ".join(x.associated)} for x in portrait.terms),
        ({"target": x.term, "mentions": x.mentions, "tone": x.tone.balance} for x in portrait.targets),
        ({"topic": ", ".join(x.terms), "texts": x.texts, "tone": x.tone.balance} for x in portrait.topics),
        ({"trend": x.term, "from": f"{x.period:%Y-%m-%d %H:%M}", "times": f"{x.ratio:g}"} for x in portrait.trends),
        ({"source": x.author, "adopters": x.adopters, "of": x.examples[0][:80]} for x in portrait.sources),
    )
    for rows in tables:
        write_rows(list(rows)[:_TERMINAL_ROWS])
