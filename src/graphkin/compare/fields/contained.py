"""Fields whose values stand inside longer texts on the other side: a colour, a brand or a code in a title."""

from collections.abc import Callable

import numpy as np
import polars as pl

from graphkin import text
from graphkin.compare.fields.field import Field, sampled_cells
from graphkin.compare.values import DIFFERENT, EQUAL, FAINT, MISSING, Format, Levels
from graphkin.compare.values.base import setting
from graphkin.index import Index
from graphkin.index.cells import Cells
from graphkin.index.runs import distinct, located
from graphkin.index.vectors import sides
from graphkin.text.quantities import spell_quantities

# Budgets: a value is looked for in so many words in a row, and only in the start of a long text.
MOST_WORDS, SEARCHED_LENGTH = 4, 200
# A budget: codes with more arrangements of letters and digits are not told from other words.
MOST_SHAPES = 3


def keys(field: Field, index: Index, side: int) -> pl.DataFrame:
    """Each value without its spaces, or in a container each few words in a row."""
    (property_,), is_container = field.properties(side), side == field.container

    def compute() -> pl.DataFrame:
        values = index.cells.frame.filter(property=property_)
        found = _runs(values) if is_container else _wholes(values)
        if field.vocabulary:
            found = found.filter(pl.col("key").is_in(pl.Series(field.vocabulary, dtype=pl.UInt64).implode()))
        return found.unique(maintain_order=True).sort("entity", maintain_order=True)

    return index.cells.cached((field, side), compute)


def vocabulary(index: Index, property_: int) -> tuple[int, ...]:
    """The keys of a property's values, or in a large table of its sample's."""
    values = (index.sample or index).cells.frame.filter(property=property_)
    return tuple(_wholes(values)["key"].unique().sort())


def shape(cells: Cells, property_: int) -> Format:
    """A flag with a pattern for a property's codes, if they are so regular that it finds others in a text."""
    codes = _spelled(sampled_cells(cells).filter(property=property_)).str.replace_all(" ", "", literal=True)
    shapes = codes.str.replace_all("[a-z]", "a").str.replace_all("[0-9]", "0")
    if shapes.n_unique() > MOST_SHAPES or not shapes.str.contains("^a[a0]*000[a0]*$").all():
        return frozenset()

    def either(signs: tuple[str, ...]) -> str:
        return "[0-9]" if signs[0].isdigit() else signs[0] if len(set(signs)) == 1 else "[a-z]"

    alike = (codes.filter(shapes == each) for each in shapes.unique().sort())
    patterns = (" ?".join(map(either, zip(*some, strict=True))) for some in alike)
    return frozenset([f"shape=(?:^| )(?:{'|'.join(patterns)})(?: |$)"])


def mostly_inside(long: Cells, container: int, short: Cells, property_: int) -> bool:
    """Whether most texts of a container's sample have a value of a property, and most values are in one."""

    def keyed(cells: Cells, of: int, read: Callable[[pl.DataFrame], pl.DataFrame]) -> pl.DataFrame:
        values = sampled_cells(cells).filter(property=of).with_row_index("cell")
        return cells.cached((read.__name__, of), lambda: read(values))

    texts, values = keyed(long, container, _runs), keyed(short, property_, _wholes)
    return all(
        2 * one.join(other, on="key", how="semi")["entity"].n_unique() > one["entity"].n_unique()
        for one, other in ((texts, values), (values, texts))
    )


def levels(field: Field, indexes: tuple[Index, Index], pairs: pl.DataFrame) -> Levels:
    """EQUAL where the text has the value, DIFFERENT where it has another of that column, and else FAINT.

    Where codes have a known shape, a text without one only lacks the value.
    """
    assert field.container is not None
    long, short = field.container, 1 - field.container
    texts, values = (keys(field, indexes[side], side) for side in (long, short))

    def prepared() -> tuple[np.ndarray, np.ndarray]:
        otherwise = np.full(len(indexes[long].graph), MISSING, np.int8)
        cells = indexes[long].cells.frame.filter(property=field.properties(long)[0])
        if pattern := setting(field.formats[long], "shape"):
            otherwise[cells["entity"].filter(_spelled(cells).str.contains(pattern))] = DIFFERENT
        else:
            otherwise[cells["entity"]] = FAINT
        if field.vocabulary:
            otherwise[texts["entity"]] = DIFFERENT
        return distinct((texts["key"] + texts["entity"]).to_numpy()), otherwise

    held, otherwise = indexes[long].cells.cached(field, prepared)
    ends = sides(pairs)
    asked = pl.DataFrame({"entity": ends[short], "holder": ends[long]}).with_row_index("row")
    asked = asked.join(values, on="entity")
    inside, _ = located((asked["key"] + asked["holder"]).to_numpy(), held)
    found = np.full(len(pairs), MISSING, np.int8)
    found[asked["row"]] = otherwise[asked["holder"]]
    found[asked["row"].filter(inside)] = EQUAL
    return found


def _spelled(values: pl.DataFrame) -> pl.Series:
    """A column of numbers or years may write 2004.0 for the 2004 of a title."""
    written = spell_quantities(values["folded"].str.head(SEARCHED_LENGTH)).str.strip_suffix(".0")
    return text.spelling(written)


def _wholes(values: pl.DataFrame) -> pl.DataFrame:
    closed = _spelled(values).str.replace_all(" ", "", literal=True)
    return values.select("entity", key=closed.hash()).filter(closed != "")


def _runs(values: pl.DataFrame) -> pl.DataFrame:
    words = values.select("entity", "cell", word=_spelled(values).str.split(" ")).explode("word")
    word, cell = pl.col("word"), pl.col("cell")
    return pl.concat(
        words.select(
            "entity",
            key=pl.when(cell == cell.shift(1 - count)).then(
                pl.concat_str(word.shift(-step) for step in range(count)).hash()
            ),
        ).drop_nulls()
        for count in range(1, MOST_WORDS + 1)
    )
