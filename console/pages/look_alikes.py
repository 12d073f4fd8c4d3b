"""The authors who write most like a case's, among those whose posts the console has."""

from ...models import ModelError
from ..aside import aside
from ..cases import Case, Selection, case_id
from ..entries import Subject
from ..site import PAGE_SIZE, Context, Visit, case_section, page

MAX_CASES = 1_000  # the newest; the cost is cubic


@case_section("case_look_alikes.html")
def offer(_visit: Visit, _case: Case) -> Context:
    return {}


@page("/cases/{case}/look-alikes", "look_alikes.html")
def look_alikes(visit: Visit) -> Context:
    case = visit.case(visit["case"])
    others = {_author(each): each for each in visit.book.cases(Selection(order="newest"), MAX_CASES)}
    others.pop(_author(case), None)
    context = {"case": case, "compared": len(others)}
    try:
        ranking = aside(_ranking, _texts(case), {author: _texts(each) for author, each in others.items()})
    except ModelError:  # its advice is about files
        return context | {"rows": []}
    return context | {"rows": [(others[author], similarity) for author, similarity in ranking]}


def _ranking(example: list[str], others: dict[str, list[str]]) -> list[tuple[str, float]]:
    from ...models.lookalikes import rank_authors  # slow to import, and large

    return [(each.author, each.similarity) for each in rank_authors([example], others)[:PAGE_SIZE] if each.posts]


def _author(case: Case) -> str:
    """The same for all of an author's cases."""
    return case_id(Subject(case.platform, case.author))


def _texts(case: Case) -> list[str]:
    return [post.text for post in case.evidence if post.text]
