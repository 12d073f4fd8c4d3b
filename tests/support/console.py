"""Uses the console's pages as a browser without scripts would, and makes up alerts for it."""

import re
from datetime import UTC, datetime, timedelta

import httpx

from trollwatch.console.cases import case_id
from trollwatch.console.entries import Subject
from trollwatch.stream.alerts import Alert, Evidence, stable_id

NOW = datetime.now(UTC)


class Analyst(httpx.Client):
    def __init__(self, address, **options):
        super().__init__(base_url=address, follow_redirects=True, timeout=60, trust_env=False, **options)

    def read(self, path, **query):
        return self.get(path, params=query or None).raise_for_status().text

    def token(self):
        return re.search(r'name="token" value="(\w+)"', self.read("/cases"))[1]

    def submit(self, path, **fields):
        return self.post(path, data={"token": self.token(), **fields})

    def decide(self, decision, *cases, **fields):
        """Returns the batch, for an undo."""
        return self.submit("/decide", decision=decision, case=cases, **fields).raise_for_status().url.params["done"]

    def queue(self, **filters):
        return re.findall(r'<tr id="case-(\w+)"', self.read("/cases", **filters))


def alert_on(author, group="Red", text="A post", age=timedelta(minutes=1), **fields):
    evidence = [Evidence(f"{author}-1", text, "0" * 64, None, None, NOW - age, 80, [(0, 6)])]
    defaults = {"id": stable_id(author, group, str(age)), "risk": 0.9, "posts": 5, "evidence": evidence}
    return Alert(author=author, group=group, created_at=NOW - age, **defaults | fields)


def case_of(author, group="Red", platform=None):
    return case_id(Subject(platform, author, group))
