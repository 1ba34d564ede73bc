"""The page that shows one entity. It runs no script, and the target's text in it stays text."""

import polars as pl
from jinja2 import Environment

from graphkin.lookup import Lookup

# What a curator reads before choosing; an entity may have a million links.
MOST_ROWS, TEXT_LENGTH = 50, 500
POLICY = "default-src 'none'; style-src 'unsafe-inline'"

_PAGE = Environment(autoescape=True).from_string("""\
<!doctype html>
<html>
<meta charset="utf-8">
<title>{{ name }}</title>
<style>
  body { font: 13px/1.4 system-ui, sans-serif; margin: 8px; max-width: 60em; overflow-wrap: anywhere }
  h1 { font-size: 16px; margin: 0 }
  th { color: #555; font-weight: normal; min-width: 6em; padding-right: 1em; text-align: left }
  th, td { vertical-align: top }
</style>
<h1>{{ name }}</h1>
{% if id.startswith(("http://", "https://")) -%}
<a href="{{ id }}" target="_blank" rel="noreferrer">{{ id }}</a>
{%- else %}{{ id }}{% endif %}
<table>
{% for heading, text in rows %}<tr><th>{{ heading }}</th><td>{{ text }}</td></tr>
{% endfor %}</table>
</html>
""")


class Pages:
    """The pages of a target's entities."""

    def __init__(self, lookup: Lookup) -> None:
        self._lookup, self._names = lookup, lookup.catalogue.graph.titles

    def page(self, iri: str) -> str | None:
        """An entity's definitions, other names and facts; None if there is no such entity."""
        graph, names = self._lookup.catalogue.graph, self._names
        entity = graph.ids(pl.Series([iri])).item()
        if entity is None:
            return None
        definitions = graph.values.filter(entity=entity, role="definition")
        synonyms = graph.names.filter(
            pl.col("text") != names[entity], pl.col("role") != "local", entity=entity
        )
        facts = self._lookup.facts.stated.filter(entity=entity).join(definitions, on="text", how="anti")
        rows = pl.concat(
            part.unique().sort("heading", "text")
            for part in (
                definitions.select(heading=pl.lit("definition"), text="text"),
                synonyms.select(heading=pl.lit("also called"), text="text"),
                facts.select(heading=names[facts["property"]], text="text"),
            )
        )
        rows = rows.head(MOST_ROWS).with_columns(pl.col("text").str.head(TEXT_LENGTH))
        return _PAGE.render(id=iri, name=names[entity], rows=rows.rows())
