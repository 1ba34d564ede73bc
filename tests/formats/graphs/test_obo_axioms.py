"""A merge reads the axioms of OBO files that matching leaves out."""

import json
from pathlib import Path

import pyhornedowl

import graphkin
from graphkin.formats.graphs.writing import graph_bytes
from graphkin.formats.vocabulary import OBO
from graphkin.formats.whole import statements

FLAT = r"""
ontology: k
remark: For "tests"
owl-axioms: Ontology(\nDisjointClasses(<http://purl.obolibrary.org/obo/K_8> <http://purl.obolibrary.org/obo/K_9>)\n)

[Term]
id: K:1
name: anvil
def: "A \"block\"." [BOOK:1, BOOK:2 "Second, revised"]
synonym: "stithy" NARROW []
subset: forge
created_by: smith
intersection_of: K:2 ! tool
intersection_of: R:1 K:3
relationship: R:1 K:4 {cardinality="2"}
relationship: R:1 K:5 {gci_relation="R:2", gci_filler="K:6"}

[Term]
id: K:7
union_of: K:1
union_of: K:2
is_obsolete: true

[Typedef]
id: R:1
is_reflexive: true
transitive_over: R:2

[Typedef]
id: R:2
holds_over_chain: R:1 R:1
"""
DEFINITION = "EquivalentClasses(K_1 ObjectIntersectionOf(K_2 ObjectSomeValuesFrom(R_1 K_3)))"
CHAIN = "SubObjectPropertyOf(ObjectPropertyChain(R_1 R_1) R_2)"


def functional(path, text):
    """The file's axioms as an OWL library reads them, with short names."""
    path.write_text(text, encoding="utf-8")
    xml = graph_bytes(statements(path, graphkin.read(path), "source", None), Path("whole.owl")).decode()
    axioms = pyhornedowl.open_ontology_from_string(xml, "rdf").save_to_string("ofn")
    for noise in ("http://www.geneontology.org/formats/oboInOwl#", OBO, "obo:", "oboInOwl:", "<", ">"):
        axioms = axioms.replace(noise, "")
    return axioms


def test_a_flat_file_gives_every_axiom(tmp_path):
    axioms = functional(tmp_path / "k.obo", FLAT + "".join(f"\n[Term]\nid: K:{n}\n" for n in "2345689"))
    for expected in (
        DEFINITION,
        CHAIN,
        "SubObjectPropertyOf(ObjectPropertyChain(R_1 R_2) R_1)",
        "ReflexiveObjectProperty(R_1)",
        "SubClassOf(K_1 ObjectExactCardinality(2 R_1 K_4))",
        "SubClassOf(ObjectIntersectionOf(K_1 ObjectSomeValuesFrom(R_2 K_6)) ObjectSomeValuesFrom(R_1 K_5))",
        "EquivalentClasses(K_7 ObjectUnionOf(K_1 K_2))",
        "DisjointClasses(K_8 K_9)",
        'Annotation(hasDbXref "BOOK:2")',
        'AnnotationAssertion(hasNarrowSynonym K_1 "stithy"',
        "inSubset K_1 k#forge",
        'created_by K_1 "smith"',
    ):
        assert expected in axioms


def test_obo_graphs_give_definitions_and_chains(tmp_path):
    nodes = [{"id": f"{OBO}K_{n}", "type": "CLASS"} for n in "123"]
    nodes += [{"id": f"{OBO}R_{n}", "type": "PROPERTY", "propertyType": "OBJECT"} for n in "12"]
    part = {"propertyId": f"{OBO}R_1", "fillerId": f"{OBO}K_3"}
    graph = {
        "id": f"{OBO}k.owl",
        "nodes": nodes,
        "logicalDefinitionAxioms": [
            {"definedClassId": f"{OBO}K_1", "genusIds": [f"{OBO}K_2"], "restrictions": [part]}
        ],
        "propertyChainAxioms": [{"predicateId": f"{OBO}R_2", "chainPredicateIds": [f"{OBO}R_1"] * 2}],
    }
    axioms = functional(tmp_path / "k.json", json.dumps({"graphs": [graph]}))
    assert DEFINITION in axioms and CHAIN in axioms
