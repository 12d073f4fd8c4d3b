"""The console as a web application, beside /metrics and the probes."""

import importlib
import pkgutil
from pathlib import Path

from aiohttp import web

from ..stream.server import probes
from . import pages
from .console import Console
from .guard import Access, add_headers, guard
from .site import CONSOLE, NOTICE, ROUTES


def make_app(console: Console, access: Access, notice: str = "") -> web.Application:
    """The `notice` heads every page."""
    for module in pkgutil.iter_modules(pages.__path__):
        importlib.import_module(f"{pages.__name__}.{module.name}")
    app = probes(readiness=console.readiness)
    app[CONSOLE], app[NOTICE] = console, notice
    app.middlewares.append(guard(access))
    app.on_response_prepare.append(add_headers)
    app.add_routes([*ROUTES, web.static("/static", Path(__file__).with_name("static"))])
    return app
