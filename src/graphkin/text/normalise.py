"""Turns text as people write it into comparable words."""

import html
import re
import unicodedata
from collections.abc import Callable
from functools import cache, partial

import numpy as np
import polars as pl
from anyascii import anyascii
from numpy.typing import NDArray

from graphkin.text.edits import amended, rewritten
from graphkin.text.plurals import IRREGULAR, singular

FUNCTION_WORDS = ["a", "an", "the", "of", "and", "'s", "(s)"]
# "A" is an article at the start and after these; elsewhere it labels a thing, as in "vitamin A".
_BEFORE_ARTICLE = ["and", "as", "at", "by", "for", "from", "has", "in", "is", "of", "on", "or", "to", "with"]
# The signs that tell "C++" from "C#", "CD4+" from "CD4-" and "< 5" from "> 5".
_SIGNS = {
    r"([a-z0-9])\+\+": "$1 plus plus ",
    r"([a-z0-9])\+([^a-z0-9]|$)": "$1 plus $2",
    r" \+$|\(\+\)": " plus ",
    r"\(-\)": " minus ",
    "([a-z])#([^a-z0-9]|$)": "$1 sharp $2",
    r"((?:^| )[a-z])\*( |$)": "$1 star$2",
    "((?:^| )[a-z]{1,2}|[a-z][0-9]+)-( |$)": "$1 minus$2",
    "((?:^| )[a-z]{3})-$": "$1 minus",
    # With a sign, "A" is no article.
    "(^| )a (plus|minus|sharp)( |$)": "${1}a. $2$3",
    "(^|[ (])-([0-9])": "$1 minus $2",
    "<=? ?([0-9])": " under $1",
    ">=? ?([0-9])": " over $1",
}
_CENTURY = "(?:1[89]|20)"
# Set phrases, each with the word that says the same. "No. 5" denies nothing.
_FORMULAS = {
    r"\bnot elsewhere (?:classified|specified|included)(?: or included)?": " other",
    r"\bn\.e\.[cs]\b\.?|[ (]ne[cs]\)?$|, all other$": " other",
    r"\bnot otherwise specified|\bn\.o\.s\b\.?|[ (]nos\)?$": " unspecified",
    r"\bw/o\b": "without",
    r"\bw/ ": "with ",
    r" (?:'n'?|n') ": " and ",
    r"\bx[ -]ray": "xray",
    r" v([0-9]+\.[0-9])": " $1",
    r" (?:subsp|ssp|var)\. ": " ",
    r"\bno(?:\. ?| )([0-9])": "$1",
    r" no\.( |$)|^no\. ": " number ",
    r"\b([1-9][0-9]{0,2}),([0-9]{3})(?:,([0-9]{3}))?([^0-9,-]|$)": "$1$2$3$4",
    r"(^| )(\.[0-9])": "${1}0$2",
    rf"\b({_CENTURY}[0-9]{{2}})[-/]{_CENTURY}([0-9]{{2}})\b": "$1-$2",
    r"\b(?:less|fewer) than ([0-9])": "under $1",
    r"\b(?:more|greater) than ([0-9])": "over $1",
    r"([0-9](?: [a-z]+)?) (?:and|or) (?:more|over|above|older)\b": "$1 plus",
    r"%|\bper cent\b": " percent ",
    r"\b(type|stage|class|grade|phase|group) ([ivx]+)([a-h])\b": "$1 $2 $3",
}
_HAS_FORMULA = (
    r"(?-u)\b(?:not [eo]|n\.[eo]\.|all other|ne[cs]\)?$|nos\)?$|w/|no\.|no +[0-9]|per cent|[ivx]+[a-h]\b)"
    r"| than [0-9]| (?:and|or) (?:more|over|above|older)"
    r"|x[ -]ray| 'n| n' | v[0-9]+\.|%| (?:subsp|ssp|var)\.|,[0-9]{3}|(?:^| )\.[0-9]"
    rf"|\b{_CENTURY}[0-9]{{2}}[-/]{_CENTURY}[0-9]{{2}}\b"
)

