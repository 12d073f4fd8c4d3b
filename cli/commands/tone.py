from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ...connectors.files import FileOptions, read_labelled, read_posts
from ...connectors.post import Post
from .. import settings
from ..file_options import FILE, file_options, reading
from ..results import Results, Row, results_option

if TYPE_CHECKING:
    from ...models.tone.model import Tones

_POSTS_AT_ONCE = 50_000  # a word is analysed once for each batch


@settings.command
@click.argument("file", type=FILE)
@settings.option(
    "--by",
    type=click.Choice(["post", "author", "group"]),
    default="post",
    help="One result for each of these. Groups are the file's labels.",
)
@results_option
@file_options
def command(file: Path, by: str, results: Results, file_options: FileOptions) -> None:
    """Tell the polarity and emotions of English, Russian and Ukrainian posts."""
    with reading() as report:
        batches = (read_labelled if by == "group" else read_posts)(file, file_options, report)
        judged = _judged(post for post in chain.from_iterable(batches) if post.op == "create")
        if by == "post":
            results.write(_posts(judged, with_texts=results.for_people))
        else:
            rows = map(_in_words, _summaries(judged, by)) if results.for_people else _summaries(judged, by)
            results.write(rows, [by, "posts", "balance", "negative", "positive", "emotions"])


def _posts(judged: Iterable[tuple[Sequence[Post], "Tones"]], with_texts: bool) -> Iterator[Row]:
    for posts, tones in judged:
        for post, tone in zip(posts, tones.each(), strict=True):
            yield {"id": post.id, **tone._asdict()} | ({"text": post.text} if with_texts else {})


def _in_words(summary: Row) -> Row:
    return {**summary, "emotions": [f"{emotion} {share:.0%}" for emotion, share in summary["emotions"].items()]}


def _judged(posts: Iterator[Post]) -> Iterator[tuple[Sequence[Post], "Tones"]]:
    from ...models.tone.model import tones_of

    while batch := list(islice(posts, _POSTS_AT_ONCE)):
        yield batch, tones_of([post.text for post in batch])


def _summaries(judged: Iterable[tuple[Sequence[Any], "Tones"]], by: str) -> Iterator[Row]:
    from ...models.tone.model import Tones

    keys, parts = [], []
    for posts, tones in judged:
        keys += [(post.label, None) if by == "group" else (post.author, post.platform) for post in posts]
        parts.append(tones)
    for (name, platform), tone in Tones.joined(parts).summaries(keys).items() if parts else ():
        emotions = {emotion: share for emotion, share in tone.emotions.items() if share}
        who = {by: name} | ({"platform": platform} if platform else {})
        yield who | {"posts": tone.texts, "balance": tone.balance, **tone.polarity, "emotions": emotions}
