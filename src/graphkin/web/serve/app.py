"""The application behind `graphkin serve`."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from graphkin.api import resolve_settings
from graphkin.formats import read
from graphkin.index import Index
from graphkin.index.rules import indexed_by_rules
from graphkin.lookup import Lookup
from graphkin.settings import Settings
from graphkin.web.local import LOOPBACK, local_app
from graphkin.web.serve.matcher import Matcher
from graphkin.web.serve.reconciliation import PATH, Reconciliation


def create_app(
    scratch: Path,
    target: Path | None = None,
    options: Mapping[str, Any] | None = None,
    *,
    max_body: int,
    allowed: Path | None = None,
    host: str = LOOPBACK,
) -> Starlette:
    """POST /match, and with a `target` also /reconcile. `options` are those of `graphkin.match`.

    The caller owns the folder `scratch`, and removes it when the server has stopped. The application's
    `state.notes` say how the target was read.
    """
    options = options or {}
    overrides = {name: value for name, value in options.items() if name in vars(Settings())}
    settings = resolve_settings(options.get("settings"), **overrides)
    routes = [Route("/match", Matcher(options, scratch, allowed).answer, methods=["POST"])]
    notes: tuple[str, ...] = ()
    if target:
        graph = read(target, id_column=options.get("target_id"), encoding=options.get("encoding"))
        graph = indexed_by_rules(settings, [], [Index(graph)])[0].graph
        routes += Reconciliation(Lookup(graph, settings)).routes()
        notes = graph.notes

    def directions(request: Request) -> Response:
        return PlainTextResponse(
            "".join(f"{line}\n" for line in endpoints(str(request.base_url), bool(target)))
        )

    app = local_app([Route("/", directions), *routes], max_body=max_body, host=host, open_paths=[PATH])
    app.state.notes = notes
    return app


def endpoints(url: str, reconciles: bool) -> list[str]:
    """A line on each service.

    >>> endpoints("http://127.0.0.1:8080", reconciles=False)
    ['Matcher: POST http://127.0.0.1:8080/match']
    """
    url = url.rstrip("/")
    return [f"Matcher: POST {url}/match", *[f"Reconciliation service: {url}{PATH}"] * reconciles]
