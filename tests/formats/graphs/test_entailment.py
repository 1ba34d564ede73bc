"""Repair reasons on links, so a reasoner must agree with each of them."""

import random
import shutil

import owlready2
import pyoxigraph as ox
import pytest

from graphkin.formats import read
from tests.formats.graphs.reading import HEADER

CARDINALITY = {
    "min": "minQualifiedCardinality",
    "max": "maxQualifiedCardinality",
    "exactly": "qualifiedCardinality",
}
FILLER = {"some": "someValuesFrom", "only": "allValuesFrom"}


def restriction(on, quantifier, number, filler):
    if quantifier in FILLER:
        rest = f"owl:{FILLER[quantifier]} {filler}"
    else:
        rest = f'owl:{CARDINALITY[quantifier]} "{number}"^^xsd:nonNegativeInteger; owl:onClass {filler}'
    return f"[a owl:Restriction; owl:onProperty {on}; {rest}]"


def combined(operator, *operands):
    inside = operands[0] if operator == "complementOf" else f"({' '.join(operands)})"
    return f"[a owl:Class; owl:{operator} {inside}]"


def expression(rng, case, depth):
    if depth == 0 or rng.random() < 0.2:
        return f":{rng.choice('BCD')}{case}"
    parts = [expression(rng, case, depth - 1) for _ in range(2)]
    if rng.random() < 0.55:
        return combined(rng.choice(["unionOf", "intersectionOf", "intersectionOf", "complementOf"]), *parts)
    return restriction(f":p{case}", rng.choice([*FILLER, *CARDINALITY]), rng.randint(0, 2), parts[0])


def counterexamples(graph):
    """For each link or group, the class of the things that would violate it."""
    iri = [f"<{iri}>" for iri in graph.entities["iri"]]
    links = graph.links.with_row_index()
    links = links.with_columns(links["group"].fill_null(links["index"] + links.height))
    for (subject, on, role, quantifier, number, _), members in links.group_by(
        "subject", "property", "role", "quantifier", "cardinality", "group", maintain_order=True
    ):
        claim = combined("unionOf", "owl:Nothing", *(iri[member] for member in members["object"]))
        if role == "restriction":
            claim = restriction(iri[on], quantifier, number, claim)
        yield combined(
            "intersectionOf", iri[subject], claim if role == "disjoint" else combined("complementOf", claim)
        )


@pytest.mark.skipif(not shutil.which("java"), reason="HermiT needs Java")
def test_every_link_follows_from_the_axioms(write):
    rng, text = random.Random(0), HEADER + "<http://example.org/zoo> a owl:Ontology ."
    for case in range(60):
        text += f":p{case} a owl:ObjectProperty ." + "".join(
            f":{name}{case} a owl:Class ." for name in "ABCD"
        )
        axiom = rng.choice(["rdfs:subClassOf", "rdfs:subClassOf", "owl:equivalentClass", "owl:disjointWith"])
        text += f":A{case} {axiom} {expression(rng, case, 3)} .\n"
    violations = list(counterexamples(read(write("zoo.ttl", text))))
    text += "".join(f":V{n} a owl:Class; rdfs:subClassOf {bad} ." for n, bad in enumerate(violations))
    path = write(
        "checked.nt", ox.serialize(ox.parse(text, ox.RdfFormat.TURTLE), format=ox.RdfFormat.N_TRIPLES)
    )
    world = owlready2.World()
    with path.open("rb") as file:
        world.get_ontology("http://example.org/zoo").load(fileobj=file, format="ntriples")
    owlready2.sync_reasoner_hermit(world, debug=0)
    impossible = {unsatisfiable.name for unsatisfiable in world.inconsistent_classes()}
    assert len(violations) > 40
    assert impossible >= {f"V{n}" for n in range(len(violations))}
    assert "A0" not in impossible
