"""What third inputs say about a pair: a partner of both vouches for it, and two different partners object."""

from collections.abc import Mapping

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from graphkin.alignment import PAIR
from graphkin.index.vectors import row_products, sides
from graphkin.network.inputs import Network, Pair
from graphkin.resolve.selection import LEAST_THRESHOLD

# Odds grow and shrink by these powers of the number of third inputs that agree and that object. A single sure
# vote then counts many times over, and further ones, which are seldom independent, ever less.
FOR, AGAINST = 4, 2
# Where a pair starts that has no evidence but a path through every third input. That takes it past a half.
BY_PATHS_ALONE = 0.15
# With this much agreement, the evidence of a pair names the triangle.
CLOSED = 0.5


def revisions(network: Network, candidates: Mapping[Pair, pl.DataFrame]) -> dict[Pair, pl.DataFrame]:
    """For each pair of inputs that lies in a triangle, the `revised` confidence of pairs of its entities.

    `closes` tells those that third inputs vouch for.
    """
    coherent = pl.when(pl.col("lost") == "repair").then(0).otherwise("confidence")
    candidates = {pair: frame.select(*PAIR, confidence=coherent) for pair, frame in candidates.items()}
    links, size = _links(network, candidates), len(network.nodes)
    # How surely each node has a partner in each input.
    partnered = (links @ csr_array((np.ones(size, np.float32), (np.arange(size), network.owners)))).minimum(1)
    found = {}
    for pair, own in candidates.items():
        sources, targets = (network.nodes_of(name) for name in pair)
        paths = (links[sources] @ links[targets].T).tocoo()
        if paths.nnz or network.is_complete:
            ends = pl.DataFrame({"source": paths.row, "target": paths.col}).cast(pl.UInt32)
            pairs = ends.with_columns(agree=paths.data).join(own, on=PAIR, how="full", coalesce=True)
            source, target = sides(pairs)
            voters = row_products(partnered, sources[source], partnered, targets[target])
            found[pair] = _weighed(
                pairs.with_columns(voters=voters).fill_null(0), max(len(network.indexes) - 2, 1)
            )
    return found


def _links(network: Network, candidates: Mapping[Pair, pl.DataFrame]) -> csr_array:
    """The confidence that two nodes are the same thing, from all pairs of inputs and the known pairs."""
    frames = [network.numbered(pair, frame) for pair, frame in candidates.items()]
    frames.append(network.verdicts.filter("known").select(*PAIR, confidence=pl.lit(1, pl.Float32)))
    # Links too doubtful to be kept would vouch for each other around a triangle.
    links = pl.concat(frames).filter(pl.col("confidence") > LEAST_THRESHOLD)
    these, those = (network.nodes[side] for side in sides(links))
    links = links.with_columns(source=np.minimum(these, those), target=np.maximum(these, those))
    links = links.filter(these != those).group_by(PAIR).max()
    matrix = csr_array((links["confidence"].to_numpy(), sides(links)), shape=(len(network.nodes),) * 2)
    return csr_array(matrix + matrix.T)


def _weighed(pairs: pl.DataFrame, thirds: int) -> pl.DataFrame:
    """`agree` counts the third inputs that give both one partner, of the `voters` that give each one."""
    agree = pl.col("agree").cast(pl.Float64)
    for_rivals = pl.max_horizontal(agree.sum().over(side) - agree for side in PAIR)
    objections = (pl.col("voters") - agree).clip(0) + for_rivals
    # A path that is no surer than the pair itself mostly repeats its evidence, the same names.
    gain = (agree - pl.col("confidence") * pl.col("voters")).clip(0)
    factor = (1 + gain) ** FOR / (1 + objections / (1 + agree)) ** AGAINST
    start = pl.max_horizontal("confidence", BY_PATHS_ALONE * (agree / thirds).clip(0, 1) ** 2)
    revised = start * factor / (start * factor + 1 - start)
    return pairs.select(*PAIR, revised=revised.cast(pl.Float32), closes=agree > CLOSED)
