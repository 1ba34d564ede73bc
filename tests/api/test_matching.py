"""The options of `match`."""

import polars as pl
import pytest

import graphkin
from graphkin import GraphkinError, Settings
from graphkin.model.signals import SIGNALS
from tests.matching import classes, ids, known, paired, summary, table, term, turtle

FORGE = classes("Anvil", "Bellows", "Crucible", "Tongs")


def test_a_known_pair_is_kept_and_takes_both_its_entities(match):
    assert ids(match(FORGE, FORGE, known=known("c0 = c1"))) == paired("c0=c1 c2=c2 c3=c3")


def test_a_known_pair_of_different_kinds_is_kept(match):
    found = match(FORGE, FORGE + ":heats a owl:ObjectProperty .", known=known("c1 = heats"))
    assert ("c1", "heats") in ids(found)


@pytest.mark.parametrize("top", [None, 2])
def test_a_refused_pair_is_never_written(match, top):
    found = ids(match(FORGE, FORGE, known=known("c0 != c0"), top=top))
    assert ("c0", "c0") not in found
    assert paired("c1=c1 c2=c2 c3=c3") <= found


def test_a_known_pair_decides_between_its_neighbours(match):
    source = ":1 rdfs:subClassOf :3 . :2 rdfs:subClassOf :4 ." + term(1, "Bass") + term(2, "Bass")
    assert ids(match(source, source, known=known("3 = 4", "4 = 3"))) == paired("3=4 4=3 1=2 2=1")


@pytest.mark.parametrize("broader", [False, True])
def test_a_known_broader_partner_is_kept_and_is_no_equivalent(match, broader):
    found = match(FORGE, FORGE, known=known("c0 < c0", "c0 != c0", "c1 > c2"), broader=broader).frame
    ends = pl.col("source", "target").str.slice(-2)
    assert sorted(found.select(ends, "relation").rows()) == [
        ("c0", "c0", "<"),
        ("c1", "c1", "="),
        ("c1", "c2", ">"),
        ("c2", "c2", "="),
        ("c3", "c3", "="),
    ]


def test_one_column_to_keep_needs_no_list(match):
    stock = table("name | price\nAnvil | 80")
    assert match(stock, stock, keep="price").frame["source_price"].to_list() == ["80"]


def test_a_kind_that_an_input_lacks_is_not_blamed_on_its_subject(match):
    assert match(FORGE, FORGE, kinds=["property"]).notes[-1].startswith("An input has no property")


def test_known_pairs_that_the_inputs_lack_are_counted(match):
    assert "1 of 2 pairs" in summary(match(FORGE, FORGE, known=known("c0 = c0", "gone = c1")))


def test_a_file_of_known_pairs_with_its_sides_swapped_is_refused(match, tmp_path):
    path = tmp_path / "known.tsv"
    path.write_text("source\ttarget\nhttp://t.example/c0\thttp://s.example/c0\n")
    with pytest.raises(GraphkinError, match=r"known\.tsv.*swapped"):
        match(FORGE, FORGE, known=path)


def test_a_background_bridges_names_that_share_nothing(match, tmp_path):
    background = turtle(tmp_path, "plants", term(1, "Aubergine", 'oio:hasExactSynonym "brinjal"'))
    sides = FORGE + term(1, "Aubergine"), FORGE + term(2, "Brinjal")
    assert ids(match(*sides, background=[background], model="none")) - ids(match(*sides, model="none")) == {
        ("1", "2")
    }


def test_a_threshold_keeps_the_pairs_that_reach_it(match):
    sides = FORGE + term(1, "Swage blocks"), FORGE + term(2, "Swaging block stand")
    everything = match(*sides, threshold=0).frame
    assert len(everything) == 5
    cut = everything["confidence"].min() + 0.002
    assert match(*sides, threshold=cut).frame.equals(everything.head(4))


@pytest.mark.parametrize(
    ("cardinality", "expected"),
    [("1:1", ""), ("1:n", "a=w a=x"), ("n:1", "b=y c=y"), ("n:m", "a=w a=x b=y c=y")],
)
def test_a_cardinality_says_who_may_have_several_partners(match, cardinality, expected):
    source = table("id|name \n a|Anvil \n b|Tongs \n c|Tongs \n d|Bellows")
    target = table("id|name \n w|Anvil \n x|Anvil \n y|Tongs \n z|Bellows")
    assert ids(match(source, target, cardinality=cardinality)) == paired(f"{expected} d=z")


