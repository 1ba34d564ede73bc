import itertools
import random
import shutil

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks import hermit
from graphkin import Alignment
from graphkin.api import prepare
from graphkin.formats.graphs import axioms
from graphkin.resolve.repair import diagnosis, prover, repair, screen
from graphkin.resolve.repair.cover import lightest_cover

S, T = "http://s.example/", "http://t.example/"
PREFIXES = """@prefix owl: <http://www.w3.org/2002/07/owl#> . @prefix both: <http://both.example/> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . @prefix schema: <http://schema.org/> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> ."""
APART = ":Cat owl:disjointWith :Dog ."


@pytest.fixture(params=["proved", "screened"])
def repaired(request, tmp_path, monkeypatch):
    """Repairs pairs of local names, as on a small input and as on a large one."""
    monkeypatch.setattr(diagnosis, "MOST_UNSCREENED", 0 if request.param == "screened" else 10**6)

    def run(source, target, pairs, known=()):
        for name, namespace, text in (("s.ttl", S, source), ("t.ttl", T, target)):
            (tmp_path / name).write_text(f"{PREFIXES} @prefix : <{namespace}> . {text}")
        fixed = Alignment.of({"source": [S + s for s, _ in known], "target": [T + t for _, t in known]})
        task = prepare(tmp_path / "s.ttl", tmp_path / "t.ttl", known=fixed)
        candidates = pl.DataFrame(
            {
                "source": task.source.graph.ids(pl.Series([S + s for s, _ in pairs])),
                "target": task.target.graph.ids(pl.Series([T + t for _, t in pairs])),
                "confidence": list(pairs.values()),
            }
        ).with_columns(lost=pl.lit(None, pl.String))
        result, notes = repair(task, candidates)
        rows = zip(pairs, result["lost"], result["conflict_with"], strict=True)
        return {pair: reason for pair, lost, reason in rows if lost == "repair"}, notes

    return run


def same(**confidences):
    return {(name, name): confidence for name, confidence in confidences.items()}


def under(name, on, quantifier, filler):
    restriction = f"[ a owl:Restriction ; owl:onProperty :{on} ; owl:{quantifier} {filler} ]"
    return f":{name} rdfs:subClassOf {restriction} ."


def test_the_weaker_pair_of_a_conflict_goes_and_the_summary_says_why(repaired):
    dropped, notes = repaired(":Cat rdfs:subClassOf :Dog .", APART, same(Cat=0.6, Dog=0.9))
    reason = (
        'with "Dog" = "Dog" it makes the source\'s "Cat" unsatisfiable, '
        'since the target declares "Cat" and "Dog" disjoint'
    )
    assert dropped == {("Cat", "Cat"): reason}
    assert notes == (f'Dropped "Cat" = "Cat": {reason}.',)


def test_one_strong_pair_goes_rather_than_two_weak_ones_that_weigh_more(repaired):
    source = ":Cat rdfs:subClassOf :Dog . :Hen rdfs:subClassOf :Dog ."
    dropped, _ = repaired(source, APART + ":Hen owl:disjointWith :Dog .", same(Dog=0.9, Cat=0.5, Hen=0.5))
    assert set(dropped) == {("Dog", "Dog")}


@pytest.mark.parametrize(
    "axioms",
    [
        ":Cat owl:equivalentClass :Dog .",
        ":Cat rdfs:subClassOf :A . :A rdfs:subClassOf :B . :B rdfs:subClassOf :A , :Dog .",
        ":p rdfs:domain :Dog ." + under("Cat", "p", "someValuesFrom", "owl:Thing"),
        ":p rdfs:subPropertyOf :q . :q rdfs:domain :Dog ." + under("Cat", "p", "minCardinality", 1),
        ":p owl:inverseOf :q . :q rdfs:range :Dog ." + under("Cat", "p", "cardinality", 2),
        ":p rdfs:range :Dog ." + under("Home", "p", "someValuesFrom", ":Cat"),
        ":p a owl:SymmetricProperty ; rdfs:domain :Cat ; rdfs:range :Dog .",
        ":Cat rdfs:subClassOf [ owl:unionOf (:A :B) ] . :A rdfs:subClassOf :Dog . :B rdfs:subClassOf :Dog .",
        ":rex a :Cat , :Dog .",
    ],
)
def test_a_conflict_is_found_through(repaired, axioms):
    assert set(repaired(axioms, APART, same(Cat=0.6, Dog=0.9))[0]) == {("Cat", "Cat")}


