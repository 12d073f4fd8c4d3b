"""Records of the posts topic: posts, control records and campaign messages."""

from functools import cache
from itertools import count
from types import SimpleNamespace

import msgspec
import numpy as np

from trollwatch.connectors.broker.wire import CONTROL_HEADER, pack, unpack
from trollwatch.stream.alerts import encode
from trollwatch.stream.bundles import model_finder
from trollwatch.stream.campaigns.marks import MARK, REPOST
from trollwatch.stream.campaigns.messages import HEADERS, Deleted, Erased, Marks, Message, encode_message
from trollwatch.stream.controls import Ask, Configure, Erase, Rule, Ruling, Settings, Tick
from trollwatch.stream.core import Core
from trollwatch.stream.log import read_log
from trollwatch.stream.state import State

from ..rings import ring
from ..traffic import bundled, posts_by
from .mutation import Target, as_json, changed, mutate_json, mutate_text

_START = 1_600_000_000
_models = model_finder(lambda _: None, SimpleNamespace(model=bundled()))


def _core(partition):
    return Core(State(Settings(bundled().id, campaigns=True)), _models, partition, 2)


def _read(core, value, headers, seconds):
    """Also encodes all that a worker would send."""
    effects = read_log(
        core, [SimpleNamespace(offset=1, timestamp=(_START + seconds) * 1000, value=value, headers=headers)]
    )
    encode([effects.alerts, effects.replies, effects.dead_letters, effects.forwards])
    return effects


@cache
def _history():
    """The first of two partitions once it has a suspect and a campaign, and the messages that led there."""
    cores, sent = [_core(0), _core(1)], []
    posts = ring("abcd") + posts_by("a", "outrage", 12) + posts_by("c", "outrage", 12)
    waiting = [(to, record, []) for to, record in pack(posts, 2)]
    for seconds in range(0, 40, 2):
        arrived, waiting = [*waiting, *((to, encode(Tick()), [CONTROL_HEADER]) for to in (0, 1))], []
        for to, value, headers in arrived:
            waiting += [(*message, HEADERS) for message in _read(cores[to], value, headers, seconds).messages]
        sent += [msgspec.msgpack.decode(message)["body"] for _, message, _ in waiting]
    assert cores[0].state.campaigns.linker.campaigns and cores[0].state.dossiers
    return cores[0].state.checkpoint(whole=True), sent


def _survive(value, headers):
    """A record must also leave a state that can be stored, restored and taken further."""
    core, restored = _core(0), _core(0)
    core.state.restore(_history()[0])
    effects = _read(core, value, headers, 50)
    restored.state.restore(core.state.checkpoint(whole=True))
    for seconds, later in zip(count(60, 10), [Tick(), Ask("a"), Ask("c"), Erase("b")]):
        assert not _read(restored, encode(later), [CONTROL_HEADER], seconds).dead_letters
    # The other partition catches up, so that waiting marks are matched.
    caught_up = Message(1, (_START // 2 + 99) << 24, Marks(b"", _START // 2 + 99, _START // 2 + 99))
    assert not _read(restored, encode_message(caught_up), HEADERS, 200).dead_letters
    restored.state.checkpoint(whole=False)
    return effects


def _posts():
    post = {"id": "1", "author": "a", "text": "Some words to read", "op": "create", "platform": "x", "feed": "live:x"}
    post |= {"sequence": 1, "created_at": "2020-01-01T00:00:00Z", "links": ["https://a.example"], "repost_of": "2"}
    strong = [msgspec.to_builtins(each) for name in "ac" for each in posts_by(name, "outrage", 1, 20, handle="h")]
    return as_json(post, [post, post | {"author": "c", "sequence": 2}], [post | each for each in strong], strong)


def _check_posts(value):
    effects, posts = _survive(value, []), unpack(value, [])
    assert effects.posts.total() + len(effects.forwards) == len(posts)
    if not effects.dead_letters:
        assert len(posts) == (
            len(msgspec.json.decode(value, type=list[msgspec.Raw])) if value.strip()[:1] == b"[" else 1
        )


def _controls():
    ruling = Rule("a", None, Ruling(dismissed=bundled().groups, watched=True))
    return list(map(encode, [Configure(Settings(bundled().id)), Tick(), Ask("a", "x", "r"), ruling, Erase("c")]))


def _messages():
    """The fullest of each kind."""
    fresh = np.zeros(4, MARK)  # marks that match each other, unlike those that were heard already
    fresh["author"], fresh["post"], fresh["kind"] = [1, 2, 1, 2], range(4), REPOST
    member = next(iter(_member_keys()))
    bodies = [*sorted(_history()[1], key=lambda body: len(str(body))), Deleted(member, 1), Erased(member)]
    matching = Marks(fresh.tobytes(), _START // 2 + 30, _START // 2 + 30)
    kinds = {body["type"] if isinstance(body, dict) else type(body): body for body in bodies}
    return [encode_message(Message(1, (_START // 2 + 30) << 24, body)) for body in [*kinds.values(), matching]]


def _member_keys():
    (state := _core(0).state).restore(_history()[0])
    return state.campaigns.linker.campaign_of


def _mutate_message(data, chance):
    try:
        message = msgspec.msgpack.decode(data)
        if (rows := message["body"].get("rows")) and chance.random() < 0.7:
            return encode_message(message | {"body": message["body"] | {"rows": changed(rows, chance)}})
        whole = chance.random() < 0.1
        return encode_message(
            changed(message, chance) if whole else message | {"body": changed(message["body"], chance)}
        )
    except (ValueError, TypeError, AttributeError, LookupError, OverflowError, RecursionError):
        return mutate_text(data, chance)


TARGETS = {
    "posts": Target(_posts, mutate_json, _check_posts),
    "controls": Target(_controls, mutate_json, lambda value: _survive(value, [CONTROL_HEADER])),
    "campaign-messages": Target(_messages, _mutate_message, lambda value: _survive(value, HEADERS)),
}
