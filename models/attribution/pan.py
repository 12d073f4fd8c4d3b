"""The folder layout, answer files and measure of PAN's cross-domain attribution task."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from statistics import mean
from typing import NamedTuple, TypeVar

import msgspec

from ..errors import ModelError

T = TypeVar("T")
NOBODY = "<UNK>"
# PAN's measure weighs a missed author and a wrongly named stranger alike.
BALANCED_STRENGTH = 1.0


class _Listed(msgspec.Struct, rename="kebab"):
    problem_name: str
    encoding: str = "utf-8"


class _Candidate(msgspec.Struct, rename="kebab"):
    author_name: str


class _Info(msgspec.Struct, rename="kebab"):
    candidate_authors: list[_Candidate]
    unknown_folder: str = "unknown"


class _Truth(msgspec.Struct, rename="kebab"):
    unknown_text: str
    true_author: str


class _Truths(msgspec.Struct):
    ground_truth: list[_Truth]


class Problem(NamedTuple):
    folder: Path
    known: dict[str, list[str]]
    unknown: dict[str, str]  # by file name


def read_problems(folder: Path) -> list[Problem]:
    """`folder` is a collection of problems, or one problem."""
    listing = folder / "collection-info.json"
    encodings = {each.problem_name: each.encoding for each in _json(listing, list[_Listed])} if listing.exists() else {}
    infos = [*folder.glob("problem-info.json"), *sorted(folder.glob("*/problem-info.json"))]
    if not infos:
        raise ModelError(f"{folder} is not in PAN's layout. Name the folder whose subfolders hold problem-info.json.")
    return [_read_problem(info, encodings.get(info.parent.name, "utf-8")) for info in infos]


def write_answers(problem: Problem, answers: Mapping[str, str], folder: Path) -> None:
    listed = [{"unknown-text": text, "predicted-author": author} for text, author in answers.items()]
    (folder / f"answers-{problem.folder.name}.json").write_bytes(msgspec.json.format(msgspec.json.encode(listed)))


def read_truth(problem: Problem) -> dict[str, str]:
    path = problem.folder / "ground-truth.json"
    return {each.unknown_text: each.true_author for each in _json(path, _Truths).ground_truth} if path.exists() else {}


def macro_f1(truth: Mapping[str, str], answers: Mapping[str, str]) -> float | None:
    """The mean F1 of the candidates who wrote something. Nobody is not a class, but naming a stranger is an error."""
    written = Counter(author for author in truth.values() if author != NOBODY)
    named = Counter(answers.get(text) for text in truth)
    right = Counter(author for text, author in truth.items() if answers.get(text) == author)
    return mean(2 * right[author] / (count + named[author]) for author, count in written.items()) if written else None


def _read_problem(path: Path, encoding: str) -> Problem:
    info, folder = _json(path, _Info), path.parent.resolve()
    names = [each.author_name for each in info.candidate_authors]
    known = {name: list(_texts(folder / name, encoding).values()) for name in names}
    return Problem(folder, known, _texts(folder / info.unknown_folder, encoding))


def _texts(folder: Path, encoding: str) -> dict[str, str]:
    if not (paths := sorted(folder.glob("*.txt"))):
        raise ModelError(f"{folder} has no .txt files, though problem-info.json names it. Add them, or mend that file.")
    try:
        return {path.name: path.read_text(encoding).removeprefix("\ufeff") for path in paths}
    except (UnicodeError, LookupError) as error:
        raise ModelError(f"{folder} is not {encoding} text. Name its encoding in collection-info.json.") from error


def _json(path: Path, kind: type[T]) -> T:
    try:
        return msgspec.json.decode(path.read_text("utf-8-sig"), type=kind)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise ModelError(f"{path} is not as PAN writes it: {error}. Mend it, or unpack the data again.") from error
