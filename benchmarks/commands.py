"""CPU time and peak memory of every command, on a small input and a large one, and then the console's pages.

python -m benchmarks.commands [--posts 2000 200000] [--cases 1000 100000] [--only score export] [--broker HOST:PORT]

It needs GNU time and the troll data under TROLLWATCH_DATA, and prints the tables of docs/timings.md.
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from datetime import timedelta
from itertools import count, islice
from pathlib import Path
from typing import Any
from uuid import uuid4

from tests.support.program import PROGRAM

from . import console
from .data import read
from .readers import START, write_csv, write_xlsx

ON_POSTS = [
    "--help",
    "model",
    "demo --once",
    "score posts.csv",
    "score posts.csv --csv out.csv",
    "score posts.csv --by author",
    "score posts.xlsx --by author",
    "train posts.csv --out own.model",
    "evaluate posts.csv",
    "calibrate posts.csv --false-alarms 5% --out own.model",
    "tone posts.csv",
    "portrait posts.csv",
    "campaigns posts.csv",
    "similar posts.csv --like-author account-0",
    "attribute known.csv posts.csv --by author",
    "run posts.csv --once --campaigns",
    "run posts.csv --once --state state",
    "author account-0 --state state",
    "erase account-0 --state state",
]
ON_KAFKA = ["ingest posts.csv", "alerts"]
ON_CASES = [f"export --state state --out cases.{ending}" for ending in ("html", "csv", "json")]


def posts(wanted: int) -> list[dict[str, Any]]:
    """Up to 100 posts an account, 20 in a small file, with the labels taking turns. Past the data, copies of it."""
    accounts: dict[str, dict[str, list[dict[str, Any]]]] = defaultdict(lambda: defaultdict(list))
    for row in read("trolls/train"):
        accounts[row["label"]][row["author"]].append(row)
    turns = sorted((at, label, own) for label in accounts for at, own in enumerate(accounts[label].values()))
    each = 20 if wanted < 20_000 else 100

    def endless() -> Iterator[dict[str, Any]]:
        for copy in count():
            for number, (_, label, own) in enumerate(turns, copy * len(turns)):
                for row in own[:each]:
                    yield {"author": f"account-{number}", "text": row["text"] + " again" * copy, "label": label}

    rows = list(islice(endless(), wanted))
    random.Random(0).shuffle(rows)
    return [{"id": str(n), **row, "created_at": START + timedelta(seconds=n)} for n, row in enumerate(rows)]


def write_posts(folder: Path, wanted: int) -> None:
    rows, candidates = posts(wanted), {f"account-{number}" for number in range(15)}
    write_csv(folder / "posts.csv", iter(rows))
    write_xlsx(folder / "posts.xlsx", iter(rows))
    write_csv(folder / "known.csv", (row for row in rows if row["author"] in candidates))


def write_cases(folder: Path, wanted: int) -> None:
    console.fill(folder / "state", wanted)


def timed(command: str, folder: Path, variables: dict[str, str]) -> str:
    """GNU time, since a child of this process would start with this one's peak memory."""
    timer = "time", "--format", "%U %S %M", PROGRAM, *command.split()
    done = subprocess.run(
        timer, cwd=folder, env=os.environ | variables, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    )
    if done.returncode:
        sys.exit(f"trollwatch {command} failed:\n{done.stderr}")
    user, system, kilobytes = map(float, done.stderr.split()[-3:])
    print(f"{command}: {user + system:.1f} s, {kilobytes / 1024:,.0f} MB", file=sys.stderr)
    return f"{user + system:.1f} s, {kilobytes / 1024:,.0f} MB"


def table(commands: list[str], sizes: list[int], unit: str, write: Callable[[Path, int], None], broker: str) -> None:
    columns = {}
    # The first round only fills numba's cache.
    for size in [sizes[0], *sizes] if commands else []:
        kafka = {"TROLLWATCH_BROKER": broker, "TROLLWATCH_TOPIC_PREFIX": f"timing-{uuid4().hex}"} if broker else {}
        with tempfile.TemporaryDirectory() as name:
            write(folder := Path(name), size)
            columns[f"{size:,} {unit}"] = {f"`{each}`": timed(each, folder, kafka) for each in commands}
    if columns:
        console.print_table(columns)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--posts", type=int, nargs="+", default=[2_000, 200_000])
    parser.add_argument("--cases", type=int, nargs="+", default=[1_000, 100_000])
    parser.add_argument("--only", nargs="+", metavar="COMMAND")
    parser.add_argument("--broker", default="", help="Also time the commands that need Kafka.")
    options = parser.parse_args()

    def chosen(commands: list[str]) -> list[str]:
        return [each for each in commands if not options.only or each.split()[0] in options.only]

    table(chosen(ON_POSTS + ON_KAFKA * bool(options.broker)), options.posts, "posts", write_posts, options.broker)
    table(chosen(ON_CASES), options.cases, "cases", write_cases, "")
    if chosen(["console"]):
        console.main(options.cases)


if __name__ == "__main__":
    main()
