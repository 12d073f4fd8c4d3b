"""Speed and memory of each file reader: python -m benchmarks.readers [--rows 10000 2000000] [--only posts.csv]

Each file is written from seeded synthetic posts, then read in a process of its own. Times are CPU time, with the
format's library imports included.
"""

import argparse
import csv
import json
import random
import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

import msgspec
from xopen import xopen

from trollwatch.connectors.files import FileSource, read_posts

Row = dict[str, Any]
EXCEL_ROWS = 1_048_575
PROCESSES = resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN  # a workbook is read by a child
START = datetime(2024, 1, 13, tzinfo=UTC)


def posts(count: int) -> Iterator[Row]:
    """Texts of about 100 characters by 20,000 authors, a second apart."""
    chance = random.Random(0)
    words = ["".join(chance.choices("etaoinshrdlucmfwyp", k=chance.randint(2, 9))) for _ in range(5_000)]
    texts = [" ".join(chance.choices(words, k=15)) + chance.choice([".", ", no?", ' "so"']) for _ in range(50_000)]
    for number in range(count):
        yield {
            "id": str(900_000_000_000_000_001 + number * 7),
            "author": f"account{chance.randrange(20_000)}",
            "text": chance.choice(texts),
            "created_at": START + timedelta(seconds=number),
            "label": "ordinary",
        }


def write_lines(path: Path, rows: Iterable[Row]) -> None:
    with xopen(path, "wb", threads=0) as file:
        file.writelines(msgspec.json.encode(row) + b"\n" for row in rows)


def write_list(path: Path, rows: Iterable[Row], before: bytes = b"", after: bytes = b"") -> None:
    with path.open("wb") as file:
        file.write(before + b"[")
        file.writelines((b",\n" if at else b"\n") + msgspec.json.encode(row) for at, row in enumerate(rows))
        file.write(b"\n]" + after)


def write_telegram(path: Path, rows: Iterable[Row]) -> None:
    write_list(path, rows, b'{"name": "Chat", "type": "public_supergroup", "id": 1, "messages": ', b"}")


def write_csv(path: Path, rows: Iterator[Row]) -> None:
    first = next(rows)
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerows([first, first.values()])
        writer.writerows(map(dict.values, rows))


def write_xlsx(path: Path, rows: Iterator[Row]) -> None:
    import openpyxl  # here, so that it does not count towards the other readers' memory

    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for at, row in zip(range(EXCEL_ROWS), rows, strict=False):
        if not at:
            sheet.append(list(row))
        sheet.append(list((row | {"created_at": row["created_at"].replace(tzinfo=None)}).values()))
    book.save(path)


def renamed(post: Row) -> Row:
    return {"post_id": int(post["id"]), "user": post["author"], "body": post["text"], "date": post["created_at"]}


def day_first(post: Row) -> Row:
    return post | {"created_at": f"{post['created_at']:%d.%m.%Y %H:%M:%S}"}


def reddit(post: Row) -> Row:
    comment = {"id": post["id"], "author": post["author"], "body": post["text"], "subreddit": "news"}
    return comment | {"created_utc": int(post["created_at"].timestamp()), "parent_id": "t3_abc"}


def twarc(post: Row) -> Row:
    tweet = {key: post[key] for key in ("id", "text", "created_at")}
    return tweet | {"author": {"id": post["author"], "username": post["author"]}, "__twarc": {"version": "2.14.0"}}


def telegram(post: Row) -> Row:
    message = {"id": post["id"], "type": "message", "date_unixtime": str(int(post["created_at"].timestamp()))}
    sender = {"from": post["author"], "from_id": post["author"].replace("account", "user")}
    return message | sender | {"text": post["text"], "text_entities": [{"type": "plain", "text": post["text"]}]}


FILES: dict[str, tuple[Callable[[Path, Iterator[Row]], None], Callable[[Row], Row]]] = {
    "posts.jsonl": (write_lines, dict),
    "posts.jsonl.gz": (write_lines, dict),
    "other-names.jsonl": (write_lines, renamed),
    "posts.csv": (write_csv, dict),
    "day-first.csv": (write_csv, day_first),
    "posts.json": (write_list, dict),
    "posts.xlsx": (write_xlsx, dict),
    "reddit.zst": (write_lines, reddit),
    "twarc.jsonl": (write_lines, twarc),
    "telegram.json": (write_telegram, telegram),
}


def cpu_seconds() -> float:
    return sum(sum(resource.getrusage(each)[:2]) for each in PROCESSES)


def measure(path: str, how: str) -> None:
    start = cpu_seconds()
    batches = read_posts(path) if how == "read" else (batch.posts for batch in FileSource(path).batches(None))
    count = sum(map(len, batches))
    seconds = cpu_seconds() - start
    print(json.dumps([count, count / seconds, sum(resource.getrusage(each).ru_maxrss for each in PROCESSES) / 1024]))


def measured(path: Path, how: str) -> list[float]:
    return json.loads(subprocess.check_output([sys.executable, __file__, "--measure", str(path), how]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[10_000, 2_000_000])
    parser.add_argument("--only", nargs="+", choices=FILES, default=list(FILES))
    parser.add_argument("--measure", nargs=2, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.measure:
        measure(*arguments.measure)
        return
    print(f"{'file':18} {'rows':>10} {'posts/s':>10} {'peak MB':>8} {'as a source':>12}")
    for name in arguments.only:
        write, shape = FILES[name]
        for rows in arguments.rows:
            with tempfile.TemporaryDirectory() as folder:
                write(path := Path(folder, name), map(shape, posts(rows)))
                count, speed, memory = measured(path, "read")
                # What a source adds is the same for every format, so only the fastest two show it.
                as_source = f"{measured(path, 'source')[1]:,.0f}" if name in ("posts.jsonl", "posts.csv") else ""
            print(f"{name:18} {count:10,} {speed:10,.0f} {memory:8.0f} {as_source:>12}", flush=True)


if __name__ == "__main__":
    main()
