"""Whether two classes, or two properties, lie below the same accepted pairs."""

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from graphkin.index import Index, Task
from graphkin.index.vectors import row_products, row_sums, sides

# As if there were this much more above each pair, so that one common ancestor is no perfect fit.
SLACK = 1.0
# One hierarchy often lacks a level that the other has, so its surplus of ancestors is forgiven this far.
FORGIVEN = 0.2
# An input in which a smaller share of the classes have a parent is a flat list.
LEAST_BELOW = 0.25
# No ancestry could save a pair with lower log odds than this.
HOPELESS = -9.0


def is_layered(index: Index) -> bool:
    """Whether it has enough of a hierarchy for the lack of an ancestor to mean anything."""
    below = np.diff(index.hierarchy.ancestors.indptr) > 0
    classes = ((index.graph.entities["kind"] == "class") & index.graph.entities["matchable"]).to_numpy()
    return bool(below[classes].sum() > LEAST_BELOW * classes.sum())


def ancestry(task: Task, candidates: pl.DataFrame, partners: csr_array) -> pl.Series:
    """Towards 1 as the accepted pairs above either entity are above both, and towards -1 as none is."""
    ours, theirs = (index.hierarchy.ancestors for index in task.indexes)
    hopeful = ((candidates["pool"] != "instance") & (candidates["odds"].fill_null(0) > HOPELESS)).to_numpy()
    sources, targets = (side[hopeful] for side in sides(candidates))
    # Squared, since doubtful pairs would otherwise add up.
    sure = partners.power(2)
    carried = ours @ sure
    these, those = row_sums(carried)[sources], (theirs @ sure.sum(axis=0))[targets]
    common = row_products(carried, sources, theirs, targets)
    alone = these + those - 2 * common
    found = np.full(len(candidates), np.nan, np.float32)
    found[hopeful] = (common - alone + FORGIVEN * np.abs(these - those)) / (common + alone + SLACK)
    return pl.Series("ancestry", found, nan_to_null=True)
