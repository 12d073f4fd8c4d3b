"""Tone and portraits of the stored posts. They are worked out when a page asks, never while posts are scored."""

from collections.abc import Iterator
from importlib.resources import files

from aiohttp import web

from ...connectors.post import Post
from ...stream.alerts import Evidence, Member
from ..aside import aside
from ..cases import Case, Selection
from ..portraits import draw_all
from ..site import Context, Tab, Visit, case_section, download, page, route

MAX_CASES = 2_000  # the newest


@case_section("case_tone.html")
def case_tone(_visit: Visit, case: Case) -> Context:
    from ...models.tone.model import tones_of  # loads the language libraries, which a monitor may never need

    texts = [post.text for post in case.evidence if post.text]
    return {"tones": list(zip(texts, tones_of(texts).each(), strict=True))}


@page("/portrait", "portrait.html", Tab(35, "Portrait", "p"))
def portrait(visit: Visit) -> Context:
    cases, subject = _cases(visit), _subject(visit)
    posts = list(_posts(visit, cases))
    return {
        "groups": visit.book.groups_and_platforms()[0],
        "subject": subject,
        "drawn": aside(draw_all, posts, subject) if posts else None,
        "cut": len(cases) >= MAX_CASES,
    }


@route("/portrait.{format:html|json}")
def portrait_file(visit: Visit) -> web.StreamResponse:
    if not (posts := list(_posts(visit, _cases(visit)))):
        raise web.HTTPNotFound(text="No posts are stored for this selection. Choose a wider one.")
    drawn = aside(draw_all, posts, _subject(visit))
    if visit["format"] == "json":
        return download(iter([drawn.json]), "portrait.json", "application/json")
    return download(iter([drawn.html]), "portrait.html", "text/html")


@route("/portrait.css")
def portrait_style(_visit: Visit) -> web.Response:
    style = files("trollwatch.models.portrait") / "templates" / "portrait.css"
    return web.Response(body=style.read_bytes(), content_type="text/css", charset="utf-8")


def _cases(visit: Visit) -> list[Case]:
    """The open and confirmed cases of a group or of all. Named authors and campaign members may be dismissed."""
    group, platform = visit["group"] or None, visit["platform"] or None
    if visit["campaign"]:
        members = [member for member in visit.campaign(visit["campaign"]).accounts() if member.author][:MAX_CASES]
        selections = [Selection(platform=member.platform or "", author=member.author) for member in members]
    elif authors := visit.values.getall("author", []):
        selections = [Selection(group=group, platform=platform, author=author) for author in dict.fromkeys(authors)]
    else:
        selections = [Selection(("open", "confirmed"), group, platform, order="newest")]
    return [case for selection in selections for case in visit.book.cases(selection, MAX_CASES)]


def _posts(visit: Visit, cases: list[Case]) -> Iterator[tuple[str, Post]]:
    for case in cases:
        yield from _in_group(case.group, Member(case.platform, case.author, case.alert.handle), case.evidence)
    if visit["campaign"] and (alert := visit.campaign(visit["campaign"])).activity:
        accounts = alert.accounts()
        for post, at in zip(alert.evidence, alert.activity.posted_by, strict=True):
            yield from _in_group("matching posts", accounts[at], [post])


def _in_group(group: str, by: Member, evidence: list[Evidence]) -> Iterator[tuple[str, Post]]:
    for post in evidence:
        if post.text:
            time = post.created_at or post.captured_at
            yield group, Post(post.id, by.author, post.text, platform=by.platform, handle=by.handle, created_at=time)


def _subject(visit: Visit) -> str:
    if visit["campaign"]:
        return f"a campaign of {len(visit.campaign(visit['campaign']).members):,} accounts"
    return ", ".join(visit.values.getall("author", [])) or visit["group"] or "all flagged authors"
