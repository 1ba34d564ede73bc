"""The parts of a name: its head word, its asides, and the glosses that it lists."""

import polars as pl

from graphkin.text.dictionary import english_counts
from graphkin.text.edits import amended
from graphkin.text.normalise import words

# The head of a phrase comes before any of these; "wall of the heart" is a wall.
_TAIL = (
    r"(?:\s(?:of|in|on|at|for|with|without|to|due|from|by|per|type|subtype|de|du|des|di|del|von|der|fur|mit)\s"
    r"|[,;]\s|\s\(|\s-\s).*"
)
# An index writes "hearing, loss of" for "loss of hearing".
_DANGLING = r" (?:of|to|for|with|in)"
_INVERTED = rf"^([^,].*?), ([^,]+{_DANGLING})(?: the)?(,.*)?$"
_HEAD_FIRST = ["ar", "ca", "es", "fr", "he", "id", "it", "pt", "ro", "vi"]

# Brackets, a second name after a stroke, and the clauses with which a classification says what else it does
# or does not cover.
_ASIDE = (
    r"\([^()]*\)|\[[^\[\]]*\]"
    r"|(?i:\b(?:whether or not|with or without|other than|excluding|including)\b[^,;]*"
    r"|\b(?:not |un)specified as\b[^,;]*|\bexcept\b[^;]*|, (?:but )?not [^,;]*|, [a-z]+ or [a-z]+(?:,|$)"
    r"|\b(?:in|of) (?:(?:sub)?heading|subclass|item|chapter)s? (?:no\. )?"
    r"[0-9](?:[0-9.,]| and| or| to| [0-9])*"
    r"|\bnot (?:elsewhere|otherwise) (?:classified|specified|included)|\bunspecified\b|\bn\.e\.[cs]\b\.?)"
    r"|\s(?:NOS|NEC|nes)$|\sspp?\.|\s/\s[^/]*$"
)
# A genus, perhaps with a subgenus or the sign of a hybrid, and the epithet of a species.
_BINOMIAL = r"^[A-Z][a-z]+ (?:\([A-Z][a-z]+\) |[x×] )?[a-zë]{4,}"
_LATIN = "(?:[aeix]|[iuen]s|um|[eo]r|on)$"
# The author after the name of a species, who is either abbreviated or has a year.
_AUTHORITY = rf"({_BINOMIAL}(?:[ -][a-z.]+)*) \(?\p{{Lu}}.*(?:\.(?:\p{{Lu}}\p{{Ll}}+)?|, ?[0-9]{{4}}\)?)$"
_MIDDLE_INITIAL = r"^(\p{Lu}\p{Ll}+)(?: \p{Lu}\.)+( \p{Lu}\p{Ll})"
# Far quicker to test than those two.
_MAY_HAVE_ASIDE = (
    r"[(\[.]|[0-9]{4}$|(?:ing|ass|em|ter)s? [0-9]|, [a-z]+ or | / "
    r"|(?i-u:(?:or|,|but) not|or without|other than|except|cluding|specified|elsewhere|otherwise| n[eo][cs]$)"
)
_SEPARATOR = r"\s*(?:[;/|，；、()\[\]]|[,:]\s|\sor\s|\s-\s)\s*"


def head_phrases(folded: pl.Series) -> pl.Series:
    """Each name up to the end of its head."""
    return upright(folded).str.replace(_TAIL, "")


def upright(folded: pl.Series) -> pl.Series:
    """With the names that an index has inverted in the order of speech.

    >>> upright(pl.Series(["leprosy, susceptibility to, 2"]))[0]
    'susceptibility to leprosy, 2'
    """
    return amended(
        folded, f"{_DANGLING}(?: the)?(?:,|$)", lambda some: some.str.replace(_INVERTED, "$2 $1$3")
    )


def heads(folded: pl.Series, languages: pl.Series) -> pl.Series:
    """The word that says what kind of thing each name is, in the form that `words` gives; null if none does.

    >>> names = pl.Series(["house boats", "wall of the heart", "hearing, loss of", "vitamin b 12"])
    >>> heads(names, pl.Series(["en"] * 4)).to_list()
    ['boat', 'wall', 'loss', 'vitamin']
    """
    found = words(head_phrases(folded)).filter(~pl.col("word").str.contains(r"^(?:[0-9.]+|[a-z])$"))
    row, first = pl.col("row"), languages.is_in(_HEAD_FIRST).fill_null(False).gather(found["row"])
    found = found.filter(
        pl.when(first).then(row.ne_missing(row.shift())).otherwise(row.ne_missing(row.shift(-1)))
    )
    return pl.repeat(None, len(folded), dtype=pl.String, eager=True).scatter(found["row"], found["word"])


def without_asides(texts: pl.Series) -> pl.Series:
    """Each name less what only qualifies it. A name that is all aside stays as it is.

    >>> without_asides(pl.Series(["Plasters, whether or not dyed", "Pica pica (Linnaeus, 1758)"])).to_list()
    ['Plasters', 'Pica pica']
    """

    def bare(some: pl.Series) -> pl.Series:
        rest = amended(some, r"[.0-9]", lambda species: species.str.replace(_AUTHORITY, "$1"))
        rest = amended(rest, r" \p{Lu}\. ", lambda people: people.str.replace(_MIDDLE_INITIAL, "$1$2"))
        rest = rest.str.replace_all(_ASIDE, " ").str.replace_all(r"\s+", " ").str.strip_chars(" ,;")
        return rest.zip_with(rest != "", some)

    return amended(texts, has_aside(texts), bare)


def has_aside(texts: pl.Series) -> pl.Series:
    """Whether `without_asides` could change each name."""
    return texts.str.contains(_MAY_HAVE_ASIDE)


def may_be_binomial(texts: pl.Series) -> pl.Series:
    """Whether each name has two words as that of a species does, and nothing or an author after them."""
    return texts.str.contains(rf"{_BINOMIAL}(?:$| [^a-z])")


def epithets(binomials: pl.Series) -> pl.DataFrame:
    """The second `word` of each `row` that names a species: it looks Latin, and neither word is English.

    >>> epithets(pl.Series(["Sorex minutus L.", "Garden centre"]))["word"].to_list()
    ['minutus']
    """
    name = pl.col("name")
    both = name.str.extract(_BINOMIAL, 0).str.to_lowercase().str.split(" ")
    found = binomials.to_frame("name").with_row_index("row")
    found = found.select(
        "row", genus=both.list.first(), word=both.list.last(), authored=name.str.contains(_AUTHORITY)
    )
    foreign = (english_counts(found["genus"]) == 0) & (english_counts(found["word"]) == 0)
    found = found.filter(pl.col("word").str.contains(_LATIN), pl.col("authored") | pl.Series(foreign))
    if found.is_empty():
        return found
    forms = words(found["word"])
    return forms.with_columns(row=found["row"].gather(forms["row"]))


def has_glosses(texts: pl.Series) -> pl.Series:
    return texts.str.contains(_SEPARATOR)


def glosses(texts: pl.Series) -> pl.DataFrame:
    """The `text` of each item that a `row` lists or holds in brackets. A plain name has none.

    >>> glosses(pl.Series(["sledge/sled", "oak", "hindbrain (rhombencephalon)"]))["text"].to_list()
    ['sledge', 'sled', 'hindbrain', 'rhombencephalon']
    """
    listed = texts.to_frame("text").with_row_index("row").filter(has_glosses(texts))
    items = listed.with_columns(pl.col("text").str.replace_all(_SEPARATOR, "\n").str.split("\n"))
    return items.explode("text").filter(pl.col("text").str.contains(r"\p{L}"))
