"""Splits the attributes into what the filter reads and what the networks read."""

from dataclasses import dataclass
from typing import Literal

import polars as pl
from scipy.sparse import csr_array

from graphkin.alignment import PAIR
from graphkin.errors import GraphkinError
from graphkin.index import Index, Task
from graphkin.index.names import word_key
from graphkin.methods.domainea.parameters import Parameters

# An attribute is multi-valued once this share of its entities has several values; less is stray data.
LEAST_MULTIPLE = 0.1
# Without brackets, cells are lists only if their items recur this often, which the clauses of prose do not.
LEAST_RECURRENCE = 2
# An attribute with less of its words on the other side than this has no counterpart there.
LEAST_OVERLAP = 0.1

WORD = r"[\p{L}\p{N}]+"
_BRACKETED = r"(?s)^\s*[\[{].*[\]}]\s*$"
_ITEM = r"[^,;|\n]+"


@dataclass(frozen=True, eq=False)
class Tuples:
    """The entities of one side. Those with equal values are one `tuple`, numbered in order of content."""

    entities: pl.DataFrame
    """Rows of `entity` and `tuple`."""
    words: pl.DataFrame
    """For the filter: rows of `tuple`, `text` and `amount`."""
    values: pl.DataFrame
    """For the networks: the same columns."""
    note: str
    foreign: bool
    """Whether the other side has other words for its values, which only known pairs can translate."""

    def __len__(self) -> int:
        return self.entities["tuple"].n_unique()


def split_attributes(task: Task, parameters: Parameters) -> tuple[Tuples, Tuples]:
    """The tuples of the source and of the target."""
    source, target = (_values(index, pools) for index, pools in zip(task.indexes, task.pools, strict=True))
    present = sorted({*source["attribute"], *target["attribute"]})
    for choice in (parameters.filter_attributes, parameters.graph_attributes):
        for name in () if isinstance(choice, str) else set(choice).difference(present):
            raise GraphkinError(
                f'[parameters.domainea]: neither input has the attribute "{name}". '
                f"Choose from: {', '.join(present)}."
            )
    source, target = _with_overlap(source, target), _with_overlap(target, source)
    foreign = task.known["known"].any() and _are_foreign(source, target)
    if foreign:
        source, target = (side.with_columns(usable=~pl.col("is_name")) for side in (source, target))
    listed = all((side["multiple"] & side["usable"]).any() for side in (source, target))
    graph = "all" if parameters.graph_attributes == "multiple" and not listed else parameters.graph_attributes
    source, target = (
        side.with_columns(filter=_chosen(parameters.filter_attributes), graph=_chosen(graph))
        for side in (source, target)
    )
    return (
        _tuples(source, task.source.graph.origin, parameters.balance, foreign),
        _tuples(target, task.target.graph.origin, parameters.balance, foreign),
    )


def _values(index: Index, pools: pl.Series) -> pl.DataFrame:
    """A row for each value of each instance, with the items of a list cell as values of their own."""
    graph, cell = index.graph, pl.col("text")
    cells = index.cells.frame
    cells = cells.filter(
        ((graph.entities["kind"] == "instance") & pools.is_not_null()).gather(cells["entity"])
    )
    items = cell.str.extract_all(_ITEM).list.eval(pl.element().str.strip_chars(" \t\r[]{}'\""))
    cells = cells.select("entity", "property", "text", "is_name", items=items)
    recur = pl.col("items").list.len().sum() >= LEAST_RECURRENCE * pl.col("items").explode().n_unique()
    lists = cells.group_by("property").agg(is_list=(cell.str.contains(_BRACKETED).mean() > 0.5) | recur)
    values = (
        cells.join(lists, on="property")
        .with_columns(text=pl.when("is_list").then("items").otherwise(pl.concat_list(cell)))
        .select("entity", "property", "text", "is_name")
        .explode("text")
        .filter(cell.str.contains(WORD))
        .unique(["entity", "property", "text"])
    )
    several = (
        pl.col("entity").filter(pl.col("entity").is_duplicated()).n_unique() / pl.col("entity").n_unique()
    )
    kinds = values.group_by("property").agg(
        multiple=several >= LEAST_MULTIPLE, is_name=pl.col("is_name").mean() > 0.5
    )
    label, iri = (names.gather(kinds["property"]) for names in (graph.labels, graph.entities["iri"]))
    return values.drop("is_name").join(
        kinds.with_columns(attribute=label.zip_with(label != "", iri)), on="property"
    )


