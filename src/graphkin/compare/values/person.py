"""Names of people. The given names and the family name are compared apart.

The canonical form is "given names|family name", with a suffix such as "+jr" after the given names.
"""

from collections.abc import Mapping
from functools import cache

import numpy as np
import polars as pl
from numpy.typing import NDArray

from graphkin.compare.values.base import (
    CLOSE,
    DIFFERENT,
    EQUAL,
    FAINT,
    LEFT,
    LONGER,
    MISSING,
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
    having,
    headed,
    most,
    nearly_all,
    optionally,
    setting,
)
from graphkin.compare.values.date import BIRTH
from graphkin.compare.values.text import ends, word_levels
from graphkin.text import sounds
from graphkin.text.edits import amended

# The list of given names is English, so even among English speakers it knows only about half of them.
KNOWN_SHARE = 0.25

_GIVEN = (
    "(?:first|given|fore|christian|f) ?names?|^first$|^given$|vornamen?|prenoms?|voornaam"
    "|fornavn|fornamn|imie"
)
_FAMILY = (
    "(?:last|family|sur|l) ?names?|^last$|^family$|nachname|familienname|apellidos?|cognome|achternaam"
    "|sobrenome|efternavn|efternamn|nazwisko"
)
_MIDDLE, _SUFFIXES = "middle(?: ?names?| initial)?", "^(?:name )?suffix$"
# Beside a column of the other part, these hold one part.
_BARE_GIVEN, _BARE_FAMILY = "^(?:nombres?|nome)$", "^(?:nom|name|naam)$"
_ROLES = (
    "person|full ?name|author|patient|employee|student|member|contact|customer|client|owner|director|player"
    "|artist|composer|creator|applicant|donor|voter|passenger|teacher|physician|inventor"
)
_TITLES = "^(?:(?:mr|mrs|ms|miss|mx|dr|prof|sir|dame|rev|herr|frau|mme|mlle|sra?|srta|dott|dra|hon|capt) )+"
_GENERATIONS = {
    "jr": "jr|jnr|junior|ii|2nd|the younger|filho|fils",
    "sr": "sr|snr|senior|the elder",
    "iii": "iii|3rd",
    "iv": "iv|4th",
}
_SUFFIX = f"[, ]+({'|'.join(_GENERATIONS.values())}) ?(,|$)"
_PARTICLES = "van|von|der|den|de|del|della|di|da|dos|du|la|le|ter|ten|al|el|bin|ibn|st|mc|mac"
# Spellings of one name differ in these, and in no vowel at its end.
_SILENT = "[aeiouh]+([^aeiouh])|[eh]$"
_NAME = r"[a-z][a-z'.-]*(?:,? [a-z][a-z'.-]*){1,4}"


@cache
def _nicknames() -> pl.DataFrame:
    """Each given `name` with the `formal` ones that it stands for, itself among them."""
    from nicknames import name_triplets

    pairs = {(short, formal) for formal, _, nickname in name_triplets() for short in (formal, nickname)}
    return pl.DataFrame(sorted(pairs), ["name", "formal"], orient="row")


def are_nicknames(these: pl.Series, those: pl.Series) -> NDArray[np.bool_]:
    """Whether one of each two given names is a familiar form of the other.

    >>> are_nicknames(pl.Series(["bill", "bill"]), pl.Series(["william", "jill"])).tolist()
    [True, False]
    """
    known, found = _nicknames(), np.zeros(len(these), bool)
    names = known["name"].implode()
    rows = (these.is_in(names) & those.is_in(names)).arg_true()
    familiar = (known["name"] + " " + known["formal"]).implode()
    these, those = these.gather(rows), those.gather(rows)
    found[rows] = ((these + " " + those).is_in(familiar) | (those + " " + these).is_in(familiar)).to_numpy()
    return found


def _known(pattern: str) -> pl.Expr:
    """The share of the values in which a pattern finds a given name. One name alone may be a hall's."""
    found = TEXT.str.extract(pattern)
    known = found.is_in(_nicknames()["name"].implode()).fill_null(False)
    return known.mean() * (found.filter(known).n_unique() >= found.n_unique().clip(upper_bound=2))


