import gzip

import numpy as np
import orjson
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import f1_score, recall_score

from trollwatch.models.language.corpus import read
from trollwatch.models.tone.lexicon import EMOTIONS
from trollwatch.models.tone.model import POLARITIES, tones_of

PIECES = ["good", "not", "very", "but", "жах", "не", "ужасно", "радий", ")", "(", "!", "😡", "#x", "@y", "\n", "US"]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=6), max_size=8).map(" ".join)


def tone(text):
    return tones_of([text]).each()[0]


def rows(data, name):
    return [orjson.loads(line) for line in gzip.decompress((data / f"tone/{name}.jsonl.gz").read_bytes()).splitlines()]


@pytest.mark.parametrize(
    ("text", "language", "polarity", "emotions"),
    [
        ("What a wonderful day, I am so happy!", "en", "positive", ["joy"]),
        ("I am scared and terrified of what comes next", "en", "negative", ["fear"]),
        ("The committee meets on Tuesday at noon.", "en", "neutral", []),
        ("Как же меня бесит этот идиот", "ru", "negative", ["anger"]),
        ("Мені дуже сумно і самотньо", "uk", "negative", ["sadness"]),
        ("Я така щаслива, дякую вам!", "uk", "positive", ["joy"]),
        ("Die Regierung verhandelt weiterhin über einen neuen gemeinsamen Haushalt", "other", None, []),
        ("https://example.org @someone", "en", "neutral", []),
    ],
)
def test_plain_cases(text, language, polarity, emotions):
    said = tone(text)
    assert (said.language, said.polarity, said.emotions) == (language, polarity, emotions)


@pytest.mark.parametrize(
    ("plain", "stronger", "negated"),
    [
        ("The plan is good", "The plan is very good", "The plan is not good"),
        ("Это хороший план", "Это очень хороший план", "Это не хороший план"),
        ("Це чудовий план", "Це дуже чудовий план", "Це не чудовий план"),
    ],
)
def test_intensifiers_strengthen_and_negation_undoes(plain, stronger, negated):
    assert tone(plain).polarity == tone(stronger).polarity == "positive" != tone(negated).polarity
    assert tone(stronger).strength > tone(plain).strength


@settings(max_examples=25)
@given(st.lists(TEXTS, max_size=4))
def test_a_text_is_judged_alike_whatever_its_neighbours(texts):
    together = tones_of(texts)
    assert all(0 <= each.strength <= 1 for each in together.each())
    for text, margins in zip(texts, together.margins, strict=True):
        np.testing.assert_allclose(tones_of([text]).margins[0], margins, atol=1e-4)


def test_a_summary_leaves_out_other_languages():
    texts = ["I love it", "I hate it", "I hate them", "Wir verhandeln weiterhin über einen neuen gemeinsamen Haushalt"]
    summary = tones_of(texts).summary()
    assert (summary.texts, summary.balance) == (3, pytest.approx(-1 / 3, abs=0.002))


def test_lemmas_in_three_languages():
    words = read(["The soldiers' tanks", "Новости о войне", "Обстріли Києва тривають"]).words
    assert {"soldier", "tank", "война", "обстріл", "київ"} <= {word.lemma for word in words}


def test_the_bundled_model_keeps_its_polarity_figure(data):
    tweets = rows(data, "tweeteval.val")
    said = [POLARITIES[each] for each in tones_of([row["text"] for row in tweets]).polarity]
    assert recall_score([row["label"] for row in tweets], said, average="macro") >= 0.68


@pytest.mark.parametrize(("language", "least"), [("uk", 0.5), ("ru", 0.8)])
def test_the_bundled_model_keeps_its_emotion_figures(data, language, least):
    posts = rows(data, f"brighter_{language}.dev")
    truth = [[emotion in row["emotions"] for emotion in EMOTIONS] for row in posts]
    assert f1_score(truth, tones_of([row["text"] for row in posts]).emotions, average="macro") >= least
