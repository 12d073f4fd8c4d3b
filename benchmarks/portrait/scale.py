"""The portrait command's time and memory on copies of the firehose: python -m benchmarks.portrait.scale [COPIES]"""

import random
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

import orjson

from ..data import read

copies, rows, shuffler = int(sys.argv[1]) if sys.argv[1:] else 1, read("trolls/firehose"), random.Random(0)
words = [word for row in rows[::10] for word in row["text"].split() if word.isalpha()]
with tempfile.TemporaryDirectory() as folder:
    with (path := Path(folder, "posts.jsonl")).open("wb") as file:
        for copy in range(copies):
            for row in rows:
                # Each copy has its own year, authors and texts, or it would be read once and cost nothing.
                text = f"{shuffler.choice(words)} {row['text']} {shuffler.choice(words)}" if copy else row["text"]
                own = {name: f"{row[name]}-{copy}" for name in ("id", "author")}
                time = f"{2016 + copy}{row['created_at'][4:]}"
                file.write(orjson.dumps(row | own | {"text": text, "created_at": time}) + b"\n")
    program = Path(sys.executable).with_name("trollwatch")
    done = subprocess.run([program, "portrait", path, "--out", f"{path}.html"], check=True, stdout=subprocess.PIPE)
portrait, used = orjson.loads(done.stdout), resource.getrusage(resource.RUSAGE_CHILDREN)
print(f"{portrait['posts']:,} posts, {portrait['texts']:,} distinct texts")
print(f"{used.ru_utime + used.ru_stime:.0f} CPU seconds, {used.ru_maxrss / 2**20:.2f} GB at most")
