"""Rebuilds the bundled word vectors and tone model: python -m benchmarks.portrait.rebuild [vectors] [tone]

Needs the `large` extra, `pip install vaderSentiment` and the training splits of TweetEval and BRIGHTER.
"""

import sys
from collections import Counter
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import softmax
from sklearn.decomposition import PCA
from sklearn.metrics import precision_recall_curve
from sklearn.model_selection import KFold
from sklearn.svm import LinearSVC
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from trollwatch.models.language import corpus
from trollwatch.models.language.compressed import save_compressed
from trollwatch.models.language.vectors import BUNDLED_VECTORS, LemmaVectors, bundled_vectors, unit
from trollwatch.models.language.words import LANGUAGES, analyse, frequencies, is_cyrillic
from trollwatch.models.tone.features import SHARED_BLOCKS, features
from trollwatch.models.tone.lexicon import EMOTIONS
from trollwatch.models.tone.model import BUNDLED_TONE, POLARITIES, WEIGHT_STEP, Head, ToneModel

from ..data import read
from .cached_encoder import CachedEncoder

LEMMAS_PER_LANGUAGE = 17_000
DIMENSIONS = 128
# One step is about a third of a coordinate's spread: coarse enough to compress well, too fine to change a neighbour.
STEP = 1 / 32
# Tweets on unseen subjects are called negative too rarely. Chosen on `val` and the oldest training tweets.
NEGATIVE_LEAN = 0.1
TWEET_WEIGHT_IN_CYRILLIC = 0.1


class Examples(NamedTuple):
    features: Any  # the blocks side by side, then one column for each language
    languages: np.ndarray
    polarity: np.ndarray  # -1 where unknown
    emotions: np.ndarray


def common_lemmas(language: str) -> list[str]:
    totals: Counter[str] = Counter()
    for form, share in frequencies(language).items():
        strayed = language == "uk" and frequencies("ru").get(form, 0) > 5 * share
        if len(form) > 1 and form.replace("'", "").isalpha() and is_cyrillic(form[0]) == (language != "en"):
            totals[analyse(form, language).lemma] += 0 if strayed else share
    return [lemma for lemma, total in totals.most_common(LEMMAS_PER_LANGUAGE) if total]


def distil(lemmas: dict[str, list[str]], encoder: CachedEncoder) -> LemmaVectors:
    """`lemmas` are listed by language. Each language's mean is removed, so that only meaning is left."""
    encoded = [encoder.encode(each) for each in lemmas.values()]
    reduced = PCA(DIMENSIONS, svd_solver="covariance_eigh").fit_transform(np.vstack([x - x.mean(0) for x in encoded]))
    listed, first = np.unique([lemma for each in lemmas.values() for lemma in each], return_index=True)
    return LemmaVectors(listed.tolist(), np.round(unit(reduced[first]) / STEP).astype(np.int8))


def valences() -> dict[str, float]:
    """VADER's ratings, and for each Cyrillic lemma those of its nearest English words."""
    vader, vectors = SentimentIntensityAnalyzer(), bundled_vectors()
    rated = {word.lower(): rating / 3 for word, rating in vader.lexicon.items()}
    rated |= {sign: vader.polarity_scores(name)["compound"] for sign, name in vader.emojis.items() if len(sign) == 1}
    english, cyrillic = ([word for word in vectors.lemmas if word.isascii() == wanted] for wanted in (True, False))
    ratings, known = np.array([rated.get(word, 0) for word in english]), vectors.of(english)
    for start in range(0, len(cyrillic), 2_000):
        words = cyrillic[start : start + 2_000]
        likeness = vectors.of(words) @ known.T
        nearest = np.argpartition(-likeness, 8, axis=1)[:, :8]
        inferred = (softmax(15 * np.take_along_axis(likeness, nearest, 1), axis=1) * ratings[nearest]).sum(1)
        rated |= {word: value for word, value in zip(words, inferred.tolist(), strict=True) if abs(value) > 0.25}
    return {word: round(value, 2) for word, value in rated.items() if value}


def polarity_of(row: dict[str, Any]) -> int:
    """BRIGHTER has no polarity: joy stands for positive, and any other emotion but surprise for negative."""
    if "label" in row:
        return POLARITIES.index(row["label"])
    felt = set(row["emotions"])
    signs = {2 if emotion == "joy" else 0 for emotion in felt - {"surprise"}}
    return 1 if not felt else signs.pop() if len(signs) == 1 else -1


