"""Shows a multilingual encoder which language a word is in."""

import polars as pl

from graphkin.text.dictionary import english_counts

# For each language, an article that is no English word.
_ARTICLES = {
    "ca": "el",
    "de": "der",
    "es": "el",
    "fr": "du",
    "it": "il",
    "nl": "het",
    "pt": "um",
    "sv": "ett",
}


def with_articles(texts: pl.Series, language: str) -> pl.Series:
    """With an article before each text that is also an English word, which an encoder would take it for.

    >>> with_articles(pl.Series(["pain", "fromage frais"]), "fr").to_list()
    ['du pain', 'fromage frais']
    """
    if language not in _ARTICLES:
        return texts
    english = pl.Series(english_counts(texts.str.to_lowercase()) > 0)
    return (f"{_ARTICLES[language]} " + texts).zip_with(english, texts).alias(texts.name)
