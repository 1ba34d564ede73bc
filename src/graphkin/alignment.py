"""The result of matching: correspondences between the entities of two inputs."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from html import escape
from typing import Any, Self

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
PAIR = ["source", "target"]
# What the inputs say of a pair, and a bare list of pairs lacks.
DETAILS = ["kind", "source_label", "target_label"]
RELATIONS = ("=", "<", ">", "!=", "?")
DEFAULTS = {"relation": "=", "confidence": 1.0}
# The evidence of a pair that the user gave, and of an entity that both inputs have.
KNOWN, SAME_IRI = "known pair", "same IRI"
# The column that ties a row to its place in an `Original`. It is never shown or written.
RECORD = "_record"
# As many as fit on a screen.
NOTEBOOK_ROWS = 20


def is_candidate(frame: pl.DataFrame) -> pl.Expr:
    """Whether a row was ranked but not chosen, so that it states nothing."""
    ranked = pl.col("rank").is_not_null() if "rank" in frame else pl.lit(False)
    return ranked & (pl.col("relation") == "?")


def as_if_chosen(frame: pl.DataFrame) -> pl.DataFrame:
    """With each candidate as the equivalence that it would be, for judging a ranking."""
    return frame.with_columns(relation=pl.when(is_candidate(frame)).then(pl.lit("=")).otherwise("relation"))


@dataclass(frozen=True, eq=False)
class Original:
    """An SSSOM file as it was read, so that whatever stays unchanged is written back to the letter."""

    header: Mapping[str, Any]
    cells: pl.DataFrame
    frame: pl.DataFrame
    """The correspondences that the cells gave, row for row."""


@dataclass(frozen=True, eq=False)
class Alignment:
    """Correspondences, one a row.

    `frame` starts with the columns of `CORRESPONDENCES`; any others, such as `rank`, follow. A relation
    is `=`, `<` (the source is narrower) or `>`; a file may also hold `!=` (refused) and `?` (unknown).
    A refusal without a target says that the source has no partner at all, and likewise the reverse.
    """

    frame: pl.DataFrame
    source: str | None = None
    """The IRI or file name of the source."""
    target: str | None = None
    notes: tuple[str, ...] = ()
    """Sentences for the summary: what was read, found and dropped."""
    metadata: Mapping[str, Any] = field(default_factory=dict)
    """The header to write in SSSOM: that of the file it came from, and what the user gave."""
    originals: tuple[Original, ...] = ()
    aside: pl.DataFrame = field(default_factory=CORRESPONDENCES.to_frame)
    """A curator's rows that are no result, such as refusals. Only SSSOM is written with them."""
    predicate: str | None = None
    """The IRI that the user chose for `=`."""
    versions: Mapping[str, str] = field(default_factory=dict)
    """The release of the "source" and the "target", where they name one."""
    types: Mapping[str, str] = field(default_factory=dict)
    """By IRI, the SSSOM type of the entities whose kind leaves it open: properties and SKOS concepts."""

    @classmethod
    def of(cls, pairs: pl.DataFrame | Mapping[str, Any] | None = None, **fields: Any) -> Self:
        """Make an alignment from columns, of which only `source` and `target` are needed.

        >>> Alignment.of({"source": ["a"], "target": ["b"]}).frame.row(0)[:4]
        ('a', 'b', '=', 1.0)
        """
        frame = CORRESPONDENCES.to_frame() if pairs is None else pl.DataFrame(pairs)
        missing = [name for name in CORRESPONDENCES if name not in frame and name not in ("source", "target")]
        frame = frame.with_columns(pl.lit(None).alias(name) for name in missing).cast(dict(CORRESPONDENCES))  # type: ignore[arg-type]
        frame = frame.with_columns(pl.col(name).fill_null(value) for name, value in DEFAULTS.items())
        return cls(
            frame[[*CORRESPONDENCES, *(name for name in frame.columns if name not in CORRESPONDENCES)]],
            **fields,
        )

    def to_polars(self) -> pl.DataFrame:
        """The correspondences as a Polars frame."""
        return self.frame.drop(RECORD, strict=False)

    def to_pandas(self) -> Any:
        """The correspondences as a pandas frame. It needs pandas, but not pyarrow.

        >>> Alignment.of({"source": ["a"], "target": ["b"]}).to_pandas().shape
        (1, 8)
        """
        import pandas

        return pandas.DataFrame({column.name: column.to_numpy() for column in self.to_polars()})

    def __repr__(self) -> str:
        return f"Alignment of {len(self):,} correspondences\n{self.to_polars()}"

    def _repr_html_(self) -> str:
        with pl.Config(tbl_rows=NOTEBOOK_ROWS, fmt_str_lengths=100, tbl_hide_column_data_types=True):
            table = self.to_polars()._repr_html_()
        return table + "".join(f"<div>{escape(note)}</div>" for note in self.notes)

    def __len__(self) -> int:
        return self.frame.height
