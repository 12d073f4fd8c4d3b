"""Targets against SemEval's aspect terms, by exact match of each mention: python -m benchmarks.portrait.targets"""

from collections import Counter
from itertools import pairwise

from trollwatch.models.language import corpus
from trollwatch.models.terms.phrases import find_phrases
from trollwatch.models.terms.targets import find_targets
from trollwatch.models.terms.weights import expected_counts

from ..data import read


def score(rows: list[dict], texts: corpus.Corpus) -> str:
    phrases = find_phrases(texts)
    targets = find_targets(phrases, expected_counts(phrases))
    # SemEval marks the aspects of a product, never its name.
    common = [phrases.terms[term].kind != "name" for term in phrases.term_of[targets.mentions]]
    said = Counter(
        (int(texts.text_of[start]), *(texts.spellings[token] for token in texts.tokens[start:end]))
        for start, end in {tuple(span) for span in targets.spans()[common]}
    )
    aspects = [(number, aspect["term"]) for number, row in enumerate(rows) for aspect in row["aspects"]]
    gold = corpus.read([term for _, term in aspects])
    truth = Counter(
        (number, *(gold.spellings[token] for token in gold.tokens[start:end]))
        for (number, _), (start, end) in zip(aspects, pairwise(gold.bounds), strict=True)
    )
    right, total = (said & truth).total(), said.total() + truth.total()
    return f"F1 {2 * right / total:.3f}, precision {right / said.total():.3f}, recall {right / truth.total():.3f}"


if __name__ == "__main__":
    russian = read("aspects/absa16_ru.train")
    for name, rows in {
        "Russian restaurants, first half (for tuning)": russian[: len(russian) // 2],
        "Russian restaurants, second half": russian[len(russian) // 2 :],
        "restaurants": read("aspects/absa14_restaurants.test"),
        "laptops": read("aspects/absa14_laptops.test"),
    }.items():
        print(f"{name}: {score(rows, corpus.read([row['text'] for row in rows]))}")
