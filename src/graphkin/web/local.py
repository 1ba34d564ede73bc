"""What every server of graphkin needs: a port, and a guard against cross-site requests."""

import socket
from collections.abc import Sequence

import uvicorn
from starlette.applications import Starlette
from starlette.datastructures import Headers
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import BaseRoute
from starlette.types import ASGIApp, Receive, Scope, Send

from graphkin.errors import GraphkinError
from graphkin.hosts import is_loopback

LOOPBACK = "127.0.0.1"
# Ctrl-C waits this many seconds for replies that are under way.
GRACE = 2


def local_app(
    routes: Sequence[BaseRoute], *, max_body: int, host: str = LOOPBACK, open_paths: Sequence[str] = ()
) -> Starlette:
    """An application that refuses other sites' requests (403), large bodies (413) and bad input (400).

    Any site may call the paths that start with one of `open_paths`. `host` is where it will listen.
    """
    return Starlette(
        routes=routes,
        middleware=[Middleware(_OriginGuard, private=is_loopback(host), open_paths=tuple(open_paths))],
        exception_handlers={GraphkinError: _bad_input},
        max_body_size=max_body,
    )


def listen(port: int = 0, host: str = LOOPBACK) -> socket.socket:
    """Take a port, or any free one for 0. Call it before long work: clients wait until `serve` answers."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise GraphkinError(
            f"cannot listen on {host}, port {port}: {error.strerror}. Choose another with --port."
        ) from error
    # Connections inherit this. Without it, each reply waits 40 ms between its header and its body.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address(listener: socket.socket) -> str:
    """The URL of a port, without a final slash."""
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def serve(app: ASGIApp, listener: socket.socket) -> None:
    """Answer requests until the process is interrupted."""
    server_of(app).run([listener])


def server_of(app: ASGIApp) -> uvicorn.Server:
    """A quiet server that trusts no proxy."""
    return uvicorn.Server(
        uvicorn.Config(
            app, log_level="warning", proxy_headers=False, ws="none", timeout_graceful_shutdown=GRACE
        )
    )


def _bad_input(request: Request, error: Exception) -> Response:
    return _refusal(str(error), 400)


def _refusal(message: str, status: int) -> Response:
    return PlainTextResponse(f"{message}\n", status, {"X-Content-Type-Options": "nosniff"})


class _OriginGuard:
    """Lets in programs, and the pages that the server itself sent."""

    def __init__(self, app: ASGIApp, private: bool, open_paths: tuple[str, ...]) -> None:
        self._app, self._private, self._open_paths = app, private, open_paths
        self._open = CORSMiddleware(app, ["*"], allow_methods=["GET", "POST"], allow_headers=["*"])

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        handler = self._handler(scope) if scope["type"] == "http" else self._app
        await handler(scope, receive, send)

    def _handler(self, scope: Scope) -> ASGIApp:
        headers = Headers(scope=scope)
        host = headers.get("host", "")
        name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
        # A site can point its own name at this machine, and would then pass for the server's own page.
        if self._private and not is_loopback(name):
            return _refusal("This server answers only under a loopback address or localhost.", 403)
        if scope["path"].startswith(self._open_paths):
            return self._open
        # Browsers name no origin when a page embeds an image or a script, but they do name the site.
        embedded = headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
        followed_link = scope["method"] == "GET" and headers.get("sec-fetch-dest") == "document"
        foreign = headers.get("origin", f"//{host}").partition("//")[2] != host
        if foreign or (embedded and not followed_link):
            return _refusal("This server is closed to other sites' requests.", 403)
        return self._app
