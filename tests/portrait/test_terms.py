import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from trollwatch.models import ModelError
from trollwatch.models.language.corpus import read
from trollwatch.models.terms import relations
from trollwatch.models.terms.concepts import NONE, join
from trollwatch.models.terms.glossary import load_glossaries
from trollwatch.models.terms.phrases import find_phrases
from trollwatch.models.terms.targets import compact_sentences, find_targets, grow
from trollwatch.models.terms.weights import c_values, expected_counts, keyness

NEWS = [
    "The police told Trump about the war and a drone",
    "Полиция сказала Трампу о войне, это беспилотник",
    "Поліція сказала Трампові про війну і шахед",
]
WORDNET = """<LexicalResource><Lexicon id="x">
<LexicalEntry><Lemma writtenForm="drone" partOfSpeech="n"/><Sense synset="en-1"/></LexicalEntry>
<LexicalEntry><Lemma writtenForm="шахед" partOfSpeech="n"/><Sense synset="uk-1"/></LexicalEntry>
<LexicalEntry><Lemma writtenForm="war" partOfSpeech="n"/><Sense synset="en-2"/></LexicalEntry>
<Synset id="en-1" ili="i1"><SynsetRelation relType="hypernym" target="en-2"/></Synset>
<Synset id="uk-1" ili="i1"/><Synset id="en-2" ili="i2"/></Lexicon></LexicalResource>"""


@pytest.mark.timeout(20)
def test_an_endless_reference_or_run_of_apostrophes_stops_nothing():
    assert read([f"one &#{'1' * 5_000}; two", "é" + "'" * 99_000]).spellings == ["one", "two", "é", "'"]


def by_label(phrases, values):
    return dict(zip((term.label for term in phrases.terms), values, strict=True))


def joined(*glossaries):
    phrases = find_phrases(read(NEWS))
    concepts = join(phrases.terms, phrases.counts, phrases.lengths == 1, load_glossaries(glossaries))
    return by_label(phrases, concepts.of_term), concepts.broader


def test_c_value_gives_the_papers_example():
    counts = {("retina", "display"): 8, ("great", "retina", "display"): 3, ("retina", "display", "worse"): 2}
    assert c_values(counts).round().tolist() == [20, 13, 8]


def test_forms_of_a_phrase_are_one_term_and_names_are_told_by_capitals():
    phrases = find_phrases(
        read(["Лунає повітряна тривога", "Відбій повітряної тривоги", "They say that Ana Trump was at the door"])
    )
    kinds = by_label(phrases, [term.kind for term in phrases.terms])
    assert by_label(phrases, phrases.counts)["повітряна тривога"] == 2
    assert (kinds["повітряна тривога"], kinds["Ana Trump"], kinds["door"]) == ("phrase", "name", "word")


def test_a_phrase_is_compact_within_three_words_and_one_sentence():
    texts = ["the battery life", "a battery with no life", "a battery that had almost no life", "the battery. Life is"]
    phrases = find_phrases(read(texts))
    assert by_label(phrases, compact_sentences(phrases))["battery life"] == 2


def test_targets_are_pure_and_free_of_opinion():
    texts = ["The battery life is short.", "I liked the battery life.", "A great keyboard.", "It has a great keyboard."]
    phrases = find_phrases(read(texts * 2))
    accepted = by_label(phrases, find_targets(phrases, expected_counts(phrases)).accepted)
    assert {label for label in accepted if accepted[label]} == {"battery life", "keyboard"}


def test_rlogf_grows_from_a_seed_through_its_companions():
    phrases = find_phrases(read(["pizza and crust"] * 6 + ["crust and cheese"] * 4 + ["taxi and airport"] * 6))
    seeds = np.array([term.label == "pizza" for term in phrases.terms])
    phrases_grown = by_label(phrases, grow(phrases, seeds, ~seeds))
    assert {label for label in phrases_grown if phrases_grown[label]} == {"pizza", "crust", "cheese"}


def test_terms_are_ranked_against_the_users_ordinary_traffic():
    phrases = find_phrases(read(["the referee and the war"] * 50))
    alone, against = (
        by_label(phrases, keyness(phrases.counts, expected_counts(phrases, ordinary)))
        for ordinary in (None, read(["that referee again"] * 5_000))
    )
    assert alone["referee"] > alone["war"]
    assert against["referee"] < against["war"]


def test_terms_join_across_three_languages():
    concept, _ = joined()
    assert concept["war"] == concept["война"] == concept["війна"] != concept["police"]
    assert concept["police"] == concept["полиция"] == concept["поліція"]
    assert concept["Trump"] == concept["Трамп"]
    assert concept["drone"] != concept["шахед"]


def test_a_glossary_joins_parts_and_drops_terms(tmp_path):
    (path := tmp_path / "glossary.toml").write_text("""
        ignore = ["Trump"]
        concept = [{terms = ["drones", "шахед"], broader = ["war"]}, {terms = ["police"]}, {terms = ["полиция"]}]
    """)
    concept, broader = joined(path)
    assert concept["drone"] == concept["шахед"]
    assert concept["police"] != concept["полиция"]
    assert concept["Trump"] == NONE
    assert broader == {concept["drone"]: concept["war"]}


def test_a_wordnet_joins_by_interlingual_id(tmp_path):
    (path := tmp_path / "wordnet.xml").write_text(WORDNET)
    concept, broader = joined(path)
    assert concept["drone"] == concept["шахед"]
    assert broader == {concept["drone"]: concept["war"]}


@pytest.mark.parametrize(
    ("name", "text"), [("a.toml", "terms = 1"), ("a.toml", "["), ("a.xml", "<a>"), ("a.xml", "<a/>")]
)
def test_a_bad_glossary_is_explained(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    with pytest.raises(ModelError, match="is not a glossary"):
        load_glossaries([tmp_path / name])


def test_shared_texts_give_associations_and_a_hierarchy():
    uses = sparse.csr_matrix([[1, 1, 0]] * 4 + [[1, 0, 0]] * 6 + [[0, 0, 1]] * 20)
    assert relations.associations(uses) == [[1], [0], []]
    assert relations.hierarchy(uses, []) == {1: 0}


@settings(max_examples=50)
@given(st.lists(st.dictionaries(st.integers(0, 4), st.integers(0, 4)), max_size=3))
def test_a_hierarchy_has_no_circles(known):
    broader = relations.hierarchy(sparse.csr_matrix(np.eye(5)), known)
    for concept in broader:
        for _ in range(5):
            concept = broader.get(concept)
        assert concept is None
