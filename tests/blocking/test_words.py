import numpy as np
import polars as pl

from graphkin.blocking.words import Vocabulary
from graphkin.index.vectors import Bag, Counts, id_pairs


def shared_words(ours, theirs):
    """How many words each row has in common with the row of the same number."""
    words = [pl.DataFrame({"word": rows}).with_row_index().explode("word") for rows in (ours, theirs)]
    bags = [Bag.of(each["index"], each["word"], len(ours)) for each in words]
    counts = [Counts.of(bag.amounts, bag.features) for bag in bags]
    vocabulary = Vocabulary.of(counts, pl.concat(words)["word"].unique())
    pairs = id_pairs(*[np.arange(len(ours))] * 2)
    return vocabulary.overlaps(*map(vocabulary.words_of, bags), pairs)["shared"].to_list()


def test_a_word_that_the_other_table_lacks_stands_for_the_commonest_one_a_slip_away():
    ours = [["lamp"], ["lamp"], ["lamp"], ["lamp"], ["lamp"], ["lamb"], ["lamb"], ["lamp"]]
    theirs = [["lamp"], ["lmp"], ["lammp"], ["lapm"], ["lamx"], ["lamx"], ["lamb"], ["lamb"]]
    assert shared_words(ours, theirs) == [1, 1, 1, 1, 1, 0, 1, 0]


def test_numbers_have_no_slips_and_tables_may_have_no_word_in_common():
    assert shared_words([["12345"], ["12345"]], [["12345"], ["12346"]]) == [1, 0]
    assert shared_words([["saw"]], [["hose"]]) == [0]