@pytest.mark.parametrize(
    "axioms",
    [
        ":Cat rdfs:subClassOf [ owl:unionOf (:Dog :Hen) ] .",
        ":p rdfs:domain [ owl:unionOf (:Cat :Dog) ] .",
        ":p rdfs:domain :Dog ." + under("Cat", "p", "minCardinality", 0),
        ":p rdfs:domain :Dog ." + under("Cat", "p", "allValuesFrom", ":Dog"),
        ":p schema:domainIncludes :Cat , :Dog .",
        ":Cat skos:broader :Dog . :Cat a owl:Class . :Dog a owl:Class .",
        ":Cat a owl:Class , :Dog .",
    ],
)
def test_nothing_is_dropped_for(repaired, axioms):
    assert repaired(axioms, APART, same(Cat=0.6, Dog=0.9)) == ({}, ())


@pytest.mark.parametrize(("kind", "end"), [("Object", "range"), ("Datatype", "domain")])
def test_matched_properties_share_their_ends(repaired, kind, end):
    source = f":p a owl:ObjectProperty ; rdfs:{end} :Cat ."
    target = f"{APART} :p a owl:{kind}Property ; rdfs:{end} :Dog ."
    assert set(repaired(source, target, same(Cat=0.9, p=0.6))[0]) == {("p", "p")}


def test_a_known_pair_stays_however_weak(repaired):
    dropped, _ = repaired(":Cat rdfs:subClassOf :Dog .", APART, same(Cat=0.1, Dog=0.9), [("Cat", "Cat")])
    assert set(dropped) == {("Dog", "Dog")}


def test_a_conflict_among_known_pairs_is_reported(repaired):
    pairs = same(Cat=1.0, Dog=1.0)
    dropped, (note,) = repaired(":Cat rdfs:subClassOf :Dog .", APART, pairs, list(pairs))
    assert not dropped
    assert 'never dropped, but with "Cat" = "Cat" and "Dog" = "Dog"' in note


def test_a_shared_iri_is_an_equivalence(repaired):
    dropped, _ = repaired(
        ":Cat rdfs:subClassOf both:Dog .", ":Cat owl:disjointWith both:Dog .", same(Cat=1.0)
    )
    assert set(dropped) == {("Cat", "Cat")}


def test_a_class_that_was_unsatisfiable_alone_costs_no_pair(repaired):
    source = f"{APART} :Chimera rdfs:subClassOf :Cat , :Dog ."
    assert repaired(source, APART, same(Cat=0.6, Dog=0.9)) == ({}, ())


def test_of_equally_sure_pairs_the_one_with_unlike_labels_goes(repaired):
    for odd in ("Ant", "Zebra"):
        dropped, _ = repaired(
            f":{odd} rdfs:subClassOf :Dog .", APART, {(odd, "Cat"): 1.0, ("Dog", "Dog"): 1.0}
        )
        assert set(dropped) == {(odd, "Cat")}


def test_a_class_below_very_many_disjoint_ones_is_still_checked(repaired):
    chain = "".join(f":C{n} rdfs:subClassOf :C{n + 1} ; owl:disjointWith :D{n} ." for n in range(200))
    dropped, _ = repaired(chain, ":C0 rdfs:subClassOf :D199 .", same(C0=0.9, D199=0.5))
    assert set(dropped) == {("D199", "D199")}


def all_disjoint(*names):
    return f"[] a owl:AllDisjointClasses ; owl:members ({' '.join(f':{name}' for name in names)}) ."


CROWD = all_disjoint("Cat", "Dog", "Hen", *(f"C{n}" for n in range(100)))


def test_a_conflict_within_a_large_set_of_disjoint_classes_names_its_two_members(repaired):
    dropped, _ = repaired(":Cat rdfs:subClassOf :Dog .", CROWD, same(Cat=0.6, Dog=0.9))
    assert dropped["Cat", "Cat"].endswith('declares "Cat" and "Dog" disjoint')


@pytest.mark.parametrize(("other", "conflict"), [("Dog", True), ("Hen", False)])
def test_a_union_within_a_large_set_excludes_the_other_members(repaired, other, conflict):
    target = CROWD + ":Pet rdfs:subClassOf :Kept . :Kept rdfs:subClassOf [ owl:unionOf (:Cat :Hen) ] ."
    dropped, _ = repaired(f":Pet rdfs:subClassOf :{other} .", target, same(Pet=0.6, **{other: 0.9}))
    assert bool(dropped) == conflict


