"""What `score --by author` is raced against: MODEL FILE to each author's mean chance of not being ordinary."""

import sys
from collections import defaultdict
from itertools import islice
from pathlib import Path

import fasttext
import orjson

model, sums = fasttext.load_model(sys.argv[1]), defaultdict(lambda: [0, 0.0])
with Path(sys.argv[2]).open("rb") as file:
    while posts := [orjson.loads(line) for line in islice(file, 10_000)]:
        names, chances = model.predict([post["text"].lower().replace("\n", " ") for post in posts])
        for post, name, chance in zip(posts, names, chances, strict=True):
            own = sums[post["author"]]
            own[0] += 1
            own[1] += 1 - chance.item() if name[0] == "__label__0" else chance.item()
for author, (count, total) in sums.items():
    sys.stdout.buffer.write(orjson.dumps({"author": author, "posts": count, "risk": total / count}) + b"\n")
