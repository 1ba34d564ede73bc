"""Frames that are asked for a few rows at a time. A filter or a join would pass over all rows each time."""

import numpy as np
import polars as pl

from graphkin.index.runs import distinct, ordered


class Keyed:
    """A frame with an index on one column.

    >>> stock = Keyed(pl.DataFrame({"tool": ["saw", "awl", "saw"], "shelf": [4, 5, 6]}), "tool")
    >>> stock.having(pl.Series(["saw", "hose", "saw"])).rows()
    [('saw', 4), ('saw', 6)]
    """

    def __init__(self, frame: pl.DataFrame, column: str) -> None:
        self._frame, self._column = frame.rechunk(), column
        self._rows, self._hashes = ordered(frame[column].hash().to_numpy())

    def having(self, values: pl.Series) -> pl.DataFrame:
        """The rows that have one of these values, or one with the same hash, in the order of the frame."""
        hashes = distinct(values.cast(self._frame[self._column].dtype).hash().to_numpy())
        starts = np.searchsorted(self._hashes, hashes)
        counts = np.searchsorted(self._hashes, hashes, side="right") - starts
        places = np.arange(counts.sum()) + np.repeat(starts - (counts.cumsum() - counts), counts)
        return self._frame[np.sort(self._rows[places])]
