from collections.abc import Iterable, Iterator
from pathlib import Path

import click

from ...connectors.files import FileOptions, read_posts
from ...connectors.post import Post
from ...models import Model, load
from ...stream.offline import score_by_author, score_by_post
from .. import settings
from ..file_options import FILE, file_options, reading
from ..model_option import model_option
from ..results import Results, Row, results_option

_COLUMNS = {
    "post": ["id", "author", "label", "score", "reason", "text"],
    "author": ["author", "handle", "platform", "posts", "risk", "group", "verdict"],
}


@settings.command
@click.argument("file", type=FILE)
@settings.option("--by", type=click.Choice(["post", "author"]), default="post", help="One result for each of these.")
@results_option
@model_option
@file_options
def command(file: Path, by: str, results: Results, model_path: Path, file_options: FileOptions) -> None:
    """Score a file's posts or authors, with the same verdicts as the stream."""
    model = load(model_path)
    if results.for_people:
        score = _posts_with_texts if by == "post" else _authors_with_handles
    else:
        score = score_by_post if by == "post" else score_by_author
    with reading() as report:
        results.write(score(read_posts(file, file_options, report), model), _COLUMNS[by])


def _posts_with_texts(batches: Iterable[list[Post]], model: Model) -> Iterator[Row]:
    for posts in batches:
        for post, row in zip(posts, score_by_post([posts], model), strict=True):
            yield row | {"score": None if row["score"] is None else round(row["score"]), "text": post.text}


def _authors_with_handles(batches: Iterable[list[Post]], model: Model) -> Iterator[Row]:
    handles: dict[tuple[str | None, str], str] = {}

    def noted(posts: list[Post]) -> list[Post]:
        handles.update(((post.platform, post.author), post.handle) for post in posts if post.handle)
        return posts

    for row in score_by_author(map(noted, batches), model):
        yield row | {"handle": handles.get((row["platform"], row["author"]))}
