"""The singulars of English nouns."""

import numpy as np
import polars as pl

from graphkin.text.dictionary import english_counts
from graphkin.text.edits import amended

IRREGULAR = {"men": "man", "women": "woman", "children": "child", "teeth": "tooth", "feet": "foot"}
IRREGULAR |= {"mice": "mouse", "lice": "louse", "geese": "goose", "knives": "knife", "wives": "wife"}
IRREGULAR |= {
    f"{root}ves": f"{root}f" for root in ("lea", "cal", "hal", "wol", "shel", "loa", "hoo", "thie", "scar")
}
IRREGULAR |= {f"{root}ices": f"{root}ex" for root in ("ind", "vert", "cort")} | {"matrices": "matrix"}
IRREGULAR |= {"appendices": "appendix", "criteria": "criterion", "phenomena": "phenomenon", "oxen": "ox"}
# These endings do not show what the singular is: "movies" and "cities", "buses" and "houses".
_DOUBTFUL = "..(?:i|s|ch|o)es$"


def singular(words: pl.Series) -> pl.Series:
    """Each word less the ending of a regular plural.

    >>> singular(pl.Series(["cities", "movies", "buses", "houses", "analyses", "glass"])).to_list()
    ['city', 'movie', 'bus', 'house', 'analysis', 'glass']
    """
    return amended(amended(words, _DOUBTFUL, _by_dictionary), "..[^siu]s$", _by_rule)


def _by_dictionary(plurals: pl.Series) -> pl.Series:
    """The singular by rule, unless the dictionary has only another, or a commoner Greek one in "-sis"."""
    usual, greek = _by_rule(plurals), plurals.str.replace("(...s)es$", "${1}is")
    others = [plurals.str.strip_suffix("s"), plurals.str.strip_suffix("es")]
    found, count = usual, english_counts(usual)
    for other in others:
        known = english_counts(other)
        found, count = (
            other.zip_with(pl.Series((count == 0) & (known > 0)), found),
            np.where(count, count, known),
        )
    return greek.zip_with((greek != plurals) & pl.Series(english_counts(greek) > count), found)


def _by_rule(plurals: pl.Series) -> pl.Series:
    word = pl.lit(plurals)
    found = (
        pl.when(word.str.contains("..ies$"))
        .then(word.str.strip_suffix("ies") + "y")
        .when(word.str.contains("(?:ss|x|ch|sh|...[^hn]o|..[nprt]us)es$"))
        .then(word.str.strip_suffix("es"))
        .otherwise(word.str.strip_suffix("s"))
    )
    return pl.select(found).to_series()
