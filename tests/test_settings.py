"""The settings file."""

import dataclasses

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graphkin import GraphkinError, Settings
from graphkin.fitted import Fitted

EVERYTHING = Settings(
    kinds=("class", "property"),
    method="propmatch",
    model='models\\"mine"',
    threshold=0.0,
    cardinality="n:m",
    top=3,
    broader=True,
    repair=False,
    seed=7,
    weights={"words": 0.5},
    parameters={"propmatch": {"passes": 3}},
    ignore=["notes", "added=created"],
    require=["country"],
    name=["title"],
    type={"born": "date"},
    source_within=["http://source.example/"],
    target_within=["http://target.example/"],
    predicate="owl:sameAs",
    metadata={"license": "https://licence.example/"},
    fitted=Fitted(duplicates=False, records=True, sizes=[5, 9], thresholds={"instance": 0.4}),
)
# The judge is chosen anew for each run.
UNSAVED = ("judge", "judge_model", "questions")


def test_every_setting_survives_saving(tmp_path):
    names = (each.name for each in dataclasses.fields(Settings))
    assert tuple(name for name in names if getattr(EVERYTHING, name) == getattr(Settings(), name)) == UNSAVED
    EVERYTHING.save(tmp_path / "settings.toml")
    assert Settings.load(tmp_path / "settings.toml") == EVERYTHING


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.text())
def test_a_comment_stays_a_comment(tmp_path_factory, comment):
    path = tmp_path_factory.getbasetemp() / "commented.toml"
    path.write_text(Settings(seed=1).to_toml([f"{comment}\nthreshold = 1"]), encoding="utf-8")
    assert Settings.load(path) == Settings(seed=1)


def test_a_file_may_have_a_byte_order_mark_and_a_single_kind(tmp_path):
    (tmp_path / "settings.toml").write_text('kinds = "class"\r\nthreshold = 1\r\n', encoding="utf-8-sig")
    assert Settings.load(tmp_path / "settings.toml") == Settings(kinds=("class",), threshold=1)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("treshold = 0.5", 'unknown setting "treshold"'),
        ('threshold = "0.5"', "threshold is '0.5', but must be a number from 0 to 1"),
        ("threshold = nan", "a number from 0 to 1"),
        ("threshold = true", "a number from 0 to 1"),
        ("threshold = 0,5", "line 1.*Settings are TOML"),
        ("top = 1.5", "a whole number"),
        ("seed = -1", "a whole number"),
        ('repair = "no"', "true or false"),
        ("kinds = 3", "a list"),
        ('kinds = ["classes"]', "Choose from: class"),
        ("model = 3", "a name or folder"),
        ("weights = 2", "a table"),
        ("[weights]\nwords = -1", "weights.words is -1"),
        ("[weights]\nthreshold = 0.5", "Move it above"),
        ("[parameters]\npasses = 2", "parameters.passes is 2"),
        ("[parameters.propmach]\npasses = 2", "Choose from: .*propmatch"),
    ],
)
def test_a_wrong_setting_is_named_with_its_file(tmp_path, text, message):
    (tmp_path / "mine.toml").write_text(text)
    with pytest.raises(GraphkinError, match=f"mine.toml: .*{message}"):
        Settings.load(tmp_path / "mine.toml")


def test_a_missing_file_is_explained(tmp_path):
    with pytest.raises(GraphkinError, match="cannot read the settings"):
        Settings.load(tmp_path / "absent.toml")


def test_a_misspelt_table_of_parameters_is_refused_in_python_too():
    with pytest.raises(GraphkinError, match="propmach"):
        Settings(parameters={"propmach": {"passes": 2}})
