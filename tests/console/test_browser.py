"""The pages in headless Chromium."""

import dataclasses
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright
from prometheus_client import REGISTRY

from support.needs import unavailable
from support.program import wait_for
from support.traffic import bundled, posts_by
from trollwatch.connectors.post import Post
from trollwatch.console.cases import Selection
from trollwatch.models import save

HOSTILE = """"'></title></textarea><img class=injected src=x onerror=alert(1)><script>alert(1)</script>{{7*7}}&amp;#?"""
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        unavailable("the page tests need chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def page(browser):
    """Fails on any dialog, script error or breach of the content policy."""
    page, troubles = browser.new_page(), []
    page.set_default_timeout(60_000)
    page.on("dialog", lambda dialog: (troubles.append(dialog.message), dialog.dismiss()))
    page.on("pageerror", lambda error: troubles.append(error))
    page.on("console", lambda message: message.type == "error" and troubles.append(message.text))
    yield page
    page.close()
    assert troubles == []


def press(page, *keys):
    """The last key leads to another page."""
    with page.expect_navigation():
        for key in keys:
            page.keyboard.press(key)


def test_a_shift_by_keyboard_alone(serve, page):
    site = serve()
    page.goto(site.address)
    site.send([post for n in range(8) for post in posts_by(f"suspect-{n}", "outrage", 12)])
    expect(page.locator(".flood")).to_contain_text("3 held")
    expect(page.locator("tbody tr")).to_have_count(5)
    wait_for(lambda: REGISTRY.get_sample_value("trollwatch_console_held_alerts") == 3)

    press(page, "g", "q")
    press(page, "j", "j", "k", "Enter")
    first = page.locator("h1 bdi").inner_text()
    assert page.locator(".post mark").count() and page.locator("svg.chart polyline").count()
    assert all(part in page.inner_text("main") for part in ("Evidence against", "by mistake", bundled().id))
    page.keyboard.press("n")
    page.keyboard.type("Seen 3 times")
    press(page, "Escape", "4")
    assert page.locator("h1 bdi").inner_text() != first
    (case,) = site.desk.book.cases(Selection(("dismissed",)))
    assert (case.author, case.decision.reason, case.decision.note) == (first, "Ordinary person", "Seen 3 times")

    press(page, "g", "q")
    press(page, "*", "j", "x", "d", "ArrowDown", "Tab", "Enter")
    assert site.desk.book.statuses() == {"dismissed": 1, "confirmed": 6, "open": 1}
    press(page, "u")
    assert site.desk.book.statuses() == {"dismissed": 1, "open": 7}


def test_hostile_text_in_every_field_stays_text(serve, page, tmp_path):
    model = dataclasses.replace(bundled(), groups=tuple(HOSTILE + group for group in bundled().groups))
    save(model, tmp_path / "hostile.model")
    site, author = serve(model=tmp_path / "hostile.model"), f" {HOSTILE}\n\u202e"
    posts = posts_by(author, "outrage", 12, platform=HOSTILE, handle=HOSTILE + "w" * 1500)
    for number, post in enumerate(posts):
        # Links are not scored, so the author is still flagged.
        post.text += " https://a.test/<img/class=injected/src=x/onerror=alert(1)>" + "w" * 500
        post.url = 'https://a.test/"onclick="alert(1)' if number % 2 else "javascript:alert(1)"
    shared = {"platform": HOSTILE, "handle": HOSTILE, "repost_of": posts[0].id, "is_repost": True}
    site.send(posts + [Post(f"{n}", f"fan{HOSTILE}", HOSTILE, **shared) for n in range(3)])
    (case,) = wait_for(lambda: list(site.desk.book.cases(Selection())))

    def check():
        assert page.locator(".injected, body script, [onclick]").count() == 0
        assert HOSTILE in page.inner_text("main") and "\u202e" not in page.inner_text("main")
        links = page.eval_on_selector_all("a", "links => links.map(link => link.protocol)")
        assert set(links) <= {"http:", "https:"}
        assert page.evaluate("() => document.documentElement.scrollWidth <= innerWidth")

    page.goto(f"{site.address}/cases/{case.id}")
    assert page.locator(".post p").all_text_contents()[:5] == [post.text for post in case.evidence]
    assert page.locator("text=Original on a.test").count()
    page.fill("textarea", HOSTILE)
    for click in "button[value=watch]", ".facts a", "button[value=allow]", "button[value=unallow]":
        with page.expect_navigation():
            page.click(click)
        check()
    assert {entry.author for entry in site.desk.book.trail()} == {author}
    for path in "/", "/cases", "/amplifiers", "/watchlist", "/audit":
        page.goto(site.address + path)
        check()
    page.fill("[name=id]", HOSTILE)
    press(page, "Enter")
    check()
