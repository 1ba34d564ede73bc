from dataclasses import replace
from itertools import permutations
from pathlib import Path

import polars as pl
import pytest
from click.testing import CliRunner

from graphkin import Alignment, GraphkinError, api
from graphkin.cli.commands.explain import command
from graphkin.explanation import Signal, explain
from graphkin.resolve.broader import broaden
from graphkin.results.run import Run

EXAMPLES = Path(__file__).parents[1] / "examples"
INPUTS = EXAMPLES / "instruments.obo", EXAMPLES / "orchestra.ttl"
INS, ORCHESTRA = "https://example.org/instruments/INS_", "https://example.org/orchestra#"
HEAD = """@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix both: <http://both.example/> . both:Tree a owl:Class ."""


def measures(explained):
    return {signal.name: signal.value for signal in explained.signals}


@pytest.fixture(scope="module")
def run():
    return api.run(api.prepare(*INPUTS))


@pytest.fixture(scope="module")
def zoo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("zoo")
    texts = {
        "s": ":Whale rdfs:subClassOf :Fish . :Old a owl:Class ; owl:deprecated true . :Owl a owl:Class ."
        ':Ant a owl:Class ; rdfs:label "bug" . :Bee a owl:Class ; rdfs:label "bug" .',
        "t": ":Whale owl:disjointWith :Fish . :eats a owl:ObjectProperty . :Owl a owl:Class .",
    }
    for name, text in texts.items():
        (folder / f"{name}.ttl").write_text(f"{HEAD} @prefix : <http://{name}.example/> . {text}")
    known = Alignment.of(
        {
            "source": ["http://s.example/Owl", "http://s.example/Fish"],
            "target": ["http://t.example/Owl", "http://t.example/Fish"],
            "relation": ["!=", "="],
        }
    )
    return api.run(api.prepare(folder / "s.ttl", folder / "t.ttl", known=known))


@pytest.mark.parametrize("name", [INS + "04", f"<{INS}04>", "INS:04", "INS_04", "Violoncello", "cello"])
def test_an_entity_is_found_by_any_of_its_names(run, name):
    explained = explain(run, name)
    assert (explained.source.iri, explained.target.iri, explained.lost) == (
        INS + "04",
        ORCHESTRA + "Cello",
        None,
    )


def test_the_shares_add_up_to_the_odds_of_the_run(run):
    explained = explain(run, "oboe")
    odds = run.correspondences(run.kept, "odds").filter(source=INS + "07")["odds"].item()
    assert explained.base + sum(signal.share for signal in explained.signals) == pytest.approx(odds, abs=1e-3)
    assert explained.evidence == run.alignment().frame.filter(source=INS + "07")["evidence"].item()


def test_a_lost_pair_shows_the_rivals_that_won(run):
    explained = explain(run, "violin", "Cello")
    assert explained.lost
    assert (explained.other_targets[0].entity.label, explained.other_targets[0].lost) == ("Violin", None)
    assert (explained.other_sources[0].entity.label, explained.other_sources[0].lost) == ("violoncello", None)


def test_a_pair_that_is_no_candidate_is_measured_on_demand(run):
    weighed = explain(run, "oboe")
    oboe = run.task.source.graph.ids(pl.Series([INS + "07"])).item()
    cut = explain(replace(run, candidates=run.candidates.filter(pl.col("source") != oboe)), "oboe", "Oboe")
    assert (cut.lost, cut.confidence) == ("shortlist", None)
    assert measures(cut)["words"] == measures(weighed)["words"]
    assert measures(cut)["neighbours"] > 0
    assert cut.evidence.startswith('same name "oboe"')


