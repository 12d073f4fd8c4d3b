import time
from contextlib import closing
from xml.etree import ElementTree

import orjson
from delivery import standins
from delivery.samples import HOSTILE, alert, erasure_of, expiry_of, retraction_of, without_text

from trollwatch.stream.delivery.alertmanager import AlertmanagerOutbox
from trollwatch.stream.delivery.chat import HOUR, SUMMARY_EVERY
from trollwatch.stream.delivery.drill import raise_test_alert
from trollwatch.stream.delivery.ledger import Ledger
from trollwatch.stream.delivery.receivers import Alertmanager

HOSTILE_ALERT = alert("a", HOSTILE + "&" * 99_000, **dict.fromkeys(["handle", "platform", "group"], HOSTILE * 20))


def test_people_hear_of_an_alert_its_retraction_and_its_return_and_nothing_else(rounds, chat):
    first = alert("a")
    deleted = without_text(first)
    deleted_again = deleted.revised()
    history = [first, deleted, retraction_of(deleted), deleted_again, retraction_of(deleted_again)]
    rounds.start(chat.fields())
    for record in history[:3] * 2:
        rounds.send(record)
    rounds.send(*history[3:])
    rounds.start(chat.fields())
    rounds.send(deleted_again.revised())
    assert ["retracted" in message for message in chat.accepted] == [False, True, False]
    assert "handle-a on bluesky resembles RightTroll: risk 0.900 after 12 posts" in chat.accepted[0]
    assert ["the words of a post" in message for message in chat.accepted] == [True, False, False]


def test_an_alert_erased_while_it_waits_is_never_mentioned(rounds, chat):
    chat.refusals += [(503, {}, b"")] * 2
    rounds.start(chat.fields())
    rounds.send(erased := alert("a"))
    rounds.send(*erasure_of(erased), patience=100)
    assert not chat.accepted and rounds.courier.waiting == 0


def test_nobody_hears_of_an_expiry(rounds, chat):
    standing, dismissed, unseen = map(alert, "abc")
    rounds.start(chat.fields())
    rounds.send(standing, dismissed)
    rounds.send(retraction_of(dismissed))
    rounds.send(*map(expiry_of, [standing, dismissed, unseen]))
    rounds.start(chat.fields())
    rounds.send(retraction_of(expiry_of(dismissed)))
    assert ["retracted" in message for message in chat.accepted] == [False, False, True]


def test_an_expiry_does_not_cancel_a_retraction_that_waits(rounds, chat):
    rounds.start(chat.fields())
    rounds.send(dismissed := alert("a"))
    rounds.send(retraction_of(dismissed), expiry_of(dismissed))
    assert ["retracted" in message for message in chat.accepted] == [False, True]


def test_the_retraction_after_an_erasure_names_nobody(rounds, chat):
    rounds.start(chat.fields(), quote=False)
    rounds.send(erased := alert("a"))
    rounds.send(*erasure_of(erased))
    announcement, retraction = chat.accepted
    assert "words of a post" not in announcement
    assert "retracted" in retraction and "author-a" not in retraction and "handle-a" not in retraction


def test_an_expired_campaign_is_no_news(rounds, chat):
    rounds.start(chat.fields())
    rounds.send(alert("c", kind="campaign", revision=2, evidence=[]))
    assert not chat.requests


def test_a_campaign_is_announced_again_when_it_has_doubled(rounds, chat):
    rounds.start(chat.fields())
    for revision, size in enumerate([3, 4, 5, 6, 11], 1):
        rounds.send(alert("c", kind="campaign", revision=revision, members=list(map(str, range(size)))))
    assert [message.split("\n")[1].split()[0] for message in chat.accepted] == ["3", "6"]


def test_a_flood_is_capped_and_every_held_alert_is_counted_once(rounds, chat):
    flood = [alert(f"n{n}", risk=n / 100, group="LeftTroll" if n < 10 else "RightTroll") for n in range(50)]
    rounds.start(chat.fields(), per_hour=3)
    rounds.send(*flood)
    assert all(f"handle-n{49 - place} " in chat.accepted[place] for place in range(3)), "the riskiest go first"
    assert "47 more alerts held" in chat.accepted[3] and "RightTroll: 37, LeftTroll: 10" in chat.accepted[3]

    rounds.send(alert("later"), without_text(flood[0]), retraction_of(flood[1]))
    rounds.start(chat.fields(), per_hour=3)
    rounds.send(alert("after-restart"))
    assert len(chat.accepted) == 4
    rounds.now += SUMMARY_EVERY
    rounds.send(retraction_of(flood[49]))
    raise_test_alert(rounds.folder)
    rounds.send()
    rounds.now += HOUR
    rounds.send(alert("calm"))
    retraction, summary, test, calm = chat.accepted[4:]
    assert "retracted" in retraction and "2 more alerts" in summary and "TEST" in test and "handle-calm" in calm


def test_slack_gets_strangers_words_only_as_escaped_plain_text(rounds, serve):
    slack = serve(standins.Slack)
    rounds.start(slack.fields())
    rounds.send(HOSTILE_ALERT)
    message = orjson.loads(slack.requests[0][1])
    title, *others = [block["text"] for block in message["blocks"] if "text" in block]
    assert slack.accepted and "channel" not in message["text"] and title["text"].count("<") == 1
    for text in others:
        assert text["type"] == "plain_text" and "&lt;!channel&gt;" in text["text"]
        assert not set("<>\n\u202e\x00") & set(text["text"])


def test_telegram_gets_strangers_words_only_as_code(rounds, serve):
    telegram = serve(standins.Telegram)
    rounds.start(telegram.fields())
    rounds.send(HOSTILE_ALERT)
    message = ElementTree.fromstring(f"<m>{orjson.loads(telegram.requests[0][1])['text']}</m>")
    assert telegram.accepted and [part.tag for part in message if "<script>" in part.text] == ["code", "pre"]
    assert message.find("a").get("href").startswith("https://console.example.org")


def test_telegram_is_left_alone_for_as_long_as_it_asks(rounds, serve):
    telegram = serve(standins.Telegram)
    telegram.refusals.append((429, {}, b'{"ok": false, "error_code": 429, "parameters": {"retry_after": 17}}'))
    rounds.start(telegram.fields())
    rounds.send(alert("a"), patience=16)
    assert len(telegram.requests) == 1
    rounds.send(patience=17)
    assert len(telegram.accepted) == 1


def test_alertmanager_is_given_no_markup_to_pass_on_to_a_chat(tmp_path):
    with closing(Ledger(tmp_path, "desk")) as ledger:
        outbox = AlertmanagerOutbox(Alertmanager(name="desk", url="https://example.org"), ledger, None)
        outbox.take([HOSTILE_ALERT], now := time.time())
        body = outbox.parcel(now, finishing=False).body.decode()
    assert "!channel" in body and not set("<>") & set(body)
