from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC
from pathlib import Path

import click

from ...connectors.files import FileOptions, read_posts
from ...connectors.post import Post
from ...models import load, save
from .. import messages, settings
from ..file_options import FILE, file_options, reading
from ..model_files import false_alarms_option, out_option, write_sections
from ..model_option import model_option
from ..outputs import refuse_to_overwrite_inputs

DAY = 86_400
SHORT_TIMELINE = 20
POSITIVE = click.FloatRange(0, 1e9, min_open=True)


@dataclass
class _Origins:
    """Where and when the sample's posts were written."""

    platforms: set[str] = field(default_factory=set[str])
    times: list[float] = field(default_factory=list[float])

    def noting(self, batches: Iterator[list[Post]]) -> Iterator[list[Post]]:
        for posts in batches:
            self.platforms.update(post.platform for post in posts if post.platform)
            times = (post.created_at for post in posts if post.created_at)
            self.times += [time.replace(tzinfo=time.tzinfo or UTC).timestamp() for time in times]
            yield posts

    def days(self) -> float:
        """From the middle 98% of the posts, since a few always carry absurd times."""
        times, outliers = sorted(self.times), len(self.times) // 100
        if not times or times[-1 - outliers] == times[outliers]:
            raise click.UsageError("--alerts-a-day needs the posts' `created_at`. Or give the sample's span as --days.")
        return (times[-1 - outliers] - times[outliers]) / DAY * len(times) / (len(times) - 2 * outliers)


@settings.command
@click.argument("file", type=FILE)
@out_option
@model_option
@false_alarms_option(show_default="the model's own rate")
@settings.option("--alerts-a-day", type=POSITIVE, help="Instead of a rate: for traffic as heavy as the sample's.")
@settings.option("--days", type=POSITIVE, help="How long the sample took to collect.", show_default="from created_at")
@settings.option("--platform", "platforms", multiple=True, help="Where it is from.", show_default="from the posts")
@file_options
def command(
    file: Path,
    out: Path,
    model_path: Path,
    false_alarms: float | None,
    alerts_a_day: float | None,
    days: float | None,
    platforms: tuple[str, ...],
    file_options: FileOptions,
) -> None:
    """Set a model's threshold from a sample of your own ordinary traffic. It needs no labels."""
    # Imported here, so that --help does not wait for SciPy.
    from ...models.description import card_in_words
    from ...models.evaluation.calibration import AlertsADay, calibrate
    from ...models.evaluation.corpus import Corpus

    if false_alarms and alerts_a_day:
        raise click.UsageError("Give --false-alarms or --alerts-a-day, not both.")
    refuse_to_overwrite_inputs("out", but="model_path")
    model, origins = load(model_path), _Origins()
    with reading() as report:
        sample = Corpus.of(origins.noting(read_posts(file, file_options, report)))
    target = AlertsADay(alerts_a_day, days or origins.days()) if alerts_a_day else false_alarms or model.false_alarms
    with messages.progress() as progress:
        model = calibrate(model, sample, target, platforms or tuple(sorted(origins.platforms)), progress)
    save(model, out)
    write_sections({"Threshold": card_in_words(model)["Threshold"]})
    if (record := model.facts.calibration) and record.median_posts < SHORT_TIMELINE and model.min_posts > 1:
        messages.note(
            f"Half of the judged authors have {record.median_posts} readable posts or fewer. Longer timelines give "
            "more chances of a false alarm, so calibrate again when you have a longer sample."
        )
    if not model.calibrated_platforms:
        messages.note("The sample names no platform, so live sources keep their budget. Name one with --platform.")
    messages.note(f"Saved {out}.")
