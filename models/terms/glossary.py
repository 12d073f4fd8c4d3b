"""A user's own knowledge of terms, from a TOML glossary or a WordNet in the LMF XML format."""

import tomllib
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import msgspec
from lxml import etree  # pyright: ignore[reportAttributeAccessIssue]
from xopen import xopen

from ..errors import ModelError

BUNDLED_GLOSSARY = Path(__file__).with_name("glossary.toml")


class Entry(msgspec.Struct, forbid_unknown_fields=True):
    """One concept: its terms in any language, and terms for the concepts above it."""

    terms: list[str]
    broader: list[str] = []


class _File(msgspec.Struct, forbid_unknown_fields=True):
    concept: list[Entry] = []
    ignore: list[str] = []


@dataclass
class Glossary:
    """A term that is listed twice belongs to its first entry."""

    entries: list[Entry] = field(default_factory=list[Entry])
    ignored: list[str] = field(default_factory=list[str])


def load_glossaries(paths: Iterable[Path] = ()) -> Glossary:
    """These files, outranking one another in order, and then the bundled names."""
    files = [*map(_load, paths), _bundled()]
    return Glossary([entry for file in files for entry in file.concept], [x for file in files for x in file.ignore])


@cache
def _bundled() -> _File:
    return _load(BUNDLED_GLOSSARY)


def _load(path: Path) -> _File:
    try:
        if ".xml" in path.suffixes:
            return _File(_wordnet(path))
        return msgspec.convert(tomllib.loads(path.read_text("utf-8-sig")), _File)
    except (ValueError, EOFError, msgspec.ValidationError, etree.XMLSyntaxError) as error:
        raise ModelError(
            f"{path} is not a glossary: {error}. Give a WordNet as LMF .xml, or TOML with entries like "
            '[[concept]] terms = ["drone", "дрон"]'
        ) from error


def _wordnet(path: Path) -> list[Entry]:
    """Only each word's first sense is taken. Synsets with one interlingual id are one concept."""
    words: dict[str, list[str]] = defaultdict(list)
    hypernyms: dict[str, list[str]] = {}
    concept_of: dict[str, str] = {}
    with xopen(path, "rb") as file:
        for _, node in etree.iterparse(file, tag=("LexicalEntry", "Synset"), resolve_entities=False):
            if node.tag == "Synset":
                synset, ili = node.get("id"), node.get("ili")
                concept_of[synset] = synset if ili in (None, "", "in") else ili
                hypernyms[synset] = node.xpath("SynsetRelation[contains(@relType, 'hypernym')]/@target")
            elif senses := node.xpath("self::*[Lemma[not(@partOfSpeech) or @partOfSpeech='n']]/Sense/@synset"):
                words[str(senses[0])] += map(str, node.xpath("Lemma/@writtenForm"))
            node.clear()
    if not words:
        raise ValueError("it has no LexicalEntry of a noun with a Sense")
    entries: dict[str, Entry] = defaultdict(lambda: Entry([]))
    for synset, terms in words.items():
        entry = entries[concept_of.get(synset, synset)]
        entry.terms += terms
        entry.broader += [term for above in hypernyms.get(synset, ()) for term in words.get(above, ())]
    return list(entries.values())
