from pathlib import Path
from typing import Any

import click

from ...connectors.files import FileOptions, read_labelled
from ...models import save
from ...models.grams import MAX_RUN
from ...models.training.settings import CRITERIA, LEARNERS, METHODS, About, Settings
from .. import messages, settings
from ..file_options import FILE, file_options, reading
from ..model_files import RATE, false_alarms_option, out_option, write_sections
from ..outputs import refuse_to_overwrite_inputs

DEFAULTS = Settings()


def _parse_runs(_context: click.Context, parameter: click.Parameter, value: str | None) -> tuple[int, ...]:
    return tuple(click.IntRange(1, MAX_RUN)(part, parameter) for part in value.split(",")) if value else ()


@settings.command
@click.argument("file", type=FILE)
@out_option
@settings.option("--method", type=click.Choice(METHODS), default=DEFAULTS.method, help="`paper` uses letter counts.")
@settings.option("--learner", type=click.Choice(LEARNERS), default=DEFAULTS.learner, help="Whose networks are kept.")
@settings.option("--rivals/--no-rivals", default=DEFAULTS.rivals, help="Also report the learners that cannot be kept.")
@settings.option("--criterion", type=click.Choice(CRITERIA), default=DEFAULTS.criterion, help="Of informativeness.")
@settings.option(
    "--sufficiency",
    type=RATE,
    default=DEFAULTS.sufficiency,
    help="The share of a group's informativeness that its dictionary must hold.",
)
@settings.option(
    "--runs", metavar="N,…", callback=_parse_runs, help="Lengths of character runs. By default, to suit the file."
)
@false_alarms_option(default=f"{DEFAULTS.false_alarms:.1%}")
@settings.option("--seed", type=click.IntRange(0, 2**32), default=DEFAULTS.seed, help="Decides the splits.")
@settings.option("--provenance", help="For the model card: what the posts are.", show_default="the file's name")
@settings.option("--credit", default=About.credit, help="For the model card: who collected and labelled them.")
@settings.option("--limit", "limits", multiple=True, help="For the model card: a known limit. May be repeated.")
@file_options
def command(
    file: Path,
    out: Path,
    provenance: str | None,
    credit: str,
    limits: tuple[str, ...],
    file_options: FileOptions,
    **chosen: Any,
) -> None:
    """Learn each group's way of writing from labelled posts.

    FILE has `text`, `label` and, if possible, `author`. The controls are labelled `ordinary`.
    """
    # Imported here, so that --help does not wait for scikit-learn.
    from ...models.description import card_in_words
    from ...models.evaluation.corpus import Corpus
    from ...models.training.pipeline import train

    refuse_to_overwrite_inputs("out")
    with reading() as report:
        corpus = Corpus.of(read_labelled(file, file_options, report))
    with messages.progress() as progress:
        model = train(corpus, Settings(**chosen), About(provenance or file.name, credit, limits), progress)
    save(model, out)
    write_sections(card_in_words(model) | {"Warnings": []})
    for warning in model.facts.warnings:
        messages.note(f"Warning: {warning}")
    messages.note(f"Saved {out}. Check it on other accounts with `trollwatch evaluate FILE --model {out}`.")