_UNITS = ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"]
_TENS = ["", "x", "xx", "xxx", "xl", "l", "lx", "lxx", "lxxx", "xc"]
_ROMAN = [tens + unit for tens in _TENS for unit in _UNITS][1:]
_ORDINAL = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"]
_ORDINAL += ["eleventh", "twelfth", "thirteenth", "fourteenth", "fifteenth", "sixteenth", "seventeenth"]
_ORDINAL += ["eighteenth", "nineteenth", "twentieth"]
_CARDINAL = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
_CARDINAL += ["eleven", "twelve", *(word.removesuffix("th") for word in _ORDINAL[12:19]), "twenty"]
_NUMERALS = {word: str(n) for words in (_ROMAN, _ORDINAL, _CARDINAL) for n, word in enumerate(words, 1)}
_DECADES = {"twenty": 20, "thirty": 30, "forty": 40, "fifty": 50, "sixty": 60, "seventy": 70, "eighty": 80}
_DECADES |= {"ninety": 90}
_NUMERALS |= {word: str(n) for tens, n in _DECADES.items() for word in (tens, tens[:-1] + "ieth")}
# These are sizes, units and names more often.
_DOUBTFUL_NUMERALS = {word: _NUMERALS[word] for word in ("l", "xl", "li", "lv", "lx", "liv", "xc")}
_NUMERALS = {word: n for word, n in _NUMERALS.items() if word not in _DOUBTFUL_NUMERALS}

_BASE_FORMS = _NUMERALS | IRREGULAR | {"a.": "a"}
_BASE_COLUMNS = pl.Series(list(_BASE_FORMS)), pl.Series(list(_BASE_FORMS.values()))

# What spellings of one sound, in one language or in several, have in common; and Latin singulars.
_SOUNDS = {
    "ph": "f",
    "th": "t",
    "ck": "k",
    "cian": "tian",
    "c": "k",
    "q": "k",
    "z": "s",
    "y": "i",
    "j": "i",
    "ue": "u",
    "oe": "o",
    "ae": "e",
}
_SOUNDS |= {letter * 2: letter for letter in "bdfglmnprst"} | {"cc": "k"}
# The ways in which Cyrillic is written in Latin letters.
_SOUNDS = {"tch": "kh", "zh": "i", "dzh": "i", "dj": "i", "oyev": "ov", "yev": "ev", "yov": "ev"} | _SOUNDS
_ENDINGS = {"sk(?:i|ii|iy|ij)$": "sky", "(...)i$": "${1}us", "(...)(?:ae|um)$": "${1}a"}

# British spellings as American ones, and the two ways to name a power as one.
_ROOTS = ["haem", "aemi", "oesoph", "oedem", "paed", "rrhoea", "pnoea", "aesth", "foet", "coeli", "caec"]
_ROOTS += ["faec", "gynaec", "aetiol", "oestr", "palaeo", "archaeo"]
_RESPELLED = {root: re.sub("[ao]e", "e", root) for root in _ROOTS} | {"sulph": "sulf"}
_RESPELLED |= {"metre": "meter", "litre": "liter", "centre": "center", "fibre": "fiber", "theatre": "theater"}
_RESPELLED |= {f"{root}our": f"{root}or" for root in ("col", "tum", "lab", "flav", "vap", "harb", "behavi")}
_RESPELLED |= {"isation": "ization", "squared": "square", "cubed": "cubic"}
_RESPELLED |= {f"{root}our": f"{root}or" for root in ("neighb", "hon", "fav", "arm", "od", "hum", "parl")}
_RESPELLED |= {f"{root}ence": f"{root}ense" for root in ("lic", "def", "off")}
_RESPELLED |= {"grey": "gray", "mould": "mold", "plough": "plow", "aluminium": "aluminum"}
_RESPELLED |= {"yoghurt": "yogurt", "jewellery": "jewelry", "aeroplane": "airplane", "ageing": "aging"}
_RESPELLED |= {"cheque": "check", "draught": "draft", "doughnut": "donut", "manoeuvre": "maneuver"}
_RESPELLED |= {"logue": "log", "dgement": "dgment", "tyre": "tire", "pyjama": "pajama", "sceptic": "skeptic"}
# In "gastroesophageal", the "o" ends the first root.
_RESPELLED |= {"roesoph": "roesoph", "eoesoph": "eoesoph"}

