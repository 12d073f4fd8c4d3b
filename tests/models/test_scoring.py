import subprocess
import sys
import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from trollwatch.models import ABSTENTIONS
from trollwatch.models.alphabet import alphabet_for
from trollwatch.models.grams import LONGEST_WINDOW, cut_windows
from trollwatch.models.normalise import normalise, origins

POST = "BREAKING: the liberal media hides what Hillary did and President Trump exposes them all #MAGA"
PIECES = [
    "RT ",
    "@a",
    "@",
    "https://",
    "http:",
    "www.",
    '"',
    "\n>",
    " ",
    ".",
    "😀",
    "\u200b",
    "\ud800",
    "ﷺ",
    "the ",
    POST,
]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=8), max_size=25).map("".join)


def same(first, second):
    return all(np.array_equal(*pair) for pair in zip(first, second, strict=True))


@given(st.lists(texts, max_size=8))
def test_a_text_scores_the_same_in_any_batch(model, batch):
    whole = model.score([POST] * 125 + batch)
    assert np.isfinite(whole.features).all() and (np.abs(whole.scores) <= 100.001).all() and whole.fingerprint.all()
    for at, text in enumerate(batch, 125):
        assert same(model.score([text]), [column[at : at + 1] for column in whole])


def test_an_empty_batch_has_the_right_shapes(model):
    scored = model.score([])
    assert scored.features.shape == (0, 2 * model.width - 1) and scored.scores.shape == (0, len(model.groups))


@pytest.mark.parametrize(
    "dressed",
    [
        f"🔥 {POST} 🇺🇸👨‍👩‍👧 ❤️ ‼️",
        f"@someone @a.bsky.social @b@example.org {POST} https://example.org/a?b=c www.example.org",
        "\u200b".join(POST) + "\ufeff\u202e\xad",
        POST.translate(str.maketrans("aeopcxyABEHKMPT", "аеорсхуАВЕНКМРТ")),
        POST.replace("media", "𝐦𝐞𝐝𝐢𝐚").replace("liberal", "ｌｉｂｅｒａｌ"),
        POST.replace(" ", " \n\xa0"),
        f"{POST} “these many words were written by somebody else entirely”",
        f"> what another person wrote\n{POST}",
        f"{POST} RT @other: what another person wrote",
    ],
)
def test_dressing_moves_nothing(model, dressed):
    assert same(model.score([dressed]), model.score([POST]))


def test_an_escaped_ampersand_reads_as_one(model):
    assert same(model.score([f"Law &amp; order. {POST}"]), model.score([f"Law & order. {POST}"]))


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (POST, ""),
        (f"ART @museum {POST}", ""),
        ("ok 😀 @someone https://example.org/long/address", "too_short"),
        (f'"{POST}"', "too_short"),
        (f"RT @someone: {POST}", "repost"),
        (f" R\u200bT @someone {POST}", "repost"),
        ("Сьогодні ми з друзями ходили до парку, а потім довго пили чай", "language"),
        ("Сегодня мы с друзьями ходили в парк, а потом долго пили чай", "language"),
        ("Hoy fuimos al parque con unos amigos y después tomamos un café", "language"),
        ("Heute waren wir mit Freunden im Park und haben danach Kaffee getrunken", "language"),
        ("Nous sommes allés au parc avec des amis avant de prendre un café", "language"),
        ("今日は友達と公園に行って、そのあとお茶を飲みました。", "language"),
        ("დღეს მეგობრებთან ერთად პარკში წავედით", "language"),
    ],
)
def test_abstention(model, text, reason):
    assert ABSTENTIONS[model.score([text]).abstention[0]] == reason


