import dataclasses
import random

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graphkin import api
from graphkin.alignment import Alignment
from graphkin.errors import GraphkinError
from graphkin.methods.kgmatcher.instances import undersample
from graphkin.methods.kgmatcher.parameters import Parameters

PLACES = ["Ash", "Birch", "Cedar", "Dun", "Elm", "Fenwick", "Glen", "Harlow", "Ivy", "Kent", "Larch", "Moor"]
# Class names that share nothing, over instances that share one word.
KINDS = {
    "Lake": ("tarn", "Q11"),
    "Hotel": ("lodging", "Q22"),
    "Cheese": ("dairy", "Q33"),
    "Orchestra": ("band", "Q44"),
    "Glacier": ("ice", "Q55"),
    "Railway": ("line", "Q66"),
}
SOURCE = {name: [f"{place} {word}" for place in PLACES[:6]] for word, (name, _) in KINDS.items()}
TARGET = {name: [f"{word} {place}" for place in PLACES[6:]] for word, (_, name) in KINDS.items()}


def write(path, classes, seed=0):
    """A graph whose ids and order of triples follow from the seed."""
    shuffle = random.Random(seed)
    members = [(name, label) for name, labels in classes.items() for label in labels]
    base = f"http://example.org/{path.stem}/"
    ids = dict(zip(classes, shuffle.sample(range(100), len(classes)), strict=True))
    label = "<http://www.w3.org/2000/01/rdf-schema#label>"
    lines = [f'<{base}c{number}> {label} "{name}" .' for name, number in ids.items()]
    for number, (name, text) in enumerate(shuffle.sample(members, len(members))):
        lines.append(f'<{base}i{number}> a <{base}c{ids[name]}> ; {label} "{text}" .')
    path.write_text("\n".join(lines), encoding="utf-8")
    return path


@pytest.fixture
def match(tmp_path):
    def run(source=SOURCE, target=TARGET, order=0, parameters=None, **options):
        files = write(tmp_path / "a.ttl", source, order), write(tmp_path / "b.ttl", target, order + 1)
        table = {"kgmatcher": {"classifier": "dense", **(parameters or {})}}
        return api.match(*files, method="kgmatcher", parameters=table, **options).frame

    return run


def pairs(frame):
    return set(frame.select("source_label", "target_label").rows())


@pytest.mark.parametrize("model", ["auto", "none"])
def test_classes_with_no_name_or_instance_in_common_match_by_votes(match, model):
    found = match(model=model)
    assert pairs(found) == set(KINDS.values())
    assert found["evidence"].str.contains("instances' votes").all()
    assert match(model=model, parameters={"classifier": "none"}).is_empty()


@pytest.mark.parametrize("fine_tune", [False, True])
def test_a_transformer_classifies_frozen_or_trained(match, tmp_path, fine_tune):
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *(word.lower() for word in KINDS)]
    torch.manual_seed(0)
    sizes = {"hidden_size": 64, "intermediate_size": 64, "num_hidden_layers": 1, "num_attention_heads": 1}
    model = BertModel(BertConfig(vocab_size=len(words), **sizes))
    torch.nn.init.zeros_(model.embeddings.position_embeddings.weight)
    model.save_pretrained(tmp_path / "bert")
    BertTokenizer(vocab={word: at for at, word in enumerate(words)}).save_pretrained(tmp_path / "bert")
    parameters = {"classifier": "transformer", "fine_tune": fine_tune, "name_threshold": 1}
    assert pairs(match(model=str(tmp_path / "bert"), parameters=parameters)) == set(KINDS.values())


def test_run_together_names_are_split_and_exact_names_ignore_spelling(match):
    source = {"placeofworship": ["Abbey"], "board_game": ["Go"], "volcano": ["Etna"]}
    target = {"Worship place": ["Minster"], "BoardGame": ["Chess"], "Invoice": ["March"]}
    found = match(source, target, parameters={"classifier": "none"})
    assert pairs(found) == {("placeofworship", "Worship place"), ("board_game", "BoardGame")}
    assert ("same name", 0.5) in found.select("evidence", "confidence").rows()


def test_an_exact_name_is_settled_before_the_instances_vote(match):
    target = {("tarn" if name == "Q22" else name): labels for name, labels in TARGET.items()}
    for exact_filter in (True, False):
        found = pairs(match(target=target, parameters={"exact_filter": exact_filter}))
        assert {pair for pair in found if "tarn" in pair} == {("tarn", "tarn")}


def test_the_last_class_of_each_side_is_not_matched_for_want_of_rivals(match):
    shared = {name: SOURCE[name] for name in ("tarn", "lodging", "dairy", "band")}
    source, target = {**shared, "volcano": ["Etna Lake"]}, {**shared, "Invoice": ["March Hotel"]}
    assert pairs(match(source, target)) == {(name, name) for name in shared}
    assert match({"volcano": ["Etna"], "tool": ["Saw"]}, {"Invoice": ["March"], "Hue": ["Red"]}).is_empty()


def test_ids_and_order_change_nothing_and_twin_classes_stay_undecided(match):
    target = {**TARGET, "Q77": TARGET["Q11"]}
    columns = ["source_label", "target_label", "confidence"]
    first, second = (match(target=target, order=order).select(columns).sort(columns) for order in (0, 5))
    assert first.equals(second)
    assert pairs(first) == set(KINDS.values()) - {("tarn", "Q11")}


def test_threshold_top_and_verdicts_are_honoured(match):
    found = match()
    assert match(threshold=0.6).is_empty()
    assert pairs(match(top=2).filter(rank=1)) == set(KINDS.values())
    (a, x), (b, y), (c, z) = found.select("source", "target").rows()[:3]
    known = Alignment.of({"source": [a, c], "target": [y, z], "relation": ["=", "!="]})
    decided = set(match(known=known).select("source", "target").rows())
    assert (a, y) in decided
    assert not decided & {(a, x), (b, y), (c, z)}


def test_unsuitable_input_is_refused_with_the_cause(match):
    table = pl.DataFrame({"name": ["Coping saw"]})
    with pytest.raises(GraphkinError, match="needs classes with named instances"):
        api.match(table, table, method="kgmatcher")
    with pytest.raises(GraphkinError, match="only classes"):
        match(kinds=("instance",))


def examples(classes):
    rows = [(number, text) for number, texts in enumerate(classes) for text in texts]
    return pl.DataFrame(rows, {"class": pl.UInt32, "text": pl.String}, orient="row").unique()


def test_only_a_large_majority_class_is_cut_down_to_its_telling_words():
    lakes = [f"lake north l{n}" for n in range(60)]
    skewed = examples([lakes + [f"north x{n}" for n in range(90)], ["north inn", "inn", "hall"]])
    one_word = Parameters(top_words=1)
    assert set(undersample(skewed, one_word, 0)["text"]) == {*lakes, "north inn", "inn", "hall"}
    assert len(undersample(skewed, dataclasses.replace(one_word, least_majority=200), 0)) == len(skewed)


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.lists(st.lists(st.from_regex(r"[a-d]{1,2}( [a-d])?", fullmatch=True), min_size=1), min_size=1))
def test_undersampling_keeps_every_class_within_its_bound_in_any_order(classes):
    instances, parameters = examples(classes), Parameters(least_majority=1, top_words=2, most_instances=3)
    kept = undersample(instances, parameters, 0)
    assert kept["class"].n_unique() == len(classes)
    assert kept.group_by("class").len()["len"].max() <= 3
    assert set(kept.rows()) == set(undersample(instances.reverse(), parameters, 0).rows())