def _beside(headers: str) -> pl.Expr:
    return pl.col("beside").first().str.contains(f"(?m)(?:^| )(?:{headers})(?: |$)")


def _parts() -> dict[str, pl.Expr]:
    return {
        "given": headed(_GIVEN) & ~headed(_FAMILY) | headed(_BARE_GIVEN) & _beside(_FAMILY),
        "family": headed(_FAMILY) & ~headed(f"{_GIVEN}|first|and")
        | headed(_BARE_FAMILY) & _beside(_GIVEN) & ~_beside(_FAMILY) & most(r"\S+"),
        "middle": headed(_MIDDLE) & _beside(_GIVEN),
        "suffix": headed(_SUFFIXES) & _beside(_GIVEN),
    }


def _detected(sample: pl.DataFrame) -> pl.Series:
    # "Family" is also a rank of plants and animals.
    in_parts = (
        pl.any_horizontal(_parts().values()) & most("[^0-9]+") & (~headed("^family$") | _beside(_GIVEN))
    )
    parts = having(sample, in_parts)
    last_words = TEXT.unique().str.replace(r"[ ,]+(?:[js]r\.?|i{2,3})$", "").str.extract("([a-z]+)[^a-z]*$")
    one_ending = last_words.unique_counts().max() > (TEXT.n_unique() / 3).clip(2)
    shaped = having(sample, nearly_all(_NAME) & ~most(".* (?:of|and|the) .*|.*,.*,.*") & ~one_ending)
    if shaped.is_empty():
        return parts
    given = _known("^(?:[a-z]{2,4}\\. )?([a-z]+) ") + _known(", ([a-z]+)")
    initials = most(r"(?:[a-z]\. ?)+[a-z' -]+|[a-z' -]+,(?: ?[a-z]\.?){1,3}")
    # "N. Ireland" and "W. Bengal" are places.
    initials &= ~most(r"[nsew]\. ?[a-z][a-z' -]+")
    by_header = headed(_ROLES) & ~most(r"\S+ \S+ \S+ .*") | pl.col("is_name").first() & _beside(BIRTH)
    place = headed("town|city|place|street|county|country|state|address|venue")
    sample = sample.filter(pl.col("property").is_in(shaped.implode()))
    return pl.concat([parts, having(sample, (by_header | initials | (given >= KNOWN_SHARE)) & ~place)])


def _flags() -> list[pl.Expr]:
    first, last = _known("^([a-z]+) [^,]*$"), _known("^[^,]* ([a-z]+)$")
    family_first = most(r"[a-z' -]{3,} (?:[a-z]\.? ?){1,2}") | (last > first + KNOWN_SHARE)
    part = pl.coalesce(flag(f"part={name}", holds) for name, holds in _parts().items())
    return [
        part,
        flag("family first", family_first),
        flag("undecided", part.is_null() & ~family_first & (first <= last + KNOWN_SHARE) & ~most(".*,.*")),
    ]


def _canonical(texts: pl.Series, format_: Format) -> pl.Series:
    """
    >>> names = pl.Series(["dr. ann m. o'neil", "voss, edgar, jr.", "jan van der berg"])
    >>> _canonical(names, frozenset()).to_list()
    ['ann m|oneil', 'edgar+jr|voss', 'jan|van der berg']
    """
    part = setting(format_, "part")
    texts = texts + "," if part == "family" else "," + texts if part else texts
    simple = texts.str.contains("^[a-z]*[ ,][a-z]*$") & ~texts.str.contains(f"{_TITLES}|{_SUFFIX}")
    names = amended(texts, ~simple, lambda some: _in_order(some, "family first" in format_))

    def in_order(some: pl.Series) -> pl.Series:
        one, other = some.str.replace(",", " ", literal=True).str.split_exact(" ", 1).struct.unnest()
        turned = some.str.contains(",", literal=True) | ("family first" in format_)
        return (other + "|" + one).zip_with(turned, one + "|" + other)

    return amended(names, simple, in_order).replace("|", None)


