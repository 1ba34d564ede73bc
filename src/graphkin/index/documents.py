"""All the text around each entity, as bags with one row for each entity."""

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
