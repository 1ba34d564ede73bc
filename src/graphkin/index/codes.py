"""The cross-references, product codes and own ids that an input gives its entities."""

from string import ascii_lowercase

import numpy as np
import polars as pl

from graphkin import text
from graphkin.graph import Graph
from graphkin.index.cells import Cells
from graphkin.index.runs import ordered, run_starts
from graphkin.text.edits import amended

_CODE = r"(?-u)\b[a-z]+\d[a-z\d]*|\b\d+[a-z][a-z\d]*|\b\d{6,}"
_SPACED_CODE = "^([a-z]{1,3} )?[a-z0-9]*[0-9]{3}[a-z0-9]*( [a-z0-9]{1,3}| [0-9]+)*$"
_HYPHENATED = "[0-9][^ ]*[a-z][-/][a-z]|[a-z][-/][a-z]+[-/][^ ]*[0-9]"
_MEASURES = ["date", "number", "coordinates", "latitude", "longitude"]
_CURIE = r"^[A-Za-z][A-Za-z0-9]+:[A-Za-z]?[0-9]{3,}$"
_PASTED = r"^https?://\S+$|(?-u:\b(?:[A-Za-z][A-Za-z0-9]+:[A-Za-z]?[0-9]{3,}|[A-Z]{2,}_[A-Z]?[0-9]{5,})\b)"
_PREFIXED_ID = r"([a-z][a-z\d\-]*)[:_/]([a-z]{0,3}\d[\w.\-]*)$"


def identifiers(graph: Graph, cells: Cells) -> pl.DataFrame:
    """Cross-references and product codes by `entity`, and each entity's `own` id as others would cite it.

    A `firm` one states identity, where a cross-reference only suggests it. The rows are in the order of
    `key`, the hash of the `code`, and `holders` counts those of each.
    """
    xrefs = graph.values.filter(pl.col("role") == "xref")
    firm = graph.entities["iri"].gather(xrefs["property"]).str.contains("#(?:sameAs|exactMatch)$")
    xrefs = xrefs.select("entity", "text", own=False, firm=firm)
    is_curie = pl.col("iri").str.contains(_CURIE)
    own = graph.entities.filter(pl.col("matchable") & (is_curie | (not graph.local_ids)))
    xrefs = pl.concat([xrefs, _pasted_ids(graph)])
    cited = pl.col("text").str.to_lowercase()
    prefixed = cited.str.extract(_PREFIXED_ID, 1) + ":" + cited.str.extract(_PREFIXED_ID, 2)
    is_url = cited.str.contains("://", literal=True)
    # Only the convention PREFIX_123 makes the end of an IRI an id that holds in every namespace.
    whole = is_url & ~cited.str.contains(r"[/#][a-z]+_[a-z]?\d+$")
    references = pl.concat([xrefs, own.select(entity="id", text="iri", own=True, firm=True)]).select(
        "entity",
        code=pl.when(whole).then(cited.str.replace("^https", "http")).otherwise(prefixed),
        own="own",
        firm="firm",
    )
    # Dates, amounts and places measure a thing and do not name it, and neighbours share a postcode.
    postcodes = [property_ for property_, format_ in cells.formats.items() if "postcode" in format_]
    coded = cells.frame.filter(
        ~pl.col("type").is_in([*_MEASURES, "address"]),
        ~pl.col("property").is_in(postcodes),
        pl.col("text").str.contains("[0-9]"),
    )
    # Hyphens between letters may be left out too: "MB13-BLU-SEE" is "MB13BLUSEE".
    hyphenated = coded.filter(pl.col("text").str.contains(_HYPHENATED))
    coded = pl.concat([coded, hyphenated.with_columns(pl.col("text").str.replace_many(["-", "/"], [""]))])
    # A short value is one code however it is spaced, as "XL 20248 Y" is.
    spelled = text.spelling(coded["text"])
    spelled = amended(spelled, _SPACED_CODE, lambda codes: codes.str.replace_many([" "], [""]))
    codes = (
        coded.select("entity", code=spelled.str.extract_all(_CODE), own=False, firm=False)
        .explode("code")
        .filter(pl.col("code").str.len_bytes() >= 4)
    )
    # The letters after the last digit of a model number give its colour or region, and are often left off.
    stems = codes.filter(pl.col("code").str.contains(r"[a-z].{2,}\d")).with_columns(
        pl.col("code").str.strip_chars_end(ascii_lowercase) + "-"
    )
    found = pl.concat([references.drop_nulls(), codes, stems], rechunk=True).with_columns(
        key=pl.col("code").hash()
    )
    found = found.filter(
        (
            pl.col("key") + 4 * pl.col("entity").cast(pl.UInt64) + 2 * pl.col("own") + pl.col("firm")
        ).is_first_distinct()
    )
    order, keys = ordered(found["key"].to_numpy())
    holders = np.diff(run_starts(keys), append=len(keys)).astype(np.uint32)
    return found[order].with_columns(holders=np.repeat(holders, holders))


def _pasted_ids(graph: Graph) -> pl.DataFrame:
    """The ids of terms in the cells of a table. One that is also a row's id links two of its rows."""
    cells = graph.values.filter(pl.col("text").str.contains("[:_]")).select("entity", "text")
    in_row = graph.entities["detail"].gather(cells["entity"]).eq_missing("row")
    ids = (
        cells.filter(in_row)
        .with_columns(pl.col("text").str.extract_all(_PASTED))
        .explode("text")
        .drop_nulls()
    )
    foreign = ids.join(graph.entities, left_on="text", right_on="iri", how="anti") if len(ids) else ids
    return foreign.with_columns(own=False, firm=False)
