"""/reconcile: the Reconciliation Service API 0.2, by which OpenRefine looks up a column in the target."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import polars as pl
from anyio import CapacityLimiter, to_thread
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route

from graphkin.errors import GraphkinError
from graphkin.formats.alignments.predicates import GRAPHKIN
from graphkin.formats.alignments.terms import input_iri
from graphkin.formats.vocabulary import OWL
from graphkin.lookup import Lookup
from graphkin.lookup.catalogue import KIND_TYPES, suggest_among
from graphkin.web.serve.ids import ServedIds, served
from graphkin.web.serve.preview import POLICY, Pages
from graphkin.web.serve.queries import BATCH_SIZE, EXAMPLE, read_queries

PATH = "/reconcile"
# A full batch in which each query has some long properties.
MAX_BODY = 4 << 20
# Batches that are scored side by side; more would only take turns at the interpreter.
AT_ONCE = 2
# What fits in OpenRefine's drop-down list, and in its pop-up.
SUGGESTIONS, PREVIEW_SIZE = 20, {"width": 440, "height": 220}


class Reconciliation:
    """The endpoints of one target."""

    def __init__(self, lookup: Lookup) -> None:
        self._lookup, self._pages = lookup, Pages(lookup)
        self._ids = ServedIds(lookup.catalogue.graph.entities["iri"])
        self._lanes = CapacityLimiter(AT_ONCE)
        properties = lookup.facts.properties.select("id", "name")
        self._suggesters: dict[str, Callable[[str], pl.DataFrame]] = {
            "entity": self._suggest_entities,
            "type": lookup.catalogue.suggest_types,
            "property": lambda prefix: suggest_among(properties, prefix),
        }

    def routes(self) -> list[Route]:
        return [
            *(
                Route(path, self._root, methods=["GET", "POST"], max_body_size=MAX_BODY)
                for path in (PATH, PATH + "/")
            ),
            Route(PATH + "/suggest/{what}", self._suggest),
            Route(PATH + "/entity", self._entity),
        ]

    async def _root(self, request: Request) -> Response:
        async with request.form(max_part_size=MAX_BODY, max_files=0) as form:
            queries = form.get("queries", request.query_params.get("queries"))
        if isinstance(queries, str):
            return await to_thread.run_sync(self._answer, queries, limiter=self._lanes)
        if request.method == "POST":
            raise GraphkinError(f'the form field "queries" is missing. Send queries={EXAMPLE}, form-encoded.')
        return JSONResponse(self._manifest(str(request.base_url).rstrip("/") + PATH))

    def _manifest(self, url: str) -> dict[str, Any]:
        catalogue = self._lookup.catalogue
        graph, page = catalogue.graph, url + "/entity?id={{id}}"
        return {
            "versions": ["0.2"],
            "name": f"{Path(graph.origin).name} (graphkin)",
            "identifierSpace": input_iri("target", graph.iri or graph.origin),
            "schemaSpace": f"{GRAPHKIN}column:" if graph.local_ids else OWL,
            "defaultTypes": [KIND_TYPES[kind] for kind in catalogue.kinds],
            "view": {"url": page},
            "preview": {"url": page, **PREVIEW_SIZE},
            "suggest": {
                what: {"service_url": url, "service_path": f"/suggest/{what}"} for what in self._suggesters
            },
            "batchSize": BATCH_SIZE,
        }

    def _answer(self, text: str) -> Response:
        queries = read_queries(text)
        results: list[list[dict[str, Any]]] = [[] for _ in queries]
        found = self._lookup.find([self._ids.in_query(query) for query in queries.values()])
        for candidate in _records(found.with_columns(served(pl.col("id")))):
            results[candidate.pop("query")].append(candidate)
        return JSONResponse({key: {"result": result} for key, result in zip(queries, results, strict=True)})

    def _suggest_entities(self, prefix: str) -> pl.DataFrame:
        """OpenRefine takes the types of a chosen suggestion from the list `notable`, and not from `type`."""
        found = self._lookup.catalogue.suggest_entities(self._ids.original(prefix))
        return found.rename({"type": "notable"}).with_columns(served(pl.col("id")))

    def _suggest(self, request: Request) -> Response:
        suggester = self._suggesters.get(request.path_params["what"])
        if suggester is None:
            raise HTTPException(404)
        cursor = request.query_params.get("cursor") or "0"
        if not cursor.isdecimal() or len(cursor) > 9:
            raise GraphkinError("cursor must be the number of suggestions to skip.")
        found = suggester(request.query_params.get("prefix", ""))
        end = int(cursor) + SUGGESTIONS
        # OpenRefine offers "view more" only if the reply says where to go on.
        more = {"cursor": end} if len(found) > end else {}
        return JSONResponse({"result": _records(found[int(cursor) : end]), **more})

    def _entity(self, request: Request) -> Response:
        meant = self._ids.in_address(request.scope["query_string"].decode(errors="replace"))
        page = next(filter(None, map(self._pages.page, meant)), None)
        if page is None:
            raise HTTPException(404, "The target has no entity with this id.\n")
        return HTMLResponse(page, headers={"Content-Security-Policy": POLICY})


def _records(frame: pl.DataFrame) -> list[dict[str, Any]]:
    """The protocol's schemas allow a field to be absent, but not null."""
    return [{name: value for name, value in row.items() if value is not None} for row in frame.to_dicts()]
