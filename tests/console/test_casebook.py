"""Cases and decisions, without the pages."""

import itertools
from contextlib import closing
from datetime import timedelta

import orjson
import pytest

from support.console import NOW, alert_on, case_of
from support.traffic import posts_by
from trollwatch.connectors.source import Batch
from trollwatch.console.casebook import Casebook
from trollwatch.console.cases import Selection
from trollwatch.console.desk import Desk, new_entry
from trollwatch.console.entries import ConsoleError, Subject, decode_entry, fingerprint
from trollwatch.console.folder_backend import FolderBackend
from trollwatch.console.intake import Intake
from trollwatch.console.labelled import labelled_lines
from trollwatch.models import BUNDLED_MODEL
from trollwatch.stream.bundles import ModelFile
from trollwatch.stream.controls import Settings
from trollwatch.stream.embedded import Runner


@pytest.fixture
def runner(tmp_path):
    with closing(Runner(tmp_path, ModelFile(BUNDLED_MODEL), Settings(""), lambda _: None)) as runner:
        yield runner


@pytest.fixture
def desk(tmp_path, runner):
    with closing(FolderBackend(tmp_path, runner)) as backend, closing(Desk(backend, flood_cap=3)) as desk:
        yield desk


def authors(desk, **selection):
    return [case.author for case in desk.book.cases(Selection(**selection))]


def test_there_is_one_case_per_author_and_group_ranked_by_risk(desk):
    older = alert_on("a", risk=0.99, age=timedelta(hours=5))
    others = [alert_on("a", "Blue", risk=0.7), alert_on("b", risk=0.95), alert_on("a", platform="x", risk=0.6)]
    desk.intake.add_alerts([older, alert_on("a", risk=0.8), *others, older, alert_on("c", kind="campaign")])
    ranked = [(*case.subject, case.alert.risk) for case in desk.book.cases(Selection())]
    assert ranked == [
        (None, "b", "Red", 0.95),
        (None, "a", "Red", 0.8),
        (None, "a", "Blue", 0.7),
        ("x", "a", "Red", 0.6),
    ]
    assert authors(desk, group="Blue") == authors(desk, platform="x") == ["a"]
    assert authors(desk, min_risk=0.9) == ["b"]


@pytest.mark.parametrize(
    ("search", "found"),
    [
        ("ВИБОР", ["a"]),
        ("storm coast", ["b"]),
        ("@some_handle", ["b"]),
        ("storm вибори", []),
        ('" OR *', []),
        ("%", []),
    ],
)
def test_search_finds_the_starts_of_words_and_is_never_a_query(desk, search, found):
    desk.intake.add_alerts(
        [alert_on("a", text="Вибори завтра"), alert_on("b", text="Coast storm", handle="some_handle")]
    )
    assert authors(desk, search=search) == found


def test_a_revision_replaces_the_text_in_the_index_too(desk):
    first = alert_on("a", text="regretted")
    desk.intake.add_alerts([first, alert_on("a", text=None, revision=2), first])
    assert (authors(desk), authors(desk, search="regretted")) == (["a"], [])


def test_a_flood_is_held_and_counted_but_stays_in_the_queue(desk):
    flood = [alert_on(f"a{n}") for n in range(10)]
    desk.intake.add_alerts([*flood, *flood, flood[0].revised(), alert_on("b", "Blue")])
    desk.intake.add_alerts([alert_on("earlier", age=timedelta(hours=1))])
    assert sorted(authors(desk, held=False)) == ["a0", "a1", "a2", "b", "earlier"]
    assert [(each.group, each.held) for each in desk.book.floods()] == [("Red", 7)]
    assert desk.book.statuses() == {"open": 12}


