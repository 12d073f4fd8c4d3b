from pathlib import Path

import click

from ...connectors.files import FileOptions, read_posts
from ...models import load
from ...stream.offline import score_by_author, score_by_post
from .. import settings
from ..file_options import FILE, file_options, reading
from ..model_option import model_option
from ..results import write_rows


@settings.command
@click.argument("file", type=FILE)
@settings.option("--by", type=click.Choice(["post", "author"]), default="post", help="One result for each of these.")
@model_option
@file_options
def command(file: Path, by: str, model_path: Path, file_options: FileOptions) -> None:
    """Score a file's posts or authors, with the same verdicts as the stream."""
    model = load(model_path)
    with reading() as report:
        batches = read_posts(file, file_options, report)
        if by == "post":
            write_rows(score_by_post(batches, model), ["id", "author", "label", "score", "reason"])
        else:
            write_rows(score_by_author(batches, model), ["author", "posts", "risk", "group", "verdict"])