def _with_overlap(values: pl.DataFrame, other: pl.DataFrame) -> pl.DataFrame:
    """An attribute is `usable` if the other side has its words, and it is not the name."""
    word = pl.col("text").str.extract_all(WORD)
    theirs = other.select(word.explode().unique()).to_series().implode()
    overlap = (
        values.select("property", word)
        .explode("text")
        .group_by("property")
        .agg(overlap=pl.col("text").is_in(theirs).mean())
    )
    # In a table with no names, the reader may have taken a column of lists for them.
    is_name = pl.col("is_name") & ~pl.col("multiple")
    return values.join(overlap, on="property").with_columns(
        is_name=is_name, usable=(pl.col("overlap") >= LEAST_OVERLAP) & ~is_name
    )


def _are_foreign(source: pl.DataFrame, target: pl.DataFrame) -> bool:
    """Whether on both sides, most values belong to attributes whose words the other side lacks."""
    usable = (side.filter(~pl.col("is_name"))["usable"] for side in (source, target))
    return all(2 * side.sum() < len(side) for side in usable)


def _chosen(choice: str | tuple[str, ...]) -> pl.Expr:
    if not isinstance(choice, str):
        return pl.col("attribute").is_in(list(choice))
    return (
        pl.col("usable")
        & {"all": pl.lit(True), "single": ~pl.col("multiple"), "multiple": pl.col("multiple")}[choice]
    )


def _tuples(values: pl.DataFrame, origin: str, balance: bool, foreign: bool) -> Tuples:
    read = {part: ", ".join(values.filter(part)["attribute"].unique().sort()) for part in ("filter", "graph")}
    for part in (part for part, names in read.items() if not names):
        raise GraphkinError(
            f"{origin}: domainea needs instances with attributes, besides a name, whose values "
            f"the other input shares, and finds none for its {part}.\n"
            "If the inputs have other words for the same values, give some pairs with --known. Otherwise "
            f"name the attributes as {part}_attributes under [parameters.domainea], or leave out --method."
        )
    # An entity with nothing for the networks to read would be equal to every other such one.
    values = values.filter(pl.col("filter") | pl.col("graph"), pl.col("graph").any().over("entity"))
    content = values.group_by("entity").agg(content=word_key(pl.struct("attribute", "text")).sum())
    entities = content.select("entity", tuple=pl.col("content").rank("dense") - 1)
    values = values.join(entities.unique("tuple"), on="entity")
    words = pl.col("text").str.extract_all(WORD)

    def weighed(part: str, texts: pl.Expr, amount: pl.Expr) -> pl.DataFrame:
        rows = values.filter(part).select("tuple", "property", text=texts).explode("text")
        rows = rows.with_columns(amount=amount).group_by("tuple", "text").agg(pl.col("amount").sort().sum())
        return rows.sort("tuple", "text")

    # Free text is seldom equal as a whole, so its words are the nodes.
    nodes = pl.when("multiple").then(pl.concat_list("text")).otherwise(words)
    filtering = "the other input has other words, so there is no filter" if foreign else None
    note = (
        f"{origin}: {filtering or 'the filter reads ' + read['filter']}; the networks read {read['graph']}."
    )
    one = pl.lit(1.0)
    share = one / pl.len().over("tuple", "property") if balance else one
    return Tuples(entities, weighed("filter", words, one), weighed("graph", nodes, share), note, foreign)


def amounts(
    source: Tuples, target: Tuples, part: Literal["words", "values"]
) -> tuple[pl.Series, list[csr_array]]:
    """The texts among the `words` or `values` of both sides, and each side's tuples by those texts."""
    these, those = getattr(source, part), getattr(target, part)
    vocabulary = pl.concat([these["text"], those["text"]]).unique().sort()

    def matrix(rows: pl.DataFrame, height: int) -> csr_array:
        tuples, texts = rows["tuple"].to_numpy(), vocabulary.search_sorted(rows["text"]).to_numpy()
        return csr_array(
            (rows["amount"].cast(pl.Float32).to_numpy(), (tuples, texts)), (height, len(vocabulary))
        )

    return vocabulary, [matrix(these, len(source)), matrix(those, len(target))]


def renumbered(pairs: pl.DataFrame, source: Tuples, target: Tuples, old: str, new: str) -> pl.DataFrame:
    """Pairs of entities as pairs of tuples, or the reverse: `old` and `new` are "entity" and "tuple"."""
    for side, tuples in zip(PAIR, (source, target), strict=True):
        pairs = pairs.join(tuples.entities, left_on=side, right_on=old).drop(side).rename({new: side})
    return pairs
