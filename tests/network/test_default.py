"""Triangles, chains, shared entities, known pairs and workers."""

from concurrent.futures import ThreadPoolExecutor
from itertools import combinations

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.generate import ontology_network
from benchmarks.network import inputs_of, network_scores
from graphkin import Alignment, GraphkinError, match, read
from graphkin.api.networks import match_network
from graphkin.network import default

IRI = "http://example.org/{}".format


def table(*names):
    return pl.DataFrame({"id": range(1, len(names) + 1), "name": names})


TABLES = {name: read(table("saw", "hose", "rake")) for name in "abcd"}


def stating(*links):
    """A matcher for `TABLES` that gives links such as ("a1", "b2", 0.9)."""
    names = {graph: name for name, graph in TABLES.items()}

    def matcher(source, target):
        rows = [(a[1], b[1], sure) for a, b, sure in links if a[0] + b[0] == names[source] + names[target]]
        return pl.DataFrame(rows, schema=["source", "target", "confidence"], orient="row")

    return matcher


def linked(result):
    return set(
        result.frame.select(pl.format("{}{} {}{}", "source_input", "source", "target_input", "target"))[:, 0]
    )


def test_a_third_input_that_knows_both_names_closes_the_triangle(ontology, pairs):
    a, c = ontology("a", "Fiddle Flute Drum"), ontology("c", "Violin Flute Drum")
    b = ontology("b", "Violin Flute Drum", ':Violin skos:prefLabel "violin" ; skos:altLabel "fiddle" .')
    d = ontology("d", "Fiddle Flute Drum", ':Fiddle skos:prefLabel "fiddle" ; skos:altLabel "violin" .')
    assert "a#Fiddle c#Violin" not in pairs(match(a, c, model="none"))
    result = match_network([a, b, c, d], model="none")
    row = result.frame.filter(source=IRI("a#Fiddle"), target=IRI("c#Violin"))
    assert "closes a triangle" in row["evidence"].item()
    assert result.clusters().group_by("cluster").len()["len"].to_list() == [4, 4, 4]


def test_an_alignment_inside_a_network_supports_pairs_across_but_is_not_repeated(ontology, pairs):
    a, b, c = (
        ontology(name, f"{word} Flute")
        for name, word in zip("abc", ["Fiddle", "Violin", "Violin"], strict=True)
    )
    known = Alignment.of({"source": [IRI("b#Violin")], "target": [IRI("a#Fiddle")]})
    without, given = (pairs(match_network([a, b], [c], known=each, model="none")) for each in ((), known))
    assert given - without == {"a#Fiddle c#Violin"}


def test_a_chain_that_would_merge_two_entities_of_one_input_breaks_at_its_weakest_link():
    result = match_network(TABLES, matcher=stating(("a1", "b1", 0.9), ("b1", "c1", 0.6), ("a2", "c1", 0.8)))
    assert linked(result) == {"a1 b1", "a2 c1"}
    assert "Dropped 1 correspondence that would merge entities of one input." in result.notes


def test_duplicates_that_one_pair_found_stay_together():
    links = [("a1", "b1", 0.9), ("a2", "b1", 0.9), ("b1", "c1", 0.6), ("a2", "c1", 0.8)]
    assert len(match_network(TABLES, matcher=stating(*links))) == 4


@pytest.mark.parametrize("strategy", ["auto", "all"])
def test_a_known_broader_partner_is_kept_in_the_direction_of_its_inputs(ontology, strategy):
    inputs = [ontology(name, "Violin Flute") for name in "abc"]
    known = Alignment.of({"source": [IRI("b#Violin")], "target": [IRI("a#Violin")], "relation": ["<"]})
    rows = match_network(inputs, known=known, strategy=strategy, model="none").frame
    assert rows.filter(source=IRI("a#Violin"), target=IRI("b#Violin"))["relation"].to_list() == [">"]


