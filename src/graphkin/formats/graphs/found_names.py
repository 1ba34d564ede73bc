"""Finds the names of entities that have none, or only a code, among their values."""

from dataclasses import replace

import polars as pl

from graphkin.formats.tables.sheet import is_name_header
from graphkin.graph import NAMES, Graph, NameRole

# A name has a word in it and at most a dozen, and is neither an address on the web nor a sentence.
_WORDS = r"\p{L}{3}|[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}]"
_NO_NAME = r"://| : |@|\n|(?:\S+\s+){12}|(?:\S+\s+){3}\S*\p{Ll}{4}[.!]$|^\S*[0-9]\S*$"
# A label such as "KEN" or "A01.2".
_CODE = r"^(?:[A-Z0-9]{1,8}|[A-Za-z]{0,3}[0-9][0-9._\-]*[A-Za-z]?)$"
# A property names the entities of a class if it gives more than this share of them words of their own.
MOST = 0.5


def with_found_names(graph: Graph) -> Graph:
    """The graph with a name for each entity that lacks one, from the property that best names its class.

    The text may be on a blank or unnamed node that the property leads to. An entity whose only name is a code
    keeps it, and gets a synonym.
    """
    entities = graph.entities.filter("matchable").select("kind", entity="id")
    coded = graph.names.group_by("entity").agg(
        coded=pl.col("text").str.contains(_CODE).any(),
        labels=pl.col("text").filter(pl.col("role") != "local").str.contains(_CODE).all(),
    )
    lacking = entities.join(coded, on="entity", how="left").filter(
        (pl.col("coded") & pl.col("labels")).fill_null(True)
    )
    has_texts = not graph.values.is_empty() or graph.entities["detail"].eq("blank").any()
    if lacking.is_empty() or not has_texts:
        return graph
    types = graph.linked("type").select(entity="subject", type="object")
    lacking = lacking.join(types, on="entity", how="left").with_columns(
        group=pl.struct("kind", "type", "coded").hash()
    )
    texts = lacking.with_columns(members=pl.len().over("group")).join(_texts(graph), on="entity")
    names = texts.join(
        _naming_paths(graph, texts), on=["group", "property", "then"], nulls_equal=True
    ).filter("is_name")
    role = pl.when(pl.col("coded")).then(pl.lit("synonym", NameRole)).otherwise(pl.lit("label", NameRole))
    names = names.with_columns(role=role).select(NAMES.names()).unique().sort(NAMES.names())
    return replace(graph, names=pl.concat([graph.names, names]).sort("entity", maintain_order=True))


def _texts(graph: Graph) -> pl.DataFrame:
    """Each `entity`'s values by `property`, and those of its private nodes by `property` and `then`."""
    values = graph.values.filter(pl.col("role") != "xref").select("entity", "property", "text", "language")
    links = graph.linked("fact").filter(pl.len().over("object") == 1)
    labelled = graph.names.filter(pl.col("role") == "label").select("entity", "text", "language")
    blank = graph.entities["detail"].eq_missing("blank")
    beyond = pl.concat([values, labelled.filter(blank.gather(labelled["entity"]))], how="diagonal")
    # Any node may be a name if the property says so; otherwise only a blank one is part of its entity.
    links = links.filter(blank.gather(links["object"]) | _says_name(graph, links["property"]))
    further = links.join(beyond.rename({"entity": "object", "property": "then"}), on="object")
    texts = pl.concat(
        [values, further.select("property", "then", "text", "language", entity="subject")], how="diagonal"
    )
    text = pl.col("text")
    return texts.with_columns(is_name=text.str.contains(_WORDS) & ~text.str.contains(_NO_NAME))


def _naming_paths(graph: Graph, texts: pl.DataFrame) -> pl.DataFrame:
    """For each `group` of entities, the `property` and `then` that lead to their names, if any does."""
    is_name = pl.col("is_name")
    # "Item 1" and "Item 2" are one wording.
    wordings = pl.col("text").filter(is_name).str.replace_all("[0-9]", "").n_unique()
    named = pl.col("entity").filter(is_name).n_unique()
    paths = texts.group_by("group", "property", "then").agg(
        share=pl.min_horizontal(wordings, named) / pl.col("members").first(),
        named=named / pl.col("members").first(),
        pure=is_name.mean(),
        distinct=wordings / is_name.sum(),
    )
    paths = paths.with_columns(said=_says_name(graph, paths["property"]) | _says_name(graph, paths["then"]))
    share, said = pl.col("share"), pl.col("said")
    # Names repeat, as those of people do, but then the property has to say that it holds them.
    fits = (pl.col("pure") > MOST) & (said | (share > MOST) & (pl.col("distinct") > MOST))
    paths = paths.filter(fits).with_columns(
        merit=said + pl.when(said).then("named").otherwise(share * pl.col("pure"))
    )
    best = paths.filter(pl.col("merit") == pl.col("merit").max().over("group"))
    # Of several that are as good, such as a town and a street, none is known to be the name.
    return best.filter(pl.len().over("group") == 1).select("group", "property", "then")


def _says_name(graph: Graph, properties: pl.Series) -> pl.Series:
    """Whether each property is called a name, a label, a title or a term."""
    used = properties.drop_nulls().unique()
    says = [is_name_header(title) for title in graph.titles.gather(used)]
    return properties.is_in(used.filter(pl.Series(says, dtype=pl.Boolean)).implode()).fill_null(False)
