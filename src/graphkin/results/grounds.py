"""Finds which identifier, values and neighbours two entities share.

Each finder takes rows of `pair`, `source` and `target`, and gives the end of a clause as the `text` of each
`pair` for which it found something. Where there is a choice, the texts decide, never the ids.
"""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import polars as pl

from graphkin import text
from graphkin.alignment import PAIR
from graphkin.compare.fields import CLOSE, EQUAL, MISSING, VARIANT, Field, field_levels, task_fields
from graphkin.compare.fields.field import shown_properties
from graphkin.execution.executor import LOCAL, Executor
from graphkin.index import Index, Task

# Longer names are cut, so that a clause stays one line.
LONGEST_NAME = 60
MOST_LISTED = 3

_LEVELS = pl.Schema({"order": pl.UInt32, "level": pl.Int8, "holds_names": pl.Boolean, "notable": pl.Boolean})

# What the object of a link is to its subject, and the subject to its object. Others go by their property.
_ROLES = {
    "parent": ("parent", "child"),
    "type": ("class", "instance"),
    "domain": ("domain", "domain of"),
    "range": ("range", "range of"),
    "inverse": ("inverse", "inverse"),
    "disjoint": ("disjoint with", "disjoint with"),
    "equivalent": ("equivalent", "equivalent"),
}


def quoted(name: pl.Expr) -> pl.Expr:
    """In double quotes, with none inside, so that no name can pass for a clause."""
    short = pl.when(name.str.len_chars() > LONGEST_NAME).then(name.str.head(LONGEST_NAME - 1) + "…")
    return '"' + short.otherwise(name).str.replace_many(['"', "\n", "\t"], ["'", " ", " "]) + '"'


def identifiers(task: Task, pairs: pl.DataFrame) -> pl.DataFrame:
    """The shared code that the fewest entities carry."""
    shared = pairs.join(task.statistics.identifiers, on=PAIR)
    code = pl.lit(task.source.identifiers["code"].gather(shared["rarest"]))
    spelled = pl.when(code.str.contains("://", literal=True)).then(code).otherwise(code.str.to_uppercase())
    return shared.select("pair", text=spelled).with_columns(text=" " + quoted(pl.col("text")))


def bridges(task: Task, pairs: pl.DataFrame) -> pl.DataFrame:
    """The entity of a background ontology that shares a name or a code with both."""

    def handles(index: Index, entity: str) -> pl.DataFrame:
        codes = index.identifiers.select("entity", "key")
        return pl.concat([index.names.frame.select("entity", "key"), codes]).rename({"entity": entity})

    found = [pl.DataFrame(schema={"pair": pl.UInt32, "name": pl.String})]
    for middle in task.background:
        these, those = (
            pairs.join(handles(index, side), on=side).join(handles(middle, "middle"), on="key")
            for index, side in zip(task.indexes, PAIR, strict=True)
        )
        both = these.join(those, on=["pair", "middle"], how="semi")
        found.append(both.select("pair", name=middle.graph.titles.gather(both["middle"])))
    names = pl.concat(found).group_by("pair").agg(pl.col("name").min())
    return names.select("pair", text=" links both to " + quoted(pl.col("name")))


def compared_attributes(task: Task, pairs: pl.DataFrame, executor: Executor = LOCAL) -> list[Field]:
    """The fields of the inputs, as these pairs align them."""
    return task_fields(task, pairs.select(*PAIR, confidence=1.0), executor)


def values(task: Task, pairs: pl.DataFrame, attributes: Sequence[Field]) -> pl.DataFrame:
    """The fields other than names in which the two agree or are close, or else their rarest shared words.

    The fields in which they differ follow.
    """
    levels, names = _levels(task, pairs, attributes)
    level, own = pl.col("level"), ~pl.col("holds_names")
    agreeing = _listed(levels.filter(own, level == EQUAL), names, " agree in ")
    close = _listed(levels.filter(own, level.is_between(CLOSE, VARIANT)), names, " are close in ")
    differing = _differing(levels, names)
    rest = pairs.join(pl.concat([agreeing, close]), on="pair", how="anti")
    found = _shared_words(task, rest) if len(rest) else agreeing.clear()
    for more in agreeing, close, differing:
        both = found.join(more.rename({"text": "more"}), on="pair", how="full", coalesce=True)
        found = both.select("pair", text=pl.concat_str("text", "more", separator=";", ignore_nulls=True))
    return found


