"""The heads of names, and the names of two inputs that differ in nothing but their heads."""

import polars as pl

from graphkin import text
from graphkin.index.names import Names

# Once or twice may be chance.
LEAST_REPEATS = 3
# Such a word describes, whether it stands before its noun or after it, as in "cod dried" or in Latin.
_ADJECTIVE = r"(?:[^e]ed|al|ic|ar|ary|ory|ive|ous|ior|ble|...ish)$"
_PLACES = ["square", "degree", "left", "right", "upper", "lower"]
# Whatever its ending, a word is a noun if its plural is at least this common beside it, as "guitars" is.
PLURAL_SHARE = 0.05
# Only a bare run of nouns has its head at the end for certain.
_NOUNS = "^[A-Za-z]{3,}(?: [A-Za-z]{3,})+$"
_OF = "^(?:[A-Za-z]{3,} )+[Oo]f(?: [A-Za-z]{3,})+$"


def turned(source: Names, target: Names, whole: bool) -> pl.DataFrame:
    """The pairs of names with the same nouns under another head, unless one input regularly does so.

    Whoever writes "fracture rib" and "fracture jaw" has left out "of". That is counted only in `whole`
    inputs, or a pair would depend on what else is in its part.
    """
    sources, targets = source.frame, target.frame
    these, those = (
        side.select("name", "key", "joined").unique("joined", keep="first") for side in (sources, targets)
    )
    pairs = these.join(those, on="key").filter(pl.col("joined") != pl.col("joined_right"))
    these, those = sources[pairs["name"]], targets[pairs["name_right"]]
    with_of = these["text"].str.contains(_OF) & those["text"].str.contains(_OF)
    pairs = pairs.with_columns(
        ours=_noun_heads(these, with_of), theirs=_noun_heads(those, with_of), with_of=with_of
    )
    repeats = pl.max_horizontal(pl.col("key").n_unique().over(head) for head in ("ours", "theirs"))
    pairs = pairs.filter(pl.col("ours") != pl.col("theirs")).filter((repeats < LEAST_REPEATS) | (not whole))
    return (
        pairs.select("joined", "joined_right", "with_of")
        .join(sources.select("joined", source_name="name"), on="joined")
        .join(targets.select(joined_right="joined", target_name="name"), on="joined_right")
    )


def _noun_heads(names: pl.DataFrame, certain: pl.Series) -> pl.Series:
    """The head of each name that is a run of nouns or whose head is `certain`, else null."""
    heads = head_words(names)
    plain = names["text"].str.contains(_NOUNS) & ~names["text"].str.contains("(?i) (?:and|the) ")
    plurals = heads.str.replace("(s|sh)$", "${1}e").str.replace("y$", "ie") + "s"
    counts = text.english_counts(heads)
    counted = pl.Series(text.english_counts(plurals) > PLURAL_SHARE * counts)
    describes = heads.str.contains(_ADJECTIVE) | pl.Series(counts == 0)
    noun = (counted | ~describes) & ~heads.is_in(_PLACES)
    return pl.select(pl.when(certain | plain & noun).then(heads)).to_series()


def head_words(names: pl.DataFrame) -> pl.Series:
    """The head of each of these rows of `Names.frame`."""
    return text.heads(text.fold(names["text"]), names["language"])