@pytest.mark.parametrize("seed", range(8))
def test_the_budgets_for_sets_and_marks_change_no_result(repaired, monkeypatch, seed):
    rng, names = random.Random(seed), [f"C{n}" for n in range(24)]
    source, target = (
        "".join(f":C{n} rdfs:subClassOf :C{rng.randrange(n)} ." for n in range(1, 24))
        + "".join(all_disjoint(*rng.sample(names[6:], size)) for size in (2, 2, 3, 4))
        for _ in range(2)
    )
    pairs = {(name, name): rng.random() for name in names}
    usual, _ = repaired(source, target, pairs)
    monkeypatch.setattr(axioms, "MOST_PAIRED", 2)
    monkeypatch.setattr(screen, "MOST_MARKS", 1)
    assert set(repaired(source, target, pairs)[0]) == set(usual) != set()


def test_a_deep_hierarchy_with_a_disjointness_at_each_step_needs_no_proofs(repaired, monkeypatch):
    monkeypatch.setattr(diagnosis, "MOST_UNSCREENED", 0)
    monkeypatch.setattr(prover.Prover, "refute", lambda *_: pytest.fail("Each proof walks the whole chain."))
    step = ":C{1} rdfs:subClassOf :C{0} ; owl:disjointWith :D{1} . :D{1} rdfs:subClassOf :C{0} ."
    chain = "".join(step.format(n, n + 1) for n in range(300))
    pairs = same(**{f"{letter}{n}": 0.9 for letter in "CD" for n in range(1, 301)})
    assert repaired(chain, chain, pairs) == ({}, ())


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.sets(st.frozensets(st.integers(0, 7), min_size=1, max_size=3), max_size=10),
    st.lists(st.integers(1, 100), min_size=8, max_size=8),
)
def test_no_cover_is_lighter_than_the_chosen_one(conflicts, weights):
    subsets = (set(some) for size in range(9) for some in itertools.combinations(range(8), size))
    covers = [subset for subset in subsets if all(subset & conflict for conflict in conflicts)]
    chosen = lightest_cover(conflicts, dict(enumerate(weights)))
    assert chosen in covers
    assert sum(weights[n] for n in chosen) == min(sum(weights[n] for n in cover) for cover in covers)


def random_ontology(rng, classes, properties):
    """Each property is needed by a class, so that the reasoner sees when one is left empty."""
    lines = [f":{name} a owl:Class ." for name in classes]
    for name in properties:
        lines += [f":{name} a owl:ObjectProperty . :Has{name} a owl:Class ."]
        lines += [under(f"Has{name}", name, "someValuesFrom", "owl:Thing")]
    for _ in range(7):
        (a, b), (p, q) = sorted(rng.sample(classes, 2)), rng.sample(properties, 2)
        lines += rng.choices(
            [
                f":{b} rdfs:subClassOf :{a} .",
                f":{a} owl:disjointWith :{b} .",
                f":{p} rdfs:{rng.choice(['domain', 'range'])} :{a} .",
                f":{p} {rng.choice(['rdfs:subPropertyOf', 'owl:inverseOf'])} :{q} .",
                under(a, p, "someValuesFrom", f":{b}"),
            ],
            weights=[4, 2, 3, 1, 1],
        )
    return "\n".join(lines)


@pytest.mark.skipif(not shutil.which("java"), reason="HermiT needs Java")
def test_hermit_finds_the_result_coherent_and_every_drop_needed(repaired, tmp_path):
    rng, source, target, pairs = random.Random(0), "", "", {}
    worlds = [([f"W{n}x{c}" for c in "ABCDEFG"], [f"W{n}x{p}" for p in "pqr"]) for n in range(60)]
    for world in worlds:
        source, target = source + random_ontology(rng, *world), target + random_ontology(rng, *world)
        for names in world:
            pairs |= {
                pair: rng.random() for pair in zip(names[1:], rng.sample(names, len(names)), strict=False)
            }
    dropped, _ = repaired(source, target, pairs)
    triples = hermit.load(tmp_path / "s.ttl") + hermit.load(tmp_path / "t.ttl")

    def broken(kept):
        return hermit.unsatisfiable(triples, [(S + s, T + t) for s, t in kept])

    def world_of(name):
        return name[name.index("W") :].partition("x")[0]

    alone, kept = broken([]), [pair for pair in pairs if pair not in dropped]
    assert broken(kept) == alone
    # The worlds share nothing, so one pair of each can be put back in a single run.
    put_back = {world_of(pair[0]): pair for pair in dropped}
    assert len(put_back) > 20
    assert {world_of(iri) for iri in broken([*kept, *put_back.values()]) - alone} == set(put_back)
