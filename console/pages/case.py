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
    try:
        reports, problem = visit.console.desk.backend.ask(Ask(case.author, case.platform or "")), None
    except BrokerError as error:  # the alert's own evidence is enough to decide on
        reports, problem = [], str(error)
    report = reports[0] if reports else None
    shown = {post.id for post in case.evidence}
    later = report.evidence if report and report.group == case.group else []
    sections = [visit.render(template, {"case": case} | view(visit, case)) for template, view in CASE_SECTIONS]
    return _about(visit, case.subject, report) | {
        "case": case,
        "problem": problem,
        "later": [post for post in later if post.id not in shown],
        "against": [post for post in report.against if post.id not in shown] if report else [],
        "sections": map(Markup, sections),
        "filters": filters_in(visit),
    }


@page("/author", "author.html")
def author(visit: Visit) -> Context:
    wanted, platform = visit["id"], visit["platform"] or None
    reports = []
    for name in filter(
        None, dict.fromkeys([wanted, visit.book.author_of(wanted.strip().removeprefix("@")), wanted.strip()])
    ):
        if reports := visit.console.desk.backend.ask(Ask(name, platform)):
            break
    found = [_about(visit, Subject(report.platform, report.author), report) for report in reports]
    return {"wanted": wanted, "found": found}


def _about(visit: Visit, subject: Subject, report: AuthorReport | None) -> Context:
    selection = Selection(platform=subject.platform or "", author=subject.author)
    return {"report": report, "standing": visit.book.standing(subject), "cases": list(visit.book.cases(selection))}
