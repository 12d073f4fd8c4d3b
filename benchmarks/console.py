"""Times the console's start and its pages over HTTP, on a state folder of made-up cases.

python -m benchmarks.console [CASES]
"""

import random
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing, suppress
from datetime import UTC, datetime, timedelta
from itertools import islice
from pathlib import Path
from resource import RUSAGE_CHILDREN, getrusage

import httpx

from trollwatch.connectors.synthetic import synthetic_posts
from trollwatch.console.cases import case_id
from trollwatch.console.desk import new_entry
from trollwatch.console.entries import Subject
from trollwatch.console.folder_backend import FolderBackend
from trollwatch.models import BUNDLED_MODEL
from trollwatch.stream.alerts import Alert, Evidence
from trollwatch.stream.bundles import ModelFile
from trollwatch.stream.controls import Settings
from trollwatch.stream.database import Database
from trollwatch.stream.embedded import Runner

PORT, REPEATS = 18_470, 9
PAGES = {
    "watch": "/",
    "queue": "/cases",
    "queue, page 1,000": "/cases?page=1000",
    "queue, filtered": "/cases?group=group-2&risk=0.9&order=newest",
    "queue, all statuses": "/cases?status=all",
    "search, rare word": "/cases?q=author-777",
    "search, common word": "/cases?q=today",
    "case": f"/cases/{case_id(Subject('synthetic', 'author-7', 'group-2'))}",
    "amplifiers": "/amplifiers",
    "audit": "/audit",
}


def fill(folder: Path, count: int) -> None:
    """Five posts a case, a tenth of the cases confirmed, all within two days so that most are a flood."""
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
    with closing(Database(folder)) as database, database.transaction():
        database.add_alerts(alerts)
    with closing(FolderBackend(folder)) as backend:
        backend.record([new_entry(s.author, "bench", "confirm", s, reason="Outside evidence") for s in subjects[::10]])


def is_ready(client: httpx.Client) -> bool:
    with suppress(httpx.TransportError):
        return client.get("/readyz").is_success
    return False


def main(count: int) -> None:
    with tempfile.TemporaryDirectory() as folder, httpx.Client(base_url=f"http://127.0.0.1:{PORT}", timeout=60) as web:
        fill(Path(folder), count)
        program, started = Path(sys.executable).with_name("trollwatch"), time.monotonic()
        with subprocess.Popen([program, "console", "--state", folder, "--port", str(PORT)]) as console:
            try:
                while not is_ready(web) and console.poll() is None:
                    time.sleep(0.2)
                print(f"{count:,} cases loaded in {time.monotonic() - started:.1f} s")
                for name, path in PAGES.items():
                    seconds = [web.get(path).raise_for_status().elapsed.total_seconds() for _ in range(REPEATS)]
                    print(f"{name:22} {statistics.median(seconds) * 1000:6.0f} ms")
            finally:
                console.terminate()
    print(f"console's CPU time: {sum(getrusage(RUSAGE_CHILDREN)[:2]):.1f} s")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 100_000)
