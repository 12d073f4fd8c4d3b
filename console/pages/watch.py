"""The watch: is everything alive, and what is new?"""

import re
import time
from collections import Counter

from ..casebook import Casebook
from ..cases import Selection
from ..intake import FLOOD_MINUTES
from ..site import Context, Tab, Visit, page

_NEWEST, _FLOOD_SAMPLE, _FLOOD_WORDS = 12, 40, 6


@page("/", "watch.html", Tab(10, "Watch", "w"))
def watch(visit: Visit) -> Context:
    book, tap, now = visit.book, visit.console.tap, time.time()
    return {
        "sources": tap.sources(now),
        "rate": tap.traffic.rate(now),
        "course": tap.traffic.course(now),
        "lag": tap.lag(),
        "statuses": book.statuses(),
        "newest": list(book.cases(Selection(held=False, order="newest"), _NEWEST)),
        "floods": [(flood, _common_words(book, flood.group)) for flood in book.floods()],
        "flood_cap": visit.console.desk.intake.flood_cap,
        "flood_minutes": FLOOD_MINUTES,
    }


def _common_words(book: Casebook, group: str) -> list[str]:
    """The marked words that most held cases share, which tell breaking news from a drifting model."""
    cases = Counter[str]()
    for case in book.cases(Selection(("open",), group, held=True, order="newest"), _FLOOD_SAMPLE):
        marked = " ".join(post.text[start:end] for post in case.evidence if post.text for start, end in post.spans)
        cases.update(sorted(set(re.findall(r"#?\w{4,30}", marked.lower()))))
    return [word for word, count in cases.most_common(_FLOOD_WORDS) if count > 1]
