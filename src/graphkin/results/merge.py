"""Two inputs as one graph, in which matched entities are one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import polars as pl

from graphkin.alignment import PAIR, Alignment
from graphkin.atomic import write_atomically
from graphkin.formats.alignments import bridge
from graphkin.formats.alignments.predicates import EXACT, GRAPHKIN
from graphkin.formats.alignments.sssom.header import as_cell
from graphkin.formats.graphs.triples import triples
from graphkin.formats.graphs.writing import graph_bytes
from graphkin.formats.vocabulary import DCTERMS, OWL, SKOS, TYPE
from graphkin.formats.whole import entity_iris
from graphkin.graph import Graph
from graphkin.index.releases import is_obsolete
from graphkin.resolve.clusters import components

ONTOLOGY = f"{GRAPHKIN}merged"
TERMS = ("subject", "predicate", "object")
# OWL lets no entity be two of these. A row, a SKOS concept or an untyped property fits any of its kind.
STRICT = ("class", "instance", "object", "datatype", "annotation")


@dataclass(frozen=True, eq=False)
class Merged:
    """One graph of two inputs."""

    triples: pl.DataFrame
    """`subject`, `predicate`, and an `object` or a `text` with its `language` and `datatype`."""
    notes: tuple[str, ...] = ()

    def write(self, path: str | Path) -> None:
        """Write a .ttl, .nt or .owl file, whole or not at all."""
        write_atomically(path, graph_bytes(self.triples, Path(path)))

    def __len__(self) -> int:
        return self.triples.height


def merged(stated: Sequence[pl.DataFrame], source: Graph, target: Graph, alignment: Alignment) -> Merged:
    """Both inputs' statements under one IRI for equivalent entities, and an axiom for each other pair."""
    pairs = _described(alignment.frame, source, target)
    renamed = _representatives(pairs.filter("unites"))
    related = bridge.axioms(replace(alignment, frame=pairs.filter(~pl.col("unites"))))
    forward = pl.col("subject") == pl.col("source")
    ends = (pl.when(forward).then(f"_{one}").otherwise(f"_{other}") for one, other in (PAIR, PAIR[::-1]))
    links = triples(related, subject=next(ends), predicate=pl.col("property"), object=next(ends))
    every = pl.concat([_without_row_types(pl.concat(stated), pairs), links.cast(pl.String)])
    every = every.with_columns(pl.col(TERMS).replace(renamed["iri"], renamed["kept"]))
    former = triples(renamed, subject=pl.col("kept"), predicate=pl.col("link"), object=pl.col("iri"))
    every = _under_one_header(pl.concat([every, former.cast(pl.String)]), alignment)
    added = [
        *renamed["link"].unique(),
        *related["property"].unique(),
        *every.filter(subject=ONTOLOGY)["predicate"],
    ]
    every = pl.concat([every, _declarations(every, added)]).unique(maintain_order=True)
    every = every.with_row_index().sort(pl.col("index").min().over("subject"), "index").drop("index")
    notes = [f"Merged {len(renamed):,} entities into their partners. The graph has {len(every):,} triples."]
    if apart := len(pairs.filter(~pl.col("unites"), relation="=")):
        notes.append(
            f"Linked but kept apart, since one is obsolete or OWL cannot make them one: {apart:,} pairs."
        )
    return Merged(every, (*alignment.notes, *notes))


def _described(rows: pl.DataFrame, source: Graph, target: Graph) -> pl.DataFrame:
    """With the IRI and the sort of each end, and whether the pair `unites` them."""
    retired = pl.lit(False)
    for side, graph in zip(PAIR, (source, target), strict=True):
        ids = graph.ids(rows[side])
        entities = graph.entities[ids].cast({"kind": pl.String, "detail": pl.String})
        sort = entities["detail"].fill_null(entities["kind"]).replace("column", "datatype")
        rows = rows.with_columns(
            entity_iris(graph, side).gather(ids).alias(f"_{side}"),
            sort.alias(f"_{side}_sort"),
            (entities["kind"] == "property").alias(f"_{side}_property"),
        )
        retired |= is_obsolete(source, rows[side]) | is_obsolete(target, rows[side])
    one, other = pl.col("_source_sort"), pl.col("_target_sort")
    clash = (one != other) & one.is_in(STRICT) & other.is_in(STRICT)
    clash |= pl.col("_source_property") != pl.col("_target_property")
    rows = rows.with_columns(unites=(pl.col("relation") == "=") & ~clash & ~retired)
    return rows.filter(pl.col("_source") != pl.col("_target"))


