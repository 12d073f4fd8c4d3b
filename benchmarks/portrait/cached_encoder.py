"""The large model behind a disk cache."""

import sqlite3
import tempfile
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

import numpy as np

from trollwatch.models.language.encoder import Encoder

CACHE = Path(tempfile.gettempdir(), "trollwatch-encoded.sqlite")


class CachedEncoder(Encoder):
    def encode(self, texts: Sequence[str]) -> np.ndarray:
        with closing(sqlite3.connect(CACHE, timeout=60)) as cache:
            cache.execute("CREATE TABLE IF NOT EXISTS vectors (text PRIMARY KEY, vector)")
            known = dict(cache.execute("SELECT * FROM vectors").fetchall())
            new = sorted(set(texts) - known.keys())
            fresh = dict(zip(new, map(bytes, super().encode(new)), strict=True))
            with cache:
                cache.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", fresh.items())
        return np.array([np.frombuffer(known.get(text) or fresh[text], np.float32) for text in texts])
