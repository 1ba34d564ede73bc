"""Turns text as people write it into comparable words."""

import html
import re
import unicodedata
from collections.abc import Callable
from functools import cache

import numpy as np
import polars as pl
from anyascii import anyascii

FUNCTION_WORDS = ["a", "an", "the", "of", "and", "s"]
# "A" is an article at the start and after these; elsewhere it labels a thing, as in "vitamin A".
_BEFORE_ARTICLE = ["and", "as", "at", "by", "for", "from", "has", "in", "is", "of", "on", "or", "to", "with"]
# The signs that tell "C++" from "C#", "CD4+" from "CD4-" and "< 5" from "> 5".
_SIGNS = {
    r"([a-z0-9])\+\+": "$1 plus plus ",
    r"([a-z0-9])\+([^a-z0-9]|$)": "$1 plus $2",
    "([a-z])#([^a-z0-9]|$)": "$1 sharp $2",
    "((?:^| )[a-z]{1,2}|[a-z][0-9]+)-( |$)": "$1 minus$2",
    "(^|[ (])-([0-9])": "$1 minus $2",
    "<=? ?([0-9])": " under $1",
    ">=? ?([0-9])": " over $1",
}

_UNITS = ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"]
# Up to 39, since numerals with an L, C, D or M are words too often.
_ROMAN = ["x" * tens + unit for tens in range(4) for unit in _UNITS][1:]
_ORDINAL = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"]
_ORDINAL += ["eleventh", "twelfth"]
_CARDINAL = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
_NUMERALS = {word: str(n) for words in (_ROMAN, _ORDINAL, _CARDINAL) for n, word in enumerate(words, 1)}

# A Greek letter among Latin ones is a symbol to spell out; in a run of Greek it is just a letter.
_LONE_GREEK = re.compile(r"(?<![Ͱ-Ͽ])[α-ω](?![Ͱ-Ͽ])")
_HAN = "㐀-䶿一-鿿"
_HAS_HAN = re.compile(f"[{_HAN}]")
_FOREIGN = re.compile(rf"[^\x00-\x7f{_HAN}]+")


def readable(texts: pl.Series) -> pl.Series:
    """Text with its spaces put back, as an encoder wants it.

    >>> readable(pl.Series(["GPSReceiver", "dining_car", "Ren&#233;e"])).to_list()
    ['GPS Receiver', 'dining car', 'Renée']
    """
    text = pl.col("text")
    split = text.str.replace_all(r"(\p{Ll})(\p{Lu})", "$1 $2").str.replace_all(
        r"(\p{Lu})(\p{Lu}\p{Ll}{2})", "$1 $2"
    )
    spaced = pl.when(text.str.contains(" ", literal=True)).then(text).otherwise(split)
    frame = unescape(texts).to_frame("text")
    return frame.select(spaced.str.replace_all("_", " ", literal=True).alias("text")).to_series()


def unescape(texts: pl.Series) -> pl.Series:
    """With HTML entities as the characters they stand for."""
    return _rewrite(texts, r"&#?\w+;", html.unescape)


def is_placeholder(texts: pl.Series) -> pl.Series:
    """Whether each text only says that there is no value."""
    return texts.str.contains(r"(?i)^\s*(?:#?n/a|n\.a\.|null|none|nan|nil|unknown|tb[ad]|[-?.]+)\s*$")


def fold(texts: pl.Series) -> pl.Series:
    """Lower case in Latin letters. Han characters are only simplified, since many share one spelling.

    >>> fold(pl.Series(["β-Carotène", "Москва", "臺灣"])).to_list()
    [' beta -carotene', 'moskva', '台湾']
    """
    return _rewrite(texts.str.to_lowercase(), r"[^\x00-\x7f]", _fold)


