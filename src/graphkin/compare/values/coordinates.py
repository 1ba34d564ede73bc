"""Places by latitude and longitude, in two columns or one, compared by the distance between them."""

from collections.abc import Mapping

import numpy as np
import polars as pl

from graphkin.compare.values.base import (
    CLOSE,
    FAINT,
    PARTIAL,
    VARIANT,
    Format,
    Levels,
    ValueType,
    flag,
    graded,
    having,
    headed,
    most,
    nearly_all,
)
from graphkin.text.edits import amended

# The greatest distance at each level, in metres: a building, a block, a district, a city and its outskirts.
DISTANCES = {VARIANT: 100, CLOSE: 300, PARTIAL: 3_000, FAINT: 30_000}
METRES_PER_DEGREE = 111_195
# A millionth of a degree is about 10 cm.
DECIMALS = 6

_LATITUDES = "lat|lati?t+[a-z]*|breite|breitengrad"
_LONGITUDES = "lon|lng|long|longi?t[a-z]*|lange|laenge|langengrad"
_PART = "[0-9]+(?:[.,][0-9]+)?"
# Folding has spelled out the degree sign.
_ANGLE = (
    rf"[nsew]? ?[-+]?[0-9]{{1,3}}(?:[.,][0-9]+)?(?: ?(?:deg|[od:'\" ])+ ?{_PART}){{0,2}}[deg'\" ]*[nsew]?"
)
_DECIMAL = r"[-+]?[0-9]{1,3}[.,][0-9]+"
_PAIR = rf"(?:geo:|point ?)?[(\[]? ?({_DECIMAL})[,; ]+({_DECIMAL}) ?[)\]]?"
_COMPASS = r"([0-9][^ns]*[ns])[,; ]*([0-9].*[ew])"
_FINE = r"-?[0-9]{1,3}[.,][0-9]{3,}"


def _degrees(texts: pl.Series, limit: int) -> pl.Series:
    """
    >>> _degrees(pl.Series(["51,50", "0deg 7' 30\\" w", "200"]), 90).to_list()
    [51.5, -0.125, None]
    """
    angles = texts.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
    rows = angles.is_null().arg_true()
    rows = rows.filter(texts.gather(rows).str.contains(f"^{_ANGLE}$"))
    if len(rows):
        worded = texts.gather(rows)
        parts = worded.str.replace_all(",", ".").str.extract_all(_PART).cast(pl.List(pl.Float64))
        sizes = sum(parts.list.get(at, null_on_oob=True).fill_null(0) / 60**at for at in range(3))
        angles.scatter(rows, sizes * (1 - 2 * worded.str.contains("[-sw]").cast(pl.Int8)))
    return angles.round(DECIMALS).set(~(angles.abs() <= limit).fill_null(False), None)


def _axis(name: str, headers: str, letter: str, limit: int) -> ValueType:
    """Without the other axis, places are compared along this one."""

    def levels(left: pl.Series, right: pl.Series, _: Format) -> Levels:
        return _by_distance((left.cast(pl.Float64) - right.cast(pl.Float64)).abs())

    def detected(sample: pl.DataFrame) -> pl.Series:
        within = pl.col("text").str.extract("[0-9]+", 0).cast(pl.Float64).max() <= limit
        return having(sample, headed(headers) & most(_ANGLE) | headed(letter) & nearly_all(_FINE) & within)

    return ValueType(
        name,
        detected,
        lambda texts, _: _degrees(texts, limit).cast(pl.String),
        levels,
        lambda: [flag(f"part={name}", pl.len() > 0)],
    )


def _detected(sample: pl.DataFrame) -> pl.Series:
    named = headed("coord[a-z]*|geo[a-z]*|location|position|point|gps|lat[a-z]*|lon[a-z]*|wkt")
    fine = rf"[^0-9-]*{_FINE}[,; ]+{_FINE}[^0-9]*"
    return having(sample, most(_PAIR) & (named | most(fine)) | most(_COMPASS) & most(".*deg.*"))


def _flags() -> list[pl.Expr]:
    beyond_poles = pl.col("text").str.extract("[0-9]+", 0).cast(pl.Float64).max() > 90
    first = (
        most(r"point.*|\[.*") & ~headed("lat[a-z]*") | headed("(?:lon|lng)[a-z]* ?lat[a-z]*") | beyond_poles
    )
    return [flag("longitude first", first), flag("undecided", ~beyond_poles & ~most(f"point.*|{_COMPASS}"))]


def _reconciled(ours: Format, theirs: Format) -> list[tuple[Format, Format]]:
    """Most lists have the latitude first, and GeoJSON the longitude, but not every list says which it is."""
    turned = {"longitude first"}
    others = [(ours ^ turned, theirs)] * ("undecided" in ours) + [(ours, theirs ^ turned)] * (
        "undecided" in theirs
    )
    return [(ours, theirs), *others]


def _canonical(texts: pl.Series, format_: Format) -> pl.Series:
    """
    >>> _canonical(pl.Series(["point(-0.12 51.50)"]), frozenset(["longitude first"])).to_list()
    ['51.5 -0.12']
    """
    spaced = amended(
        texts,
        "[^0-9. -]|  ",
        lambda some: some.str.replace(f"^{_PAIR}$", "$1|$2").str.replace(f"^{_COMPASS}$", "$1|$2"),
    )
    spaced = amended(spaced, ~spaced.str.contains("|", literal=True), lambda some: some.str.replace(" ", "|"))
    parts = spaced.str.split_exact("|", 1).struct.unnest().get_columns()
    north, east = parts[::-1] if "longitude first" in format_ else parts
    north, east = _degrees(north, 90), _degrees(east, 180)
    # Where no place was found, many programs write zeros.
    return (north.cast(pl.String) + " " + east.cast(pl.String)).replace("0.0 0.0", None)


def _composed(parts: Mapping[str, pl.Expr]) -> pl.Expr:
    return parts["latitude"] + " " + parts["longitude"]


def _axes(places: pl.Series) -> list[pl.Series]:
    return places.str.split_exact(" ", 1).struct.unnest().cast(pl.Float64).get_columns()


def _levels(left: pl.Series, right: pl.Series, _: Format) -> Levels:
    (north, east), (other_north, other_east) = _axes(left), _axes(right)
    across = ((east - other_east + 180) % 360 - 180) * ((north + other_north) * (np.pi / 360)).cos()
    return _by_distance(((north - other_north) ** 2 + across**2).sqrt())


def _by_distance(degrees: pl.Series) -> Levels:
    rules = ((pl.col("metres") <= farthest, level) for level, farthest in DISTANCES.items())
    return graded((degrees * METRES_PER_DEGREE).to_frame("metres"), *rules)


def _blocks(places: pl.Series, _: Format) -> list[pl.Series]:
    """Three grids, each shifted by a third of a cell. Places within that third share a cell in one of them.

    The cells are twice as wide in degrees as they are high, which holds up to 60 degrees from the equator.
    """
    north, east = (axis * METRES_PER_DEGREE / (3 * DISTANCES[VARIANT]) for axis in _axes(places))
    return [
        ((north + third / 3).floor() * 2**20 + (east / 2 + third / 3).floor()).cast(pl.Int64)
        for third in range(3)
    ]


LATITUDE = _axis("latitude", _LATITUDES, "y", 90)
LONGITUDE = _axis("longitude", _LONGITUDES, "x", 180)
COORDINATES = ValueType(
    "coordinates", _detected, _canonical, _levels, _flags, _reconciled, _blocks, composed=_composed
)
