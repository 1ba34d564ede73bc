"""The report on duplicates, and the report on their evaluation."""

from pathlib import PurePath
from typing import Any

import polars as pl

from graphkin.formats.frames.table import plain_text
from graphkin.report.charts import histogram
from graphkin.report.pages import MOST_ROWS, SURE, listing, render, without_folders
from graphkin.results.cluster_scores import ClusterEvaluation
from graphkin.results.duplicates import Duplicates

# A report is read by a person and sent by mail, so its lists and cells stop here.
MOST_CLUSTERS, MOST_MEMBERS, MOST_CHARACTERS = 30, 8, 200


def duplicates_report(found: Duplicates) -> str:
    """Counts, the sizes of the clusters, and the rows of the least sure and of the largest.

    >>> from graphkin.api.deduplicating import find_duplicates
    >>> "2 members" in duplicates_report(find_duplicates(pl.DataFrame({"name": ["Saw", "File", "Saw"]})))
    True
    """
    rows = pl.DataFrame({"id": found.cluster_ids, "confidence": found.confidences}).with_row_index("row")
    clusters = (
        rows.sort("confidence", "row").group_by("id").agg("row", pl.col("confidence").min(), size=pl.len())
    )
    groups = clusters.filter(pl.col("size") > 1)
    doubtful = groups.filter(pl.col("confidence") < SURE).sort("confidence", "id")
    cells = found.inputs.table().to_polars()
    graphs = [each.graph for each in found.inputs.records.values()]
    return render(
        "duplicates.html",
        names=[PurePath(graph.origin).name for graph in graphs],
        notes=[without_folders(note, *graphs) for note in found.notes],
        rows=len(rows),
        clusters=len(clusters),
        sure=SURE,
        sizes=_sizes(clusters["size"]),
        histogram=histogram(
            {"clusters": groups["confidence"].to_numpy()}, x_label="confidence of the least sure row"
        ),
        headers=cells.columns,
        doubtful=_with_members(doubtful, cells),
        largest=_with_members(groups.sort("size", "id", descending=[True, False]), cells),
    )


def cluster_evaluation_report(result: ClusterEvaluation, names: tuple[str, str]) -> str:
    """The scores and the errors. `names` are those of the two files."""
    errors = {error: listing(result.errors.filter(error=error), MOST_ROWS) for error in ("wrong", "missed")}
    return render("cluster_evaluation.html", names=names, result=result, errors=errors)


def _sizes(sizes: pl.Series) -> list[tuple[int, int, int]]:
    """The least and greatest size and the number of clusters, in bands that double."""
    size = pl.col("size")
    bands = (
        sizes.to_frame()
        .group_by(band=size.log(2).ceil())
        .agg(low=size.min(), high=size.max(), count=pl.len())
    )
    return bands.sort("band").drop("band").rows()


def _with_members(clusters: pl.DataFrame, cells: pl.DataFrame) -> dict[str, Any]:
    listed = listing(clusters, MOST_CLUSTERS)
    for cluster in listed["rows"]:
        members = cells[cluster["row"][:MOST_MEMBERS]]
        texts = (plain_text(column).fill_null("").str.head(MOST_CHARACTERS) for column in members)
        cluster["members"] = list(zip(*texts, strict=True))
    return listed
