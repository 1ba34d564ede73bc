"""The sentences that tell a user what was read and found."""

from collections.abc import Mapping, Sequence

import polars as pl

from graphkin.alignment import PAIR
from graphkin.compare.fields.field import Field
from graphkin.index import Index, Task
from graphkin.results.columns import column_notes
from graphkin.results.types import listed_types
from graphkin.settings import KINDS

# Inputs on different subjects share up to this many names by accident, and this share of the smaller one's.
FEW_PAIRS, FEW_SHARE = 10, 0.03

_PLURALS = {"class": "classes", "property": "properties"}
_IN_TABLES = {"property": "column", "instance": "row"}


def summary(task: Task, rows: pl.DataFrame, fields: Sequence[Field] = ()) -> tuple[str, ...]:
    """`rows` are the correspondences of all kinds, wanted or not, and `fields` those that were compared."""
    notes = [note for index in task.indexes for note in reading_notes(index.graph.origin, index)]
    notes += task.notes
    wanted = rows.filter(pl.col("kind").is_in(task.kinds))
    if task.settings.top:
        return (*notes, f"Ranked {len(wanted):,} candidates for {wanted['source'].n_unique():,} sources.")
    if task.of_tables:
        notes += column_notes(task, rows.filter(kind="property").select(PAIR).rows(), fields)
    placed = wanted.filter(pl.col("relation") != "=") if "relation" in wanted else wanted.clear()
    wanted = wanted.join(placed, on=["source", "target"], how="anti")
    matched = _by_kind(dict(wanted["kind"].value_counts().rows()), task.of_tables)
    notes.append(f"Matched {matched or 'nothing'}.")
    if several := [side for side in ("source", "target") if wanted[side].is_duplicated().any()]:
        counts = (
            f"{wanted.filter(pl.col(side).is_duplicated())[side].n_unique():,} in the {side}"
            for side in several
        )
        notes.append(f"Entities with several partners: {', '.join(counts)}.")
    if task.settings.broader or len(placed):
        overlapping = len(placed) and (placed["relation"] == "?").any()
        how = "broader, narrower or overlapping" if overlapping else "broader or narrower"
        notes.append(f"Found {len(placed):,} {how} partners.")
    smaller = min(sum(index.counts.get(kind, 0) for kind in task.kinds) for index in task.indexes)
    if not smaller and task.settings.kinds:
        notes.append(f"An input has no {' or '.join(task.kinds)} to match. Leave out --kind.")
    # A published method looks at one kind only, so finding little says nothing about the inputs.
    elif len(wanted) <= (few := min(FEW_PAIRS, FEW_SHARE * smaller)) and task.settings.method == "auto":
        notes.append(_why_so_few(task, few))
    return tuple(notes)


def _why_so_few(task: Task, few: float) -> str:
    indexes = [index.sample or index for index in task.indexes]
    source, target = (
        index.names.frame.select(
            "entity", "key", kind=index.graph.entities["kind"][index.names.frame["entity"]]
        )
        .filter(pl.col("kind").is_in(task.kinds))
        .with_columns(is_property=pl.col("kind") == "property")
        for index in indexes
    )
    if source.join(target, on=["key", "is_property"], how="semi")["entity"].n_unique() > few:
        return "The inputs share names, but their holders differ otherwise, or are too many to tell apart."
    return "The inputs have almost nothing in common: they may be about different subjects."


def reading_notes(name: str, index: Index) -> tuple[str, ...]:
    """Such as "name: 12 classes, 1 property", and what its reader had to say."""
    types = [f"{name}: types {listed}."] if (listed := listed_types(index, plain=False)) else []
    counts = {"instance": index.counts.get("instance", 0)} if index.is_table else index.counts
    return f"{name}: {_by_kind(counts, index.is_table)}.", *index.graph.notes, *types


def counted(count: int, noun: str) -> str:
    """A number with its noun.

    >>> counted(1, "pair"), counted(1200, "class")
    ('1 pair', '1,200 classes')
    """
    return f"{count:,} {noun if count == 1 else _PLURALS.get(noun, f'{noun}s')}"


def _by_kind(counts: Mapping[str, int], in_tables: bool) -> str:
    nouns = _IN_TABLES if in_tables else {}
    return ", ".join(counted(counts[kind], nouns.get(kind, kind)) for kind in KINDS if kind in counts)
