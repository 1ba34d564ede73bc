"""Matching across languages, and the choice of a model."""

import pytest

from graphkin import GraphkinError
from graphkin.index.encoders import MULTILINGUAL
from tests.matching import classes, ids, labels, summary

WORDS = {"horse": "Pferd", "spoon": "Löffel", "cloud": "Wolke", "railway": "Eisenbahn", "kitchen": "Küche"}
ENGLISH, GERMAN = classes(*WORDS, language="en"), classes(*sorted(WORDS.values()), language="de")


def test_names_in_two_languages_match_by_meaning(match):
    found = match(ENGLISH, GERMAN)
    assert labels(found) <= set(WORDS.items())
    assert len(found.frame) >= 4
    assert MULTILINGUAL in summary(found)


def test_without_a_model_no_encoder_is_used(match):
    found = match(ENGLISH, GERMAN, model="none")
    assert not ids(found)
    assert MULTILINGUAL not in summary(found)


def test_no_encoder_is_used_where_spelling_settles_the_names(match):
    russian = classes("Новосибирск", "Владивосток", "Самара", language="ru")
    found = match(russian, classes("Samara", "Novosibirsk", "Vladivostok", language="en"))
    assert len(ids(found)) == 3
    assert MULTILINGUAL not in summary(found)


def test_a_model_in_a_folder_is_the_one_that_compares_meanings(match, tmp_path):
    from sentence_transformers import SentenceTransformer
    from sentence_transformers.sentence_transformer.modules import StaticEmbedding
    from tokenizers import Tokenizer, models, normalizers
    from torch import eye

    # This model holds that an anvil is a trout, which nothing else would say.
    tokenizer = Tokenizer(models.WordLevel({"anvil": 0, "tongs": 1, "trout": 2, "pike": 3, "?": 4}, "?"))
    tokenizer.normalizer = normalizers.Lowercase()
    embedding = StaticEmbedding(tokenizer, eye(5)[[0, 1, 0, 1, 4]])
    SentenceTransformer(modules=[embedding]).save(str(tmp_path / "model"), create_model_card=False)
    found = match(classes("Anvil", "Tongs"), classes("Pike", "Trout"), model=tmp_path / "model", top=1)
    assert labels(found) == {("Anvil", "Trout"), ("Tongs", "Pike")}


def test_a_model_that_cannot_be_loaded_is_an_error_with_both_remedies(match, tmp_path):
    with pytest.raises(GraphkinError, match=r"(?s)absent.*no such folder.*--model none.*--model DIR"):
        match(ENGLISH, ENGLISH, model=tmp_path / "absent")


def test_a_word_that_english_has_too_is_read_in_its_own_language(match):
    words = {"bread": "pain", "pain": "douleur", "hand": "main", "dog": "chien", "window": "fenêtre"}
    words |= {"horse": "cheval", "church": "église", "table": "table"}
    found = labels(match(classes(*words, language="en"), classes(*sorted(words.values()), language="fr")))
    assert found == set(words.items())


def test_an_equal_spelling_does_not_beat_the_translation(match):
    words = WORDS | {"gift": "Geschenk", "poison": "Gift"}
    found = labels(match(classes(*words, language="en"), classes(*sorted(words.values()), language="de")))
    assert found <= set(words.items())
    assert ("gift", "Geschenk") in found
