"""The page's files and the requests that it makes."""

from collections.abc import Collection, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from graphkin.alignment import PAIR
from graphkin.errors import GraphkinError
from graphkin.formats.alignments import SUFFIXES, alignment_bytes
from graphkin.results.cards import Cards
from graphkin.settings import KINDS
from graphkin.web.local import local_app
from graphkin.web.review import queue
from graphkin.web.review.changes import Change, ConflictError, Decision
from graphkin.web.review.columns import with_kept_columns
from graphkin.web.review.detail import Pair, consequences, detail, reasons
from graphkin.web.review.search import Search
from graphkin.web.review.session import Review, Snapshot

STATIC = Path(__file__).with_name("static")
# Stated here, since the system's own table may call a script plain text.
MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'; base-uri 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}
# One action is a few pairs and a comment.
MAX_BODY = 2**20


def review_app(review: Review, keep: Sequence[str] = ()) -> Starlette:
    """The application for one review. An export copies the columns `keep` from the inputs."""
    api = _Api(review, keep)
    files = {f"/{path.name}": path for path in STATIC.iterdir() if path.suffix in MEDIA_TYPES}
    files["/"] = files.pop("/index.html")

    def file(request: Request) -> Response:
        path = files[request.url.path]
        return FileResponse(path, media_type=MEDIA_TYPES[path.suffix], headers=HEADERS)

    routes = [
        *(Route(path, file) for path in files),
        *(
            Route(f"/api/{get.__name__}", get)
            for get in (api.about, api.queue, api.pair, api.reasons, api.search, api.export)
        ),
        *(Route(f"/api/{post.__name__}", post, methods=["POST"]) for post in (api.decide, api.rematch)),
    ]
    return local_app(routes, max_body=MAX_BODY)


class _Api:
    def __init__(self, review: Review, keep: Sequence[str]) -> None:
        self._review, self._keep = review, keep
        self._graphs = {side: index.graph for side, index in zip(PAIR, review.task.indexes, strict=True)}
        self._cards = {side: Cards(graph) for side, graph in self._graphs.items()}
        self._searches = {side: Search(graph) for side, graph in self._graphs.items()}

    def about(self, request: Request) -> Response:
        names = {side: Path(graph.origin).name for side, graph in self._graphs.items()}
        files = {"alignment": Path(self._review.origin).name, "decisions": self._review.file.path.name}
        choices = {"kinds": self._review.task.kinds, "formats": SUFFIXES}
        return JSONResponse({**names, **files, **choices, "project": self._review.project})

    def queue(self, request: Request) -> Response:
        query = queue.Query(
            show=_choice(request, "show", queue.FILTERS),
            kind=_choice(request, "kind", ("", *KINDS)),
            order=_choice(request, "order", queue.ORDERS),
            text=request.query_params.get("text", ""),
            position=int(_number(request, "position", 2**32) or 0),
        )
        snapshot = self._snapshot(request)
        return JSONResponse(queue.page(snapshot, query) | queue.overview(snapshot))

    def pair(self, request: Request) -> Response:
        snapshot, pair = self._snapshot(request), _pair(request)
        shown = detail(snapshot, self._cards, self._review.fields, pair)
        return JSONResponse(shown | consequences(snapshot, pair, _pair(request, "origin_")))

    def reasons(self, request: Request) -> Response:
        return JSONResponse(reasons(self._snapshot(request), _pair(request)))

    def search(self, request: Request) -> Response:
        self._check_project(request)
        search, asked = self._searches[_choice(request, "side", PAIR)], request.query_params
        return JSONResponse(search.find(asked.get("text", ""), asked.get("kind") in ("property", "column")))

    def export(self, request: Request) -> Response:
        self._check_project(request)
        alignment = self._review.alignment(_number(request, "threshold", 1))
        data = alignment_bytes(
            with_kept_columns(alignment, self._review.task, self._keep), _choice(request, "format", SUFFIXES)
        )
        return Response(
            data, media_type="application/octet-stream", headers={"Content-Disposition": "attachment"}
        )

    async def decide(self, request: Request) -> Response:
        self._check_project(request)
        try:
            changes = [_change(**fields) for fields in await request.json()]
        except (ValueError, TypeError, RecursionError) as error:
            raise GraphkinError(
                f"Send a list of changes, each with source, target, before and after: {error}."
            ) from error
        tab, undoing = request.query_params.get("tab"), "undoing" in request.query_params
        try:
            undo = await run_in_threadpool(self._review.decide, changes, tab, undoing)
        except ConflictError as error:
            return PlainTextResponse(str(error), 409)
        return JSONResponse({"saved": len(undo), "undo": [asdict(change) for change in undo]})

    def rematch(self, request: Request) -> Response:
        self._check_project(request)
        self._review.rematch()
        return JSONResponse(queue.moved(self._review.snapshot()))

    def _snapshot(self, request: Request) -> Snapshot:
        self._check_project(request)
        return self._review.snapshot(_number(request, "threshold", 1))

    def _check_project(self, request: Request) -> None:
        if request.query_params.get("project", self._review.project) != self._review.project:
            raise GraphkinError(
                "This page belongs to another review than the one that now runs at its address, so nothing "
                "was changed. Reload the page, or start the earlier review again."
            )


def _choice(request: Request, name: str, choices: Collection[str]) -> str:
    """The value of a parameter; the first choice is the default."""
    value = request.query_params.get(name, next(iter(choices)))
    if value not in choices:
        raise GraphkinError(f'unknown {name} "{value}". Choose from: {", ".join(choices)}.')
    return value


def _number(request: Request, name: str, most: int) -> float | None:
    if not (text := request.query_params.get(name)):
        return None
    if not (text.replace(".", "", 1).isdecimal() and float(text) <= most):
        raise GraphkinError(f'{name} is "{text}", but must be a number from 0 to {most}.')
    return float(text)


def _pair(request: Request, prefix: str = "") -> Pair:
    return {side: request.query_params.get(prefix + side) for side in PAIR}


def _change(source: Any, target: Any, before: Any, after: Any, several: Any = False) -> Change:
    named = [each for each in (source, target) if each is not None]
    if not named or not all(isinstance(each, str) and each.encode() for each in named):
        raise ValueError("a change needs the id of a source or a target")
    relations = ("=", "<", ">", "!=") if len(named) == len(PAIR) else ("!=",)
    decisions = [None if fields is None else Decision(**fields) for fields in (before, after)]
    for decision in filter(None, decisions):
        if decision.relation not in relations:
            raise ValueError(f"the relation must be one of {' '.join(relations)}")
    return Change(source, target, decisions[0], decisions[1], several is True)
