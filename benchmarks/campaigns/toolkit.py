"""The oracle: coordination-network-toolkit's similar-text network of a file. It needs only that package."""

import json
import re
import sqlite3
import sys
from datetime import datetime
from pathlib import Path

from coordination_network_toolkit.compute_networks import compute_co_similar_tweet
from coordination_network_toolkit.preprocess import preprocess_data
from coordination_network_toolkit.similarity import MinDocSizeSimilarity

file, database, out = sys.argv[1:]
messages = []
for post in map(json.loads, Path(file).read_bytes().splitlines()):
    text, time = re.sub(r"https?://\S+", "", post["text"]), datetime.fromisoformat(post["created_at"]).timestamp()
    messages.append((post["id"], post["author"], post["author"], "", "", text, time, []))
preprocess_data(database, messages)
# Its plain similarity divides by zero on posts without words.
compute_co_similar_tweet(database, 300, 1, 0.8, 3, MinDocSizeSimilarity(1))
edges = sqlite3.connect(database).execute("SELECT user_1, user_2 FROM co_similar_tweet_network WHERE user_1 != user_2")
Path(out).write_text(json.dumps(edges.fetchall()))
