"""The result of matching: correspondences between the entities of two inputs."""

from dataclasses import dataclass

import polars as pl

CORRESPONDENCES = pl.Schema(
    {
        "source": pl.String,
        "target": pl.String,
        "relation": pl.String,
        "confidence": pl.Float64,
        "kind": pl.String,
        "source_label": pl.String,
        "target_label": pl.String,
        "evidence": pl.String,
    }
)


@dataclass(frozen=True, eq=False)
class Alignment:
    """Correspondences, one a row.

    `frame` starts with the columns of `CORRESPONDENCES`; any others, such as `rank`, follow. A relation
    is `=`, `<` (the source is narrower) or `>`; a file may also hold `!=` (refused) and `?` (unknown).
    """

    frame: pl.DataFrame
    source: str | None = None
    """The IRI or file name of the source."""
    target: str | None = None
    notes: tuple[str, ...] = ()
    """Sentences for the summary: what was read, found and dropped."""

    def __len__(self) -> int:
        return self.frame.height
