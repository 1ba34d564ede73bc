"""What the values of the properties of two inputs have in common, found by products of sparse matrices."""

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from graphkin import text
from graphkin.alignment import PAIR
from graphkin.compare.fields.field import sampled_cells
from graphkin.compare.values import canonical
from graphkin.compare.values.date import DAY, SERIAL, YEAR
from graphkin.index import Index
from graphkin.index.cells import SPELLED_LENGTH
from graphkin.index.pairs import sample

# A budget: so many anchors tell which properties correspond as well as all of them would.
SAMPLE = 2000
# Agreement counts as far as it exceeds chance by this many standard deviations.
DEVIATIONS = 2
PROPERTIES = ["property", "property_right"]
# The powers of the two values' numbers of words by which the number of shared ones is divided.
_MEASURES = {"agreement": (0.5, 0.5), "inside_source": (0.0, 1.0), "inside_target": (1.0, 0.0)}


def anchor_tokens(index: Index, entities: pl.DataFrame) -> pl.DataFrame:
    """The `anchor`, `property` and `token` of the values of each `entity`, which has its `anchor`."""
    cells = index.cells.frame.filter(pl.col("entity").is_in(entities["entity"].implode()))
    return entities.join(_tokens(cells), on="entity").drop("entity")


def agreements(source: Index, target: Index, anchors: pl.DataFrame) -> pl.DataFrame:
    """For each `property` and `property_right` that share a word on an anchor, how far beyond chance they do.

    `agreement` is the mean cosine of the two values' words, and `inside_source` the share of the target's
    words that the source has. Each is Cohen's kappa, lowered to a bound that chance rarely reaches.
    `usage` is the plain cosine, over all anchors that have either property.
    """
    anchors = sample(anchors.select(*PAIR, "confidence").filter(pl.col("confidence") > 0), SAMPLE)
    anchors = anchors.sort(PAIR).with_row_index("anchor")
    tokens = [
        anchor_tokens(index, anchors.select("anchor", entity=side))
        for index, side in zip((source, target), PAIR, strict=True)
    ]
    roots = anchors["confidence"].cast(pl.Float64).sqrt().to_numpy()
    tokens = [
        each.with_columns(root=roots[each["anchor"]], size=pl.len().over("anchor", "property")).with_columns(
            place=pl.col("token") + pl.col("anchor")
        )
        for each in tokens
    ]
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
        spread = DEVIATIONS * (chance * (1 - chance / count) + 0.25).sqrt()
        if name == "agreement":
            uses = (pl.col("property uses") + 0.5) * (pl.col("property_right uses") + 0.5)
            found = found.with_columns(usage=seen / uses.sqrt())
        kappa = ((seen - chance - spread) / (count - chance + 1)).clip(0)
        found = found.with_columns(kappa.alias(name)).drop("seen", "all")
    # Rounded, since the last digits of a sum depend on its order.
    return found.select(*PROPERTIES, pl.col(*_MEASURES, "usage").round(4))


def overlaps(source: Index, target: Index) -> pl.DataFrame:
    """The `overlap` of the words of each two properties' samples: their Bhattacharyya coefficient."""

    def shares(index: Index) -> pl.DataFrame:
        counts = _tokens(sampled_cells(index.cells)).group_by("property", "token").len()
        return counts.with_columns(root=(pl.col("len") / pl.col("len").sum().over("property")).sqrt())

    both = [index.cells.cached("shares", lambda index=index: shares(index)) for index in (source, target)]  # type: ignore[misc]
    found = _products(both, "token", (pl.col("root"), pl.col("root")), "overlap")
    return found.with_columns(pl.col("overlap").round(4))


def _tokens(cells: pl.DataFrame) -> pl.DataFrame:
    """The `entity`, `property` and `token` of each word. Dates and numbers are also there less exactly."""
    value, is_date = pl.col("text"), pl.col("type") == "date"
    serials = cells.filter(~is_date, value.str.contains(f"^{SERIAL}$"))
    serials = serials.with_columns(canonical(serials["text"], "date", frozenset(["serials"])))
    dates = pl.concat([cells.filter(is_date), serials])
    amounts = cells.filter(value.str.contains(".", literal=True), type="number")
    rounded = value.str.extract("^[^ ]*", 0).cast(pl.Float64, strict=False).round_sig_figs(2).cast(pl.String)
    forms = pl.concat(
        some.select("entity", "property", text=form)
        for some, form in (
            (cells.filter(~is_date), value.str.head(SPELLED_LENGTH)),
            (dates, value.str.head(DAY)),
            (dates, value.str.head(YEAR)),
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
