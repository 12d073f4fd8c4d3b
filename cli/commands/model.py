from pathlib import Path

import click
import orjson

from ...models import ORDINARY, load
from ...models.description import card_in_words, dictionaries_in_words, polynomials_in_words
from .. import settings
from ..model_files import write_sections
from ..model_option import model_option


@settings.command
@click.argument("part", type=click.Choice(["card", "dictionary", "polynomials"]), default="card")
@model_option
@settings.option("--group", "groups", multiple=True, help="Only this group's dictionary or polynomials.")
@settings.option("--top", type=click.IntRange(1), default=30, help="How many entries of each dictionary.")
@settings.option("--json", "as_json", is_flag=True, help="Print the card as JSON instead of words.")
def command(part: str, model_path: Path, groups: tuple[str, ...], top: int, as_json: bool) -> None:
    """Print a model's card, each group's dictionary, or each network as its polynomial."""
    model = load(model_path)
    classes = [*model.groups, ORDINARY]
    if unknown := [name for name in groups if name not in classes]:
        raise click.BadParameter(
            f"the model has {', '.join(map(repr, classes))}, not {unknown[0]!r}.", param_hint="--group"
        )
    if part == "dictionary":
        write_sections(dictionaries_in_words(model, list(groups or classes), top))
    elif part == "polynomials":
        write_sections(polynomials_in_words(model, list(groups or classes)))
    elif as_json:
        click.echo(orjson.dumps({"id": model.id, "groups": model.groups, "threshold": model.threshold, **model.card}))
    else:
        write_sections(card_in_words(model))
