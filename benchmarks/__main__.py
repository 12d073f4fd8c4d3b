"""Runs the benchmarks one after another: python -m benchmarks [NAME ...]"""

import subprocess
import sys
import time
from pathlib import Path

import click

ROOT = Path(__file__).resolve().parents[1]
# Each is a module below `benchmarks`, with the arguments behind a figure in the docs.
RUNS = [
    "authorship.attribution pan",
    "authorship.attribution accounts",
    "authorship.attribution accounts --posts 1",
    "authorship.look_alikes dev",
    "authorship.look_alikes dev --example-posts 1",
    "authorship.look_alikes dev --draws 4 --saved",
    "campaigns.oracle",
    "commands",
    "detector.ablation",
    "detector.accuracy",
    "detector.left_out",
    "detector.speed",
    "fuzz --seconds 60",
    "portrait.languages",
    "portrait.scale",
    "portrait.targets",
    "portrait.tone",
    "readers",
    "stream.bounds",
    "stream.faults",
    "stream.latency",
    "stream.soak",
    "stream.throughput",
]


def names_of(run: str) -> set[str]:
    """Its module, and that module's folder."""
    module = run.split()[0]
    return {module, module.partition(".")[0]}


def succeeds(run: str) -> bool:
    click.secho(f"\n$ python -m benchmarks.{run}", bold=True)
    started = time.monotonic()
    status = subprocess.call([sys.executable, "-m", *f"benchmarks.{run}".split()], cwd=ROOT)
    click.echo(f"{f'Failed with status {status}' if status else 'Done'} after {time.monotonic() - started:,.0f} s.")
    return status == 0


NAMES = sorted({name for run in RUNS for name in names_of(run)})


@click.command(epilog=f"Names: {', '.join(NAMES)}.")
@click.argument("names", metavar="[NAME]...", nargs=-1, type=click.Choice(NAMES))
def main(names: tuple[str, ...]) -> None:
    """Run the named benchmarks, or all, which takes hours. A failure does not stop the others."""
    chosen = [run for run in RUNS if not names or names_of(run) & set(names)]
    if failed := [run for run in chosen if not succeeds(run)]:
        raise click.ClickException(f"{len(failed)} of {len(chosen)} failed: {'; '.join(failed)}")


if __name__ == "__main__":
    main(prog_name="python -m benchmarks")
