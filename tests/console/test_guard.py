"""Who gets in, and what bad input does."""

import os

import click
import pytest

from support.console import Analyst, alert_on, case_of
from support.program import Service, trollwatch
from trollwatch.cli.console_options import Pages
from trollwatch.console.attempts import MAX_GUESSES, WINDOW_SECONDS, Attempts
from trollwatch.console.guard import Access
from trollwatch.console.markup import web_link
from trollwatch.console.site import ROUTES

PASSWORD = "пароль for the shift"


def test_only_probes_are_open_and_the_trail_names_who_signed_in(serve):
    site = serve(Access(PASSWORD, {"lead": "the lead's own password"}))
    with Analyst(site.address) as stranger, Analyst(site.address, auth=("night", PASSWORD)) as night:
        assert {stranger.request(route.method, route.path).status_code for route in ROUTES} == {401}
        for wrong in ("night", "wrong"), ("lead", PASSWORD), ("Lead ", PASSWORD), ("", PASSWORD):
            assert stranger.get("/", auth=wrong).status_code == 401
        assert stranger.get("/", headers={"Authorization": "Basic !"}).status_code == 401
        assert stranger.get("/", auth=("lead", "the lead's own password")).status_code == 200
        assert "trollwatch_open_cases" in stranger.get("/metrics", headers={"Host": "a-pod"}).text
        night.decide("watch", author="a")
    assert [entry.analyst for entry in site.desk.book.trail()] == ["night"]


def test_wrong_passwords_bar_their_address_but_not_a_browser_that_is_signed_in(serve):
    site = serve(Access(PASSWORD))
    with Analyst(site.address) as stranger, Analyst(site.address, auth=("night", PASSWORD)) as night:
        night.read("/"), night.read("/static/frame.css")
        answers = [stranger.get("/", auth=("night", f"typo {n}")).status_code for n in range(MAX_GUESSES + 1)]
        assert answers == [401] * MAX_GUESSES + [429]
        barred = stranger.get("/", auth=("night", PASSWORD))
        assert barred.status_code == 429 and 0 < int(barred.headers["Retry-After"]) <= WINDOW_SECONDS
        assert (night.get("/").status_code, stranger.get("/healthz").status_code) == (200, 200)


def test_a_repeated_password_counts_once_and_the_bar_lifts():
    attempts = Attempts()
    for second in range(MAX_GUESSES):
        attempts.failed("stale", "the old password", second)
        attempts.failed("careless", f"typo {second}", second)
    assert attempts.wait("stale", 20) == 0
    assert [attempts.wait("careless", now) for now in (20, WINDOW_SECONDS)] == [WINDOW_SECONDS - 20, 0]


def test_foreign_hosts_and_forms_are_refused(serve):
    site = serve(Access(PASSWORD, hosts=frozenset({"console.test"})))
    with Analyst(site.address, auth=("night", PASSWORD)) as analyst:
        hosts = {"console.test:443": 200, "localhost:1": 200, "[::1]:1": 200, "other.test": 421, "localhost.test": 421}
        assert {host: analyst.get("/", headers={"Host": host}).status_code for host in hosts} == hosts
        form = {"decision": "allow", "author": "a", "token": analyst.token()}
        assert analyst.post("/decide", data=form | {"token": "0" * 32}).status_code == 403
        for header in {"Origin": "http://other.test"}, {"Origin": "null"}, {"Sec-Fetch-Site": "same-site"}:
            assert analyst.post("/decide", data=form, headers=header).status_code == 403
        assert site.desk.book.trail() == []
        assert "default-src 'none'" in analyst.get("/missing").headers["Content-Security-Policy"]
        for elsewhere in "//other.test", "/\\other.test", "https://other.test":
            answer = analyst.post("/decide", data=form | {"back": elsewhere}, follow_redirects=False)
            assert answer.headers["Location"].startswith("/cases?")


def test_bad_input_is_explained(serve):
    site = serve()
    site.desk.intake.add_alerts([alert_on("a")])
    with Analyst(site.address) as analyst:
        for fields, status, advice in [
            ({"decision": "dismiss", "case": case_of("a")}, 400, "needs its reason"),
            ({"decision": "dismiss:Wrong group"}, 400, "No case is selected"),
            ({"decision": "erase", "case": case_of("a")}, 400, "Choose what to do"),
            ({"decision": "note", "case": case_of("a"), "note": "x" * 5000}, 400, "4,000 characters"),
            ({"decision": "note", "case": "gone", "note": "x"}, 404, "no such case"),
        ]:
            answer = analyst.submit("/decide", **fields)
            assert (answer.status_code, advice in answer.text) == (status, True)
        assert analyst.get("/cases?risk=high").status_code == 400
        assert analyst.get("/cases?page=-99999999999999999999&hours=inf&q=%00%ff&done=%27").status_code == 200
    assert site.desk.book.trail() == []


@pytest.mark.parametrize("url", ["javascript:alert(1)", "data:text/html,x", " https://a.test", "//a.test", "http://["])
def test_only_web_addresses_become_links(url):
    assert (web_link(url), web_link("HTTPS://a.test/1")) == (None, "HTTPS://a.test/1")


def test_passwords_come_from_files_and_may_not_be_weak(tmp_path):
    (shared := tmp_path / "password").write_text(f"{PASSWORD}\n")
    (named := tmp_path / "analysts").write_text("lead:with:colons:inside\n\n")
    access = Pages(None, shared, named, ("A.test:443, b.test",), 1).access
    assert access == Access(PASSWORD, {"lead": "with:colons:inside"}, frozenset({"a.test", "b.test"}))
    shared.write_text("\n")
    with pytest.raises(click.UsageError, match="at least 12"):
        _ = Pages(None, shared, None, (), 1).access


def test_without_a_password_only_unproxied_loopback_is_safe():
    assert all(map(Access().is_safe_on, ["127.0.0.1", "::1", "localhost"]))
    assert not any(map(Access().is_safe_on, ["0.0.0.0", "::", "", "console.test"]))
    assert not Access(hosts=frozenset({"console.test"})).is_safe_on("127.0.0.1")


def test_the_program_serves_no_pages_beyond_loopback_without_a_password(tmp_path):
    refused = trollwatch("console", "--host", "0.0.0.0", check=False)
    assert refused.returncode == 2 and "TROLLWATCH_CONSOLE_PASSWORD" in refused.stderr
    environment = os.environ | {"TROLLWATCH_CONSOLE_PASSWORD": ""}
    with Service(tmp_path, "demo", "--host", "0.0.0.0", env=environment) as service:
        assert [service.ready().get(path)[0] for path in ("/", "/cases", "/metrics")] == [404, 404, 200]
        assert service.stop() == 0
