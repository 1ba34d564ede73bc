"""What the values of the properties of two inputs have in common, found by products of sparse matrices."""

from functools import partial

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from graphkin import text
from graphkin.alignment import PAIR
from graphkin.compare.fields.columns import Column
from graphkin.compare.fields.field import read, sampled_cells
from graphkin.compare.values import TYPES, canonical
from graphkin.compare.values.date import DAY, MINUTE, SERIAL, YEAR
from graphkin.execution.executor import LOCAL, Executor
from graphkin.index import Index, Task
from graphkin.index.cells import SPELLED_LENGTH, Cells
from graphkin.index.pairs import sample

# A budget: so many anchors tell which properties correspond as well as all of them would.
SAMPLE = 2000
# Agreement counts as far as it exceeds chance by this many standard deviations.
DEVIATIONS = 2
PROPERTIES = ["property", "property_right"]
# Such as "kx17 abf", which the other input may write as one word.
_SPACED_CODE = r"^(?:\S*[0-9]\S* \S{1,4}|\S{1,4} \S*[0-9]\S*)$"
# The powers of the two values' numbers of words by which the number of shared ones is divided.
_MEASURES = {"agreement": (0.5, 0.5), "inside_source": (0.0, 1.0), "inside_target": (1.0, 0.0)}


def agreements(task: Task, anchors: pl.DataFrame, executor: Executor = LOCAL) -> pl.DataFrame:
    """For each `property` and `property_right` that share a word on an anchor, how far beyond chance they do.

    `agreement` is the mean cosine of the two values' words, and `inside_source` the share of the target's
    words that the source has. Each is Cohen's kappa, lowered to a bound that chance rarely reaches.
    `usage` is the cosine less chance, over all anchors that have either property.
    """
    anchors = sample(anchors.select(*PAIR, "confidence").filter(pl.col("confidence") > 0), SAMPLE)
    if anchors.is_empty() or any(index.cells.sample.is_empty() for index in task.indexes):
        measures = dict.fromkeys([*_MEASURES, "usage"], pl.Float64)
        return pl.DataFrame(schema={**dict.fromkeys(PROPERTIES, pl.UInt32), **measures})
    both = executor.on_pairs(task, _anchor_tokens, anchors.with_row_index("anchor"))
    both = both.with_columns(
        size=pl.len().over("side", "anchor", "property"), place=pl.col("token") + pl.col("anchor")
    )
    tokens = [both.filter(side=side) for side in PAIR]
    present = [each.unique(["anchor", "property"]) for each in tokens]
    root, size = pl.col("root"), pl.col("size")
    found = _products(tokens, "place", (root, root), "shared").join(
        _products(present, "anchor", (root, root), "count"), on=PROPERTIES
    )
    for name, each in zip(PROPERTIES, present, strict=True):
        sums = each.group_by(pl.col("property").alias(name))
        found = found.join(
            sums.agg(root.sum().alias(f"{name} roots"), pl.len().alias(f"{name} uses")), on=name
        )
    count, strangers = (
        pl.col("count"),
        pl.col("property roots") * pl.col("property_right roots") - pl.col("count"),
    )
    for name, powers in _MEASURES.items():
        weights = root / size ** powers[0], root / size ** powers[1]
        for on, column in ("place", "seen"), ("token", "all"):
            found = found.join(_products(tokens, on, weights, column), on=PROPERTIES)
        seen = pl.col("seen")
        chance = count * ((pl.col("all") - seen) / strangers.clip(1)).clip(0, 1)
        if name == "agreement":
            uses = (pl.col("property uses") + 0.5) * (pl.col("property_right uses") + 0.5)
            found = found.with_columns(usage=(seen - chance).clip(0) / uses.sqrt())
        found = found.with_columns(_kappa(seen, count, chance).alias(name)).drop("seen", "all")
    # Rounded, since the last digits of a sum depend on its order.
    return found.select(*PROPERTIES, pl.col(*_MEASURES, "usage").round(4))


def overlaps(source: Index, target: Index) -> pl.DataFrame:
    """The `overlap` of the words of each two properties' samples: their Bhattacharyya coefficient."""

    both = [index.cells.cached("shares", partial(_shares, index.cells)) for index in (source, target)]
    found = _products(both, "token", (pl.col("root"), pl.col("root")), "overlap")
    return found.with_columns(pl.col("overlap").round(4))


