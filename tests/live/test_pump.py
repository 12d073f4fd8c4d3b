import threading
from itertools import count

import pytest
from live.watching import DiskFull

from trollwatch.connectors.post import Post
from trollwatch.connectors.pump import pump
from trollwatch.connectors.source import Batch, SourceError, SourceHealth


class Scripted:
    def __init__(self, name, batches):
        self.name, self.batches, self.health = name, batches, SourceHealth()


def up_to_three(position):
    for number in range(int(position or 0) + 1, 4):
        yield Batch([Post(str(number), "a", str(number))], str(number))


def test_each_source_runs_from_its_position_to_its_end(sink):
    sink.positions["b"] = "2"
    pump([Scripted("a", up_to_three), Scripted("b", up_to_three)], sink, threading.Event())
    assert (sorted(sink.texts), sink.positions) == (["1", "2", "3", "3"], {"a": "3", "b": "3"})


def test_an_error_ends_the_pump_and_the_other_sources(sink):
    ended = threading.Event()

    def endless(_):
        try:
            yield from (Batch([], str(number)) for number in count())
        finally:
            ended.set()

    def broken(_):
        raise SourceError("no token")

    with pytest.raises(SourceError):
        pump([Scripted("a", endless), Scripted("b", broken)], sink, threading.Event())
    at_return = dict(sink.positions)
    assert ended.wait(60) and sink.positions == at_return


def test_the_sinks_error_is_raised(sink):
    sink.full = True
    with pytest.raises(DiskFull):
        pump([Scripted("a", up_to_three)], sink, threading.Event())


def test_a_stop_does_not_wait_for_a_blocked_source_which_then_confirms_nothing(sink):
    stop, unblocked, ended, confirmed = threading.Event(), threading.Event(), threading.Event(), []

    def blocked(_):
        try:
            stop.set()
            unblocked.wait()
            yield Batch([Post("1", "a", "late")], "1")
            confirmed.append("1")
        finally:
            ended.set()

    pump([Scripted("a", blocked)], sink, stop)
    unblocked.set()
    assert ended.wait(60) and (sink.posts, confirmed) == ([], [])
