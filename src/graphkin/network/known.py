"""Finds the pairs that a user already knows among the inputs of a network."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath

import polars as pl

from graphkin.alignment import PAIR, Alignment
from graphkin.errors import GraphkinError
from graphkin.formats.alignments.predicates import optional
from graphkin.formats.alignments.terms import INPUTS
from graphkin.index.known import settles, subsumptions, verdicts
from graphkin.network.inputs import Network


def with_known(network: Network, known: Sequence[tuple[str, Alignment]]) -> Network:
    """The network with what these alignments state. Each comes with the name of its file."""
    rows = [_placed(network, alignment, origin) for origin, alignment in known]
    if not rows:
        return network
    forward = pl.concat(rows)
    backward = forward.rename(dict(zip((*PAIR, *INPUTS), (*PAIR[::-1], *INPUTS[::-1]), strict=True)))
    backward = backward.with_columns(pl.col("relation").replace({"<": ">", ">": "<"}))
    by_pair = pl.concat([forward, backward], how="diagonal").partition_by(INPUTS, as_dict=True)
    stated = {
        (source, target): (Alignment.of(frame), network.indexes[source].graph, network.indexes[target].graph)
        for (source, target), frame in by_pair.items()
    }
    return replace(
        network,
        known={pair: verdicts(*each, "known pairs") for pair, each in stated.items()},
        subsumptions={pair: subsumptions(*each) for pair, each in stated.items()},
    )


def _placed(network: Network, alignment: Alignment, origin: str) -> pl.DataFrame:
    """The rows that state a relation, once for each two inputs that they speak of."""
    stated = alignment.frame.filter(settles(alignment.frame)).with_row_index("row")
    sources, targets = (_holders(network, alignment, stated, side) for side in PAIR)
    placed = (
        stated.select("row", *PAIR, "relation", optional(stated, "predicate"))
        .join(sources, on="row")
        .join(targets, on="row")
    )
    placed = placed.filter(pl.col("source_input") != pl.col("target_input"))
    if len(network.pairs) == 1:  # As in `match`, the source is the first input unless it cannot be.
        forward = pl.col("source_input") == network.pairs[0][0]
        placed = placed.filter(forward | ~forward.any().over("row"))
    for side in PAIR:
        unclear = placed.filter(pl.col(f"{side}_node").drop_nulls().n_unique().over("row") > 1)
        if len(unclear):
            first = unclear.filter(pl.col("row") == pl.col("row").min())
            holders = " and ".join(sorted(set(first[f"{side}_input"])))
            raise GraphkinError(
                f'{origin}: the id "{first[side][0]}" is in {holders}. '
                "Say which is meant in the columns source_input and target_input."
            )
    if len(stated) and placed.is_empty():
        raise GraphkinError(
            f"{origin}: none of its pairs joins two of the inputs. Ids must be full IRIs, or table ids as "
            f"typed; source_input and target_input must be among {', '.join(network.indexes)}."
        )
    return placed.select(*PAIR, *INPUTS, "relation", "predicate")


def _holders(network: Network, alignment: Alignment, stated: pl.DataFrame, side: str) -> pl.DataFrame:
    """For each `row`, the inputs that could be meant on one side, and the node there. No id means any."""
    column = f"{side}_input"
    own = pl.col(column) if column in stated else None
    rows = stated.select("row", iri=side, named=pl.coalesce(own, pl.lit(getattr(alignment, side), pl.String)))
    everywhere = pl.DataFrame({"input": list(network.indexes)})
    held = pl.concat(
        [
            rows.join(network.addresses.select("iri", "node", pl.col("input").cast(pl.String)), on="iri"),
            rows.filter(pl.col("iri").is_null()).join(everywhere, how="cross"),
        ],
        how="diagonal",
    )
    names = rows["named"].drop_nulls().unique()
    meant = [(name, each) for name in names for each in _inputs_called(network, name)]
    allowed = pl.DataFrame(meant, schema={"named": pl.String, "input": pl.String}, orient="row")
    # An IRI means the same in any file, under any name. A table's id means nothing in another table.
    local = [name for name, index in network.indexes.items() if index.graph.local_ids]
    anywhere = pl.col("named").is_null() | pl.col("iri").is_not_null() & ~pl.col("input").is_in(local)
    held = pl.concat([held.filter(anywhere), held.filter(~anywhere).join(allowed, on=["named", "input"])])
    return held.select("row", pl.col("input").alias(column), pl.col("node").alias(f"{side}_node"))


def _inputs_called(network: Network, name: str) -> list[str]:
    """The inputs that a name, an ontology's IRI or the end of a path stands for."""
    if name in network.indexes:
        return [name]
    parts = PurePath(name).parts

    def fits(origin: str) -> bool:
        return all(
            one == other for one, other in zip(parts[::-1], PurePath(origin).parts[::-1], strict=False)
        )

    graphs = {own: index.graph for own, index in network.indexes.items()}
    return [own for own, graph in graphs.items() if name == graph.iri or fits(graph.origin) or fits(own)]