def in_common(source: Index, target: Index, ours: Column, theirs: Column) -> float:
    """A kappa of the values that two columns of dates, numbers or codes share. It needs no anchors.

    By chance, a value is in the other column as often as values repeat within one (Good and Turing), or as
    densely as they fill their range.
    """
    if ours.type != theirs.type or TYPES[ours.type].wordy:
        return 0.0

    def values(cells: Cells, column: Column) -> set[str]:
        texts = read(cells, column.properties, column.type, column.format, sampled=True)["text"]
        return set(texts.str.head(MINUTE) if column.type == "date" else texts)

    one, other = (
        index.cells.cached(("distinct", column), partial(values, index.cells, column))
        for index, column in ((source, ours), (target, theirs))
    )
    if ours.type == "date" and not any(len(each) > DAY for each in one & other):
        one, other = ({each[:DAY] for each in side} for side in (one, other))
    (fewer, more), shared = sorted((len(one), len(other))), len(one & other)
    if 2 * shared < fewer or not shared:
        return 0.0
    repeated = 1 - min(len(one) / ours.count, len(other) / theirs.count)
    rate = max(repeated, more / TYPES[ours.type].domain(pl.Series(list(one | other))))
    return float(pl.select(_kappa(pl.lit(shared), pl.lit(fewer), pl.lit(fewer * min(rate, 1.0)))).item())


def _kappa(seen: pl.Expr, count: pl.Expr, chance: pl.Expr) -> pl.Expr:
    spread = DEVIATIONS * (chance * (1 - chance / count) + 0.25).sqrt()
    return ((seen - chance - spread) / (count - chance + 1)).clip(0)


def _shares(cells: Cells) -> pl.DataFrame:
    counts = _tokens(sampled_cells(cells)).group_by("property", "token").len()
    return counts.with_columns(root=(pl.col("len") / pl.col("len").sum().over("property")).sqrt())


def _anchor_tokens(task: Task, anchors: pl.DataFrame) -> pl.DataFrame:
    """The `side`, `anchor`, `property` and `token` of each word, and the `root` of its confidence."""
    found = []
    for side, index in zip(PAIR, task.indexes, strict=True):
        cells = index.cells.frame.filter(pl.col("entity").is_in(anchors[side].implode()))
        own = anchors.select("anchor", entity=side, root=pl.col("confidence").cast(pl.Float64).sqrt())
        found.append(own.join(_tokens(cells), on="entity").drop("entity").with_columns(side=pl.lit(side)))
    return pl.concat(found)


def _tokens(cells: pl.DataFrame) -> pl.DataFrame:
    """The `entity`, `property` and `token` of each word. Dates, numbers and codes have several forms."""
    value, is_date = pl.col("text"), pl.col("type") == "date"
    serials = cells.filter(~is_date, value.str.contains(f"^{SERIAL}$"))
    serials = serials.with_columns(canonical(serials["text"], "date", frozenset(["serials"])))
    dates = pl.concat([cells.filter(is_date), serials])
    is_link = (pl.col("type") == "code") & value.str.contains("://", literal=True)
    codes = cells.filter(is_link | (pl.col("type") == "text") & value.str.contains(_SPACED_CODE))
    codes = codes.with_columns(canonical(codes["text"], "code", frozenset())).drop_nulls("text")
    amounts = cells.filter(value.str.contains(".", literal=True), type="number")
    rounded = value.str.extract("^[^ ]*", 0).cast(pl.Float64, strict=False).round_sig_figs(2).cast(pl.String)
    forms = pl.concat(
        some.select("entity", "property", text=form)
        for some, form in (
            (cells.filter(~is_date), value.str.head(SPELLED_LENGTH)),
            (dates, value.str.head(DAY)),
            (dates, value.str.head(YEAR)),
            (codes, value),
            (amounts, "about" + rounded),
        )
    )
    words = forms.with_columns(text.spelling(forms["text"]).str.split(" ")).explode("text")
    return words.filter(value != "").select("entity", "property", token=value.hash()).unique()


def _products(
    sides: list[pl.DataFrame], on: str, weights: tuple[pl.Expr, pl.Expr], name: str
) -> pl.DataFrame:
    """For each two properties, the sum of the products of their rows' weights where the rows agree `on`."""
    columns = pl.concat(side[on] for side in sides).rank("dense").to_numpy().astype(np.int32)
    ours, theirs = (
        csr_array(
            (
                side.select(weight).to_series().to_numpy(),
                (side["property"].to_numpy().astype(np.int32), places),
            ),
            shape=(int(side["property"].to_numpy().max(initial=0)) + 1, int(columns.max(initial=0)) + 1),
        )
        for side, weight, places in zip(sides, weights, np.split(columns, [len(sides[0])]), strict=True)
    )
    sums = (ours @ theirs.T).tocoo()
    return pl.DataFrame(
        [sums.row, sums.col, sums.data],
        schema={"property": pl.UInt32, "property_right": pl.UInt32, name: pl.Float64},
        orient="col",
    )
