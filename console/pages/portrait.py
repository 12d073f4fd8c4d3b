"""Tone and portraits of the stored posts. They are worked out when a page asks, never while posts are scored."""

from collections.abc import Iterator
from importlib.resources import files

from aiohttp import web

from ...connectors.post import Post
from ..cases import Case, Selection
from ..portraits import draw_aside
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
    posts = list(_posts(cases))
    return {
        "groups": visit.book.groups_and_platforms()[0],
        "subject": subject,
        "drawn": draw_aside(posts, subject) if posts else None,
        "cut": len(cases) >= MAX_CASES,
    }


@route("/portrait.{format:html|json}")
def portrait_file(visit: Visit) -> web.StreamResponse:
    if not (posts := list(_posts(_cases(visit)))):
        raise web.HTTPNotFound(text="No posts are stored for this selection. Choose a wider one.")
    drawn = draw_aside(posts, _subject(visit))
    if visit["format"] == "json":
        return download(iter([drawn.json]), "portrait.json", "application/json")
    return download(iter([drawn.html]), "portrait.html", "text/html")


@route("/portrait.css")
def portrait_style(_visit: Visit) -> web.Response:
    style = files("trollwatch.models.portrait") / "templates" / "portrait.css"
    return web.Response(body=style.read_bytes(), content_type="text/css", charset="utf-8")


def _cases(visit: Visit) -> list[Case]:
    """The open and confirmed cases of a group or of all. An author who is asked for by name may be dismissed."""
    group, platform = visit["group"] or None, visit["platform"] or None
    if authors := visit.values.getall("author", []):
        selections = [Selection(group=group, platform=platform, author=author) for author in dict.fromkeys(authors)]
    else:
        selections = [Selection(("open", "confirmed"), group, platform, order="newest")]
    return [case for selection in selections for case in visit.book.cases(selection, MAX_CASES)]


def _posts(cases: list[Case]) -> Iterator[tuple[str, Post]]:
    for case in cases:
        for post in case.evidence:
            if post.text:
                time, handle = post.created_at or post.captured_at, case.alert.handle
                yield (
                    case.group,
                    Post(post.id, case.author, post.text, platform=case.platform, handle=handle, created_at=time),
                )


def _subject(visit: Visit) -> str:
    return ", ".join(visit.values.getall("author", [])) or visit["group"] or "all flagged authors"
