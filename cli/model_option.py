"""The --model option."""

from pathlib import Path

import click

from ..models import BUNDLED_MODEL
from .settings import option

model_option = option(
    "--model",
    "model_path",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    default=BUNDLED_MODEL,
    show_default="the bundled model",
    help="A model bundle made by `train` or `calibrate`.",
)
