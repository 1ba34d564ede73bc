"""Text of no other type, and the comparison of words that the other wordy types build on."""

from itertools import product

import numpy as np
import polars as pl

from graphkin import text
from graphkin.compare.values import code
from graphkin.compare.values.base import (
    CLOSE,
    DIFFERENT,
    EDITS,
    FAINT,
    LEFT,
    LONGER,
    LOOSE,
    PARTIAL,
    RIGHT,
    SHORTER,
    TEXT,
    VARIANT,
    Format,
    Levels,
    ValueType,
    either_way,
    flag,
    graded,
    headed,
    most,
    nearly_all,
    setting,
    with_edits,
)
from graphkin.text.edits import amended, trimmed
from graphkin.text.quantities import UNIT, spell_quantities

# A budget: the start of a long text says what it is about.
COMPARED_LENGTH = 300
# A budget: texts of so many words are compared word by word even if they are spelled quite differently.
FEW_WORDS = 5
# One edit in a shorter word makes another word.
SHORTEST_SLIP = 4
# The least cosine of trigrams for FAINT, PARTIAL and CLOSE: the quarters of its range.
COSINES = [0.25, 0.5, 0.75]

_FREE = "desc|description|notes?|comments?|remarks?|abstract|summary|text|tags?|keywords?|title|status"
_SEXES = {"m": "m|male|man|mann|mannlich|masculin[oe]?|h|homme|hombre", "f": "f|w|fem[a-z]*|wom[ae]n|wei.*"}
_ANSWERS = {"1": "y|yes|t|true|ja|oui|si", "0": "n|no|f|false|nein|non"}
# The headers and the values of columns that belong to an amount or an address beside them.
_PARTS = {
    "unit": ("units?|uom|einheit|unite|unidad", f"(?:{UNIT})\\.?"),
    "letter": ("letter|suffix|addition|toevoeging|huisletter|[a-z]*zusatz", "[a-z]|bis|ter"),
    "flat": (code.FLATS, r"(?:[a-z]+\.? )?\S{1,4}"),
}
_END_WORDS = {
    "first": TEXT.unique().str.extract("^([a-z]+) "),
    "last": TEXT.unique().str.extract(" ([a-z]+)$"),
}
_SHORTENED = (LEFT.str.head(1) == RIGHT.str.head(1)) & (EDITS + SHORTER == LONGER)


def _usual(word: pl.Expr) -> pl.Expr:
    return word.drop_nulls().mode().min()


def _is_usual(word: pl.Expr) -> pl.Expr:
    """In most distinct values, and in several."""
    found = (word == _usual(word)).sum()
    return (2 * found > TEXT.n_unique()) & (found > 2)


def _flags() -> list[pl.Expr]:
    free = headed(_FREE) | (TEXT.str.count_matches(r"[ ,;|]+").mean() > 2) | pl.col("is_name").first()
    return [
        flag(LOOSE, free),
        flag("short", nearly_all("[a-z.]{1,4}") & (TEXT.str.len_bytes().mean() < SHORTEST_SLIP)),
        pl.coalesce(
            flag(f"part={part}", headed(words) & most(shape)) for part, (words, shape) in _PARTS.items()
        ),
        *(flag(f"{end}=" + _usual(word), _is_usual(word)) for end, word in _END_WORDS.items()),
        flag("sex", headed("sex|gender|geschlecht|sexe|sexo")),
        flag("yes or no", TEXT.str.contains(f"^(?:{'|'.join(_ANSWERS.values())})$").all()),
    ]


def plain_words(folded: pl.Series) -> pl.Series:
    """Words and numbers with single spaces between them.

    >>> plain_words(pl.Series(["st. mary's  (no.2)", "tea, 0.5kg"])).to_list()
    ['st marys no 2', 'tea 500 g']
    """

    def numbered(texts: pl.Series) -> pl.Series:
        texts = spell_quantities(texts).str.replace_all(r"([0-9])\.([0-9])", "${1}_$2")
        return texts.str.replace_all("([a-z])([0-9])", "$1 $2").str.replace_all("([0-9])([a-z])", "$1 $2")

    def bare(texts: pl.Series) -> pl.Series:
        texts = text.spell_signs(texts.str.replace_many(["'", "&", "_"], ["", " and ", " "]))
        texts = amended(texts, "[0-9]", numbered).str.replace_all(r"[^a-z0-9_\p{Han}]+", " ")
        return texts.str.replace_all("_", ".", literal=True)

    return trimmed(amended(folded, "[^a-z ]|  ", bare))


