from pathlib import Path

import click

from ...connectors.files import FileOptions
from ...models import load, save
from .. import messages, settings
from ..author_texts import handles_by_author, read_all, texts_by_author
from ..file_options import FILE, file_options
from ..model_files import false_alarms_option
from ..model_option import model_option
from ..outputs import OUTPUT, refuse_to_overwrite_inputs
from ..results import Results, results_option


@settings.command
@click.argument("file", type=FILE)
@settings.option("--like", type=FILE, help="A file of example posts: two are enough, and more are better.")
@settings.option("--like-author", "like_authors", metavar="ID|HANDLE", multiple=True, help="An example in FILE.")
@settings.option("--top", type=click.IntRange(1), show_default="all", help="How many authors to list.")
@settings.option("--out", type=OUTPUT, help="Save --model with this group added.")
@settings.option("--name", default="look-alike", help="What the saved model calls the group.")
@settings.option("--alone", is_flag=True, help="Save a model that has only this group.")
@false_alarms_option(default="1%")
@results_option
@model_option
@file_options
def command(
    file: Path,
    like: Path | None,
    like_authors: tuple[str, ...],
    top: int | None,
    out: Path | None,
    name: str,
    alone: bool,
    false_alarms: float,
    results: Results,
    model_path: Path,
    file_options: FileOptions,
) -> None:
    """Rank the authors in FILE by likeness to a few example posts or accounts."""
    from ...models.lookalikes import can_carry, rank_authors, watching_model

    if not like and not like_authors:
        raise click.UsageError("Give examples: a file of posts with --like, or accounts in FILE with --like-author.")
    if alone and not out:
        raise click.UsageError("--alone says how to save a model. Name its file with --out.")
    refuse_to_overwrite_inputs("out", but="model_path")
    authors, handles = _read_authors(file, file_options)
    chosen = [
        author for each in like_authors for author in ([each] if each in authors else _with_handle(each, handles))
    ]
    given = texts_by_author(read_all(like, file_options)) if like else {}
    examples = list(({each: authors[each] for each in chosen} | given).values())
    others = {each: texts for each, texts in authors.items() if each not in given and each not in chosen}
    with messages.progress() as progress:
        ranking = rank_authors(examples, others, progress)
        if out:
            base = load(model_path)
            if not alone and not can_carry(base, examples):
                messages.note("--model cannot take this group (language or method), so the saved model has only it.")
                alone = True
            model = watching_model(base, name, examples, others, ranking, false_alarms, alone, progress)
            save(model, out)
            messages.note(f"Saved {out}, with the groups {', '.join(model.groups)}. {model.facts.limits[-1]}")
    results.write(each._asdict() | ({"handle": handles.get(each.author)} if handles else {}) for each in ranking[:top])


def _read_authors(file: Path, options: FileOptions) -> tuple[dict[str, list[str]], dict[str, str]]:
    posts = read_all(file, options)
    return texts_by_author(posts), handles_by_author(posts)


def _with_handle(wanted: str, handles: dict[str, str]) -> list[str]:
    def bare(handle: str) -> str:
        return handle.removeprefix("@").casefold()

    if not (found := [author for author, handle in handles.items() if bare(handle) == bare(wanted)]):
        raise click.UsageError(f"The file has no author {wanted}. Check the id or handle, and --columns author=NAME.")
    return found
