"""Tells whether two inputs name things in different languages."""

import polars as pl

from graphkin.index.prepared import Index

# Untagged inputs that share this much of their wording are in one language, which saves guessing it.
SHARED_WORDING = 0.3
GUESSED_NAMES = 300
# A guess counts when it beats the other side's language by this log likelihood. About ten words of a language
# do, and lists of proper names hardly ever.
SURE_GUESS = 25.0


def language_gap(source: Index, target: Index) -> tuple[str, str] | None:
    """The languages of the two sides, if most of their entities have no names in a common one."""
    tagged = _tagged(source), _tagged(target)
    if all(tagged):
        return None if set(tagged[0]) & set(tagged[1]) else (tagged[0][0], tagged[1][0])
    these, those = source.names.words["word"], target.names.words["word"]
    if these.is_empty() or those.is_empty():
        return None
    if (_share(these, those) + _share(those, these)) / 2 >= SHARED_WORDING:
        return None
    first, second = (
        dict.fromkeys(tags, 0.0) or _guesses(index)
        for tags, index in zip(tagged, (source, target), strict=True)
    )
    ours, theirs = next(iter(first)), next(iter(second))
    leads = first[ours] - first.get(theirs, -float("inf")), second[theirs] - second.get(ours, -float("inf"))
    return (ours, theirs) if min(leads) > SURE_GUESS else None


def _tagged(index: Index) -> list[str]:
    """The languages in which at least half of the named entities have a name, commonest first."""
    names = index.graph.names.filter(index.graph.entities["matchable"].gather(index.graph.names["entity"]))
    counts = names.drop_nulls("language").group_by("language").agg(entities=pl.col("entity").n_unique())
    common = counts.filter(2 * pl.col("entities") >= names["entity"].n_unique())
    return common.sort("entities", "language", descending=True)["language"].to_list()


def _share(words: pl.Series, others: pl.Series) -> float:
    return int(words.is_in(others.unique().implode()).sum()) / len(words)


def _guesses(index: Index) -> dict[str, float]:
    """The log likelihood of each language, likeliest first."""
    import py3langid

    sample = index.names.first.sort(pl.col("key").hash(), "text").head(GUESSED_NAMES)["text"]
    return {language: float(score) for language, score in py3langid.rank(". ".join(sample).lower())}
