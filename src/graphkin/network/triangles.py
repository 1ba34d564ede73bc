"""What third inputs say about a pair: a partner of both vouches, and one that leads elsewhere objects."""

from collections.abc import Mapping

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from graphkin.formats.alignments.terms import SIDES
from graphkin.index.vectors import sides
from graphkin.network.inputs import Network, Pair

# Times the logarithm of the number of paths: they share much of their evidence, so further ones count less.
WEIGHT = 2.0
AGAINST = 2.0
# Where a pair starts that has no evidence but one sure path; that path's support then takes it past a half.
BY_PATH_ALONE = 0.25
# With this much support, the evidence of a pair names the triangle.
CLOSED = 0.5
# Less sure links would add many paths and little weight.
LEAST_CONFIDENCE = 0.1


def revisions(network: Network, candidates: Mapping[Pair, pl.DataFrame]) -> dict[Pair, pl.DataFrame]:
    """For each pair of inputs that lies in a triangle, the `revised` confidence of pairs of its entities.

    `closes` tells those that third inputs vouch for.
    """
    links = _links(network, candidates)
    found = {}
    for pair, own in candidates.items():
        sources, targets = (
            links[network.nodes[network.offsets[name] :][: len(network.indexes[name].graph)]] for name in pair
        )
        paths = (sources @ targets.T).tocoo()
        if paths.nnz:
            ends = pl.DataFrame({"source": paths.row, "target": paths.col}).cast(pl.UInt32)
            found[pair] = _weighed(ends.with_columns(paths=paths.data), own)
    return found


def _links(network: Network, candidates: Mapping[Pair, pl.DataFrame]) -> csr_array:
    """The confidence that two nodes are the same thing, from all pairs of inputs and the known pairs."""
    frames = [
        network.numbered(pair, frame.select(*SIDES, "confidence")) for pair, frame in candidates.items()
    ]
    frames.append(network.verdicts.filter("known").select(*SIDES, confidence=pl.lit(1, pl.Float32)))
    links = pl.concat(frames).filter(pl.col("confidence") > LEAST_CONFIDENCE)
    these, those = (network.nodes[side] for side in sides(links))
    links = links.with_columns(source=np.minimum(these, those), target=np.maximum(these, those))
    links = links.filter(these != those).group_by(SIDES).max()
    matrix = csr_array((links["confidence"].to_numpy(), sides(links)), shape=(len(network.nodes),) * 2)
    return csr_array(matrix + matrix.T)


def _weighed(paths: pl.DataFrame, own: pl.DataFrame) -> pl.DataFrame:
    direct = own.select(*SIDES, pl.col("confidence").cast(pl.Float64))
    pairs = paths.join(direct, on=SIDES, how="full", coalesce=True).fill_null(0)
    support = pl.col("paths")
    against = pl.max_horizontal(support.sum().over(side) - support for side in SIDES)
    start = pl.max_horizontal("confidence", BY_PATH_ALONE * support.clip(0, 1) ** 2)
    factor = (1 + support) ** WEIGHT / (1 + against) ** AGAINST
    revised = start * factor / (start * factor + 1 - start)
    return pairs.select(*SIDES, revised=revised.cast(pl.Float32), closes=support > CLOSED)