def examples(rated: dict[str, float]) -> tuple[Examples, dict[str, slice]]:
    sets = {"en": "tweeteval.train_rebuilt", "ru": "brighter_ru.train", "uk": "brighter_uk.train"}
    rows = [row | {"language": language} for language, name in sets.items() for row in read(f"tone/{name}")]
    blocks = features(corpus.read([row["text"] for row in rows]), rated)
    products = [sparse.csr_matrix(block.counts @ block.meanings) for block in blocks.values()]
    edges = np.cumsum([0, *(product.shape[1] for product in products)])
    languages = np.array([row["language"] for row in rows])
    matrix = sparse.hstack([*products, sparse.csr_matrix(languages[:, None] == LANGUAGES)], format="csr")
    emotions = np.array([[emotion in row.get("emotions", ()) for emotion in EMOTIONS] for row in rows])
    columns = {name: slice(edges[i], edges[i + 1]) for i, name in enumerate(blocks)}
    return Examples(matrix, languages, np.array([polarity_of(row) for row in rows]), emotions), columns


def fit(x: Any, y: np.ndarray, cost: float, weights: np.ndarray | None = None) -> np.ndarray:
    """Weights, a column for each class. The language columns act as the intercept."""
    return LinearSVC(C=cost, dual=True, tol=0.1, fit_intercept=False, random_state=0).fit(x, y, weights).coef_.T


def fit_polarity(data: Examples, weights: np.ndarray, cost: float) -> np.ndarray:
    used = (weights > 0) & (data.polarity >= 0)
    for language in LANGUAGES:
        own = used & (data.languages == language)
        weights[own] *= own.sum() / 3 / np.bincount(data.polarity[own])[data.polarity[own]]
    return fit(data.features[used], data.polarity[used], cost, weights[used])


def fit_emotions(data: Examples, columns: np.ndarray) -> np.ndarray:
    """Each language's threshold is the one with the best F1 out of fold. English, unlabelled, gets the stricter."""
    labelled = data.languages != "en"
    x, languages = data.features[labelled] @ sparse.diags(columns), data.languages[labelled]
    heads = []
    for y in data.emotions[labelled].T:
        margins = np.zeros(len(y))
        for train, held in KFold(5, shuffle=True, random_state=0).split(y):
            margins[held] = x[held] @ fit(x[train], y[train], 0.1)[:, 0]
        weights = fit(x, y, 0.1)[:, 0]
        for column, language in ((-2, "ru"), (-1, "uk")):
            precision, recall, thresholds = precision_recall_curve(
                y[languages == language], margins[languages == language]
            )
            weights[column] -= thresholds[np.argmax(precision * recall / (precision + recall + 1e-9))]
        weights[-3] = weights[-2:].min()
        heads.append(weights)
    return np.column_stack(heads)


def train_tone() -> ToneModel:
    rated = valences()
    data, columns = examples(rated)
    english, everything = data.languages == "en", np.ones(data.features.shape[1])
    shared = everything.copy()
    for name in columns.keys() - SHARED_BLOCKS:
        shared[columns[name]] = 0
    latin = np.hstack([fit_polarity(data, 1.0 * english, 0.03), fit_emotions(data, shared)])
    latin[-3, 0] += NEGATIVE_LEAN
    weights = np.where(english, TWEET_WEIGHT_IN_CYRILLIC, 1)
    cyrillic = np.hstack([fit_polarity(data, weights, 0.1), fit_emotions(data, everything)])

    def head(fitted: np.ndarray, *languages: str) -> Head:
        steps = {name: np.round(fitted[rows] / WEIGHT_STEP).astype(np.int16) for name, rows in columns.items()}
        return Head(steps, {language: fitted[LANGUAGES.index(language) - 3] for language in languages})

    return ToneModel(rated, [head(latin, "en"), head(cyrillic, "ru", "uk")])


if __name__ == "__main__":
    wanted = sys.argv[1:] or ["vectors", "tone"]
    if "vectors" in wanted:
        print("Encoding about 50,000 lemmas (three minutes)", file=sys.stderr)
        save_compressed(distil({each: common_lemmas(each) for each in LANGUAGES}, CachedEncoder()), BUNDLED_VECTORS)
    if "tone" in wanted:
        print("Fitting the tone model (half a minute)", file=sys.stderr)
        save_compressed(train_tone(), BUNDLED_TONE)
