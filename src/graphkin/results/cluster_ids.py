"""Names the clusters, with the ids of an earlier result where there is one."""

import polars as pl

from graphkin.formats.frames.cluster_tables import added_column
from graphkin.formats.tables.sheet import Sheet
from graphkin.results.summary import counted


def earlier_clusters(previous: Sheet, cells: pl.DataFrame, id_header: str | None) -> pl.Series:
    """For each row of these text `cells` its cluster in an earlier result, or null if it is new.

    A row is known again by its id, or else by its content: a row's number changes when others are added.
    """
    header = added_column("cluster", previous.cells.columns)
    if header is None:
        raise previous.error('there is no column "cluster". Give a table that dedupe wrote.')
    ours, theirs = _comparable(cells), _comparable(previous.cells)
    # A result may be given as an input again, and new rows lack the columns that it added.
    shared = [name for name in ours.columns if name in theirs and name != header]
    origin = added_column("input", shared)
    content = [name for name in shared if name not in (origin, added_column("confidence", theirs.columns))]
    keys = [[id_header, *filter(None, [origin])], [id_header]] if id_header and id_header in shared else []
    found = pl.repeat(None, len(cells), dtype=pl.String, eager=True)
    for key in keys:
        if theirs.select(key).is_unique().all() and ours.select(key).is_unique().all():
            found = found.fill_null(_looked_up(ours, theirs, key, header))
    if content and not found.count():
        found = _looked_up(ours, theirs, content, header)
    if len(theirs) and not found.count():
        raise previous.error("none of its rows is in the input. Give an earlier result for these rows.")
    return found


def _comparable(cells: pl.DataFrame) -> pl.DataFrame:
    """The same text for a cell in any format that it was written to."""
    texts = [each for each in cells if each.dtype == pl.String]
    bare = pl.all().str.strip_chars_start("'").str.strip_chars().str.strip_suffix(".0")
    return pl.DataFrame(texts).select(bare.fill_null(""))


def _looked_up(ours: pl.DataFrame, theirs: pl.DataFrame, key: list[str], header: str) -> pl.Series:
    """Identical rows take the earlier ones in turn, and the last of those if there are more now."""
    mine, other = (each.select(row=pl.struct(key).hash()) for each in (ours, theirs))
    earlier = other.with_columns(cluster=theirs[header]).group_by("row", maintain_order=True).agg("cluster")
    turn = pl.min_horizontal(pl.int_range(pl.len()).over("row"), pl.col("cluster").list.len() - 1)
    rows = mine.join(earlier, on="row", how="left", maintain_order="left")
    return rows.select(pl.col("cluster").list.get(turn).replace("", None)).to_series()


def kept_ids(clusters: pl.Series, earlier: pl.Series, used: pl.Series) -> tuple[pl.Series, str]:
    """An id for each cluster, numbered from 0, and a note. `used` are all the earlier ids.

    An id goes to the cluster with most of its rows. New ones count on from the highest number used.

    >>> ids, note = kept_ids(pl.Series([0, 0, 1, 2]), pl.Series(["4", "9", "9", None]), pl.Series(["4", "9"]))
    >>> ids.to_list()
    [4, 9, 10]
    """
    numbers = used.cast(pl.Int64, strict=False)
    if numbers.cast(pl.String).equals(used):
        earlier = earlier.cast(pl.Int64)
    overlaps = pl.DataFrame({"cluster": clusters, "id": earlier}).drop_nulls().group_by("cluster", "id").len()
    left = overlaps.sort("len", "id", "cluster", descending=[True, False, False])
    ids = pl.repeat(None, clusters.n_unique(), dtype=earlier.dtype, eager=True)
    while len(left):
        best = left.filter(pl.col("cluster").is_first_distinct(), pl.col("id").is_first_distinct())
        ids.scatter(best["cluster"], best["id"])
        left = left.filter(~pl.col(name).is_in(best[name].implode()) for name in ("cluster", "id"))
    fresh = ids.is_null().cum_sum().cast(pl.Int64) + (numbers.max() or 0)
    merges, splits = (len(overlaps) - overlaps[name].n_unique() for name in ("cluster", "id"))
    counts = {"new row": earlier.null_count(), "kept id": ids.count(), "new id": ids.null_count()}
    counts |= {"merge": merges, "split": splits}
    note = f"Since the previous run: {', '.join(counted(count, noun) for noun, count in counts.items())}."
    return ids.fill_null(fresh.cast(ids.dtype)), note