def _canonical(folded: pl.Series, format_: Format) -> pl.Series:
    texts = amended(plain_words(folded), " [ivx]+(?: |$)", _with_digits)
    if "without ends" in format_:
        texts = texts.str.strip_prefix(setting(format_, "first") + " ")
        texts = texts.str.strip_suffix(" " + setting(format_, "last"))
    for name, spellings in ("sex", _SEXES), ("yes or no", _ANSWERS):
        for short, pattern in spellings.items() if name in format_ else ():
            texts = texts.str.replace(f"^(?:{pattern})$", short)
    return texts.zip_with(texts != "", folded)


def _with_digits(texts: pl.Series) -> pl.Series:
    """Roman numerals as digits."""
    numerals = texts.str.extract_all("(?-u:\\b)[ivx]+(?-u:\\b)").explode().drop_nulls().unique()
    read = text.words("no " + numerals).group_by("row").agg(pl.col("word").last())
    padded = texts.str.replace_all(" ", "  ", literal=True) + " "
    spelled = padded.str.replace_many({f" {numerals[row]} ": f" {word} " for row, word in read.rows()})
    return spelled.str.replace_all("  ", " ", literal=True).str.strip_chars()


def word_levels(left: pl.Series, right: pl.Series) -> Levels:
    """By the edits between two texts that are taken as one word each.

    >>> word_levels(pl.Series(["leeds", "male", "s"]), pl.Series(["leeeds", "female", "m"])).tolist()
    [4, 1, 0]
    """
    pairs = with_edits(*(side.str.replace_all(" ", "", literal=True) for side in (left, right)))
    return graded(
        pairs,
        ((EDITS == 0) | (EDITS == 1) & (LONGER >= SHORTEST_SLIP), VARIANT),
        (SHORTEST_SLIP * EDITS <= LONGER, CLOSE),
        (_SHORTENED | (LONGER > 3 * EDITS), PARTIAL),
        ((LONGER >= 2 * EDITS) & (LONGER >= SHORTEST_SLIP), FAINT),
    )


def phrase_levels(left: pl.Series, right: pl.Series) -> Levels:
    """By shared runs of letters, in any order; by edits for single words and for a slip."""
    # The index tells types with this package, so it cannot be imported first.
    from graphkin.index.trigrams import spelled_alike

    left, right = (side.str.head(COMPARED_LENGTH) for side in (left, right))
    levels = word_levels(left, right)
    # Runs of letters make nothing more than CLOSE.
    rows = np.flatnonzero(
        (left.str.contains("[^a-z]") | right.str.contains("[^a-z]")) & pl.Series(levels < CLOSE)
    )
    if len(rows):
        pairs = pl.DataFrame({"left": left, "right": right})[rows]
        cosines = spelled_alike(*(amended(side, "[^a-z0-9 ]", text.spelling) for side in pairs))
        inside = either_way(
            lambda one, other: (" " + one + " ").str.contains(" " + other + " ", literal=True)
        )
        initials = either_way(lambda one, other: one == other.str.replace_all(r"(\S)\S* ?", "$1"))
        short = pairs.select(SHORTER < SHORTEST_SLIP).to_series().to_numpy()
        found = np.maximum(np.searchsorted(COSINES, cosines, "right"), graded(pairs, (inside, PARTIAL)))
        found[short] = np.maximum(found[short], graded(pairs.filter(short), (initials, CLOSE)))
        levels[rows] = found
    return levels


