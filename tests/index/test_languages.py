"""Whether two plain lists are in two languages."""

import polars as pl
import pytest

from graphkin import read
from graphkin.index import Index
from graphkin.index.languages import language_gap

LISTS = {
    "en": "horse window church mountain bread knife spoon cloud snow garden book child",
    "fr": "cheval fenêtre église montagne pain couteau cuillère nuage neige jardin livre enfant",
    "es": "caballo ventana iglesia montaña pan cuchillo cuchara nube nieve jardín libro niño",
    "ru": "лошадь окно церковь гора хлеб нож ложка облако снег сад книга ребёнок",
}


def gap(*lists):
    return language_gap(*(Index(read(pl.DataFrame({"name": words.split()}))) for words in lists))


@pytest.mark.parametrize("languages", [("en", "fr"), ("es", "en"), ("es", "ru")])
def test_a_dozen_words_show_their_language(languages):
    assert gap(*map(LISTS.get, languages)) == languages


def test_other_words_of_one_language_and_mistyped_names_are_no_other_language():
    assert gap(LISTS["en"], "anvil bellows harbour lantern saddle windmill orchard chimney") is None
    assert (
        gap("Portgal Canda Germny Thailnd Brazl Swedn", "Portugal Canada Germany Thailand Brazil Sweden")
        is None
    )
