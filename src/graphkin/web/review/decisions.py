"""A curator's decisions, kept in an SSSOM file that `--known` reads."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import astuple, replace
from pathlib import Path

import polars as pl
from filelock import FileLock

from graphkin.alignment import PAIR, Alignment
from graphkin.atomic import check_destination
from graphkin.errors import GraphkinError
from graphkin.formats.alignments import read_alignment, write_alignment
from graphkin.web.review.changes import Change, check_partners, inverse, named, outstanding

SUFFIX = ".sssom.tsv"
# The justifications of the curator's own decisions, and of the rejections that follow from them.
MANUAL, IMPLIED = "ManualMappingCuration", "LogicalReasoning"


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
        self.path, self.real_path = path, path.resolve()
        # The system releases this lock when its holder dies.
        self._lock = FileLock(self.real_path.with_name(f".{self.real_path.name}.lock"))
        self._parsed, self._saved = (b"", Alignment.of()), False
        self.read()

    def read(self) -> pl.DataFrame:
        """One row for each decided pair: source, target, `decision`, `comment` and `implied`."""
        with self._opened() as stated:
            return _decisions(stated.frame)

    def apply(
        self, changes: Sequence[Change], described: pl.DataFrame, single: Sequence[str] = ()
    ) -> list[Change]:
        """Make all the changes or none. Once they are on disk, give the changes that take them back.

        `described` has the kind and labels of each changed pair, in the same order. Entities of the `single`
        sides have one partner each.
        """
        with self._opened() as stated:
            decisions = _decisions(stated.frame)
            needed = [
                outstanding(change, decisions, named(row))
                for change, row in zip(changes, described.to_dicts(), strict=True)
            ]
            if not (made := list(filter(None, needed))):
                return []
            described = described.filter([change is not None for change in needed])
            others = stated.frame.join(
                described, on=PAIR, how="anti", nulls_equal=True, maintain_order="left"
            )
            frame = pl.concat([others, _rows(made, described)], how="diagonal_relaxed")
            check_partners(frame, made, single)
            write_alignment(replace(stated, frame=frame), self.real_path)
            self._saved = True
            _sync_folder(self.real_path.parent)
            return [inverse(change, decisions) for change in made]

    @contextmanager
    def _opened(self) -> Iterator[Alignment]:
        """Hold the lock, and give what the file states."""
        path = self.real_path
        # Taking the lock would make the folder anew.
        if not path.parent.is_dir():
            raise self._gone()
        try:
            with self._lock:
                data = path.read_bytes() if path.exists() else b""
                if self._saved and not data:
                    raise self._gone()
                if data != self._parsed[0]:
                    stated = read_alignment(path)
                    # Rows that the reader skipped would be gone after the next write.
                    if stated.notes:
                        raise GraphkinError(
                            f"{stated.notes[0]} Mend the file, or name another with --decisions."
                        )
                    self._parsed, self._saved = (data, stated), True
                yield self._parsed[1]
        except OSError as error:
            raise GraphkinError(f"{path}: cannot use the file of decisions: {error.strerror}.") from error

    def _gone(self) -> GraphkinError:
        return GraphkinError(
            f"{self.real_path}: the file of decisions or its folder was moved, emptied or deleted, so "
            "nothing can be saved. Put it back, or start graphkin review again where it is now."
        )


def _decisions(frame: pl.DataFrame) -> pl.DataFrame:
    # Of two rows on one pair, < and > say more than the refusal beside them; as in --known, that beats =.
    precedence = pl.col("relation").replace_strict({"!=": 1, "=": 2}, default=0)
    stated = frame.filter(pl.col("relation") != "?").sort(precedence, maintain_order=True)
    justification = pl.col("justification") if "justification" in frame else pl.lit(MANUAL)
    return stated.unique(PAIR, keep="first", maintain_order=True).select(
        *PAIR,
        decision="relation",
        comment="evidence",
        implied=justification.eq_missing(IMPLIED) & (pl.col("relation") == "!="),
    )


def _rows(changes: Sequence[Change], described: pl.DataFrame) -> pl.DataFrame:
    stated = [astuple(each.after) if each.after else (None, None, None) for each in changes]
    schema = {"relation": pl.String, "evidence": pl.String, "implied": pl.Boolean}
    rows = described.hstack(pl.DataFrame(stated, schema, orient="row"))
    # Broader or narrower is also not the same. Said outright, that binds every reader of the file.
    unequal = rows.filter(pl.col("relation").is_in(["<", ">"])).with_columns(relation=pl.lit("!="))
    rows = pl.concat([rows.drop_nulls("relation"), unequal])
    justification = pl.when("implied").then(pl.lit(IMPLIED)).otherwise(pl.lit(MANUAL))
    return Alignment.of(rows.with_columns(justification=justification).drop("implied")).frame


def _sync_folder(folder: Path) -> None:
    """Make a renaming outlast a power cut. Windows cannot open a folder."""
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
