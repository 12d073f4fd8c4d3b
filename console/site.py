"""How a page, an action or a section of a case is declared. Every module of `pages` is loaded.

    @page("/campaigns", "campaigns.html", tab=Tab(25, "Campaigns", key="c"))
    def campaigns(visit: Visit) -> Context:
        return {"campaigns": ...}

These functions run in a pool of threads, so they may block. A `ConsoleError` becomes a message for the analyst.
"""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

from aiohttp import web
from multidict import MultiDict

from ..stream.alerts import Alert
from .campaigns import Campaigns
from .casebook import Casebook
from .cases import Case
from .console import Console
from .guard import ANALYST, TOKEN
from .markup import TEMPLATES, address

Context = dict[str, Any]
PAGE_SIZE = 50
_PARTS_AT_ONCE = 500
CONSOLE, NOTICE = web.AppKey("console", Console), web.AppKey("notice", str)


class Tab(NamedTuple):
    place: int
    title: str
    key: str  # reached by g, then this
    path: str = ""


@dataclass
class Visit:
    request: web.Request
    values: MultiDict[str]  # the path's, the query's and the form's

    @property
    def console(self) -> Console:
        return self.request.app[CONSOLE]

    @property
    def book(self) -> Casebook:
        return self.console.desk.book

    @property
    def analyst(self) -> str:
        return self.request[ANALYST]

    @property
    def offset(self) -> int:
        """Of the first row on the page asked for."""
        page = self["page"]
        return (max(1, int(page)) - 1) * PAGE_SIZE if page.isdecimal() and len(page) < 9 else 0

    def __getitem__(self, name: str) -> str:
        return self.values.get(name, "")

    def again(self, **changes: object) -> str:
        """This page's address, with some of its query changed."""
        return address(self.request.path, **{**self.request.query, "done": None, **changes})

    def case(self, case_id: str) -> Case:
        if not (case := self.book.case(case_id)):
            raise web.HTTPNotFound(text="There is no such case. It may have expired, or its author been erased.")
        return case

    def campaign(self, campaign_id: str) -> Alert:
        if not (alert := Campaigns(self.book).get(campaign_id)):
            raise web.HTTPNotFound(text="There is no such campaign. It may have merged into an older one, or expired.")
        return alert

    def render(self, template: str, context: Context) -> str:
        done = self.book.undoable(self["done"]) if self["done"] else []
        frame = {"tabs": sorted(TABS), "token": self.request[TOKEN], "notice": self.request.app[NOTICE], "done": done}
        return TEMPLATES.get_template(template).render(frame | {"visit": self, "PAGE_SIZE": PAGE_SIZE} | context)


Responder = Callable[[Visit], web.StreamResponse]
ROUTES = web.RouteTableDef()
TABS: list[Tab] = []
CASE_SECTIONS: list[tuple[str, Callable[[Visit, Case], Context]]] = []


def route(path: str, method: str = "GET") -> Callable[[Responder], None]:
    """For any response, such as a download."""

    def register(respond: Responder) -> None:
        @ROUTES.route(method, path)
        async def _(request: web.Request) -> web.StreamResponse:
            form = [(name, value) for name, value in (await request.post()).items() if isinstance(value, str)]
            visit = Visit(request, MultiDict([*request.match_info.items(), *form, *request.query.items()]))
            return await asyncio.to_thread(_explained, respond, visit)

    return register


def page(path: str, template: str, tab: Tab | None = None) -> Callable[[Callable[[Visit], Context]], None]:
    if tab:
        TABS.append(tab._replace(path=path))
    return lambda view: route(path)(lambda visit: _html(visit.render(template, view(visit))))


def action(path: str) -> Callable[[Callable[[Visit], str]], None]:
    """For a form, which must hold `{{ parts.fields() }}`. The function returns where to go next."""
    return lambda act: route(path, "POST")(lambda visit: web.Response(status=303, headers={"Location": act(visit)}))


def case_section(template: str) -> Callable[[Callable[[Visit, Case], Context]], None]:
    """Adds a template below a case's evidence. It gets `case`, and what the function returns."""
    return lambda view: CASE_SECTIONS.append((template, view))


def download(parts: Iterator[bytes], name: str, content_type: str) -> web.Response:
    """Sent as it is made, so its size does not matter."""

    async def body() -> AsyncIterator[bytes]:
        while chunk := await asyncio.to_thread(list, islice(parts, _PARTS_AT_ONCE)):
            yield b"".join(chunk)

    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return web.Response(body=body(), content_type=content_type, charset="utf-8", headers=headers)


def _html(text: str, status: int = 200) -> web.Response:
    return web.Response(body=text.encode(errors="replace"), status=status, content_type="text/html", charset="utf-8")


def _explained(respond: Responder, visit: Visit) -> web.StreamResponse:
    try:
        return respond(visit)
    except web.HTTPClientError as error:
        return _html(visit.render("problem.html", {"problem": error.text}), error.status)
    except Exception as error:
        if not type(error).__module__.startswith("trollwatch."):
            raise
        status = 400 if type(error).__module__.startswith("trollwatch.console.") else 503
        return _html(visit.render("problem.html", {"problem": str(error)}), status)
