import time
from contextlib import closing
from hashlib import sha256

from msgspec.structs import replace

from trollwatch.stream.alerts import Alert, Evidence, moment
from trollwatch.stream.database import Database

HOSTILE = '=1+1 <!channel> <script>alert(1)</script> </code><a href="x">&amp; \u202e\r\n\x00*@all* /start'


def post(text, name="p1", url="https://example.org/p1", spans=()):
    now = moment(time.time())
    return Evidence(name, text, sha256(text.encode()).hexdigest(), url, now, now, 80.0, list(spans))


def alert(name, text="the words of a post", age=0, **fields):
    defaults = {
        "platform": "bluesky",
        "author": f"author-{name}",
        "handle": f"handle-{name}",
        "group": "RightTroll",
        "risk": 0.9,
        "posts": 12,
        "model": "m1",
        "evidence": [post(text, url=f"https://example.org/{name}")],
    }
    return Alert(id=name, created_at=moment(time.time() - age), **defaults | fields)


def without_text(original):
    """The revision that follows the deletion of its posts."""
    return original.revised(evidence=[replace(each, text=None, spans=[]) for each in original.evidence])


def expiry_of(original):
    return original.revised(handle=None, evidence=[])


def erasure_of(original):
    emptied = expiry_of(original)
    return emptied, retraction_of(emptied)


def retraction_of(original):
    return original.retraction(time.time())


def store(folder, *alerts):
    with closing(Database(folder, create=True)) as database, database.transaction():
        database.add_alerts(list(alerts))