def _in_order(texts: pl.Series, family_first: bool) -> pl.Series:
    # A question mark stands for a letter that an export could not write. A mailbox may spell a name.
    texts = texts.str.replace_all(r"['?]|\(.*?\)|@.*|,? (?:ph\.?d|m\.d|esq)\.?$", "")
    texts = texts.str.replace_all(r"[^a-z0-9,\p{Han}-]+", " ").str.strip_chars()
    suffix = texts.str.extract(_SUFFIX)
    for short, spellings in _GENERATIONS.items():
        suffix = suffix.str.replace(f"^(?:{spellings})$", "+" + short)
    texts = (
        texts.str.replace(_SUFFIX, "$2")
        .str.replace(_TITLES, "")
        .str.replace(r"^(\p{Han})(\p{Han}+)$", "$1,$2")
    )
    family = f"(?:(?:{_PARTICLES}) )*[^ ]+"
    spaced = (f"^({family}) ?(.*)$", "$1,$2") if family_first else (f"^(?:(.+?) )??({family})$", "$2,$1")
    texts = amended(texts, ~texts.str.contains(",", literal=True), lambda some: some.str.replace(*spaced))
    last, first = (
        part.fill_null("").str.replace_many(["-", ","], [" "]).str.strip_chars()
        for part in texts.str.splitn(",", 2).struct.unnest()
    )
    return first.str.replace(_TITLES, "") + suffix.fill_null("") + "|" + last


def _composed(parts: Mapping[str, pl.Expr]) -> pl.Expr:
    given = (parts[name] for name in ("given", "middle", "suffix") if name in parts)
    return parts["family"].fill_null("") + "," + pl.concat_str(given, separator=" ", ignore_nulls=True)


def _given(names: pl.Series) -> pl.Series:
    return names.str.split_exact("|", 1).struct[0].replace("", None)


def _family(names: pl.Series) -> pl.Series:
    return names.str.split_exact("|", 1).struct[1].replace("", None)


def _name_levels(left: pl.Series, right: pl.Series) -> Levels:
    """Of single names, which may be equal or missing."""
    levels = np.where((left == right).fill_null(False), EQUAL, MISSING).astype(np.int8)
    rows = (left != right).arg_true()
    pairs = pl.DataFrame({"left": left, "right": right})[rows]
    levels[rows] = graded(
        pairs.with_columns(spelled=word_levels(*pairs)),
        (pl.col("spelled") >= CLOSE, pl.col("spelled")),
        (either_way(lambda one, other: one.str.starts_with(other)), CLOSE),
        (pl.col("spelled") > DIFFERENT, pl.col("spelled")),
    )
    return levels


def _given_levels(left: pl.Series, right: pl.Series) -> Levels:
    (ours, our_suffix), (theirs, their_suffix) = (
        side.str.split_exact("+", 1).struct.unnest() for side in (left, right)
    )
    (first, middle), (other_first, other_middle) = (
        side.str.splitn(" ", 2).struct.unnest() for side in (ours, theirs)
    )
    pairs = pl.DataFrame({"left": first, "right": other_first}).with_columns(
        first=_name_levels(first, other_first),
        middle=_name_levels(middle, other_middle),
        generations=our_suffix != their_suffix,
        by_middle=(first == other_middle) | (middle == other_first),
        joined=ours.str.replace_all(" ", "", literal=True) == theirs.str.replace_all(" ", "", literal=True),
    )
    nickname = pl.lit(pl.Series(are_nicknames(first, other_first)))
    spelled = pl.col("first").clip(DIFFERENT, VARIANT)
    two_names = _two_names(first, other_first, pairs["first"].is_between(CLOSE, VARIANT))
    spelled = pl.when(two_names).then(PARTIAL).otherwise(spelled)
    two_nicknames = pl.lit(_formal(first) == _formal(other_first))
    level = pl.when(nickname).then(VARIANT).when(two_nicknames).then(spelled.clip(PARTIAL)).otherwise(spelled)
    return graded(
        pairs,
        (pl.col("generations"), DIFFERENT),
        (pl.col("joined"), VARIANT),
        (pl.col("middle").is_between(DIFFERENT, FAINT), level.clip(DIFFERENT, FAINT)),
        (pl.col("by_middle") & (SHORTER > 1), level.clip(PARTIAL)),
        (level > DIFFERENT, level),
    )


