"""English words that exclude each other, which an encoder takes for near synonyms."""

import polars as pl

_SETS = """
major minor; primary secondary tertiary; superior inferior; medial lateral; dorsal ventral; proximal distal;
internal external; interior exterior; afferent efferent; ascending descending; superficial deep;
acute chronic; benign malignant; congenital acquired; systolic diastolic; dominant recessive;
high low; higher lower; large medium small; greater lesser; long short; early late; old new;
hot cold; wet dry; top bottom; before after; above below; horizontal vertical; latitude longitude;
width height; northern southern eastern western; northeast northwest southeast southwest;
northeastern northwestern southeastern southwestern;
man woman; boy girl; father mother; son daughter; husband wife;
maternal paternal; parent child; employer employee; buyer seller; sender receiver; arrival departure;
public private; wholesale retail; urban rural; gross net; debit credit; open closed; fresh frozen dried;
red white black green blue yellow; spring summer autumn winter; daily weekly monthly yearly;
monday tuesday wednesday thursday friday saturday sunday;
january february march april may june july august september october november december
"""
_SET_OF = {word: number for number, words in enumerate(_SETS.split(";"), 1) for word in words.split()}


def exclusive_sets(words: pl.Series) -> pl.Series:
    """For each word, the number of its set of alternatives, or 0.

    >>> exclusive_sets(pl.Series(["major", "minor", "oak"])).to_list()
    [1, 1, 0]
    """
    return words.replace_strict(_SET_OF, default=0, return_dtype=pl.UInt8)
