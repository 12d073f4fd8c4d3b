"""The evaluation as one self-contained HTML page with plots."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from jinja2 import Environment, StrictUndefined

from ..description import card_in_words
from ..model import Model
from .figures import GROUP_AFTER, Figures, precision_at
from .measures import Figure
from .words import in_words


class Plot(NamedTuple):
    """Shares with their intervals. Positions along the horizontal axis run from 0 to 1."""

    title: str
    across: str
    up: str
    ticks: list[tuple[float, str]]
    points: list[tuple[float, Figure]]
    diagonal: bool = False


def render(figures: Figures, model: Model, file_name: str) -> str:
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    return environment.from_string(Path(__file__).with_name("report.html").read_text("utf-8")).render(
        file_name=file_name,
        model=model,
        words=in_words(figures, model),
        card=card_in_words(model),
        plots=[_detection(figures), _precision(figures), _calibration(figures)],
        confusion=figures.confusion,
        group_after=GROUP_AFTER,
    )


def _detection(figures: Figures) -> Plot:
    places = np.log(list(figures.caught_after)) / np.log(max(*figures.caught_after, 2))
    ticks = list(zip(places, map(str, figures.caught_after), strict=True))
    points = list(zip(places, figures.caught_after.values(), strict=True))
    return Plot("Detection against posts seen", "posts seen", "trolls caught at 1% false alarms", ticks, points)


def _precision(figures: Figures) -> Plot:
    ticks = [(0, "0.01%"), (1 / 3, "0.1%"), (2 / 3, "1%"), (1, "10%")]
    rates = figures.flagged_trolls, figures.flagged_ordinary
    points = [(place, precision_at(10 ** (3 * place - 4), *rates)) for place in np.linspace(0, 1, 13).tolist()]
    return Plot("Precision at realistic prevalence", "trolls among all accounts", "right alerts", ticks, points)


def _calibration(figures: Figures) -> Plot:
    ticks = [(place / 4, f"{place / 4:.0%}") for place in range(5)]
    points = [(chance, share.figure) for chance, share in figures.calibration]
    across = "the model's cautious probability"
    return Plot("Calibration after up to 20 posts", across, "accounts that are trolls", ticks, points, diagonal=True)
