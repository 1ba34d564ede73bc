import re
import unicodedata

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphkin import text
from tests.matching import examples

TEXTS = st.lists(st.text(max_size=12), min_size=1, max_size=8)
LATIN = st.text("abcdeénñoöçst -", max_size=20)


def folded(*texts):
    return text.fold(pl.Series(texts, dtype=pl.String))


def words(name):
    return text.words(folded(name))["word"].to_list()


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Crème brûlée", "creme brulee"),
        ("β-carotene", "beta carotene"),
        ("Ω baryon", "omega baryon"),
        ("Phase III", "phase 3"),
        ("third gear", "3rd gear"),
        ("Platform 07", "platform 7"),
        ("Batteries", "battery"),
        ("ＡＢＣ", "abc"),
        ("Straße", "strasse"),
    ],
)
def test_spellings_of_one_name_give_the_same_words(one, other):
    assert words(one) == words(other) != []


def test_names_that_differ_in_one_letter_give_different_words():
    names = ["α ray", "β ray", "vitamin", "vitamin A", "公式", "攻势"]
    assert len({tuple(words(name)) for name in names}) == len(names)


@examples(60)
@given(TEXTS)
def test_any_text_is_spelled_in_ascii_words_with_single_spaces(texts):
    spellings = text.spelling(text.fold(text.readable(pl.Series(texts))))
    assert len(spellings) == len(texts)
    assert all(re.fullmatch("([a-z0-9]+( [a-z0-9]+)*)?", spelling) for spelling in spellings)


@examples(30)
@given(TEXTS)
def test_the_words_of_a_text_do_not_depend_on_the_texts_beside_it(texts):
    alone = [(row, word) for row, each in enumerate(texts) for word in words(each)]
    assert text.words(folded(*texts)).rows() == alone


@examples(60)
@given(LATIN)
def test_case_and_unicode_composition_make_no_difference(name):
    assert folded(name, name.upper(), unicodedata.normalize("NFD", name)).n_unique() == 1