def differences(task: Task, pairs: pl.DataFrame, attributes: Sequence[Field]) -> pl.DataFrame:
    """Only the fields in which the two differ."""
    return _differing(*_levels(task, pairs, attributes))


def _differing(levels: pl.DataFrame, names: pl.Series) -> pl.DataFrame:
    return _listed(levels.filter("notable", pl.col("level") < CLOSE), names, " differ in ")


def _levels(task: Task, pairs: pl.DataFrame, fields: Sequence[Field]) -> tuple[pl.DataFrame, pl.Series]:
    """The `level` of each `pair` in each column, by its `order` among the names; the most varied come first.

    A difference is `notable` unless it is between free texts, which nobody expects to be equal.
    """
    by_name: dict[tuple[int, str], list[Field]] = defaultdict(list)
    for field in fields:
        index = task.target if field.container == 0 else task.source
        for property_ in shown_properties(field, index, int(field.container == 0)):
            variety = index.cells.sample.filter(property=property_)["text"].n_unique()
            by_name[-variety, index.graph.titles[property_]].append(field)
    found = [pl.DataFrame(schema={"pair": pl.UInt32, **_LEVELS})]
    for order, (_, own) in enumerate(sorted(by_name.items())):
        first = own[0]
        notable = (first.firm or first.type not in ("text", "organisation")) and first.container is None
        if first.holds_names and not notable:  # Names that agree have a clause of their own.
            continue
        # A full name is two fields, and agrees only as far as both do.
        levels = np.min([field_levels(field, *task.indexes, pairs).view(np.uint8) for field in own], axis=0)
        facts = order, pl.Series(levels.view(np.int8)), first.holds_names, notable
        columns = (
            pl.lit(fact).cast(dtype).alias(name)
            for fact, (name, dtype) in zip(facts, _LEVELS.items(), strict=True)
        )
        found.append(pairs.select("pair", *columns).filter(pl.col("level") != MISSING))
    names = pl.DataFrame({"name": [name for _, name in sorted(by_name)]}, {"name": pl.String})
    return pl.concat(found), names.select(quoted(pl.col("name"))).to_series()


def _shared_words(task: Task, pairs: pl.DataFrame) -> pl.DataFrame:
    these, those = (_cell_words(index, pairs[side]) for index, side in zip(task.indexes, PAIR, strict=True))
    shared = (
        pairs.join(these, left_on="source", right_on="entity")
        .join(those, left_on=["target", "word"], right_on=["entity", "word"])
        .filter(~(pl.col("is_name") & pl.col("is_name_right")))
    )
    words = shared.select(pl.col("word").unique())
    words = words.sort(pl.Series(task.statistics.holders(words["word"].hash().to_numpy())), "word")
    names = words.select(quoted(pl.col("word"))).to_series()
    return _listed(shared.join(words.with_row_index("order"), on="word"), names, " share ")


def _cell_words(index: Index, entities: pl.Series) -> pl.DataFrame:
    cells = index.cells.frame.filter(pl.col("entity").is_in(entities.implode()), pl.col("type") != "date")
    words = text.words(cells["text"])
    return cells.select("entity", "is_name")[words["row"]].with_columns(words["word"]).unique()


def _listed(rows: pl.DataFrame, names: pl.Series, opening: str) -> pl.DataFrame:
    """For each pair the first few of `names` that its rows point to with their `order`."""
    keys = rows.select(key=(pl.col("pair").cast(pl.UInt64) * 2**32 + pl.col("order")).sort())
    keys = keys.filter(pl.col("key").diff().ne_missing(0)).select(
        pair=pl.col("key") // 2**32, order=pl.col("key") % 2**32
    )
    pair, order = pl.col("pair"), pl.col("order")
    places = (pl.when(pair.shift(-n) == pair).then(order.shift(-n)).alias(str(n)) for n in range(MOST_LISTED))
    firsts = keys.select(pair.cast(pl.UInt32), *places).filter(pair.diff().ne_missing(0))
    listed = (pl.lit(names.gather(place)) for place in firsts.drop("pair"))
    return firsts.select("pair", text=opening + pl.concat_str(listed, separator=", ", ignore_nulls=True))


