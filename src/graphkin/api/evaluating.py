"""`graphkin.evaluate`."""

from collections.abc import Mapping
from typing import Any

from graphkin.alignment import PAIR, Alignment
from graphkin.api.arguments import check_arguments
from graphkin.formats import read
from graphkin.formats.alignments import GivenAlignment, named_alignment
from graphkin.formats.alignments.plain import named_sides
from graphkin.formats.frames.cluster_tables import added_column, table_in
from graphkin.formats.tables.columns import named_id_column
from graphkin.formats.tables.sheet import Sheet
from graphkin.results import evaluation
from graphkin.results.cluster_scores import ClusterEvaluation, evaluate_clusters


def evaluate(
    alignment: GivenAlignment,
    reference: GivenAlignment,
    *,
    partial: bool = False,
    source: Any = None,
    target: Any = None,
    encoding: str | None = None,
) -> evaluation.Evaluation | ClusterEvaluation:
    """Score pairs or clusters against a reference. Each is a file, an Alignment, a frame or a list of pairs.

    With `partial`, a pair is judged only if the reference speaks of it or of one of its entities. `source`
    and `target` are the inputs, which supply kinds and labels. If either table has a column `cluster`,
    clusters are scored, by their pairs and by B-cubed.

    >>> evaluate([("a", "x"), ("b", "y")], [("a", "x")])
    Evaluation(precision=0.500, recall=1.000, f1=0.667)
    >>> import polars as pl
    >>> evaluate(pl.DataFrame({"id": [1, 2, 3], "cluster": [1, 1, 1]}), [(1, 2)])
    ClusterEvaluation(precision=0.333, recall=1.000, f1=0.500, b_cubed.f1=0.714)
    """
    inputs = {side: each for side, each in zip(PAIR, (source, target), strict=True) if each is not None}
    check_arguments(encoding=encoding, **inputs)
    return scored(*read_both(alignment, reference, encoding), partial, inputs, encoding)


def scored(
    found: Sheet | Alignment,
    expected: Sheet | Alignment,
    partial: bool,
    inputs: Mapping[str, Any],
    encoding: str | None,
) -> evaluation.Evaluation | ClusterEvaluation:
    """As pairs if both are pairs, and else as clusters. `inputs` has those that were given, by side."""
    if isinstance(found, Alignment) and isinstance(expected, Alignment):
        graphs = {side: read(each, encoding=encoding) for side, each in inputs.items()}
        return evaluation.evaluate(found, expected, partial=partial, **graphs)
    return evaluate_clusters(found, expected, partial)


def read_both(
    alignment: GivenAlignment, reference: GivenAlignment, encoding: str | None
) -> tuple[Sheet | Alignment, Sheet | Alignment]:
    """Each as a table of clusters if it is one, and else as pairs."""
    found = _read(alignment, "alignment", encoding, beside_clusters=False)
    return found, _read(reference, "reference", encoding, beside_clusters=isinstance(found, Sheet))


def _read(given: GivenAlignment, name: str, encoding: str | None, beside_clusters: bool) -> Sheet | Alignment:
    if sheet := table_in(given, name, encoding):
        headers = sheet.cells.columns
        is_pairs = set(PAIR) <= set(headers) or named_sides(headers[:2]) == set(PAIR)
        if added_column("cluster", headers) and not is_pairs:
            return sheet
        # A column of clusters may have any header, if the only other one holds the ids.
        if beside_clusters and headers[:-1] == [named_id_column(headers, None)] and not named_sides(headers):
            return sheet
    return named_alignment(given, name, encoding)[1]