def leftovers(left: pl.Series, right: pl.Series) -> pl.DataFrame:
    """The words of `left` and of `right` that the other lacks, even mistyped, shortened or run together.

    >>> leftovers(pl.Series(["acme intl 5 east"]), pl.Series(["acne international 6"])).rows()
    [(['5', 'east'], ['6'])]
    """
    whole = pl.DataFrame({"left": left, "right": right}).with_row_index("row")
    unshared = []
    for one, other in (LEFT, RIGHT), (RIGHT, LEFT):
        words = whole.select("row", word=one.str.split(" "), other=" " + other + " ").explode("word")
        word, other = pl.col("word"), pl.col("other")
        words = words.filter(word != "", ~other.str.contains(" " + word + " ", literal=True))
        unshared.append(words.select("row", "word"))
    spelled = [words.filter(pl.col("word").str.contains("^[a-z]{2}")) for words in unshared]
    crossed = spelled[0].join(spelled[1], on="row")
    slip = (SHORTEST_SLIP * EDITS <= LONGER) & (EDITS <= 2)
    joined = (SHORTER >= SHORTEST_SLIP) & either_way(lambda one, other: one.str.ends_with(other))
    alike = with_edits(crossed["word"], crossed["word_right"]).with_columns(crossed["row"])
    alike = alike.filter(slip | _SHORTENED | joined)
    for side, words in zip(("left", "right"), unshared, strict=True):
        rest = words.join(alike.select("row", word=side), on=["row", "word"], how="anti")
        lists = rest.group_by("row").agg(pl.col("word").sort().alias(side))
        whole = whole.drop(side).join(lists, on="row", how="left", maintain_order="left")
    return whole.select(pl.col("left", "right").fill_null([]))


def _reconciled(ours: Format, theirs: Format) -> list[tuple[Format, Format]]:
    """A word that one column has throughout, such as "County", may go without saying in the other."""

    def readings(one: Format, other: Format) -> list[Format]:
        padded = any(setting(one - other, end) for end in _END_WORDS)
        return [one | either, one | either | {"without ends"}] if padded else [one | either]

    either = {"shortened"} if "short" in ours ^ theirs else set()
    return list(product(readings(ours, theirs), readings(theirs, ours)))


def _levels(left: pl.Series, right: pl.Series, format_: Format) -> Levels:
    levels = phrase_levels(left, right)
    if "shortened" in format_:
        # One column abbreviates what the other spells out, as "BLK" and "TX" do.
        pairs = with_edits(
            left.str.replace_all(" ", "", literal=True), right.str.replace_all(" ", "", literal=True)
        )
        return np.maximum(levels, graded(pairs, (_SHORTENED & (EDITS > 1), CLOSE)))
    both = left + right
    brief = (levels > DIFFERENT) & (
        both.str.count_matches(" ", literal=True) <= 2 * (FEW_WORDS - 1)
    ).to_numpy()
    rows = np.flatnonzero(((levels > PARTIAL) | brief) & both.str.contains("[^a-z]").to_numpy())
    rows = rows[same_letters(left.gather(rows), right.gather(rows)).not_().to_numpy()]
    if len(rows):
        rest = leftovers(*(side.gather(rows).str.head(COMPARED_LENGTH) for side in (left, right)))
        ours, theirs, spelled = LEFT.list.len() > 0, RIGHT.list.len() > 0, pl.col("spelled")
        levels[rows] = graded(
            rest.with_columns(spelled=levels[rows]),
            # However alike the rest is, "type 1" is not "type 2".
            (ours & theirs, spelled.clip(upper_bound=PARTIAL)),
            (ours | theirs, spelled.clip(PARTIAL)),
            (pl.lit(True), spelled.clip(CLOSE)),
        )
    return levels


def same_letters(left: pl.Series, right: pl.Series) -> pl.Series:
    """Whether two texts differ only in their spaces."""
    return left.str.replace_all(" ", "", literal=True) == right.str.replace_all(" ", "", literal=True)


def ends(texts: pl.Series, _: Format) -> list[pl.Series]:
    """The start and the end of each text. One slip leaves one of them as it was."""
    closed = texts.str.replace_all(" ", "", literal=True)
    return [closed.str.head(SHORTEST_SLIP), closed.str.tail(SHORTEST_SLIP)]


PLAIN = ValueType(
    "text",
    lambda sample: sample["property"].unique(),
    _canonical,
    _levels,
    _flags,
    _reconciled,
    blocks=ends,
    wordy=True,
)
