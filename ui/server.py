"""What the lab adds to Streamlit's web server."""

import asyncio
import gc
import gzip
import ipaddress
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache
from http import HTTPStatus

import streamlit as st
from plotly.offline import get_plotlyjs
from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from core.ingest.limits import MAX_BYTES
from core.jobs.memory import NoRoom, shared_budget
from core.jobs.scheduler import shared_scheduler

from . import private_hooks
from .locker import sweep_until
from .navigation import PAGES
from .quiet_log import keep_tables_out_of_the_log
from .scripts import CHARTS, FOR_GOOD, PLOTLY, serve_charts

# The web server holds an upload this many times over while it arrives.
UPLOAD_COPIES = 3
LOOPBACK_NAMES = ("localhost", "*.localhost", "127.0.0.1", "::1")


@cache
def _packed_plotly() -> bytes:
    return gzip.compress(get_plotlyjs().encode(), compresslevel=6)


def _plotly(request: Request) -> Response:
    headers = FOR_GOOD | {"Vary": "Accept-Encoding"}
    if "gzip" not in request.headers.get("Accept-Encoding", ""):
        return Response(get_plotlyjs(), media_type="text/javascript", headers=headers)
    return Response(_packed_plotly(), media_type="text/javascript", headers=headers | {"Content-Encoding": "gzip"})


# Under any base path, since a host may serve the lab in a folder.
ROUTES = [Route("/{base:path}" + PLOTLY, _plotly), Route("/{base:path}" + CHARTS, serve_charts)]


class UploadGate:
    """Lets an upload in only when there is memory for it."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "PUT":
            return await self._app(scope, receive, send)
        length = Headers(scope=scope).get("Content-Length", "")
        size = UPLOAD_COPIES * (min(int(length), MAX_BYTES) if length.isdecimal() else MAX_BYTES)
        budget = shared_budget()
        try:
            await asyncio.to_thread(budget.wait_to_take, size)
        except NoRoom as error:
            return await PlainTextResponse(str(error), HTTPStatus.INSUFFICIENT_STORAGE)(scope, receive, send)
        try:
            await self._app(scope, receive, send)
        finally:
            budget.release(size)


class EarlyScripts:
    """Names the charts' scripts in Streamlit's page, so that a browser loads them while it waits for the first run."""

    TAGS = f'<link rel="preload" as="script" href="{PLOTLY}"><script type="module" async src="{CHARTS}"></script>'

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "GET" or scope["path"].rpartition("/")[2] not in ("", *PAGES):
            return await self._app(scope, receive, send)

        async def with_tags(message: Message) -> None:
            if "headers" in message:
                del MutableHeaders(scope=message)["Content-Length"]
            elif "body" in message:
                message["body"] = message["body"].replace(b"</head>", f"{self.TAGS}</head>".encode())
            await send(message)

        # The page must come whole and unpacked.
        asked = [
            header for header in scope["headers"] if not header[0].startswith((b"accept-encoding", b"if-", b"range"))
        ]
        await self._app({**scope, "headers": asked}, receive, with_tags)


MIDDLEWARE = [Middleware(UploadGate), Middleware(EarlyScripts)]


def allowed_hosts(address: str | None, named: list[str]) -> list[str]:
    """The Host names to accept, or none for any.

    Any web site can point a name of its own at 127.0.0.1, and would then reach a lab that is meant for this computer.
    """
    try:
        loopback = address == "localhost" or ipaddress.ip_address(address or "").is_loopback
    except ValueError:
        loopback = False
    return [*LOOPBACK_NAMES, str(address), *named] if loopback else named


def _own_url() -> str:
    address = st.get_option("server.address") or "0.0.0.0"
    host = "localhost" if address in ("0.0.0.0", "::") else f"[{address}]" if ":" in address else address
    scheme = "https" if st.get_option("server.sslCertFile") else "http"
    return f"{scheme}://{host}:{st.get_option('server.port')}/{st.get_option('server.baseUrlPath').strip('/')}"


@asynccontextmanager
async def lifespan(_: st.App) -> AsyncIterator[None]:
    named = list(st.get_option("server.allowedHosts"))
    private_hooks.set_server_option("server.allowedHosts", allowed_hosts(st.get_option("server.address"), named))
    private_hooks.keep_uploads_in_memory()
    keep_tables_out_of_the_log()
    # Made now, so that the workers are warm by the first visit.
    scheduler = shared_scheduler()
    # Most objects are the libraries' own, and would be searched again in every full collection.
    gc.freeze()
    closed = threading.Event()
    threading.Thread(target=sweep_until, args=(closed,), daemon=True).start()
    threading.Thread(target=_packed_plotly, daemon=True).start()
    if not st.get_option("server.headless"):
        # Streamlit does this only for an app that is a plain script.
        threading.Thread(target=webbrowser.open, args=(_own_url(),), daemon=True).start()
    try:
        yield
    finally:
        closed.set()
        scheduler.close()
