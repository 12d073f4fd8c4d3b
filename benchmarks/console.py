"""Times the console's start and its pages over HTTP, on a state folder of made-up cases.

python -m benchmarks.console [CASES...]
"""

import random
import re
import subprocess
import sys
import tempfile
import time
from contextlib import closing, suppress
from datetime import UTC, datetime, timedelta
from itertools import islice, pairwise
from pathlib import Path

import httpx
from msgspec.structs import replace

from tests.support.program import PROGRAM
from trollwatch.connectors.post import Post
from trollwatch.connectors.synthetic import synthetic_posts
from trollwatch.console.cases import case_id
from trollwatch.console.desk import new_entry
from trollwatch.console.entries import Subject
from trollwatch.console.folder_backend import FolderBackend
from trollwatch.models import BUNDLED_MODEL, load
from trollwatch.stream.alerts import Alert, Evidence
from trollwatch.stream.bundles import ModelFile
from trollwatch.stream.campaigns.offline import campaigns_in
from trollwatch.stream.controls import Settings
from trollwatch.stream.database import Database
from trollwatch.stream.embedded import Runner

PORT, REPEATS = 18_470, 5
CASE = f"/cases/{case_id(Subject('synthetic', 'author-7', 'group-2'))}"
PAGES = {
    "watch": "/",
    "queue": "/cases",
    "queue, page 1,000": "/cases?page=1000",
    "queue, filtered": "/cases?group=group-2&risk=0.9&order=newest",
    "queue, all statuses": "/cases?status=all",
    "search, rare word": "/cases?q=author-777",
    "search, common word": "/cases?q=today",
    "case": CASE,
    "look-alikes": f"{CASE}/look-alikes",
    "look-up": "/author?id=author-7",
    "campaigns": "/campaigns",
    "campaign": "/campaigns/campaign",
    "portrait": "/portrait",
    "amplifiers": "/amplifiers",
    "watchlist": "/watchlist",
    "allowlist": "/allowlist",
    "audit": "/audit",
    "HTML report": "/export.html",
}


def fill(folder: Path, count: int) -> None:
    """Five posts a case, a tenth of the cases confirmed, most a flood of two days, and a hundredth a campaign."""
    Runner(folder, ModelFile(BUNDLED_MODEL), Settings(""), lambda _: None).close()
    chance, now = random.Random(1), datetime.now(UTC)
    posts = [Evidence(p.id, p.text, "0" * 64, None, now, now, 80, [(0, 9)]) for p in islice(synthetic_posts(1), 20_000)]
    subjects = [Subject("synthetic", f"author-{n}", f"group-{n % 5}") for n in range(count)]
    alerts = [
        Alert(
            id=case_id(subject),
            created_at=now - timedelta(days=2) * (1 - n / count),
            risk=chance.uniform(0.7, 1),
            posts=20,
            evidence=chance.sample(posts, 5),
            **subject._asdict(),
        )
        for n, subject in enumerate(subjects)
    ]
    campaign = campaign_of([subject.author for subject in subjects[: count // 100]], now)
    with closing(Database(folder)) as database, database.transaction():
        database.add_alerts([*alerts, campaign])
    with closing(FolderBackend(folder)) as backend:
        backend.record([new_entry(s.author, "bench", "confirm", s, reason="Outside evidence") for s in subjects[::10]])


def campaign_of(authors: list[str], now: datetime) -> Alert:
    """A chain, in which each account posts three texts together with the next."""
    rounds = enumerate(pair for pair in pairwise(authors) for _ in range(3))
    posts = [
        Post(f"{author}/{n}", author, f"#tag{n}", platform="synthetic", created_at=now - timedelta(hours=n))
        for n, pair in rounds
        for author in pair
    ]
    (campaign,) = campaigns_in([posts], load(BUNDLED_MODEL))
    return replace(campaign, id="campaign", created_at=now)


def is_ready(client: httpx.Client) -> bool:
    with suppress(httpx.TransportError):
        return client.get("/readyz").is_success
    return False


def measure(folder: Path) -> dict[str, str]:
    """The fastest of a few requests, which other work on the machine disturbs least."""
    command = [PROGRAM, "console", "--state", folder, "--port", str(PORT)]
    with httpx.Client(base_url=f"http://127.0.0.1:{PORT}", timeout=120) as web, subprocess.Popen(command) as console:
        try:
            while not is_ready(web) and console.poll() is None:
                time.sleep(0.2)
            figures = {"start, CPU time": f"{number('process_cpu_seconds_total', web.get('/metrics').text):.1f} s"}
            for name, path in PAGES.items():
                seconds = min(web.get(path).raise_for_status().elapsed.total_seconds() for _ in range(REPEATS))
                figures[name] = f"{seconds * 1000:,.0f} ms"
            tasks = Path(f"/proc/{console.pid}/task").glob("*/children")
            aside = max(peak_megabytes(child) for task in tasks for child in task.read_text().split())
            return figures | {"peak memory": f"{peak_megabytes(console.pid)} MB", "and aside": f"{aside} MB"}
        finally:
            console.terminate()


def peak_megabytes(process: int | str) -> int:
    return round(number("VmHWM:", Path(f"/proc/{process}/status").read_text()) / 1024)


def number(name: str, lines: str) -> float:
    return float(re.findall(rf"^{name}\s+(\S+)", lines, re.MULTILINE)[0])


def print_table(columns: dict[str, dict[str, str]]) -> None:
    print(f"| | {' | '.join(columns)} |\n|---|{'---:|' * len(columns)}")
    for name in next(iter(columns.values())):
        print(f"| {name} | {' | '.join(column[name] for column in columns.values())} |")
    print(flush=True)


def main(counts: list[int]) -> None:
    columns = {}
    for count in counts:
        with tempfile.TemporaryDirectory() as folder:
            fill(Path(folder), count)
            columns[f"{count:,} cases"] = measure(Path(folder))
    print_table(columns)


if __name__ == "__main__":
    main([*map(int, sys.argv[1:])] or [1_000, 100_000])
