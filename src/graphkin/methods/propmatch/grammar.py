"""Parts of speech, and the words that carry the meaning of a label."""

from collections.abc import Sequence

from graphkin.errors import needs_extra

with needs_extra("methods", "propmatch"):
    from textblob.en import lexicon

# Shorter verbs are mostly "has", "is" and "was", which say nothing.
SHORTEST_VERB = 5


def core(words: Sequence[str]) -> list[str]:
    """The nouns and adjectives before any preposition, up to and with the first long verb.

    >>> core(["has", "first", "name"]), core(["was", "painted", "by"]), core(["is", "part", "of", "ship"])
    (['first', 'name'], ['painted'], ['part'])
    """
    found: list[str] = []
    for word in words:
        tag = _tag(word)
        if tag == "IN":
            break
        if tag.startswith("V") and len(word) >= SHORTEST_VERB:
            return [*found, word]
        if tag.startswith(("N", "J")):
            found.append(word)
    return found


def nouns(words: Sequence[str]) -> list[str]:
    """The nouns among these words, or all of them if there is none.

    >>> nouns(["accepted", "offer"])
    ['offer']
    """
    return [word for word in words if _tag(word).startswith("N")] or list(words)


def _tag(word: str) -> str:
    """The likeliest Penn Treebank tag of an English word, by Brill's lexicon."""
    return str(lexicon.get(word, "NN"))