def _two_names(left: pl.Series, right: pl.Series, alike: pl.Series) -> pl.Series:
    """Which `alike` given names are both known and sound otherwise, as "Mark" and "Mary" do."""
    known = _nicknames()["name"].implode()
    rows = (alike & left.is_in(known) & right.is_in(known)).arg_true()
    these, those = left.gather(rows), right.gather(rows)
    ours, theirs = (
        sounds(side.str.replace("lle$", "la")).str.replace_all(_SILENT, "$1") for side in (these, those)
    )
    # "Chris" is short for any name that it begins, while "Carla" is the sister of "Carl".
    short = pl.DataFrame({"left": these, "right": those}).select(
        either_way(lambda one, other: one.str.starts_with(other)) & (LONGER > SHORTER + 2)
    )
    return pl.repeat(False, len(left), eager=True).scatter(rows, (ours != theirs) & ~short.to_series())


def _family_levels(left: pl.Series, right: pl.Series) -> Levels:
    pairs = pl.DataFrame({"left": left, "right": right}).with_columns(spelled=_name_levels(left, right))
    # One of two surnames is often left out.
    inside = either_way(lambda one, other: one.str.ends_with(" " + other))
    return graded(pairs, (inside, pl.col("spelled").clip(CLOSE)), (pl.col("spelled") > 0, pl.col("spelled")))


def _levels(left: pl.Series, right: pl.Series, format_: Format) -> Levels:
    own, grade = (_given, _given_levels) if "given" in format_ else (_family, _family_levels)
    levels = grade(own(left), own(right))
    # Swapped names: each is the other's other name, or one of them is missing.
    given, family, other_given, other_family = _given(left), _family(left), _given(right), _family(right)
    lone = given.is_null() | family.is_null() | other_given.is_null() | other_family.is_null()
    rows = np.flatnonzero(((given == other_family) | (family == other_given)).fill_null(False) | lone)
    crossed = [
        _name_levels(one[rows], other[rows]) for one, other in ((given, other_family), (family, other_given))
    ]
    worse, better = np.minimum(*crossed), np.maximum(*crossed)
    swapped = np.select(
        [better < VARIANT, worse == MISSING, worse >= CLOSE],
        [DIFFERENT, CLOSE, worse.clip(max=VARIANT)],
        FAINT,
    )
    levels[rows] = np.maximum(levels[rows], swapped)
    rows = np.flatnonzero((left + right).str.contains(" ", literal=True).to_numpy() & (levels < VARIANT))
    levels[rows] = np.maximum(levels[rows], _whole_levels(left[rows], right[rows], "given" in format_))
    return levels


def _whole_levels(left: pl.Series, right: pl.Series, of_given: bool) -> Levels:
    """For names that were divided at the wrong place, as one with two surnames or a Chinese one may be."""
    pairs = pl.DataFrame({"left": left, "right": right}).select(pl.all().str.replace("|", " ", literal=True))
    same_words = LEFT.str.split(" ").list.sort() == RIGHT.str.split(" ").list.sort()
    longer = either_way(
        lambda one, other: one.str.starts_with(other + " ") & other.str.contains("[a-z] [a-z]")
    )
    return graded(pairs, (same_words, VARIANT), (longer & (not of_given), CLOSE))


def _blocks(names: pl.Series, format_: Format) -> list[pl.Series]:
    if "given" not in format_:
        return ends(_family(names), format_)
    first = _given(names).str.extract("^[^ +]*", 0)
    return [*ends(first, format_), _formal(first)]


def _formal(names: pl.Series) -> pl.Series:
    """Of the names that a nickname stands for, the one with the most nicknames, which is the likeliest."""
    known = _nicknames().sort(pl.len().over("formal"), "formal").unique("name", keep="last")
    return names.replace(known["name"], known["formal"])


PERSON = ValueType(
    "person",
    _detected,
    _canonical,
    _levels,
    _flags,
    optionally("undecided", "family first"),
    _blocks,
    composed=_composed,
    aspects={"given": _given, "family": _family},
    wordy=True,
)
