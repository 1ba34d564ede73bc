"""Judges clusters against a reference, by their pairs and by B-cubed (Bagga and Baldwin, 1998)."""

from dataclasses import dataclass
from typing import Any

import polars as pl

from graphkin.alignment import PAIR, Alignment
from graphkin.formats.frames.cluster_tables import added_column
from graphkin.formats.tables.columns import find_ids, named_id_column
from graphkin.formats.tables.sheet import Sheet
from graphkin.index.vectors import sides
from graphkin.resolve.clusters import components
from graphkin.results.evaluation import MEASURES, Scores


@dataclass(frozen=True)
class BCubed:
    """Means over the rows, so that one large cluster does not outweigh all the others."""

    precision: float
    """Of the rows in a row's cluster, the share that belong with it."""
    recall: float
    """Of the rows that belong with a row, the share in its cluster."""

    @property
    def f1(self) -> float:
        return 2 * self.precision * self.recall / (self.precision + self.recall)


@dataclass(frozen=True, eq=False)
class ClusterEvaluation(Scores):
    """The scores of all pairs of rows that share a cluster, and the B-cubed scores."""

    b_cubed: BCubed
    errors: pl.DataFrame
    """One pair of rows for each stray part of a cluster, with the column `error`: "wrong" or "missed"."""
    notes: tuple[str, ...]

    def to_dict(self) -> dict[str, Any]:
        """Everything but the errors, ready for JSON."""
        return {**super().to_dict(), "b_cubed": {name: getattr(self.b_cubed, name) for name in MEASURES}}

    def lines(self) -> list[list[str]]:
        """The lines of a table of scores."""
        b_cubed = [format(getattr(self.b_cubed, name), ".3f") for name in MEASURES]
        return [["pairwise", *self.cells()], ["B-cubed", *b_cubed, "", "", ""]]

    def __repr__(self) -> str:
        measures = ", ".join(f"{name}={getattr(self, name):.3f}" for name in MEASURES)
        return f"ClusterEvaluation({measures}, b_cubed.f1={self.b_cubed.f1:.3f})"


def evaluate_clusters(
    found: Sheet | Alignment, reference: Sheet | Alignment, partial: bool
) -> ClusterEvaluation:
    """Each is a table of ids and clusters, or pairs, which stand for the clusters that they connect.

    A reference table speaks only of its rows. Pairs say that other rows are alone, unless `partial`.
    """
    tables = [each for each in (reference, found) if isinstance(each, Sheet)]
    # The reference says which column holds the ids.
    header = next((name for name in tables[0].cells.columns if name != _cluster_header(tables[0])), None)
    header = named_id_column(tables[0].cells.columns, None) or (header if tables[0] is reference else None)
    ours, theirs = (_members(each, header) for each in (found, reference))
    ours, theirs = _qualified(ours, theirs), _qualified(theirs, ours)
    for members, given in ((ours, found), (theirs, reference)):
        if isinstance(given, Sheet) and len(repeated := members["id"].filter(members["id"].is_duplicated())):
            raise given.error(f'the id "{repeated[0]}" repeats. Give each row an id of its own.')
    rows = ours.join(theirs.rename({"cluster": "truth"}), on="id", how="full", coalesce=True)
    if len(ours) and len(theirs) and rows.drop_nulls().is_empty():
        raise tables[0].error(
            f'no id is in both files. Theirs look like "{ours["id"][0]}" and "{theirs["id"][0]}".'
        )
    notes = []
    if (partial or isinstance(reference, Sheet)) and (unknown := rows["truth"].null_count()):
        rows = rows.drop_nulls("truth")
        notes.append(f"Rows that the reference lacks, which were not judged: {unknown:,}.")
    if isinstance(found, Sheet) and (absent := rows["cluster"].null_count()):
        notes.append(f"Rows that only the reference has, each taken for a cluster of its own: {absent:,}.")
    rows = rows.with_columns(pl.coalesce(name, "row " + pl.col("id")) for name in ("cluster", "truth"))
    both, judged, expected = (
        pl.len().over(key).cast(pl.Int64) for key in (["cluster", "truth"], ["cluster"], ["truth"])
    )
    counts = [rows.select((size - 1).sum() // 2).item() for size in (both, judged, expected)]
    shares = [rows.select((both / size).mean()).item() or 1.0 for size in (judged, expected)]
    errors = pl.concat([_strays(rows, "cluster", "wrong"), _strays(rows, "truth", "missed")])
    return ClusterEvaluation(counts[0], counts[1], counts[2], BCubed(*shares), errors, tuple(notes))


def _cluster_header(sheet: Sheet) -> str:
    return added_column("cluster", sheet.cells.columns) or sheet.cells.columns[-1]


def _members(given: Sheet | Alignment, id_header: str | None) -> pl.DataFrame:
    """The `id` and `cluster` of each row, and its `input` if the table has that."""
    if isinstance(given, Alignment):
        pairs = given.frame.filter(relation="=").select(PAIR)
        ids = pl.concat(given.frame.filter(pl.col("relation") != "?")[PAIR]).drop_nulls().unique().sort()
        links = pairs.select(ids.search_sorted(pairs[side]).alias(side) for side in PAIR)
        clusters = pl.Series(components(*sides(links), len(ids))).cast(pl.String)
        return pl.DataFrame({"id": ids, "cluster": "cluster " + clusters})
    cells = given.cells
    header = named_id_column(cells.columns, id_header) or named_id_column(cells.columns, None)
    if header is None:
        found = find_ids(given, None)
        ids = found.values.gather(found.rows.arg_sort())
    else:
        ids = cells[header]
    # A row without a cluster is alone.
    clusters = "cluster " + cells[_cluster_header(given)].str.strip_chars().replace("", None)
    members = pl.DataFrame({"id": ids, "cluster": clusters.fill_null("row " + ids)}).drop_nulls()
    origin = added_column("input", cells.columns)
    return members.with_columns(input=cells[origin].filter(ids.is_not_null())) if origin else members


def _qualified(members: pl.DataFrame, other: pl.DataFrame) -> pl.DataFrame:
    """Where ids repeat among several inputs, they start with their input's name, as in dedupe's pairs."""
    if "input" in members and (members["id"].is_duplicated().any() or other["id"].str.contains(":").all()):
        qualified = members["input"] + ":" + members["id"]
        if "input" in other or qualified.is_in(other["id"].implode()).any():
            members = members.with_columns(id=qualified)
    return members.select("id", "cluster")


def _strays(rows: pl.DataFrame, whole: str, error: str) -> pl.DataFrame:
    """A row of each cluster's largest part beside a row of each other part. All pairs would be too many."""
    parts = rows.group_by("cluster", "truth").agg(pl.len(), target=pl.col("id").min())
    parts = parts.sort("len", "target", descending=[True, False])
    strays = parts.select(
        source=pl.col("target").first().over(whole), target="target", rows="len", error=pl.lit(error)
    )
    return strays.filter(pl.col("source") != pl.col("target"))
