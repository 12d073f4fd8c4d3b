"""The console as a web application, beside /metrics and the probes."""

import importlib
import pkgutil
from pathlib import Path

from aiohttp import web

from ..stream.probes import probes
from . import pages
from .console import Console
from .guard import Access, add_headers, guard
from .site import CONSOLE, NOTICE, ROUTES

_LONGEST_ADDRESS = 65_536  # fits the longest id and platform, percent-encoded


def make_app(console: Console, access: Access, notice: str = "") -> web.Application:
    """The `notice` heads every page."""
    for module in pkgutil.iter_modules(pages.__path__):
        importlib.import_module(f"{pages.__name__}.{module.name}")
    app = web.Application(handler_args={"max_line_size": _LONGEST_ADDRESS, "max_field_size": _LONGEST_ADDRESS})
    for probe in probes(readiness=console.readiness).router.resources():
        app.router.register_resource(probe)
    app[CONSOLE], app[NOTICE] = console, notice
    app.middlewares.append(guard(access))
    app.on_response_prepare.append(add_headers)
    app.add_routes([*ROUTES, web.static("/static", Path(__file__).with_name("static"))])
    return app
