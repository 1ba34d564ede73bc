"""What a finished run fitted, as the settings of later ones."""

from dataclasses import asdict

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from graphkin.alignment import PAIR
from graphkin.compare.attributes import agreements
from graphkin.fitted import Fitted, FittedField, NearMiss
from graphkin.index import Index
from graphkin.model.fellegi_sunter import ColumnFit, differences
from graphkin.resolve.selection import best_threshold
from graphkin.results.run import Run

# More would change no decision.
DIGITS = 5


def fitted_by(run: Run) -> Fitted:
    """Of a run of the default method."""
    task, fit = run.task, run.fit
    assert fit is not None
    pools = run.candidates.partition_by("pool", as_dict=True) if not task.within_one else {}
    return Fitted(
        duplicates=task.within_one,
        records=task.of_records,
        sizes=[max(size, 1) for size in task.described_sizes],
        source_names=name_columns(task.source),
        target_names=name_columns(task.target),
        prior=_rounded(fit.columns.prior)[0] if fit.columns else 0.0,
        thresholds={
            str(pool): _rounded(best_threshold(members["confidence"]))[0]
            for (pool,), members in pools.items()
            if pool in fit.pools
        },
        groups=fit.groups,
        pools={
            pool: {name: _rounded(numbers) for name, numbers in asdict(figures).items()}
            for pool, figures in sorted(fit.pools.items())
        },
        fields=_fields(run, fit.columns) if fit.columns else (),
        near_misses=_near_misses(run, fit.columns) if fit.columns else (),
    )


def name_columns(index: Index) -> list[str]:
    """The headers of the columns that give a table's rows their names."""
    cells, headers = (index.sample or index).cells, index.graph.entities["iri"]
    return sorted(headers[each] for each in cells.types if index.is_table and cells.holds_names(each))


def _fields(run: Run, fit: ColumnFit) -> list[FittedField]:
    ours, theirs = (index.graph.entities["iri"] for index in run.task.indexes)
    return [
        FittedField(
            ours.gather(list(each.source)).to_list(),
            theirs.gather(list(each.target)).to_list(),
            each.type,
            bool(each.firm),
            bool(each.holds_names),
            _rounded(m),
            _rounded(u),
            each.aspect,
            "" if each.container is None else PAIR[each.container],
            bool(each.vocabulary),
            *(sorted(format_) for format_ in each.formats),
        )
        for each, m, u in zip(fit.fields, fit.m, fit.u, strict=True)
    ]


def _near_misses(run: Run, fit: ColumnFit) -> list[NearMiss]:
    """Pairs that differ in the same fields have the same signal, so one pair for each value will do."""
    pairs = run.candidates.filter(pl.col("near_miss") > 0).unique("near_miss")
    if pairs.is_empty():
        return []
    compared = agreements(fit.fields, run.task, pairs, pairs.clear())
    patterns = np.transpose(differences(fit, compared))
    found = (
        NearMiss((np.flatnonzero(differs) + 1).tolist(), excess)
        for differs, excess in zip(patterns, _rounded(pairs["near_miss"]), strict=True)
    )
    return sorted((each for each in found if each.fields), key=lambda each: list(each.fields))


def _rounded(numbers: ArrayLike) -> list[float]:
    return [float(f"{number:.{DIGITS}g}") for number in np.ravel(numbers)]