def _representatives(pairs: pl.DataFrame) -> pl.DataFrame:
    """Each `iri` that gives way, the one that is `kept` in its place, and the `link` that remembers it."""
    ends = pl.concat(pairs.select(iri=f"_{side}", sort=f"_{side}_sort", side=pl.lit(side)) for side in PAIR)
    numbers = ends["iri"].rank("dense").to_numpy().reshape(2, -1)
    groups = components(numbers[0], numbers[1], numbers.max(initial=0) + 1)
    ends = ends.with_columns(group=groups[numbers.ravel()])
    # A standard's term comes first, and an IRI that was made up for a row last.
    ends = ends.sort(pl.col("sort") != "builtin", pl.col("iri").str.starts_with(GRAPHKIN), "side", "iri")
    individuals = pl.col("sort").is_in(["instance", "row"]).all().over("group")
    ends = ends.unique("iri", keep="first", maintain_order=True).select(
        "iri",
        kept=pl.col("iri").first().over("group"),
        link=pl.when(individuals).then(pl.lit(OWL + "sameAs")).otherwise(pl.lit(EXACT)),
    )
    return ends.filter(pl.col("iri") != pl.col("kept"))


def _without_row_types(stated: pl.DataFrame, pairs: pl.DataFrame) -> pl.DataFrame:
    """A row that stands for a class is no individual."""
    rows = pl.concat(
        pairs.filter(pl.col(f"_{side}_sort") == "row", pl.col(f"_{other}_sort") == "class")[f"_{side}"].alias(
            "row"
        )
        for side, other in (PAIR, PAIR[::-1])
    )
    declares = pl.col("object").eq_missing(OWL + "NamedIndividual")
    return stated.filter(~(declares & pl.col("subject").is_in(rows.implode())))


def _under_one_header(stated: pl.DataFrame, alignment: Alignment) -> pl.DataFrame:
    """A document is one ontology. This one cites those of the inputs, which keep their annotations."""
    predicate = pl.col("predicate")
    is_header = (predicate == TYPE) & pl.col("object").eq_missing(OWL + "Ontology")
    cited = stated.filter(is_header, ~pl.col("subject").str.contains("^(_|file):"))
    own = {tag.replace("dcterms:", DCTERMS).replace("owl:", OWL): slot for slot, tag in bridge.HEADER.items()}
    entries = pl.DataFrame(
        [(ONTOLOGY, iri, as_cell(alignment.metadata.get(slot))) for iri, slot in own.items()],
        dict.fromkeys(["subject", "predicate", "text"], pl.String),
        orient="row",
    )
    header = [
        triples(entries[:1], predicate=TYPE, object=OWL + "Ontology"),
        triples(entries, predicate=predicate, text=pl.col("text")),
        triples(cited, subject=ONTOLOGY, predicate=DCTERMS + "source", object=pl.col("subject")),
    ]
    rest = stated.filter(~is_header).with_columns(
        predicate.replace(OWL + "versionIRI", DCTERMS + "hasVersion"),
        subject=pl.when(predicate == OWL + "imports").then(pl.lit(ONTOLOGY)).otherwise("subject"),
    )
    return pl.concat([pl.concat(header).cast(pl.String), rest])


def _declarations(stated: pl.DataFrame, added: Sequence[str]) -> pl.DataFrame:
    """The properties that the merge itself uses are annotations, unless an input says otherwise."""
    typed = stated.filter(predicate=TYPE)
    new = pl.DataFrame({"subject": sorted(set(added))}).join(
        typed, on="subject", how="anti", maintain_order="left"
    )
    new = new.filter(pl.col("subject").str.contains(f"^(?:{SKOS}|{DCTERMS})"))
    return triples(new, predicate=TYPE, object=OWL + "AnnotationProperty").cast(pl.String)
