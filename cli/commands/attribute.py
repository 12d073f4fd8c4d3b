from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from statistics import mean
from typing import TYPE_CHECKING, Any

import click

from ...connectors.files import FileOptions
from .. import messages, settings
from ..author_texts import handles_by_author, read_all, texts_by_author
from ..file_options import FILE, file_options
from ..results import Results, Row, results_option

if TYPE_CHECKING:
    from ...models.attribution import WordVectors


@settings.command
@click.argument("known", type=FILE, required=False)
@click.argument("unknown", type=FILE, required=False)
@settings.option("--by", type=click.Choice(["post", "author"]), default="post", help="Name each unknown one of these.")
@settings.option(
    "--pan", type=click.Path(exists=True, file_okay=False, path_type=Path), help="Problems in PAN's layout."
)
@settings.option("--out", type=click.Path(file_okay=False, path_type=Path), help="The folder for PAN's answer files.")
@settings.option(
    "--min-strength",
    type=click.FloatRange(0),
    show_default="1.5, or 1 with --pan",
    help="A weaker match is nobody. Higher names fewer strangers and misses more authors.",
)
@settings.option("--vectors", metavar="FILE|MODEL", help="Word vectors (.vec file or hub model) for two more methods.")
@settings.option(
    "--method",
    type=click.Choice(["style", "logistic", "neighbours"]),
    show_default="the best on the known texts",
    help="The last two read averaged word vectors.",
)
@results_option
@file_options
def command(
    known: Path | None,
    unknown: Path | None,
    by: str,
    pan: Path | None,
    out: Path | None,
    min_strength: float | None,
    vectors: str | None,
    method: str | None,
    results: Results,
    file_options: FileOptions,
) -> None:
    """Name the author of each text in UNKNOWN among the authors in KNOWN, or nobody."""
    choices = {"method": method} | ({} if min_strength is None else {"min_strength": min_strength})
    if pan and out and not known:
        _solve_problems(pan, out, vectors, choices, results)
    elif known and unknown and not pan and not out:
        results.write(_name_posts(known, unknown, by, file_options, vectors, choices))
    else:
        raise click.UsageError("Give either the two files KNOWN and UNKNOWN, or --pan DIR --out DIR.")


def _name_posts(
    known: Path, unknown: Path, by: str, options: FileOptions, vectors: str | None, choices: dict[str, Any]
) -> list[Row]:
    from ...models.attribution import attribute

    candidates, posts = texts_by_author(read_all(known, options)), read_all(unknown, options)
    if len(candidates) > 1 and all(len(texts) == 1 for texts in candidates.values()):
        messages.note(f"Every text in {known} has its own author. If that is wrong, try --columns author=NAME.")
    if by == "post":
        asked = [({"id": post.id}, "" if post.is_borrowed else post.text) for post in posts if post.op != "delete"]
    else:
        handles = handles_by_author(posts)
        asked = [
            ({"account": name} | ({"handle": handles.get(name)} if handles else {}), "\n".join(texts))
            for name, texts in texts_by_author(posts).items()
        ]
    candidates = _with_enough_text(candidates)
    texts = [text for _, text in asked]
    loaded = _load_vectors(vectors, chain(texts, *candidates.values()))
    with messages.progress() as report:
        answers = attribute(candidates, texts, vectors=loaded, progress=report, **choices)
    return [row | answer._asdict() for (row, _), answer in zip(asked, answers, strict=True)]


def _with_enough_text(candidates: dict[str, list[str]]) -> dict[str, list[str]]:
    """Any real export has accounts that only repost."""
    from ...models.normalise import MIN_LETTERS

    kept = {name: own for name, own in candidates.items() if sum(map(str.isalpha, "".join(own))) >= MIN_LETTERS}
    if silent := [name for name in candidates if name not in kept]:
        messages.note(f"Candidates left out for having next to no text: {len(silent):,}, such as {silent[0]}.")
    return kept


def _solve_problems(folder: Path, out: Path, vectors: str | None, choices: dict[str, Any], results: Results) -> None:
    from ...models.attribution import attribute, pan

    problems, rows = pan.read_problems(folder), []
    loaded = _load_vectors(
        vectors, (t for each in problems for t in chain(each.unknown.values(), *each.known.values()))
    )
    choices = {"min_strength": pan.BALANCED_STRENGTH, "vectors": loaded} | choices
    out.mkdir(parents=True, exist_ok=True)
    with messages.progress() as report:
        for done, problem in enumerate(problems):
            report(f"Solving {problem.folder.name}", done / len(problems))
            found = attribute(problem.known, list(problem.unknown.values()), **choices)
            answers = {name: each.author or pan.NOBODY for name, each in zip(problem.unknown, found, strict=True)}
            pan.write_answers(problem, answers, out)
            rows.append(
                {
                    "problem": problem.folder.name,
                    "texts": len(answers),
                    "nobody": sum(each.author is None for each in found),
                    "method": next((each.method for each in found if each.method), None),
                    "macro_f1": pan.macro_f1(pan.read_truth(problem), answers),
                }
            )
    results.write(rows)
    if measured := [row["macro_f1"] for row in rows if row["macro_f1"] is not None]:
        messages.note(f"Mean open-set macro-F1: {mean(measured):.3f} over {len(measured)} of {len(rows)} problems.")


def _load_vectors(source: str | None, texts: Iterable[str]) -> "WordVectors | None":
    from ...models.attribution import WordVectors

    with messages.progress() as report:
        report("Reading word vectors", None)
        return WordVectors.load(source, texts) if source else None