@given(st.integers(1, 2_000), st.booleans())
def test_windows_cover_a_post(length, as_in_papers):
    _, starts, ends, parts = cut_windows(np.array([0, length]), np.zeros(1, np.uint8), as_in_papers).T
    assert starts[0] == 0 and (starts[1:] == ends[:-1]).all() and (parts == len(starts)).all()
    assert ((ends - starts)[:-1] == 100).all() and 0 < ends[-1] - starts[-1] < LONGEST_WINDOW
    assert ends[-1] == (length // 100 * 100 if as_in_papers and length > 100 else length)


def test_a_post_takes_the_label_of_most_of_its_windows(model):
    loud = (POST + " #tcot ")[:99] + " "
    quiet = "had a lovely walk with the dog this morning and now I am going to have a cup of tea in the garden x".ljust(
        100
    )
    one, other, mostly_loud, mostly_quiet = model.score([loud, quiet, loud * 2 + quiet, loud + quiet * 2]).label
    assert (mostly_loud, mostly_quiet) == (one, other) == (model.groups.index("RightTroll"), -1)


@given(texts)
def test_spans_are_ordered_stretches_of_the_original(model, text):
    assert len(origins([text], model.post_level.alphabet)) == normalise([text], model.post_level.alphabet).bounds[1]
    edges = [edge for span in model.spans([text], [0])[0] for edge in span]
    assert edges == sorted(set(edges)) and all(0 <= edge <= len(text) for edge in edges)


@given(st.lists(texts, max_size=5))
def test_spans_are_the_same_in_any_batch(model, batch):
    groups = [number % len(model.groups) for number in range(len(batch))]
    assert model.spans(batch, groups) == [model.spans([t], [g])[0] for t, g in zip(batch, groups, strict=True)]


def test_decomposed_letters_read_as_composed_ones_and_keep_their_offsets():
    alphabet, text = alphabet_for(["українська мова"]), "Київ і його її край, ёж"
    decomposed = unicodedata.normalize("NFD", text)
    assert normalise([decomposed], alphabet).characters[:23].tolist() == normalise([text], alphabet).characters.tolist()
    assert origins([decomposed], alphabet)[-1] == len(decomposed) - 1


def test_removing_the_spans_lowers_the_score(model):
    text = "😀 @friend so I was walking home from work and then #MAGA President Trump came on the radio"
    group = model.groups.index("RightTroll")
    (spans,) = model.spans([text], [group])
    rest = "".join(letter for at, letter in enumerate(text) if not any(start <= at < end for start, end in spans))
    before, after = model.score([text, rest]).scores[:, group]
    assert "walking home" in rest and "Trump" not in rest and after < before


@given(st.lists(st.integers(0, 3), min_size=1, max_size=40), st.integers(0, 40))
def test_evidence_is_the_same_whatever_the_batches(model, slots, cut):
    slots = np.array(slots)
    counted = np.array([(slots[: at + 1] == slot).sum() for at, slot in enumerate(slots)])
    features = np.random.default_rng(0).normal(size=(len(slots), 2 * model.width - 1)).astype(np.float32)
    features[:, model.width - 1] = np.arange(len(slots)) % 3  # trails of one hashtag or none
    whole = model.accumulate(np.zeros((4, model.width), np.float32), slots, counted, features)
    stale = np.full((4, model.width + 3), 7, np.float32)
    parts = [model.accumulate(stale, slots[at], counted[at], features[at]) for at in (slice(cut), slice(cut, None))]
    assert np.array_equal(np.vstack(parts), whole) and (stale[:, model.width :] == 7).all()
    risk, group = model.judge(whole, counted)
    assert ((risk > 0) & (risk < 1)).all() and same(model.judge(whole[-1:], counted[-1:]), (risk[-1:], group[-1:]))


def test_a_slot_outside_the_table_is_refused(model):
    row = np.zeros((1, model.width), np.float32)
    with pytest.raises(IndexError):
        model.accumulate(row, np.array([1]), np.array([1]), row)


def test_importing_the_package_loads_no_training_code():
    heavy = "sklearn", "scipy.stats", "jinja2", "wordfreq", "trollwatch.models.training"
    check = f"import sys, trollwatch.models; assert not sys.modules.keys() & {heavy}"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0
