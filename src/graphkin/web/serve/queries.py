"""Reads a batch of reconciliation queries."""

import json
from typing import Any

from starlette.exceptions import HTTPException

from graphkin.errors import GraphkinError
from graphkin.lookup import LIMIT, MOST_HOLDERS, Query

# A fraction of a second's work, beside which the fixed cost of a request is small.
BATCH_SIZE = 1_000
# No name is longer. Refusing a longer cell would fail the rest of its batch too.
QUERY_LENGTH = 1_000
# Each value is compared with every candidate.
MOST_VALUES = 100
EXAMPLE = '{"q0": {"query": "violin"}}'


def read_queries(text: str) -> dict[str, Query]:
    """The queries by their keys.

    >>> read_queries('{"q0": {"query": "violin", "properties": [{"pid": "strings", "v": 4}]}}')
    {'q0': Query(text='violin', types=(), properties=(('strings', '4'),), limit=5)}
    """
    try:
        batch = json.loads(text)
        json.dumps(batch, ensure_ascii=False).encode()  # JSON can escape half of a character.
    except (ValueError, RecursionError) as error:
        raise GraphkinError(
            f"queries: cannot be read as JSON: {error}. Send a batch like {EXAMPLE}."
        ) from None
    if not isinstance(batch, dict):
        raise GraphkinError(f"queries: must be an object like {EXAMPLE}.")
    if len(batch) > BATCH_SIZE:
        raise HTTPException(413, f"A batch holds at most {BATCH_SIZE:,} queries. Split it.\n")
    return {key: _query(fields, f'query "{key}"') for key, fields in batch.items()}


def _query(fields: Any, place: str) -> Query:
    if not isinstance(fields, dict) or not {"query", "properties"} & set(fields):
        raise GraphkinError(f'{place}: must be an object with "query" or "properties", as in {EXAMPLE}.')
    limit = LIMIT if fields.get("limit") is None else fields["limit"]
    if type(limit) not in (int, float) or not limit >= 0:
        raise GraphkinError(f"{place}: limit must be a number of at least 0.")
    texts = _texts(fields.get("query"), f"{place}: query")
    if len(texts) > 1:
        raise GraphkinError(f"{place}: query must be one text. Send a query for each.")
    return Query(
        "".join(texts)[:QUERY_LENGTH],
        tuple(sorted(_texts(fields.get("type"), f"{place}: type"))),
        _properties(fields.get("properties"), place),
        int(min(limit, MOST_HOLDERS)),
    )


def _properties(given: Any, place: str) -> tuple[tuple[str, str], ...]:
    pairs: list[tuple[str, str]] = []
    for item in _listed(given):
        if not isinstance(item, dict) or not isinstance(item.get("pid"), str):
            raise GraphkinError(f'{place}: each property must be like {{"pid": "country", "v": "Peru"}}.')
        pairs += [(item["pid"], value) for value in _texts(item.get("v"), f"{place}: v")]
    if len(pairs) > MOST_VALUES:
        raise GraphkinError(f"{place}: has more than {MOST_VALUES} property values. Send fewer.")
    return tuple(pairs)


def _texts(given: Any, place: str) -> list[str]:
    """A value or a list of them as text, an entity as its id. Empty text, null and NaN are left out."""
    values = [value.get("id", value) if isinstance(value, dict) else value for value in _listed(given)]
    if any(isinstance(value, dict | list) for value in values):
        raise GraphkinError(f'{place} must be text, a number, true, false or an entity with an "id".')
    filled = (value for value in values if value not in (None, "") and value == value)
    return [value if isinstance(value, str) else json.dumps(value) for value in filled]


def _listed(given: Any) -> list[Any]:
    return given if isinstance(given, list) else [] if given is None else [given]