_RESPELLED |= {
    f"{tens}-{unit}": str(n + m)
    for tens, n in _DECADES.items()
    for units in (_ORDINAL, _CARDINAL)
    for m, unit in enumerate(units[:9], 1)
}

# A Greek letter among Latin ones is a symbol to spell out; in a run of Greek it is just a letter.
_LONE_GREEK = re.compile(r"(?<![Ͱ-Ͽ])[α-ω](?![Ͱ-Ͽ])")
_GREEK_SEAM = re.compile(r"(?<=[a-z0-9])(?=[α-ω](?![Ͱ-Ͽ]))|(?<=(?<![Ͱ-Ͽ])[α-ω])(?=[a-z0-9])")
_INLINE_TAGS, _BLOCK_TAGS = "a|b|i|u|em|strong|span|font|small|sub|sup|mark", "br|p|div|ul|ol|li|h[1-6]"
# An opening tag alone may be notation, as in the names of alleles.
_HAS_MARKUP = rf"(?i)<(?:/(?:{_INLINE_TAGS}|{_BLOCK_TAGS})|br ?/?)>"
_HAN = "㐀-䶿一-鿿"
# With a full stop, "a" is an initial.
_TOKEN = rf"a\.|[a-z]+|[0-9]+(?:\.[0-9]+|(?:st|nd|rd|th)(?-u:\b))?|'s(?-u:\b)|\(s\)|[{_HAN}]"
_HAS_HAN = re.compile(f"[{_HAN}]")
_FOREIGN = re.compile(rf"[^\x00-\x7f{_HAN}]+")


def readable(texts: pl.Series) -> pl.Series:
    """Text with its spaces put back, as an encoder wants it.

    >>> readable(pl.Series(["GPSReceiver", "dining_car", "Ren&#233;e"])).to_list()
    ['GPS Receiver', 'dining car', 'Renée']
    """
    spaced = amended(unescape(texts), r"^[^ ]*[^ ]\p{Lu}[^ ]*$", _split_camel_case)
    return amended(spaced, "_", lambda some: some.str.replace_all("_", " ", literal=True)).alias("text")


def _split_camel_case(texts: pl.Series) -> pl.Series:
    return texts.str.replace_all(r"(\p{Ll})(\p{Lu})", "$1 $2").str.replace_all(
        r"(\p{Lu})(\p{Lu}\p{Ll}{2})", "$1 $2"
    )


def unescape(texts: pl.Series) -> pl.Series:
    """Without HTML's formatting tags, and with its entities as the characters they stand for.

    >>> unescape(pl.Series(["<b>Salt</b> &amp; CO<sub>2</sub>", "Tyrp1<b>"])).to_list()
    ['Salt & CO2', 'Tyrp1<b>']
    """
    return rewritten(amended(texts, _HAS_MARKUP, _without_tags), r"&#?\w+;", html.unescape)


def _without_tags(texts: pl.Series) -> pl.Series:
    joined = texts.str.replace_all(rf"(?i)</?(?:{_INLINE_TAGS})(?:\s[^<>]*)?>", "")
    return joined.str.replace_all(rf"(?i)</?(?:{_BLOCK_TAGS})(?:\s[^<>]*)?/?>", " ").str.strip_chars()


def normal_form(texts: pl.Series) -> pl.Series:
    """With plain characters for their variants, such as full-width digits."""
    return amended(texts, _not_ascii(texts), lambda some: some.str.normalize("NFKC"))


