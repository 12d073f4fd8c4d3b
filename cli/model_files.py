"""What the commands that make or describe a model share."""

from typing import Any

import click

from .messages import printable
from .outputs import OUTPUT
from .settings import option


class Rate(click.ParamType):
    name = "rate"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> float:
        text = str(value).strip()
        rate = click.FLOAT(text.removesuffix("%"), param, ctx) / (100 if text.endswith("%") else 1)
        if not 1e-9 <= rate <= 1:
            self.fail(f"{text} is not a share. Write it as 0.1% or 0.001.", param, ctx)
        return float(f"{rate:.12g}")  # or 0.35% would be 0.0034999999999999996


RATE = Rate()


def false_alarms_option(**attributes: Any) -> Any:
    def check(_context: click.Context, _parameter: click.Parameter, rate: float | None) -> float | None:
        if rate is not None and rate >= 0.5:
            raise click.BadParameter(f"that is {rate:.0%} of all ordinary authors. Did you mean {rate:g}%?")
        return rate

    summary = "The share of ordinary authors that may be flagged, such as 0.1%."
    return option("--false-alarms", type=RATE, callback=check, help=summary, **attributes)


out_option = option("--out", type=OUTPUT, required=True, help="Where to write the model.")


def write_sections(sections: dict[str, list[str]]) -> None:
    """Writes lines under headings to standard output. Labels and entries come from files, so they are not trusted."""
    for heading, lines in sections.items():
        if lines:
            click.secho(printable(heading), bold=True)
            click.echo("".join(f"  {printable(line)}\n" for line in lines))
