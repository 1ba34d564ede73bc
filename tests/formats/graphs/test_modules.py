import gzip
import zipfile

import pytest

from graphkin.formats import read
from tests.formats.graphs.reading import HEADER, links, matchable, names, values


def module(name, *imports):
    imported = "".join(f"; owl:imports <{iri}>" for iri in imports)
    return f"{HEADER}<http://example.org/{name}> a owl:Ontology {imported} . :{name.title()} a owl:Class ."


def test_imports_are_found_by_name_by_content_and_by_catalog(write):
    write("birds.ttl.gz", gzip.compress(module("birds", "http://example.org/zoo").encode()))
    write("part2.owl", module("fish", "http://example.org/v2/frogs"))
    write("more/frog list.ttl", module("frogs"))
    write("other.ttl", module("other", "http://example.org/fish"))
    entry = '<uri name="http://example.org/v2/frogs" uri="more/frog%20list.ttl"/>'
    write(
        "catalog-v001.xml", f'<catalog xmlns="urn:oasis:names:tc:entity:xmlns:xml:catalog">{entry}</catalog>'
    )
    graph = read(write("zoo.ttl", module("zoo", "http://example.org/birds.owl", "http://example.org/fish")))
    assert set(matchable(graph)) == {"Zoo", "Birds", "Fish", "Frogs"}
    assert (graph.notes, graph.iri) == ((), "http://example.org/zoo")


def test_a_namesake_that_is_another_ontology_is_not_loaded_and_the_import_is_named(write):
    write("core.ttl", module("core"))
    graph = read(write("zoo.ttl", module("zoo", "http://elsewhere.invalid/core")))
    assert set(matchable(graph)) == {"Zoo"}
    assert "http://elsewhere.invalid/core" in graph.notes[0]


def test_an_import_cannot_reach_outside_the_folder_of_its_file(write):
    private = write("private.ttl", module("private"))
    write("upload/parts/near.ttl", module("near"))
    graph = read(write("upload/zoo.ttl", module("zoo", private.as_uri(), "../private.ttl", "parts/near.ttl")))
    assert set(matchable(graph)) == {"Zoo", "Near"}


MODULES = {
    "a.ttl": HEADER + ":x :home _:b . _:b :city 'Oslo' .",
    "deep/b.ttl": HEADER + ":y :home _:b . _:b :city 'Rome' .",
    "README.md": "# Zoo",
    "package.json": '{"name": "zoo"}',
    "__MACOSX/._a.ttl": "\0",
}


@pytest.mark.parametrize("packed", [False, True])
def test_a_folder_or_archive_is_one_input_whose_blank_nodes_stay_apart(write, tmp_path, packed):
    with zipfile.ZipFile(tmp_path / "zoo.zip", "w") as archive:
        for name, text in MODULES.items():
            archive.write(write(f"zoo/{name}", text), name)
    graph = read(tmp_path / ("zoo.zip" if packed else "zoo"))
    assert {(text, entity[:2]) for entity, _, text, _ in values(graph)} == {("Oslo", "_:"), ("Rome", "_:")}
    assert graph.links["object"].n_unique() == 2
    assert graph.notes == ("package.json is no ontology, and was skipped.",)


def test_a_broken_module_fails_the_folder(write, refusal):
    write("zoo/a.ttl", module("zoo"))
    assert "b.ttl: the file is cut off" in refusal(write("zoo/b.ttl", HEADER + ":a :b").parent)


def test_a_folder_without_modules_is_refused(write, refusal):
    assert "no ontology" in refusal(write("zoo/notes.txt", "hello").parent)


def test_one_side_of_an_openea_folder_is_read_with_its_attributes(write, refusal):
    write("pair/rel_triples_2", "x\ty\tz\n")
    write(
        "pair/attr_triples_1", 'Oslo\tsize\t"7"^^<http://example.org/int>\nOslo\tmotto\ta\tb\nOslo\tempty\n'
    )
    path = write("pair/rel_triples_1", "Oslo\tcapitalOf\tNorway\r\n")
    graph = read(path)
    assert links(graph) == {"Oslo capitalOf Norway"}
    assert values(graph) == {("Oslo", "size", "7", "attribute"), ("Oslo", "motto", "a\tb", "attribute")}
    assert not graph.local_ids
    assert "rel_triples_2" in refusal(path.parent)


def test_the_numbers_of_a_dbp15k_folder_give_way_to_iris(write):
    write(
        "ent_ids_1",
        "0\thttp://example.org/奥斯陆\n1\thttp://example.org/Norway\n2\thttp://example.org/Alone\n",
    )
    graph = read(write("triples_1", "0\t1\t1\n"))
    assert links(graph) == {"奥斯陆 urn:graphkin:graph1:relation:1 Norway"}
    assert {text for _, text, _ in names(graph, local=True)} == {"奥斯陆", "Norway", "Alone"}
    assert not graph.local_ids


def test_entities_that_are_only_numbers_have_local_ids_and_no_names(write):
    graph = read(write("triples_2", "0\t0\t1\n"))
    assert graph.local_ids
    assert graph.names.is_empty()


def test_a_short_benchmark_line_is_named(write, refusal):
    assert "line 2" in refusal(write("triples_1", "0\t0\t1\n0\t0"))