def is_placeholder(texts: pl.Series) -> pl.Series:
    """Whether each text only says that there is no value."""
    return texts.str.contains(r"(?i)^\s*(?:#?n/a|n\.a\.|null|none|nan|nil|unknown|tb[ad]|[-?.]+)\s*$")


def fold(texts: pl.Series) -> pl.Series:
    """Lower case in Latin letters. Han characters are only simplified, since many share one spelling.

    >>> fold(pl.Series(["β-Carotène", "Москва", "臺灣"])).to_list()
    ['beta-carotene', 'moskva', '台湾']
    """
    lower = texts.str.to_lowercase()
    return rewritten(lower, _not_ascii(lower), _fold)


def spelling(folded: pl.Series) -> pl.Series:
    """Only ASCII letters, digits and single spaces, with codes such as "kx-tg67" closed up."""

    def plain(texts: pl.Series) -> pl.Series:
        texts = rewritten(texts, _not_ascii(texts), lambda text: anyascii(text).lower())
        return amended(texts, r"[-/.][a-z]*[0-9]|[0-9][-/.]", _closed_up).str.replace_all(
            "[^a-z0-9]{2,}|[^a-z0-9 ]", " "
        )

    return amended(folded, "[^a-z0-9 ]|  ", plain).str.strip_chars()


def _closed_up(texts: pl.Series) -> pl.Series:
    def in_part(some: pl.Series) -> pl.Series:
        return some.str.replace_all(r"[-/.]([a-z0-9]*[0-9])", "$1").str.replace_all(r"([0-9])[-/.]", "$1")

    # Most codes lose all their marks, which is far quicker than finding the ones to keep.
    keeps = texts.str.contains("(?:^|[^0-9])[-/.][a-z]*(?:[^a-z0-9]|$)")
    return amended(
        amended(texts, keeps, in_part), ~keeps, lambda some: some.str.replace_many(list("-/."), [""])
    )


def spell_signs(folded: pl.Series) -> pl.Series:
    """With words for the signs that change what a name means.

    >>> spell_signs(pl.Series(["c#", "-5 v"])).to_list()
    ['c sharp ', ' minus 5 v']
    """
    return amended(folded, "[+#<>*]|-(?:[ 0-9)]|$)", partial(_replaced, _SIGNS))


def spell_formulas(folded: pl.Series) -> pl.Series:
    """With one word for each set phrase.

    >>> spell_formulas(pl.Series(["cereals, n.e.c.", "symphony no. 5"])).to_list()
    ['cereals,  other', 'symphony 5']
    """
    return amended(folded, _HAS_FORMULA, partial(_replaced, _FORMULAS))


def spell_symbols(folded: pl.Series) -> pl.Series:
    """With the names of its signs for a text that has nothing else.

    >>> spell_symbols(pl.Series(["%", "5 %"])).to_list()
    ['percent', '5 %']
    """

    def named(signs: str) -> str:
        return " ".join(unicodedata.name(sign).lower().removesuffix(" sign") for sign in signs)

    return rewritten(folded, "^[[:punct:]]{1,3}$", named)


def _replaced(patterns: dict[str, str], texts: pl.Series) -> pl.Series:
    """As one query. The texts are folded, so ASCII word boundaries will do, which are far quicker."""
    replaced = pl.lit(texts)
    for pattern, word in patterns.items():
        replaced = replaced.str.replace_all(pattern.replace(r"\b", r"(?-u:\b)"), word)
    return pl.select(replaced).to_series()


def joined(folded: pl.Series) -> pl.Series:
    """Run together and singular, but for what keeps "1.1" from "11"."""

    def bare(texts: pl.Series) -> pl.Series:
        apart = texts.str.replace_all("([0-9])[ -/:-@_]+([0-9])", "$1#$2")
        return apart.str.replace_all(f"[^a-z0-9# {_HAN}]", "")

    whole = amended(folded, "[^a-z ]", bare).str.replace_all(" ", "", literal=True)
    return amended(whole, folded.str.contains("[a-z]{3}s$"), singular)


