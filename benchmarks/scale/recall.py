"""What the candidate search loses by looking at only some postings or keys."""

from typing import Any
from unittest.mock import patch

import numpy as np
import polars as pl
from scipy.sparse import csr_matrix
from sparse_dot_topn import sp_matmul_topn

from benchmarks.harness import Case
from graphkin import api
from graphkin.blocking.search import propose
from graphkin.execution.threads import THREADS
from graphkin.index.vectors import Ids, Space, id_pairs, sides

# Gives a share to within about a hundredth.
SAMPLE = 2_000
# Below this cosine the nearest row is seldom a partner, so that missing it costs nothing.
CLOSE = 0.5


def recall_rows(case: Case) -> list[dict[str, object]]:
    """A row for each sparse search that proposes candidates, and one for all proposers together."""
    task, search = api.prepare(case.source, case.target), Space.nearest
    samples = []

    def checked(space: Space, sources: Ids, targets: Ids, *arguments: Any, **options: Any) -> pl.DataFrame:
        found = search(space, sources, targets, *arguments, **options)
        name = next((name for name, value in list(vars(task).items()) if value is space), "other")
        samples.append(nearest_found(space, sources, targets, found).with_columns(search=pl.lit(name)))
        return found

    with patch.object(Space, "nearest", checked):
        proposed = pl.concat(
            [propose(task).select("source", "target"), task.shared.select("source", "target")]
        )
    if task.keyed:
        by_keys = nearest_found(task.statistics.values, *task.members("instance"), proposed)
        samples.append(by_keys.with_columns(search=pl.lit("keys")))
    expected = case.expected().frame
    ids = pl.DataFrame({side: getattr(task, side).graph.ids(expected[side]) for side in proposed.columns})
    share = len(ids.join(proposed, on=proposed.columns, how="semi")) / len(ids)
    found = pl.col("found")
    searches = (
        pl.concat(samples)
        .group_by("search", maintain_order=True)
        .agg(
            pl.len().alias("sampled"),
            found.mean().alias("nearest found"),
            found.filter(pl.col("cosine") >= CLOSE).mean().alias("close nearest found"),
        )
    )
    return [*searches.to_dicts(), {"search": "all proposers", "right pairs proposed": share}]


def nearest_found(space: Space, sources: Ids, targets: Ids, found: pl.DataFrame) -> pl.DataFrame:
    """For some sources, the `cosine` of the exact nearest target, and whether one as near was `found`."""
    sample = np.random.default_rng(0).permutation(sources)[:SAMPLE]
    queries, corpus = csr_matrix(space.source[sample]), csr_matrix(space.target[targets].T)
    if not queries.nnz or not corpus.nnz:
        return pl.DataFrame(schema={"cosine": pl.Float32, "found": pl.Boolean})
    exact = sp_matmul_topn(queries, corpus, 1, n_threads=THREADS).tocoo()
    best = id_pairs(sample[exact.row], targets[exact.col]).with_columns(cosine=exact.data)
    offered = found.join(best, on="source", how="semi")
    offered = offered.with_columns(reached=space.products(*sides(offered))).group_by("source").max()
    as_near = pl.col("reached").fill_null(0) >= pl.col("cosine") - 1e-5
    return best.join(offered, on="source", how="left").select("cosine", found=as_near)
