"""What a type of value provides, and the levels of agreement that all types share."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
import polars as pl
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import OSA

from graphkin.execution.threads import THREADS

MISSING, DIFFERENT, FAINT, PARTIAL, CLOSE, VARIANT, EQUAL = range(-1, 6)
Levels = NDArray[np.int8]
# How a column writes its values, as flags such as "day first".
Format = frozenset[str]
# The flag of a column in which another value is no contradiction, such as a price or a description.
LOOSE = "loose"
# A budget: fewer pairs are not worth threads.
THREADED_PAIRS = 20_000

TEXT, LEFT, RIGHT, EDITS = pl.col("text"), pl.col("left"), pl.col("right"), pl.col("edits")
SHORTER = pl.min_horizontal(LEFT.str.len_chars(), RIGHT.str.len_chars())
LONGER = pl.max_horizontal(LEFT.str.len_chars(), RIGHT.str.len_chars())


@dataclass(frozen=True)
class ValueType:
    """A sample has a row for each value: `property`, folded `text`, `header`, `is_name` and `beside`, which
    holds all the headers of its table.
    """

    name: str
    detected: Callable[[pl.DataFrame], pl.Series]
    """The properties of a sample that have this type."""
    canonical: Callable[[pl.Series, Format], pl.Series]
    """Folded texts in one spelling; null for those that are not of this type."""
    levels: Callable[[pl.Series, pl.Series, Format], Levels]
    """How far canonical values agree that are not equal."""
    flags: Callable[[], Sequence[pl.Expr]] = tuple
    """Aggregates of a property's sample, each of which gives a flag of its format or null."""
    reconciled: Callable[[Format, Format], list[tuple[Format, Format]]] = lambda *formats: [formats]
    """The ways to read two columns so that they compare. The one with the most values in common is taken."""
    blocks: Callable[[pl.Series, Format], list[pl.Series]] | None = None
    """Looser forms of canonical values, one of which their variants mostly share."""
    domain: Callable[[pl.Series], float] = lambda _: np.inf
    """How many values there can be within the range of these canonical ones."""
    composed: Callable[[Mapping[str, pl.Expr]], pl.Expr] | None = None
    """One text from the columns that hold its parts."""
    aspects: Mapping[str, Callable[[pl.Series], pl.Series]] | None = None
    """The parts of a canonical value that are compared one by one. `levels` finds the name in its format."""
    separator: str = ""
    """A pattern for what stands between several values in one cell."""
    wordy: bool = False
    """Whether the search for candidates takes the words as they were written."""


def headed(words: str) -> pl.Expr:
    """Whether a property's header has one of these words, given as a pattern."""
    return pl.col("header").first().str.contains(f"(?:^| )(?:{words})(?: |$)")


def share(pattern: str) -> pl.Expr:
    """The share of a property's values that match a pattern from start to end."""
    return TEXT.str.contains(f"^(?:{pattern})$").mean()


def most(pattern: str) -> pl.Expr:
    """Enough to bear out a header."""
    return share(pattern) > 0.5


def nearly_all(pattern: str) -> pl.Expr:
    """Enough to tell a type without a header."""
    return share(pattern) >= 0.8


def having(sample: pl.DataFrame, condition: pl.Expr) -> pl.Series:
    """The properties whose values meet a condition together."""
    return sample.group_by("property").agg(met=condition).filter("met")["property"]


def flag(name: str | pl.Expr, condition: pl.Expr) -> pl.Expr:
    return pl.when(condition).then(pl.lit(name) if isinstance(name, str) else name)


def optionally(flag: str, reading: str) -> Callable[[Format, Format], list[tuple[Format, Format]]]:
    """Reconciles two formats: one that alone has this `flag` may also be read with the flag `reading`."""

    def readings(one: Format, other: Format) -> list[Format]:
        return [one, one | {reading}] if flag in one - other else [one]

    return lambda ours, theirs: list(product(readings(ours, theirs), readings(theirs, ours)))


def setting(format_: Format, name: str) -> str:
    """What follows `name=` in a flag, or nothing."""
    return next((each.partition("=")[2] for each in format_ if each.startswith(name + "=")), "")


def once_each(texts: pl.Series, read: Callable[[pl.Series], pl.Series]) -> pl.Series:
    """`read(texts)`. Where the texts repeat, each is read once."""
    if texts.to_frame().select(2 * pl.all().approx_n_unique() >= pl.len()).item():
        return read(texts)
    distinct = texts.unique()
    return texts.replace_strict(distinct, found := read(distinct), return_dtype=found.dtype)


def with_edits(left: pl.Series, right: pl.Series) -> pl.DataFrame:
    """`left`, `right`, and the `edits` between them. Swapping two neighbours is one edit."""
    workers = THREADS if len(left) > THREADED_PAIRS else 1
    edits = process.cpdist(left.to_list(), right.to_list(), scorer=OSA.distance, workers=workers)
    return pl.DataFrame({"left": left, "right": right, "edits": np.asarray(edits, np.int32)})


def graded(pairs: pl.DataFrame, *rules: tuple[pl.Expr, int | pl.Expr]) -> Levels:
    """For each pair the level of the first rule that holds, or else DIFFERENT."""
    level = pl.coalesce(*(pl.when(holds).then(level) for holds, level in rules), DIFFERENT)
    return pairs.lazy().select(level.cast(pl.Int8)).collect().to_series().to_numpy(writable=True)


def either_way(test: Callable[[pl.Expr, pl.Expr], pl.Expr]) -> pl.Expr:
    return test(LEFT, RIGHT) | test(RIGHT, LEFT)
