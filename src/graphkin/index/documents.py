"""All the text around each entity, as bags with one row for each entity."""

from string import ascii_lowercase

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from graphkin import text
from graphkin.graph import Graph
from graphkin.index.cells import Cells
from graphkin.index.names import Names
from graphkin.index.pairs import crossed
from graphkin.index.runs import Spans, ordered, run_starts
from graphkin.index.vectors import Bag, Ids, Keys
from graphkin.text.edits import amended

# Text fades by this factor with each link that it travels, and travels this many.
FADE, REACH = 0.7, 3
# A resource that more entities than this point at describes none of them in particular.
MOST_READERS = 50
# A value of up to this many words counts each in full; a longer one counts no more as a whole.
SHORT_VALUE = 8

_CODE = r"(?-u)\b[a-z]+\d[a-z\d]*|\b\d+[a-z][a-z\d]*|\b\d{6,}"
_SPACED_CODE = "^([a-z]{1,3} )?[a-z0-9]*[0-9]{3}[a-z0-9]*( [a-z0-9]{1,3}| [0-9]+)*$"
_MEASURES = ["date", "number", "coordinates", "latitude", "longitude"]
_CURIE = r"^[A-Za-z][A-Za-z0-9]+:[A-Za-z]?[0-9]{3,}$"
_PASTED = r"^https?://\S+$|(?-u:\b(?:[A-Za-z][A-Za-z0-9]+:[A-Za-z]?[0-9]{3,}|[A-Z]{2,}_[A-Z]?[0-9]{5,})\b)"
_PREFIXED_ID = r"([a-z][a-z\d\-]*)[:_/]([a-z]{0,3}\d[\w.\-]*)$"


def definitions(graph: Graph) -> Bag:
    """The words of each entity's definitions and comments."""
    values = graph.values.filter(pl.col("role") == "definition")
    words = text.words(text.fold(values["text"]))
    return Bag.of(values["entity"].gather(words["row"]), words["word"], len(graph))


def attribute_words(graph: Graph, cells: Cells, names: Names) -> Bag:
    """The words of each entity's values. A short, distinctive attribute weighs most."""
    cell, words = _cell_words(cells, names)
    weights = cells.distinctness**0.125 / np.sqrt(
        np.bincount(cell, minlength=len(cells.frame)).clip(SHORT_VALUE)
    )
    amounts = pl.Series(weights.astype(np.float32)[cell])
    bag = Bag.of(cells.frame["entity"].gather(cell), words, len(graph), amounts, np.maximum)
    nearby = _nearby(graph) if bag.amounts.nnz else None
    if nearby is None:
        return bag
    total = reached = bag.amounts
    for _ in range(REACH):
        reached = nearby @ reached
        total = total.maximum(reached)
    return Bag(total, bag.features)


def _cell_words(cells: Cells, names: Names) -> tuple[Ids, pl.Series]:
    """The cell and the hash of each word. A cell that is its entity's main name has been split already."""
    frame = cells.frame.select("cell", "entity", "text", "type")
    # A date is rare as a whole, and its day and month are not. So it is its year, and one word for it all.
    is_date = frame["type"] == "date"
    whole = frame.filter((is_date & (frame["text"].str.len_bytes() > 4)) | (frame["type"] == "email"))
    frame = frame.with_columns(amended(frame["text"], is_date, lambda dates: dates.str.head(4)))
    first, count = names.spans(frame["entity"].to_numpy())
    folded = np.append(names.frame["folded"].to_numpy(), np.uint64(0))
    named = (count > 0) & (folded[first] == frame["text"].hash().to_numpy())
    named &= np.bincount(first[named], minlength=len(folded))[first] == 1
    by_name = pl.repeat(None, len(folded), dtype=pl.UInt32, eager=True).scatter(
        first[named], np.flatnonzero(named)
    )
    rest = frame.filter(~named)
    rows, own = _hashed_words(rest["text"])
    words = pl.concat(
        [
            names.words.select(
                cell=by_name.gather(names.words["name"]), word=pl.col("word").hash()
            ).drop_nulls(),
            whole.select("cell", word=pl.col("text").str.replace("^([0-9-]{10}) .*", "$1").hash()),
            pl.DataFrame({"cell": rest["cell"].gather(rows), "word": own}),
        ]
    )
    return words["cell"].to_numpy(), words["word"]