@pytest.mark.parametrize(("kind", "name"), [("class", "Ship"), ("property", "docksAt"), ("instance", "Vasa")])
def test_a_kind_leaves_the_others_out(match, kind, name):
    graph = ":Vasa a :Ship . :docksAt a owl:ObjectProperty ."
    assert ids(match(graph, graph, kinds=[kind])) == {(name, name)}


def test_top_ranks_the_candidates_of_each_source(match):
    target = classes("Rope ladder hook", "Anvil", "rope ladders", "Trout")
    frame = match(classes("Rope ladder"), target, top=2).frame
    assert frame.select("rank", "target_label").rows() == [(1, "rope ladders"), (2, "Rope ladder hook")]


def test_weights_from_a_settings_file_apply_and_options_win_over_it(match, tmp_path):
    Settings(weights=dict.fromkeys(SIGNALS, 0), threshold=0.9).save(path := tmp_path / "settings.toml")
    assert not ids(match(FORGE, FORGE, settings=path))
    assert len(ids(match(FORGE, FORGE, settings=path, weights={}))) == 4


def test_an_unknown_signal_is_refused_by_name(match):
    with pytest.raises(GraphkinError, match="colour"):
        match(FORGE, FORGE, weights={"colour": 2})


def test_kept_columns_are_copied_as_typed_from_each_side_that_has_them(match):
    source = table("id|name|price|shelf \n a|Anvil|1,50|007 \n b|Tongs||08")
    target = table("id|name|Price \n x|anvil|2.00 \n y|tongs|3")
    frame = match(source, target, keep=["price", "shelf"]).frame.sort("source")
    assert frame.select(pl.col("^.*_(price|shelf)$")).rows() == [("1,50", "2.00", "007"), (None, "3", "08")]
    with pytest.raises(GraphkinError, match='"weight"'):
        match(source, target, keep=["weight"])


def test_a_pandas_frame_matches_like_a_polars_one(match):
    tools = table("name \n Anvil \n Tongs")
    assert ids(match(tools.to_pandas(), tools)) == paired("Anvil=Anvil Tongs=Tongs")


def test_a_file_against_itself_pairs_each_iri_with_itself(tmp_path):
    path = turtle(tmp_path, "forge", classes("Anvil", "Anvil", "Tongs"))
    found = graphkin.match(path, path)
    assert ids(found) == paired("c0=c0 c1=c1 c2=c2")
    assert set(found.frame["evidence"]) == {"same IRI"}


def test_a_benchmark_folder_stands_for_its_two_graphs_and_its_answers_are_not_read(tmp_path):
    for side, relation in enumerate(["flowsInto", "mouth"], 1):
        at = f"http://{side}.example/"
        lines = [
            f"{at}{river}\t{at}{relation}\t{at}{sea}\n"
            for river, sea in [("Inn", "Danube"), ("Aare", "Rhine")]
        ]
        (tmp_path / f"rel_triples_{side}").write_text("".join(lines))
    (tmp_path / "ent_links").write_text("http://1.example/Inn\thttp://2.example/Aare\n")
    found = graphkin.match(tmp_path, tmp_path, kinds=["instance"])
    assert ids(found) == paired("Inn=Inn Danube=Danube Aare=Aare Rhine=Rhine")


def test_the_summary_says_what_was_read_and_found(match):
    told = summary(match(FORGE + ":heats a owl:ObjectProperty .", classes("Anvil", "Trout")))
    assert "s.ttl: 4 classes, 1 property." in told
    assert "Matched 1 class." in told
    assert "nothing in common" not in told


@pytest.mark.parametrize(
    "target",
    [
        classes("Trout", "Salmon", "Perch", "Pike"),
        classes("!!!", "...", " "),
        ":1 a owl:Class . :2 rdfs:subClassOf :1 .",
        ":anvil a owl:ObjectProperty .",
        table("id \n 1 \n 2"),
    ],
    ids=["another subject", "punctuation", "no names", "another kind", "only ids"],
)
def test_unrelated_inputs_give_nothing_and_the_summary_says_so(match, target):
    found = match(FORGE, target)
    assert not ids(found)
    assert "nothing in common" in summary(found)
