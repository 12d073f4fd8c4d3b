import re

from lxml import etree

from support.console import Analyst
from support.program import wait_for
from support.rings import ring
from support.traffic import posts_by
from trollwatch.console.campaigns import Campaigns
from trollwatch.console.cases import Selection
from trollwatch.console.desk import new_entry
from trollwatch.console.entries import Subject, fingerprint

HOSTILE = "<script>alert(1)</script>"


def test_a_campaign_is_shown_with_its_pictures_evidence_and_verdicts_and_hides_the_erased(serve):
    console = serve()
    analyst, posts = Analyst(console.address), ring(["suspect", "neighbour", HOSTILE])
    console.send(posts_by("suspect", "outrage", 20) + posts_by("neighbour", "everyday", 30) + posts)
    path = wait_for(lambda: re.search(r'href="(/campaigns/\w+)"', analyst.read("/campaigns")))[1]
    page = analyst.read(path)
    assert (page.count("<circle"), page.count("<rect"), page.count('r="5" class="flagged"')) == (3, 3, 1)
    assert posts[0].text in page and "state flagged" in page and "state clear" in page
    assert HOSTILE not in page and "alert(1)" in page
    assert len(etree.fromstring(analyst.get(f"{path}/graphml").content).findall(".//{*}edge")) == 3
    assert path in analyst.read(f"/cases/{analyst.queue()[0]}")
    portrait = re.search(r'href="(/portrait\?campaign=\w+)"', page)[1]
    assert "a campaign of 3 accounts" in analyst.read(portrait)
    drawn = analyst.get(portrait.replace("?", ".json?")).json()
    (case,), (campaign,) = console.desk.book.cases(Selection()), Campaigns(console.desk.book).largest(1, 0)
    assert drawn["posts"] == len({post.id for post in case.evidence + campaign.evidence}) > len(case.evidence)

    console.desk.intake.add_entries([new_entry("batch", "analyst", "erase", Subject(None, fingerprint(HOSTILE)))])
    assert "alert(1)" not in analyst.read(path) + analyst.read("/campaigns") + analyst.read(f"{path}/graphml")
    assert analyst.get("/campaigns/unknown").status_code == 404