def _hashed_words(texts: pl.Series) -> tuple[Ids, Keys]:
    """The row and the hash of each word. Cells repeat, so each distinct text is split once."""
    order, hashes = ordered(texts.hash().to_numpy())
    starts = run_starts(hashes)
    words = text.words(texts.gather(order[starts]))
    spans = Spans(words["row"].to_numpy()).of(np.arange(len(starts)))
    _, rows, places = crossed((starts, np.diff(starts, append=len(order))), spans)
    return order[rows], words["word"].hash().to_numpy()[places]


def _nearby(graph: Graph) -> csr_array | None:
    """Which entities read the text of which others: all that of blank nodes, nameless ones that of any."""
    facts = graph.linked("fact").select("subject", "object")
    if facts.is_empty():
        return None
    blank = (graph.entities["detail"] == "blank").fill_null(False)
    steps = pl.concat([facts, facts.select(subject="object", object="subject")]).unique()
    reader, read = steps["subject"], steps["object"]
    nameless = graph.labels == ""
    steps = steps.filter(blank.gather(read) | nameless.gather(reader) & ~blank.gather(reader))
    steps = steps.filter(pl.len().over("object") <= MOST_READERS, pl.len().over("subject") <= MOST_READERS)
    where = (steps["subject"].to_numpy().astype(np.int32), steps["object"].to_numpy().astype(np.int32))
    return csr_array((np.full(steps.height, FADE, np.float32), where), shape=(len(graph), len(graph)))


def instance_words(graph: Graph, names: Names) -> Bag:
    """For each class, the words in the names of its instances."""
    members = graph.linked("type").select("object", entity="subject")
    words = members.join(names.first.select("entity", "name"), on="entity").join(names.words, on="name")
    words = words.group_by("object", "word").agg(amount=pl.len().sqrt())
    return Bag.of(words["object"], words["word"], len(graph), words["amount"])


def context_words(graph: Graph, names: Names) -> Bag:
    """For each class or property, the words that name what is above it: parents, wholes, domain and range."""
    upward = pl.col("role").is_in(["parent", "domain", "range"]) | (pl.col("quantifier") == "some")
    steps = graph.links.filter(upward).select("subject", entity="object")
    further = steps.join(steps, left_on="entity", right_on="subject").select("subject", entity="entity_right")
    above = pl.concat([steps, further]).join(names.first.select("entity", "name"), on="entity")
    ranges = graph.linked("range").filter(
        (graph.entities["detail"] == "builtin").gather(graph.linked("range")["object"])
    )
    datatypes = text.words(text.fold(text.readable(graph.labels.gather(ranges["object"]))))
    datatypes = datatypes.select(subject=ranges["subject"].gather(datatypes["row"]), word="word")
    words = pl.concat([above.join(names.words, on="name").select("subject", "word"), datatypes])
    return Bag.of(words["subject"], words["word"], len(graph))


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
    # A short value is one code however it is spaced, as "XL 20248 Y" is.
    spelled = text.spelling(coded["text"])
    spelled = amended(spelled, _SPACED_CODE, lambda codes: codes.str.replace_many([" "], [""]))
    codes = (
        coded.select("entity", code=spelled.str.extract_all(_CODE), own=False, firm=False)
        .explode("code")
        .filter(pl.col("code").str.len_bytes() >= 4)
    )
    # The letters after the last digit of a model number give its colour or region, and are often left off.
    stems = codes.filter(pl.col("code").str.contains(r"^[a-z].{2,}\d")).with_columns(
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