def test_a_pair_of_rows_that_is_no_candidate_has_its_columns_weighed():
    ours = pl.DataFrame(
        {
            "name": ["Ines Vidal", "Omar Haddad", "Lena Berg", "Tomas Novak"],
            "born": ["1970-03-02", "1981-11-23", "1964-07-15", "1992-01-30"],
            "email": ["iv@post.example", "omar@mail.example", "lb64@web.example", "tn@home.example"],
        }
    )
    run = api.run(api.prepare(ours, ours.reverse()))
    ines = run.task.source.graph.ids(pl.Series(["Ines Vidal"])).item()
    cut = replace(run, candidates=run.candidates.filter(pl.col("source") != ines))
    weighed, same, other = (
        measures(explain(each, "Ines Vidal", partner))
        for each, partner in ((run, "Ines Vidal"), (cut, "Ines Vidal"), (cut, "Lena Berg"))
    )
    assert same["attributes"] == pytest.approx(weighed["attributes"])
    assert other["attributes"] < 0 < other["contradiction"]


def test_a_pair_of_strangers_was_never_proposed():
    words = ["".join(letters) for letters in permutations("bdfgk", 4)]
    left, right = (pl.DataFrame({"name": [*words, odd]}) for odd in ("saw", "quince"))
    assert explain(api.run(api.prepare(left, right)), "bdfg", "quince").lost == "propose"


@pytest.mark.parametrize(
    ("source", "target", "lost", "words"),
    [
        ("Old", None, "read", "deprecated"),
        ("Whale", "eats", "kind", "class and property"),
        ("Tree", None, None, "this IRI"),
        ("Whale", "Tree", "same IRI", "no other partner"),
        ("Owl", "Owl", "refused", "refuse"),
        ("Fish", None, None, "known pair"),
        ("Whale", "Whale", "repair", '"Fish" and "Whale" disjoint'),
    ],
)
def test_the_stage_that_lost_a_pair_is_named(zoo, source, target, lost, words):
    explained = explain(zoo, source, target)
    assert explained.lost == lost
    assert words in explained.verdict


@pytest.mark.parametrize(("name", "words"), [("Whales", 'Did you mean "Whale"'), ("bug", "names 2 entities")])
def test_an_unknown_or_ambiguous_name_is_a_clear_error(zoo, name, words):
    with pytest.raises(GraphkinError, match=f"s.ttl.*{words}"):
        explain(zoo, name)


def test_a_row_is_found_by_its_id_as_typed():
    stock = pl.DataFrame({"id": ["007", "7"], "name": ["Coping saw", "Spirit level"]})
    assert explain(api.run(api.prepare(stock, stock)), "007").target.label == "Coping saw"


def test_another_method_shows_its_own_scores_without_shares(run):
    candidates = run.kept.select("source", "target", "confidence", "lost", overlap=0.5)
    explained = explain(Run(run.task, candidates), "violin")
    assert explained.signals == (Signal("overlap", 0.5, None),)


def test_a_broader_partner_is_explained_by_its_own_evidence(run):
    explained = explain(replace(run, candidates=broaden(run.task, run.candidates)), "harpsichord")
    assert (explained.relation, explained.lost, explained.signals) == ("<", None, ())
    assert '"musical instruments" is matched' in explained.evidence


@pytest.mark.parametrize(("target", "outcome"), [([], "Matched (=)"), (["Cello"], "Not matched")])
def test_the_command_prints_the_outcome_the_signals_and_the_rivals(target, outcome):
    result = CliRunner().invoke(command, [*map(str, INPUTS), "INS:03", *target], catch_exceptions=False)
    for words in (ORCHESTRA + "Violin", outcome, "log odds", "other targets"):
        assert words in result.stdout


def test_a_known_broader_partner_is_explained_as_that():
    known = Alignment.of({"source": [INS + "03"], "target": [ORCHESTRA + "Violin"], "relation": ["<"]})
    explained = explain(api.run(api.prepare(*INPUTS, known=known)), "violin", "Violin")
    assert (explained.relation, explained.confidence, explained.lost) == ("<", 1, None)
    assert explained.verdict == "It is a known pair. The target is the broader."
