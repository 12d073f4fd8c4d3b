"""The options of the commands that keep author state."""

from pathlib import Path
from typing import NamedTuple

import click

from ..stream.bundles import ModelFile
from ..stream.controls import MAX_ALERTS_PER_DAY, MAX_RETENTION_DAYS, Settings
from .model_option import model_option
from .settings import gathered, option

DEFAULT_STATE = Path("trollwatch-state")
_DEFAULTS = Settings(model="")


class Watch(NamedTuple):
    file: ModelFile
    settings: Settings


def _watch(model_path: Path, alert_budget: int, retention_days: int, campaigns: bool) -> Watch:
    file = ModelFile(model_path)
    return Watch(file, Settings(file.model.id, alert_budget, retention_days, campaigns))


watch_options = gathered(
    "watch",
    _watch,
    model_option,
    option(
        "--alert-budget",
        type=click.IntRange(1, MAX_ALERTS_PER_DAY),
        default=_DEFAULTS.alerts_per_day,
        help="Alerts a day from live platforms that the model was not calibrated on.",
    ),
    option(
        "--retention-days",
        type=click.IntRange(1, MAX_RETENTION_DAYS),
        default=_DEFAULTS.retention_days,
        help="How long stored posts, and authors who have gone quiet, are kept.",
    ),
    option(
        "--campaigns",
        is_flag=True,
        help="Also find accounts that act together. This keeps everyone's posts for two hours, and halves the speed.",
    ),
)

state_option = option(
    "--state",
    type=click.Path(file_okay=False, path_type=Path),
    help=f"The folder of `run`'s state.  [default: {DEFAULT_STATE}]",
)
