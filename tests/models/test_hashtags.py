import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from trollwatch.models.author_level import run_through
from trollwatch.models.grams import key_buffer, list_grams, list_touching, place_buffer
from trollwatch.models.hashtags import find_hashtags
from trollwatch.models.normalise import normalise

WORDS = "We all watched the whole thing at home"


def evidence_of_last(model, *texts):
    """What the last post adds to its author's sums."""
    running = run_through(np.arange(1, len(texts) + 1), model.score(list(texts)).features, fade=0)
    return running[-1, :-1]


@pytest.mark.parametrize(
    ("earlier", "counts"),
    [
        (["#MAGA"], False),
        (["#maga #news", "", "#local"], False),
        (["#MAGA", "#one #MAGA", "#two #MAGA", "#three"], False),
        (["#MAGA", "#one", "#two", "#three"], True),
        (["#news"], True),
        (["MAGA #"], True),
    ],
)
def test_a_hashtag_counts_unless_it_is_among_the_authors_latest(model, earlier, counts):
    post = f"{WORDS} #MAGA"
    added = evidence_of_last(model, *(f"Here is another one {tags}" for tags in earlier), post)
    assert np.array_equal(added, evidence_of_last(model, post)) == counts


def test_a_repeated_hashtag_leaves_the_evidence_of_the_words(model):
    troll, plain = (evidence_of_last(model, *[f"{WORDS} {tag}"] * 2) for tag in ("#WakeUpAmerica", "#SundayLunches"))
    assert troll.any() and np.array_equal(troll, plain)


def test_a_post_without_hashtags_has_one_reading(model):
    features = model.score([WORDS, "and so on " * 40]).features
    assert np.array_equal(features[:, : model.width - 1], features[:, model.width :])


def test_a_hashtag_across_two_windows_is_left_out_of_both(model):
    troll, plain = (
        model.score([f"{'so we went ' * 8}home now {tag} {WORDS} {WORDS}"]).features[0, model.width :]
        for tag in ("#WakeUpAmerica", "#SundayLunches")
    )
    assert troll.any() and np.array_equal(troll, plain)


@given(st.lists(st.sampled_from(["#", "#ab", "#a_1", "c", "word", " ", "!", "_"]), max_size=25), st.integers(1, 127))
def test_the_grams_that_touch_a_hashtag_are_those_whose_places_overlap_it(model, pieces, kinds):
    characters, bounds, _, _ = normalise(["".join(pieces)], model.post_level.alphabet)
    hashtags, _ = find_hashtags(characters, bounds)
    text, keys, touching, places = characters[: bounds[1]], key_buffer(), key_buffer(), place_buffer()
    _, marked = list_touching(text, kinds, keys, places, hashtags, 0, touching)
    starts, ends = places[:, : list_grams(text, kinds, keys, places)]
    overlaps = ((starts < hashtags[:, 1:]) & (ends > hashtags[:, :1])).any(axis=0)
    assert np.array_equal(touching[:marked], keys[: len(starts)][overlaps])