def test_a_pair_that_is_known_as_merely_close_does_not_come_out_as_exact(ontology):
    inputs = [ontology(name, "Violin Flute") for name in "abc"]
    known = [(IRI("a#Violin"), IRI("b#Violin"), "closeMatch")]
    rows = match_network(inputs, known=known, model="none").frame.filter(relation="=")
    assert rows.filter(source=IRI("a#Violin"), target=IRI("b#Violin")).is_empty()
    assert len(rows.filter(source=IRI("a#Flute"), target=IRI("b#Flute"))) == 1


def test_a_chain_never_joins_a_refused_pair_nor_breaks_a_known_one():
    known = {"source": ["1", "1"], "target": ["1", "1"], "relation": ["!=", "="]}
    known |= {"source_input": ["c", "b"], "target_input": ["a", "c"]}
    result = match_network(TABLES, matcher=stating(("a1", "b1", 1.0)), known=Alignment.of(known))
    assert linked(result) == {"b1 c1"}


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.lists(st.permutations("123"), min_size=6, max_size=6), st.permutations(range(18)))
def test_chains_break_as_if_links_were_taken_one_by_one_from_the_surest(partners, order):
    ends = [
        (a + own, b + other)
        for (a, b), others in zip(combinations("abcd", 2), partners, strict=True)
        for own, other in zip("123", others, strict=True)
    ]
    cluster = {end: {end} for link in ends for end in link}
    for a, b in (ends[at] for at in order):
        joined = cluster[a] | cluster[b]
        if len({end[0] for end in joined}) == len(joined):
            cluster |= dict.fromkeys(joined, joined)
    links = [(*ends[at], 1 - place / 20) for place, at in enumerate(order)]
    assert linked(match_network(TABLES, matcher=stating(*links))) == {
        f"{a} {b}" for a, b in ends if b in cluster[a]
    }


def test_shared_iris_are_reported_apart_and_join_their_clusters(ontology, pairs):
    a, b = ontology("a", "common:Drum Flute"), ontology("b", "common:Drum Flute Drum")
    result = match_network([a, b, ontology("c", "Flute Harp")])
    assert pairs(result) == {"a#Flute b#Flute", "a#Flute c#Flute", "b#Flute c#Flute"}
    assert pairs(result.shared) == {"common#Drum common#Drum"}
    assert result.clusters().filter(cluster=2)["input"].to_list() == ["a.ttl", "b.ttl"]
    assert result.overlap().rows()[0] == ("a.ttl", "b.ttl", 1, 1, 1.0)


def test_a_file_given_twice_is_one_input_and_each_pair_is_matched_once(ontology, tmp_path):
    a, b, c = (ontology(name, "Flute") for name in "abc")
    (tmp_path / "link.ttl").symlink_to(a)
    result = match_network([a, b, str(a)], [b, tmp_path / "link.ttl", c])
    assert result.frame.select("source_input", "target_input").rows() == [
        ("a.ttl", "b.ttl"),
        ("a.ttl", "c.ttl"),
        ("b.ttl", "c.ttl"),
    ]
    with pytest.raises(GraphkinError, match="two different inputs"):
        match_network([a, tmp_path / "link.ttl"])


def test_ids_of_tables_are_local_and_namesake_files_are_told_apart(tmp_path):
    for year, rows in (("2024", ["Coping saw", "Garden hose"]), ("2025", ["garden hose", "Spirit level"])):
        (tmp_path / year).mkdir()
        table(*rows).with_columns(price=int(year)).write_csv(tmp_path / year / "stock.csv")
    result = match_network(sorted(tmp_path.glob("*/stock.csv")), keep=["price"])
    assert result.frame.select("source_input", "source", "target_input", "target", "target_price").rows() == [
        ("2024/stock.csv", "2", "2025/stock.csv", "1", "2025")
    ]
    assert len(result.shared) == 0


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"known": Alignment.of({"source": ["1"], "target": ["2"]})}, "source_input and target_input"),
        ({"known": Alignment.of({"source": ["7"], "target": ["8"]})}, "none of its pairs"),
        ({"matcher": stating(("a7", "b1", 1.0))}, 'source "7", which is not in a'),
        ({"keep": ["price"]}, 'column "price"'),
        ({"strategy": "best"}, "unknown strategy"),
    ],
)
def test_what_cannot_be_placed_is_refused(options, message):
    with pytest.raises(GraphkinError, match=message):
        match_network(TABLES, **options)


