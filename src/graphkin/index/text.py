"""Turns text as people write it into comparable words."""

import html
import re
import unicodedata
from collections.abc import Callable

import polars as pl
from anyascii import anyascii

FUNCTION_WORDS = ["a", "an", "the", "of", "and", "s"]

_ROMAN = ["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii", "xiii", "xiv", "xv"]
_ROMAN += ["xvi", "xvii", "xviii", "xix", "xx"]
_ORDINAL = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"]
_ORDINAL += ["eleventh", "twelfth"]
_CARDINAL = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
_NUMERALS = {word: str(n) for words in (_ROMAN, _ORDINAL, _CARDINAL) for n, word in enumerate(words, 1)}

# A Greek letter among Latin ones is a symbol to spell out; in a run of Greek it is just a letter.
_LONE_GREEK = re.compile(r"(?<![Ͱ-Ͽ])[α-ω](?![Ͱ-Ͽ])")
_HAN = "㐀-䶿一-鿿"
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


def fold(texts: pl.Series) -> pl.Series:
    """Lower case in Latin letters. Han characters stay, since many share one spelling.

    >>> fold(pl.Series(["β-Carotène", "Москва", "北京"])).to_list()
    [' beta -carotene', 'moskva', '北京']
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


def joined(folded: pl.Series) -> pl.Series:
    """Run together, but for what keeps "1.1" from "11" and "C++" from "C"."""
    return (
        folded.str.replace_all("([0-9])[ -/:-@_]+([0-9])", "$1#$2")
        .str.replace_all("([0-9])-( |$)", "$1#")
        .str.replace_many([" "], [""])
        .str.replace_all(f"[^a-z0-9+#{_HAN}]", "")
    )


def words(folded: pl.Series) -> pl.DataFrame:
    """The `word`s of each `row` in order: singular, numerals as digits, each Han character a word.

    >>> words(fold(pl.Series(["Arteries of type II"])))["word"].to_list()
    ['artery', 'type', '2']
    """
    tokens = (
        folded.str.replace_all(r"(?-u)(\d)(?:st|nd|rd|th)\b", "$1")
        # The signs that tell "C++" from "C#" and "CD4+" from "CD4-".
        .str.replace_all(r"([a-z0-9])\+(\+?)([^a-z0-9]|$)", "$1 plus$2 $3")
        .str.replace_all("plus+", "plus plus", literal=True)
        .str.replace_all(r"([a-z])#([^a-z0-9]|$)", "$1 sharp$2")
        .str.replace_all(r"([a-z][0-9]+)-( |$)", "$1 minus$2")
        # "A" after a word labels a thing, as in "vitamin A", and must outlive the articles.
        .str.replace(r" a$", " A")
        .str.replace_all(r"(?-u)(\d)a\b", "$1 A")
        .str.extract_all(rf"[a-zA]+|[0-9]+|[{_HAN}]")
        .to_frame("token")
        .with_row_index("row")
        .explode("token")
        .drop_nulls()
        .filter(~pl.col("token").is_in(FUNCTION_WORDS))
    )
    vocabulary = tokens.select(pl.col("token").unique()).with_columns(word=_base_form(pl.col("token")))
    return tokens.join(vocabulary, on="token", maintain_order="left").select("row", "word")


def _base_form(token: pl.Expr) -> pl.Expr:
    return (
        token.str.to_lowercase()
        .replace(_NUMERALS)
        .str.replace(r"^0+(\d)", "$1")
        .str.replace(r"(\w\w)ies$", "${1}y")
        .str.replace(r"(ss|x|ch|sh)es$", "$1")
        .str.replace(r"(\w\w[^siu])s$", "$1")
    )


def _fold(text: str) -> str:
    text = unicodedata.normalize("NFKC", text)
    text = _LONE_GREEK.sub(lambda letter: f" {unicodedata.name(letter[0]).split()[-1]} ", text)
    return _FOREIGN.sub(lambda run: anyascii(run[0]), text).lower()


def _rewrite(texts: pl.Series, pattern: str, rewrite: Callable[[str], str]) -> pl.Series:
    """Apply a Python function to only those texts that need it, once for each."""
    rare = texts.filter(texts.str.contains(pattern)).unique()
    return texts.replace(rare, [rewrite(text) for text in rare]) if len(rare) else texts
