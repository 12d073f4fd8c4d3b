from pathlib import Path

import click
import msgspec

from ...connectors.files import FileOptions, read_labelled
from ...models import load
from .. import messages, settings
from ..file_options import FILE, file_options, reading
from ..model_files import write_sections
from ..model_option import model_option
from ..outputs import OUTPUT, refuse_to_overwrite_inputs


@settings.command
@click.argument("file", type=FILE)
@model_option
@settings.option(
    "--html",
    type=OUTPUT,
    default="trollwatch-report.html",
    help="Where to write the report with plots.",
)
@settings.option("--json", "as_json", is_flag=True, help="Print the figures as JSON instead of words.")
@file_options
def command(file: Path, model_path: Path, html: Path, as_json: bool, file_options: FileOptions) -> None:
    """Report how a model does on labelled posts that it was not trained on."""
    # Imported here, so that --help does not wait for SciPy.
    from ...models.evaluation.corpus import Corpus
    from ...models.evaluation.figures import evaluate
    from ...models.evaluation.page import render
    from ...models.evaluation.words import in_words

    refuse_to_overwrite_inputs("html")
    model = load(model_path)
    with reading() as report:
        corpus = Corpus.of(read_labelled(file, file_options, report))
    with messages.progress() as progress:
        figures = evaluate(model, corpus, progress)
    if as_json:
        click.echo(msgspec.json.encode(figures))
    else:
        write_sections(in_words(figures, model))
    html.write_text(render(figures, model, file.name), "utf-8", "replace")
    messages.note(f"Wrote {html}, with plots and the model card.")
