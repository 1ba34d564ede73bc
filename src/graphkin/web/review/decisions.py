"""A curator's decisions, kept in an SSSOM file that `--known` reads."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import polars as pl
from filelock import FileLock

from graphkin.alignment import PAIR, Alignment
from graphkin.errors import GraphkinError
from graphkin.formats.alignments import read_alignment, write_alignment
from graphkin.formats.output import check_destination

SUFFIX = ".sssom.tsv"
MANUAL = "ManualMappingCuration"


class ConflictError(GraphkinError):
    """A change clashes with a decision that its author had not seen."""


@dataclass(frozen=True)
class Decision:
    """The relation of a pair (`!=` rejects it), and the curator's reason."""

    relation: str
    comment: str | None = None

    def __post_init__(self) -> None:
        # As SSSOM holds it, so that a decision equals itself once read back.
        line = re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]", " ", self.comment or "")
        object.__setattr__(self, "comment", " ".join(line.split()) or None)


@dataclass(frozen=True)
class Change:
    """One pair going from the decision that its author saw to a new one. None is undecided.

    A rejection with one side None says that the other has no partner.
    """

    source: str | None
    target: str | None
    before: Decision | None
    after: Decision | None


def beside(alignment: Path) -> Path:
    """The usual place for the decisions on an alignment.

    >>> beside(Path("pairs.sssom.tsv")).name, beside(Path("run.2.rdf")).name
    ('pairs.decisions.sssom.tsv', 'run.2.decisions.sssom.tsv')
    """
    return alignment.with_name(f"{alignment.stem.removesuffix('.sssom')}.decisions{SUFFIX}")


class DecisionFile:
    """The file is the only record, so any number of tabs and processes may share it."""

    def __init__(self, path: Path) -> None:
        if not path.name.lower().endswith(SUFFIX):
            raise GraphkinError(f"{path}: decisions are kept as SSSOM. Use a name that ends in {SUFFIX}.")
        check_destination(path)
        self.path, self._real = path, path.resolve()
        # The system releases this lock when its holder dies.
        self._lock = FileLock(self._real.with_name(f".{self._real.name}.lock"))
        self._parsed = b"", Alignment.of()
        self._stated()

    def read(self) -> pl.DataFrame:
        """One row for each decided pair: source, target, `decision` and `comment`."""
        return _decisions(self._stated().frame)

    def apply(self, changes: Sequence[Change], described: pl.DataFrame) -> None:
        """Make all the changes or none, and return once they are on disk.

        `described` has the kind and labels of each changed pair, in the same order.
        """
        with self._lock:
            stated = self._stated()
            decisions = _decisions(stated.frame)
            for change in changes:
                if decision_on(decisions, change.source, change.target) not in (change.before, change.after):
                    raise ConflictError("This pair was decided elsewhere meanwhile. Nothing was changed.")
            others = stated.frame.join(
                described, on=PAIR, how="anti", nulls_equal=True, maintain_order="left"
            )
            frame = pl.concat([others, _rows(changes, described)], how="diagonal_relaxed")
            _check_partners(frame, described)
            write_alignment(replace(stated, frame=frame), self.path)
            _sync_folder(self._real.parent)

    def _stated(self) -> Alignment:
        with self._lock:
            data = self._real.read_bytes() if self._real.exists() else b""
            if data != self._parsed[0]:
                stated = read_alignment(self.path) if data else Alignment.of()
                # Rows that the reader skipped would be gone after the next write.
                if stated.notes:
                    raise GraphkinError(f"{stated.notes[0]} Mend the file, or name another with --decisions.")
                self._parsed = data, stated
            return self._parsed[1]


def decision_on(decisions: pl.DataFrame, source: str | None, target: str | None) -> Decision | None:
    """What `DecisionFile.read` says of one pair."""
    found = decisions.filter(is_pair(source, target))
    return Decision(*found.select("decision", "comment").row(0)) if len(found) else None


def is_pair(source: str | int | None, target: str | int | None) -> pl.Expr:
    return pl.col("source").eq_missing(pl.lit(source)) & pl.col("target").eq_missing(pl.lit(target))


def _decisions(frame: pl.DataFrame) -> pl.DataFrame:
    # Of two rows on one pair, < and > say more than the refusal beside them; as in --known, that beats =.
    precedence = pl.col("relation").replace_strict({"!=": 1, "=": 2}, default=0)
    stated = frame.filter(pl.col("relation") != "?").sort(precedence, maintain_order=True)
    return stated.unique(PAIR, keep="first", maintain_order=True).select(
        *PAIR, decision="relation", comment="evidence"
    )


def _rows(changes: Sequence[Change], described: pl.DataFrame) -> pl.DataFrame:
    stated = [(each.after.relation, each.after.comment) if each.after else (None, None) for each in changes]
    rows = described.hstack(
        pl.DataFrame(stated, {"relation": pl.String, "evidence": pl.String}, orient="row")
    )
    # Broader or narrower is also not the same. Said outright, that binds every reader of the file.
    unequal = rows.filter(pl.col("relation").is_in(["<", ">"])).with_columns(relation=pl.lit("!="))
    rows = pl.concat([rows.drop_nulls("relation"), unequal])
    return Alignment.of(rows.with_columns(justification=pl.lit(MANUAL))).frame


def _check_partners(frame: pl.DataFrame, changed: pl.DataFrame) -> None:
    for side, other in (PAIR, PAIR[::-1]):
        alone = frame.filter(pl.col(other).is_null()).join(changed, on=side, how="semi")
        for row in frame.filter(relation="=").join(alone, on=side, how="semi").iter_rows(named=True):
            this, that = (row[f"{each}_label"] or row[each] for each in (side, other))
            raise ConflictError(
                f'"{this}" cannot both have no partner and equal "{that}". Clear the earlier decision first.'
            )


def _sync_folder(folder: Path) -> None:
    """Make a renaming outlast a power cut. Windows cannot open a folder."""
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
