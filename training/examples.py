"""Matching tasks with their answers, as training sees them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from benchmarks.harness.cases import read_track, read_tsv
from graphkin import Alignment, Graph, Settings, read
from graphkin.alignment import PAIR
from graphkin.index import Index, Task
from graphkin.index.known import with_known
from graphkin.index.naming import named_alike

# Tracks that share inputs or curators, and so are left out of training together.
FAMILIES = (
    ("anatomy", "brain", "species", "tissues"),
    ("conference", "conference-properties", "multilingual"),
    ("kg-classes", "kg-entities", "kg-seeded"),
    ("tables", "citations"),
    ("rdf-instances", "works"),
)
# The tracks that come with a background ontology.
BACKGROUNDS = {"anatomy": "uberon-2010.obo.gz"}


@dataclass(frozen=True, eq=False)
class Example:
    """Two inputs, or one whose duplicates are sought, and what is right."""

    track: str
    name: str
    source: Graph
    target: Graph
    reference: pl.DataFrame
    """The `source`, `target` and `relation` of the answers. It may name entities that were taken out."""
    pools: frozenset[str]
    """The pools that the reference speaks of."""
    partial: bool = False
    """Whether only pairs that touch an entity of the reference are judged."""
    scope: pl.Series | None = None
    """The sources that are judged."""
    known: pl.DataFrame | None = None
    settings: Settings = Settings()  # noqa: RUF009 (it is frozen)
    background: tuple[Graph, ...] = ()
    variant: str = "plain"

    def task(self) -> Task:
        source = Index(self.source)
        target = source if self.target is self.source else Index(self.target)
        task = Task(*named_alike(source, target), self.settings, tuple(map(Index, self.background)))
        known = None if self.known is None else self.known.filter(self.has(self.known))
        return (
            task if known is None or known.is_empty() else with_known(task, [("known", Alignment.of(known))])
        )

    def has(self, pairs: pl.DataFrame) -> pl.Series:
        """Whether the inputs have both entities of each pair."""
        return self.source.ids(pairs["source"]).is_not_null() & self.target.ids(pairs["target"]).is_not_null()

    @property
    def expected(self) -> pl.DataFrame:
        """The right pairs that there are to find."""
        right = self.reference.filter(relation="=")
        return right.filter(self.has(right))

    def labels(self, candidates: pl.DataFrame) -> pl.Series:
        """Whether each pair of ids is right; null where the reference does not say."""
        pairs = pl.DataFrame(
            {
                side: graph.entities["iri"].gather(candidates[side])
                for side, graph in zip(PAIR, (self.source, self.target), strict=True)
            }
        )
        stated = self.reference.sort("relation").unique(PAIR, keep="first")
        right, relation = self.reference.filter(relation="="), pl.col("relation")
        judged = pl.any_horizontal(
            not self.partial, *(pl.col(side).is_in(right[side].implode()) for side in PAIR)
        )
        if self.scope is not None:
            judged &= pl.col("source").is_in(self.scope.implode())
        label = pl.when(judged, relation.ne_missing("?")).then(relation.eq_missing("="))
        return pairs.join(stated, on=PAIR, how="left", maintain_order="left").select(label=label).to_series()


def family(track: str) -> str:
    """The first of the tracks that are left out with this one."""
    return next((members[0] for members in FAMILIES if track in members), track)


def folds_of(tracks: Sequence[str], count: int) -> list[list[str]]:
    """The tracks in so many groups, with each family in one."""
    families = sorted(set(map(family, tracks)))
    return [[track for track in tracks if family(track) in families[fold::count]] for fold in range(count)]


def track_names(tracks: Path) -> list[str]:
    """The tracks of two inputs. Those of duplicates are never trained on."""
    tables = sorted(tracks.glob("*/tasks.tsv"))
    return [table.parent.name for table in tables if "clusters" not in read_tsv(table)["rule"]]


def read_examples(tracks: Path, track: str) -> Iterator[Example]:
    for case in read_track(tracks, track):
        source, target = read(case.source), read(case.target)
        reference = read_tsv(case.reference).select(*PAIR, "relation")
        pools = Task(Index(source), Index(target)).pools[0].gather(source.ids(reference["source"]))
        scope = pl.Series(case.scope.read_text(encoding="utf-8").split("\n")) if case.scope else None
        known = read_tsv(case.known).select(PAIR) if case.known else None
        yield Example(
            track,
            case.name,
            source,
            target,
            reference,
            frozenset(pools.drop_nulls()),
            case.partial,
            scope,
            known,
            background=(read(tracks / track / BACKGROUNDS[track]),) if track in BACKGROUNDS else (),
        )