def neighbours(task: Task, pairs: pl.DataFrame, accepted: pl.DataFrame) -> pl.DataFrame:
    """One accepted pair that both link to; else one that links to both; else one that is near both."""
    found = []
    for direction, (node, neighbour) in enumerate([("subject", "object"), ("object", "subject")]):
        these, those = (
            index.graph.links.rename({node: "node", neighbour: "neighbour"}) for index in task.indexes
        )
        common = _common_neighbours(task, pairs, accepted, these, those, "role")
        words = {role: names[direction] for role, names in _ROLES.items()}
        by_role = pl.col("role").cast(pl.String).replace_strict(words, default=None) + " " + pl.col("name")
        by_property = (
            pl.col("name") + " through " + quoted(pl.lit(task.source.graph.titles.gather(common["property"])))
        )
        found.append(_first(common, " match: " + pl.coalesce(by_role, by_property)))
        if (pairs := pairs.join(found[-1], on="pair", how="anti")).is_empty():
            return pl.concat(found)
    common = _common_neighbours(task, pairs, accepted, task.source.edges, task.target.edges)
    return pl.concat([*found, _first(common, " match: nearby " + pl.col("name"))])


def ends(task: Task, pairs: pl.DataFrame, accepted: pl.DataFrame) -> pl.DataFrame:
    """The domain and the range of two properties, as far as they are accepted pairs."""
    these, those = (
        index.graph.linked("domain", "range").rename({"subject": "node", "object": "neighbour"})
        for index in task.indexes
    )
    common = _joined(pairs, accepted, these, those, "role").collect()
    common = common.with_columns(name=quoted(pl.lit(task.source.graph.titles.gather(common["neighbour"]))))
    named = (f"{role} " + pl.col("name").filter(role=role).min() for role in ("domain", "range"))
    listed = pl.concat_str(named, separator=", ", ignore_nulls=True)
    return common.group_by("pair").agg(text=" fit: " + listed)


def _joined(
    pairs: pl.DataFrame, accepted: pl.DataFrame, these: pl.DataFrame, those: pl.DataFrame, *alike: str
) -> pl.LazyFrame:
    """Each pair with each `neighbour` of its source whose partner, `image`, is one of its target."""
    these, those = _among(these, "node", pairs["source"]), _among(those, "node", pairs["target"])
    return (
        pairs.lazy()
        .join(these.lazy().select("node", "neighbour", "property", *alike), left_on="source", right_on="node")
        .join(
            _among(accepted, "source", these["neighbour"]).lazy().select(neighbour="source", image="target"),
            on="neighbour",
        )
        .join(
            those.lazy(),
            left_on=["target", "image", *alike],
            right_on=["node", "neighbour", *alike],
            how="semi",
        )
    )


def _among(rows: pl.DataFrame, column: str, ids: pl.Series) -> pl.DataFrame:
    """The rows with one of these ids. A table of ids is far quicker than a join, which hashes every row."""
    held = rows[column].to_numpy()
    return rows.filter((np.bincount(ids.to_numpy(), minlength=held.max(initial=0) + 1) > 0).take(held))


def _common_neighbours(
    task: Task,
    pairs: pl.DataFrame,
    accepted: pl.DataFrame,
    these: pl.DataFrame,
    those: pl.DataFrame,
    *alike: str,
) -> pl.DataFrame:
    """The rarest common neighbours of each pair, with their `name`."""
    common = _joined(pairs, accepted, these, those, *alike).collect()
    crowds = np.bincount(these["neighbour"].to_numpy())[common["neighbour"].to_numpy()]
    rows = common.with_columns(crowd=crowds).filter(_least(pl.col("crowd")))
    this, that = pl.col("this"), pl.col("that")
    plain = [name.str.to_lowercase().str.replace_all("_", " ", literal=True) for name in (this, that)]
    return rows.with_columns(
        this=task.source.graph.titles.gather(rows["neighbour"]),
        that=task.target.graph.titles.gather(rows["image"]),
    ).with_columns(
        name=pl.when(plain[0] == plain[1]).then(quoted(this)).otherwise(quoted(this) + " = " + quoted(that))
    )


def _first(rows: pl.DataFrame, text: pl.Expr) -> pl.DataFrame:
    return rows.select("pair", text=text).group_by("pair").agg(pl.col("text").min())


def _least(measure: pl.Expr) -> pl.Expr:
    return measure == measure.min().over("pair")