def test_undo_restores_what_stood_before_and_adds_to_the_trail(desk):
    desk.intake.add_alerts([alert_on("a"), alert_on("b")])
    a, b = Subject(None, "a", "Red"), Subject(None, "b", "Red")
    desk.decide("first", "confirm", [a], "Outside evidence")
    batch = desk.decide("second", "dismiss", [a, b], "Wrong group")
    assert desk.book.statuses() == {"dismissed": 2}
    desk.undo("first", batch)
    assert (authors(desk, statuses=("confirmed",)), authors(desk, statuses=("open",))) == (["a"], ["b"])
    assert [entry.action for entry in desk.book.trail()] == ["undo", "undo", "dismiss", "dismiss", "confirm"]
    with pytest.raises(ConsoleError, match="already undone"):
        desk.undo("first", batch)


def test_cases_expire_and_their_decisions_do_not(desk):
    desk.intake.add_alerts([alert_on("ancient", age=timedelta(days=31)), alert_on("a", age=timedelta(days=2))])
    assert authors(desk) == ["a"]
    desk.decide("first", "confirm", [Subject(None, "a", "Red")], "Outside evidence")
    desk.retention_days = 1
    desk.tidy()
    assert authors(desk) == authors(desk, search="post") == []
    desk.intake.add_alerts([alert_on("a")])
    assert desk.book.case(case_of("a")).status == "confirmed"


def test_an_expiry_opens_no_case_and_leaves_a_newer_one_alone(desk):
    old = [alert_on(author, age=timedelta(days=days)) for author, days in [("a", 31), ("b", 7), ("c", 7), ("d", 7)]]
    desk.intake.add_alerts([*old[:3], alert_on("b")])
    desk.intake.add_alerts([alert.revised(handle=None, evidence=[]) for alert in old])
    assert authors(desk) == authors(desk, search="post") == ["b"]
    assert desk.book.trail() == desk.book.floods() == []


def test_an_erasure_wins_in_any_order_of_arrival():
    note = new_entry("1", "first", "note", Subject("x", "a", "Red"), note="private")
    erasure = new_entry("2", "first", "erase", Subject("x", fingerprint("a")))
    for order in itertools.permutations([note, erasure, alert_on("a", platform="x"), alert_on("a", platform="y")]):
        with closing(Casebook()) as book:
            intake = Intake(book)
            for record in order:
                (intake.add_entries if record in (note, erasure) else intake.add_alerts)([record])
            assert [case.platform for case in book.cases(Selection())] == ["y"]
            assert book.trail() == [erasure]
            intake.add_alerts([alert_on("a", platform="x", age=NOW - erasure.at - timedelta(seconds=1))])
            assert book.count(Selection()) == 2, "new posts start afresh"


def test_a_ruling_lost_in_a_crash_is_sent_again(desk, runner):
    runner.store("test", Batch(posts_by("suspect", "outrage", 30)))
    desk.catch_up()
    (case,) = desk.book.cases(Selection())
    dismissal = new_entry("1", "first", "dismiss", case.subject, reason="Wrong group")
    desk.backend.record([dismissal, new_entry("2", "first", "watch", Subject(None, "another"))])
    desk.catch_up()
    assert not desk.book.case(case.id).retracted
    desk.tidy()
    desk.catch_up()
    assert desk.book.case(case.id).retracted


def test_only_decisions_that_say_what_an_author_is_become_labels(desk):
    decisions = [
        ("a", "Red", "confirm", "Outside evidence"),
        ("a", "Blue", "dismiss", "Ordinary person"),
        ("b", "Red", "dismiss", "Satire or quotation"),
        ("c", "Red", "dismiss", "Not enough evidence"),
    ]
    desk.intake.add_alerts([alert_on("undecided")])
    for author, group, action, reason in decisions:
        desk.intake.add_alerts([alert_on(author, group)])
        desk.decide("first", action, [Subject(None, author, group)], reason)
    rows = map(orjson.loads, labelled_lines(desk.book))
    assert [(row["author"], row["label"]) for row in rows] == [("a", "Red"), ("b", "ordinary")]


def test_a_newer_format_is_refused_with_advice():
    with pytest.raises(ConsoleError, match="Upgrade"):
        decode_entry(b'{"format": 2}')
