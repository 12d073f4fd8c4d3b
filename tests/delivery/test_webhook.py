import base64

import orjson
import pytest
from delivery.samples import HOSTILE, alert, erasure_of, expiry_of, retraction_of, store, without_text
from delivery.standins import PATH, SECRET
from standardwebhooks import Webhook, WebhookVerificationError
from structlog.testing import capture_logs

from trollwatch.stream.budget import DAY
from trollwatch.stream.delivery.drill import raise_test_alert

FAILURE = 500, {}, b""


def test_the_standard_library_verifies_either_secret_and_no_changed_body(rounds, hook):
    newer = "whsec_" + base64.b64encode(bytes(range(32))).decode()
    rounds.start(hook.fields(), secret=f"{newer} {SECRET}")
    rounds.send(alert("a.\r\nb", HOSTILE))
    ((headers, body),) = hook.requests
    event = Webhook(newer).verify(body, headers)
    assert hook.accepted == [event] and "." not in headers["webhook-id"]
    assert event["type"] == "alert.author" and event["data"]["evidence"][0]["text"] == HOSTILE
    with pytest.raises(WebhookVerificationError):
        Webhook(newer).verify(body.replace(b"0.9", b"0.1"), headers)


def test_every_revision_and_retraction_goes_once_whatever_is_replayed(rounds, hook):
    first = alert("a")
    history = [first, without_text(first), retraction_of(without_text(first))]
    rounds.start(hook.fields())
    for record in history * 2:
        rounds.send(record)
    rounds.start(hook.fields())
    for record in history:
        rounds.send(record)
    assert hook.records() == [(record.id, record.revision) for record in history]


def test_an_expiry_reaches_only_a_webhook_that_has_the_text(rounds, hook):
    store(rounds.folder, unsent := alert("unsent", age=2 * DAY), sent := alert("sent"))
    rounds.start(hook.fields())
    rounds.send()
    rounds.send(expiry_of(unsent), expiry_of(sent))
    assert hook.records() == [("sent", 1), ("sent", 2)]


def test_a_route_takes_its_groups_and_risks_with_their_retractions(rounds, hook):
    alerts = [alert("in", risk=0.95), alert("low", risk=0.5), alert("other", risk=0.99, group="LeftTroll")]
    rounds.start(hook.fields(), groups=["RightTroll"], min_risk=0.9)
    rounds.send(*alerts, *map(retraction_of, alerts))
    assert hook.records() == [("in", 1), (retraction_of(alerts[0]).id, 1)]
    rounds.start(hook.fields())
    rounds.send(without_text(alerts[1]))
    assert len(hook.accepted) == 2, "a wider route sent old alerts"


def test_a_new_receiver_gets_the_last_day_and_from_then_on_everything(rounds, hook):
    store(rounds.folder, alert("old", age=2 * DAY), alert("recent", age=DAY / 2))
    rounds.start(hook.fields())
    rounds.send()
    rounds.start(hook.fields())
    rounds.send(alert("late", age=2 * DAY))
    assert hook.records() == [("recent", 1), ("late", 1)]


def test_retries_keep_their_id_and_survive_a_restart(rounds, hook):
    hook.refusals += [FAILURE, (302, {"Location": hook.address}, b"")]
    rounds.start(hook.fields())
    rounds.send(alert("a"))
    assert not hook.accepted and rounds.courier.waiting == 1
    rounds.start(hook.fields())
    rounds.send()
    assert hook.records() == [("a", 1)]
    assert [headers["webhook-id"] for headers, _ in hook.requests] == ["a_1"] * 3


@pytest.mark.parametrize("restart", [False, True])
def test_a_waiting_notice_loses_text_that_is_deleted_or_erased(rounds, hook, restart):
    deleted, erased = alert("a", "soon deleted"), alert("b", "soon erased")
    hook.refusals += [FAILURE] * 2
    rounds.start(hook.fields())
    rounds.send(deleted, erased)
    kept = b"".join(path.read_bytes() for path in (rounds.folder / "delivery").iterdir())
    assert kept and b"soon" not in kept and b"author-" not in kept
    if restart:
        rounds.start(hook.fields())
    rounds.send(without_text(deleted), *erasure_of(erased), patience=10)
    assert len(hook.accepted) == 3 and b"soon" not in orjson.dumps(hook.accepted)


def test_a_refused_notice_holds_up_no_other(rounds, hook):
    hook.refusals.append((413, {}, b""))
    rounds.start(hook.fields())
    rounds.send(alert("big"), alert("small"))
    assert hook.records() == [("small", 1), ("big", 1)]


@pytest.mark.parametrize(("refusal", "quiet"), [((429, {"Retry-After": "100"}, b""), 99), ((410, {}, b""), DAY)])
def test_a_receiver_that_asks_for_quiet_gets_it(rounds, hook, refusal, quiet):
    hook.refusals.append(refusal)
    rounds.start(hook.fields())
    rounds.send(alert("a"))
    rounds.now += quiet
    rounds.send(alert("b"), patience=0)
    assert len(hook.requests) == 1 and rounds.courier.waiting == 2


def test_a_notice_is_given_up_after_three_days_and_the_log_holds_no_secret(rounds, hook):
    hook.refusals += [(500, {}, PATH.encode())] * 10
    with capture_logs() as logs:
        rounds.start(hook.fields())
        rounds.send(alert("a"))
        rounds.now += 3 * DAY + 1
        rounds.start(hook.fields())
        rounds.send()
    assert rounds.courier.waiting == 0 and logs[-1]["notices"] == 1
    assert "500" in logs[0]["reason"] and PATH not in str(logs) and SECRET not in str(logs)


def test_the_test_alert_passes_any_route_and_names_nobody(rounds, hook):
    rounds.start(hook.fields(), groups=["NewsFeed"], min_risk=1)
    raise_test_alert(rounds.folder)
    rounds.send()
    (event,) = hook.accepted
    assert event["type"] == "test" and event["data"]["author"] is None
    assert event["data"]["retracts"] == event["data"]["id"]