def spelling(folded: pl.Series) -> pl.Series:
    """Only ASCII letters, digits and single spaces, with codes such as "kx-tg67" closed up."""
    return (
        _rewrite(folded, r"[^\x00-\x7f]", lambda text: anyascii(text).lower())
        .str.replace_all(r"[-/.]([a-z0-9]*[0-9])", "$1")
        .str.replace_all(r"([0-9])[-/.]", "$1")
        .str.replace_all("[^a-z0-9]{2,}|[^a-z0-9 ]", " ")
        .str.strip_chars()
    )


def spell_signs(folded: pl.Series) -> pl.Series:
    """With words for the signs that change what a name means.

    >>> spell_signs(pl.Series(["c#", "-5 v"])).to_list()
    ['c sharp ', ' minus 5 v']
    """
    signed = folded.str.contains("|".join(_SIGNS)).arg_true()
    spelled = folded.gather(signed)
    for pattern, word in _SIGNS.items() if len(signed) else ():
        spelled = spelled.str.replace_all(pattern, word)
    return folded.clone().scatter(signed, spelled)


def joined(folded: pl.Series) -> pl.Series:
    """Run together, but for what keeps "1.1" from "11"."""
    apart = folded.str.replace_all("([0-9])[ -/:-@_]+([0-9])", "$1#$2")
    return apart.str.replace_many([" "], [""]).str.replace_all(f"[^a-z0-9#{_HAN}]", "")


def words(folded: pl.Series) -> pl.DataFrame:
    """The `word`s of each `row` in order: singular, numerals as digits, each Han character a word.

    >>> words(fold(pl.Series(["Arteries of type II"])))["word"].to_list()
    ['artery', 'type', '2']
    """
    tokens = (
        folded.str.extract_all(rf"[a-z]+|[0-9]+(?:\.[0-9]+|(?:st|nd|rd|th)(?-u:\b))?|[{_HAN}]")
        .to_frame("token")
        .with_row_index("row")
        .explode("token")
        .drop_nulls()
    )
    token, row = pl.col("token"), pl.col("row")
    inside, last = row == row.shift(), row.ne_missing(row.shift(-1))
    label = (token == "a") & inside & (last | ~token.shift().is_in(_BEFORE_ARTICLE))
    counts = tokens.select(~token.is_in(FUNCTION_WORDS) | label.fill_null(False)).to_series().to_numpy()
    rows = tokens["row"].to_numpy()
    # "The The" has nothing else to go by.
    tokens = tokens.filter(counts | (np.bincount(rows, counts)[rows] == 0))
    vocabulary = tokens.select(token.unique()).with_columns(word=_base_form(token))
    return tokens.join(vocabulary, on="token", maintain_order="left").select("row", "word")


def _base_form(token: pl.Expr) -> pl.Expr:
    return (
        token.replace(_NUMERALS)
        .str.replace(r"(\d)(?:st|nd|rd|th|\.0+)$", "$1")
        .str.replace(r"^0+(\d)", "$1")
        .str.replace(r"(\w\w)ies$", "${1}y")
        .str.replace(r"(ss|x|ch|sh)es$", "$1")
        .str.replace(r"(\w\w[^siu])s$", "$1")
    )


def _fold(text: str) -> str:
    text = unicodedata.normalize("NFKC", text)
    text = _simplifier()(text) if _HAS_HAN.search(text) else text
    text = _LONE_GREEK.sub(lambda letter: f" {unicodedata.name(letter[0]).split()[-1]} ", text)
    return _FOREIGN.sub(lambda run: anyascii(run[0]), text).lower()


@cache
def _simplifier() -> Callable[[str], str]:
    from opencc import OpenCC

    return OpenCC("t2s").convert


def _rewrite(texts: pl.Series, pattern: str, rewrite: Callable[[str], str]) -> pl.Series:
    """Apply a Python function to only those texts that need it, once for each."""
    rare = texts.filter(texts.str.contains(pattern)).unique()
    return texts.replace(rare, [rewrite(text) for text in rare]) if len(rare) else texts
