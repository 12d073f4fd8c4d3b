import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.states import evidence_of, new_core, restored
from support.traffic import traffic
from trollwatch.stream import checkpoints
from trollwatch.stream.authors import ROW
from trollwatch.stream.budget import DAY
from trollwatch.stream.checkpoints import Chain
from trollwatch.stream.effects import Effects
from trollwatch.stream.state import StateError

POSTS = traffic(9_000)
LOG = [POSTS[at : at + 300] for at in range(0, len(POSTS), 300)]


def advance(chain, to):
    for offset in range(chain.offset, min(to, len(LOG))):
        chain.core.take(LOG[offset], 20_000 * DAY + offset * 4 * DAY * (offset // 10), Effects())
        chain.offset = offset + 1
    return chain


@pytest.fixture(scope="module", autouse=True)
def small_pieces():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(checkpoints, "PIECE_BYTES", 9_000)
        yield


@settings(max_examples=30)
@given(st.randoms(use_true_random=True))
def test_rival_writers_torn_checkpoints_and_duplicates_never_spoil_the_state(chance):
    changelog, writers = [], [(Chain(new_core()), [])]
    while max(chain.offset for chain, _ in writers) < len(LOG):
        chain, unsent = chance.choice(writers)
        if chance.random() < 0.1:  # a takeover, while the former owners write on
            writers = [*writers[-2:], (restored(changelog), [])]
        elif unsent:
            for _ in range(chance.randint(1, len(unsent))):
                changelog += [unsent.pop(0)] * chance.choice([1, 1, 2])
        elif checkpoint := advance(chain, chain.offset + chance.randint(1, 3)).cut():
            unsent += checkpoint.pieces

    chain = restored(changelog)
    expected = advance(Chain(new_core()), chain.offset).core.state
    assert chain.offset > 0
    assert evidence_of(chain.core.state) == evidence_of(expected)
    assert (chain.core.state.dossiers, chain.core.state.header) == (expected.dossiers, expected.header)


def test_changes_stay_bounded_by_whole_checkpoints(monkeypatch):
    monkeypatch.setattr(checkpoints, "_SMALL_BASE_BYTES", 0)
    chain, kept, sizes = Chain(new_core()), [], []
    for offset in range(1, 60):
        chain.core.take(POSTS[offset * 40 :][:300], 20_000 * DAY, Effects())
        chain.offset = offset
        checkpoint = chain.cut()
        kept = checkpoint.pieces if checkpoint.whole else kept + checkpoint.pieces
        sizes.append(sum(map(len, kept)))
    assert max(sizes) <= 4 * len(chain.core.state.checkpoint(whole=True))
    assert evidence_of(restored(kept).core.state) == evidence_of(chain.core.state)


def test_an_author_takes_under_300_bytes():
    table = advance(Chain(new_core()), 1).core.state.authors
    assert ROW.itemsize + table.sums[0].nbytes + 1 + 16 < 300


def test_a_later_format_is_refused():
    piece = advance(Chain(new_core()), 1).cut().pieces[0]
    with pytest.raises(StateError, match="Upgrade"):
        restored([b"\xff" + piece[1:]])
