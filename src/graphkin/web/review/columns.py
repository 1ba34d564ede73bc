"""The columns that an export copies from the inputs."""

import re
from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from graphkin.alignment import CORRESPONDENCES, Alignment
from graphkin.index import Task
from graphkin.results.kept_columns import with_columns

COPIED = re.compile(r"(?:source|target)_(.+?)(?:_kept)?")


def with_kept_columns(alignment: Alignment, task: Task, keep: Sequence[str]) -> Alignment:
    """With one column for each side that has a column of `keep`.

    Columns that the alignment had copied before stay, and are filled in for the pairs that it lacked.
    """
    frame, bare = alignment.frame, Alignment(alignment.frame.select(*CORRESPONDENCES))
    extras = {name.lower(): name for name in frame.columns if name not in CORRESPONDENCES}

    def copies(columns: Sequence[str]) -> pl.DataFrame:
        return with_columns(bare, task, columns).frame.drop(*CORRESPONDENCES)

    earlier = copies([found[1] for name in extras.values() if (found := COPIED.fullmatch(name))])
    frame = frame.with_columns(pl.coalesce(column.name, column) for column in earlier if column.name in frame)
    frame = frame.with_columns(
        column.alias(extras.get(column.name.lower(), column.name)) for column in copies(keep)
    )
    return replace(alignment, frame=frame)
