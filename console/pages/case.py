"""One case, and any one author."""

from markupsafe import Markup

from ...connectors.broker.cluster import BrokerError
from ...stream.controls import Ask
from ...stream.reports import AuthorReport
from ..cases import Selection
from ..entries import Subject
from ..site import CASE_SECTIONS, Context, Visit, page
from .queue import filters_in


@page("/cases/{case}", "case.html")
def case(visit: Visit) -> Context:
    case = visit.case(visit["case"])
    reports, problem = _ask(visit, Ask(case.author, case.platform or ""))
    report = reports[0] if reports else None
    shown = {post.id for post in case.evidence}
    later = report.evidence if report and report.group == case.group else []
    # An early alert holds nearly all of the author's posts, those that speak for them too.
    evidence = [post for post in case.evidence if post.score > 0] or case.evidence
    against = [post for post in case.evidence if post not in evidence]
    against += [post for post in report.against if post.id not in shown] if report else []
    sections = [visit.render(template, {"case": case} | view(visit, case)) for template, view in CASE_SECTIONS]
    return _about(visit, case.subject, report) | {
        "case": case,
        "problem": problem,
        "later": [post for post in later if post.id not in shown],
        "evidence": evidence,
        "against": against,
        "sections": map(Markup, sections),
        "filters": filters_in(visit),
    }


@page("/author", "author.html")
def author(visit: Visit) -> Context:
    typed, platform = visit["id"], visit["platform"] or None
    reports, problem = _ask(visit, Ask(typed, platform))
    # An id comes first, or a handle could pose as somebody else's id.
    wanted = typed if reports else visit.book.author_named(typed) or typed.strip()
    if wanted != typed and not problem:
        reports, problem = _ask(visit, Ask(wanted, platform))
    return {
        "wanted": wanted,
        "problem": problem,
        "found": [_about(visit, Subject(report.platform, report.author), report) for report in reports],
        "cases": list(visit.book.cases(Selection(platform=platform, author=wanted))),
    }


def _ask(visit: Visit, ask: Ask) -> tuple[list[AuthorReport], str | None]:
    """Without workers the pages still show the alerts' own evidence, which is enough to decide on."""
    try:
        return visit.console.desk.backend.ask(ask), None
    except BrokerError as error:
        return [], str(error)


def _about(visit: Visit, subject: Subject, report: AuthorReport | None) -> Context:
    selection = Selection(platform=subject.platform or "", author=subject.author)
    return {"report": report, "standing": visit.book.standing(subject), "cases": list(visit.book.cases(selection))}