def test_an_unreadable_input_is_named_before_any_matching(ontology):
    calls, inputs = [], [ontology("a", "Flute"), ontology("b", "Flute"), ontology("cut", "Flute", ":Oboe a")]
    with pytest.raises(GraphkinError, match=r"cut\.ttl"):
        match_network(inputs, matcher=lambda *graphs: calls.append(graphs))
    assert not calls


def test_top_ranks_the_candidates_of_each_pair(ontology):
    result = match_network([ontology(name, "Flute Drum") for name in "abc"], top=2)
    assert result.frame["rank"].to_list() == [1, 2] * 6
    assert result.clusters()["cluster"].n_unique() == 2


def test_worker_processes_find_what_threads_do(ontology):
    inputs = [ontology(name, f"Flute Drum {name.upper()}") for name in "abcde"]
    with ThreadPoolExecutor(1) as threads:
        expected = match_network(inputs, executor=threads, model="none").frame
    assert len(expected) == 20
    assert match_network(inputs, model="none").frame.equals(expected)


def test_a_large_network_searches_its_names_once(tmp_path):
    cases = ontology_network(tmp_path, 500, 7)
    result = match_network(inputs_of(cases))
    assert any(note.startswith("For 21 pairs of inputs") for note in result.notes)
    assert network_scores(cases, result.frame).f1 > 0.9


def test_pairs_run_on_a_dask_cluster(ontology):
    distributed = pytest.importorskip("distributed")
    inputs = [ontology(name, "Flute Drum") for name in "abc"]
    with distributed.LocalCluster(n_workers=1, threads_per_worker=1, dashboard_address=None) as cluster:
        assert len(match_network(inputs, cluster=cluster.scheduler_address, model="none")) == 6


def test_broader_partners_survive_the_triangles_and_join_no_cluster(ontology):
    inputs = [ontology(name, "Flute Drum") for name in "ab"]
    inputs.append(ontology("c", "Flute Drum AltoFlute", ":AltoFlute rdfs:subClassOf :Flute ."))
    result = match_network(inputs, broader=True, model="none")
    assert result.frame.filter(target_label="AltoFlute")["relation"].to_list() == [">", ">"]
    assert "AltoFlute" not in result.clusters()["label"]


def test_third_inputs_that_give_two_entities_different_partners_count_against_them(ontology):
    a, b, c = (ontology(name, "Flute Fife") for name in "abc")
    crossed = {"source": [IRI("a#Flute"), IRI("b#Flute")], "target": [IRI("c#Fife"), IRI("c#Flute")]}
    plain, doubted = (
        match_network([a, b, c], known=known, model="none")
        .frame.filter(target=IRI("b#Flute"))["confidence"]
        .sum()
        for known in ((), Alignment.of(crossed))
    )
    assert doubted < plain


def test_a_pair_that_no_third_input_speaks_of_keeps_its_matches(ontology, pairs):
    inputs = [ontology("a", "Flute"), ontology("b", "Flute"), ontology("c", "Invoice"), table("7")]
    assert pairs(match_network(inputs, model="none")) == {"a#Flute b#Flute"}


def test_one_search_of_all_names_finds_nearly_what_a_search_of_each_pair_does(tmp_path, monkeypatch):
    monkeypatch.setattr(default, "MANY_PAIRS", 3)
    monkeypatch.setattr(default, "MANY_ENTITIES", 50)
    inputs = sorted(
        {path for case in ontology_network(tmp_path, 200, 3) for path in (case.source, case.target)}
    )
    quick, thorough = (match_network(inputs, strategy=strategy) for strategy in ("auto", "thorough"))
    assert "For 3 pairs of inputs, candidates came from one search" in " ".join(quick.notes)
    assert "one search" not in " ".join(thorough.notes)
    both = quick.frame.join(thorough.frame, on=["source", "target"])
    assert len(both) > 0.9 * max(len(quick), len(thorough), 100)
