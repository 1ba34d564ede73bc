"""`graphkin inspect`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from graphkin.cli.console import format_table, printable, showing_progress
from graphkin.cli.options import FILE, encoding_option

if TYPE_CHECKING:
    import polars as pl

    from graphkin.graph import Graph

EXAMPLES = 3
# The most frequent values of a count that are named.
LISTED = 12


@click.command()
@click.argument("file", type=FILE)
@click.option(
    "--id", "--source-id", "--target-id", "id_column", metavar="COLUMN", help="The id column of a table."
)
@encoding_option
def command(file: Path, id_column: str | None, encoding: str | None) -> None:
    """Show what is read from an input.

    Counts its entities, names, languages, values and links, says which columns of a table give ids and
    names, and gives the type of each column or property.

    \b
    Examples:
      graphkin inspect theirs.obo
      graphkin inspect catalogue.xlsx --id sku
    """
    from graphkin.formats import read

    with showing_progress():
        graph = read(file, id_column=id_column, encoding=encoding)
    click.echo(
        "\n".join([format_table(row for row in _facts(graph) if row[1]), *map(printable, graph.notes)])
    )


def _facts(graph: "Graph") -> list[tuple[str, str | None]]:
    from graphkin.index import Index
    from graphkin.results.types import listed_types

    matchable = graph.entities.filter("matchable")
    names = graph.names.filter(graph.entities["matchable"].gather(graph.names["entity"]))
    left_out = len(graph) - matchable.height
    examples = [
        (f"e.g. {kind}", iri if graph.labels[number] in ("", iri) else f"{iri}  {graph.labels[number]}")
        for group in matchable.sort("kind", "iri").partition_by("kind")
        for number, iri, kind in group.head(EXAMPLES).select("id", "iri", "kind").iter_rows()
    ]
    return [
        ("file", graph.origin),
        ("iri", graph.iri),
        ("kinds", _counts(matchable["kind"])),
        ("of these", _counts(matchable["detail"])),
        ("left out", f"{left_out:,} (blank, built in, deprecated or only referred to)" if left_out else None),
        ("names", _counts(names["role"])),
        ("languages", _counts(names["language"].fill_null("untagged"))),
        ("values", _counts(graph.values["role"])),
        ("links", _counts(graph.links["role"])),
        ("columns", ", ".join(matchable.filter(detail="column")["iri"])),
        ("types", listed_types(Index(graph))),
        *examples,
    ]


def _counts(values: "pl.Series") -> str:
    counts = values.drop_nulls().value_counts().sort("count", values.name, descending=[True, False])
    listed = [f"{value} {count:,}" for value, count in counts.head(LISTED).iter_rows()]
    return ", ".join(listed + [f"and {counts.height - LISTED} more"] * (counts.height > LISTED))