def words(folded: pl.Series) -> pl.DataFrame:
    """The `word`s of each `row` in order: singular, numerals as digits, each Han character a word.

    >>> words(fold(pl.Series(["Arteries of type II"])))["word"].to_list()
    ['artery', 'type', '2']
    """
    respelled = folded.str.contains("|".join(_RESPELLED))
    folded = amended(folded, respelled, lambda some: some.str.replace_many(_RESPELLED, leftmost=True))
    lists = folded.str.extract_all(_TOKEN)
    tokens = lists.to_frame("token").with_row_index("row").explode("token").drop_nulls()
    rows, found = tokens["row"].to_numpy(), tokens["token"]
    spare = found.is_in(FUNCTION_WORDS).to_numpy(writable=True)
    if spare.any():
        a = (found == "a").arg_true().to_numpy().astype(np.intp)
        inside, last = _places(rows, a)
        spare[a] = ~inside | ~last & found.gather(a - 1).is_in(_BEFORE_ARTICLE).to_numpy()
        # "The The" has nothing else to go by.
        spares = np.bincount(rows[spare], minlength=len(folded))
        spare[spare] = (spares < lists.list.len().fill_null(0).to_numpy())[rows[spare]]
        tokens = tokens.filter(~spare)
    return tokens.select("row", word=_base_forms(tokens["token"]))


def as_numbers(words: pl.Series) -> pl.Series:
    """With digits even for the Roman numerals that `words` leaves, as they are more often something else."""
    return words.replace(_DOUBTFUL_NUMERALS)


def sounds(words: pl.Series) -> pl.Series:
    """A form that the variant spellings of a word share.

    >>> sounds(pl.Series(["mueller", "muller", "nuclei", "nucleus"])).to_list()
    ['muler', 'muler', 'nukleus', 'nukleus']
    """
    return _replaced(_ENDINGS, words).str.replace_many(_SOUNDS, leftmost=True)


def _places(
    rows: NDArray[np.integer], tokens: NDArray[np.intp]
) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Whether each of some tokens follows another in its row, and whether it is the last there."""
    inside = (tokens > 0) & (rows[tokens - 1] == rows[tokens])
    return inside, (tokens + 1 == len(rows)) | (rows.take(tokens + 1, mode="clip") != rows[tokens])


def _base_forms(tokens: pl.Series) -> pl.Series:
    def plain(numbers: pl.Series) -> pl.Series:
        return _replaced({r"(?:st|nd|rd|th|\.0+)$": "", "^0+([0-9])": "$1"}, numbers)

    tokens = amended(tokens, tokens < "a", lambda numbers: amended(numbers, r"^0[0-9]|[a-z]|\.0+$", plain))
    tokens = amended(
        tokens, tokens.is_in(_BASE_COLUMNS[0].implode()), lambda some: some.replace(*_BASE_COLUMNS)
    )
    return amended(tokens, tokens.str.ends_with("s"), singular)


def _fold(text: str) -> str:
    text = unicodedata.normalize("NFKC", text).replace("×", "x").replace("♭", " flat ")
    text = _simplifier()(text) if _HAS_HAN.search(text) else text
    text = _LONE_GREEK.sub(_letter_name, _GREEK_SEAM.sub(" ", text))
    return _FOREIGN.sub(lambda run: anyascii(run[0]), text).lower()


def _letter_name(letter: re.Match[str]) -> str:
    return unicodedata.name(letter[0]).split()[-1].replace("LAMDA", "LAMBDA")


@cache
def _simplifier() -> Callable[[str], str]:
    from opencc import OpenCC

    return OpenCC("t2s").convert


def _not_ascii(texts: pl.Series) -> pl.Series:
    return texts.str.len_bytes() > texts.str.len_chars()
