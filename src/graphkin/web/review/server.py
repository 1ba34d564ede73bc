"""The page's files and the requests that it makes."""

from collections.abc import Collection, Sequence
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
from graphkin.results.kept_columns import with_columns
from graphkin.settings import KINDS
from graphkin.web.local import local_app
from graphkin.web.review import queue
from graphkin.web.review.decisions import Change, ConflictError, Decision
from graphkin.web.review.detail import Pair, detail, reasons
from graphkin.web.review.entities import Entities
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
        self._entities = {side: Entities(graph) for side, graph in self._graphs.items()}

    def about(self, request: Request) -> Response:
        names = {side: Path(graph.origin).name for side, graph in self._graphs.items()}
        files = {"alignment": Path(self._review.origin).name, "decisions": self._review.file.path.name}
        return JSONResponse({**names, **files, "kinds": self._review.task.kinds, "formats": SUFFIXES})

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
        return JSONResponse(detail(self._snapshot(request), self._entities, _pair(request)))

    def reasons(self, request: Request) -> Response:
        return JSONResponse(reasons(self._snapshot(request), _pair(request)))

    def search(self, request: Request) -> Response:
        entities, asked = self._entities[_choice(request, "side", PAIR)], request.query_params
        return JSONResponse(
            entities.search(asked.get("text", ""), asked.get("kind") in ("property", "column"))
        )

    def export(self, request: Request) -> Response:
        alignment = self._review.alignment(_number(request, "threshold", 1))
        data = alignment_bytes(
            with_columns(alignment, self._review.task, self._keep), _choice(request, "format", SUFFIXES)
        )
        return Response(
            data, media_type="application/octet-stream", headers={"Content-Disposition": "attachment"}
        )

    async def decide(self, request: Request) -> Response:
        try:
            changes = [_change(**fields) for fields in await request.json()]
        except (ValueError, TypeError, RecursionError) as error:
            raise GraphkinError(
                f"Send a list of changes, each with source, target, before and after: {error}."
            ) from error
        try:
            await run_in_threadpool(self._review.decide, changes)
        except ConflictError as error:
            return PlainTextResponse(str(error), 409)
        return JSONResponse({"saved": len(changes)})

    def rematch(self, request: Request) -> Response:
        came, went = self._review.rematch()
        return JSONResponse({"came": came, "went": went})

    def _snapshot(self, request: Request) -> Snapshot:
        return self._review.snapshot(_number(request, "threshold", 1))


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


def _pair(request: Request) -> Pair:
    return {side: request.query_params.get(side) for side in PAIR}


def _change(source: Any, target: Any, before: Any, after: Any) -> Change:
    named = [each for each in (source, target) if each is not None]
    if not named or not all(isinstance(each, str) and each.encode() for each in named):
        raise ValueError("a change needs the id of a source or a target")
    relations = ("=", "<", ">", "!=") if len(named) == len(PAIR) else ("!=",)
    decisions = [None if fields is None else Decision(**fields) for fields in (before, after)]
    for decision in filter(None, decisions):
        if decision.relation not in relations:
            raise ValueError(f"the relation must be one of {' '.join(relations)}")
    return Change(source, target, *decisions)
