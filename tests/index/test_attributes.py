from graphkin.formats import read
from graphkin.index.attributes import attribute_values


def attributes(folder, turtle: str) -> set[tuple[str, str, str]]:
    path = folder / "shops.ttl"
    prefixes = "@prefix : <https://example.org/> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> ."
    path.write_text(prefixes + turtle)
    graph = read(path)
    rows = attribute_values(graph).select("entity", "property", "text").rows()
    return {(graph.titles[entity], graph.titles[property_], text) for entity, property_, text in rows}


def test_the_values_of_a_blank_node_are_those_of_its_holder(tmp_path):
    found = attributes(tmp_path, ':mill a :Shop ; :site [ :street "7 Mill Lane" ; :geo [ :lat "51.5" ] ] .')
    assert found == {("mill", "street", "7 Mill Lane"), ("mill", "lat", "51.5")}


def test_links_are_values_where_most_individuals_have_them_or_they_are_addresses(tmp_path):
    found = attributes(
        tmp_path,
        """:mill a :Shop ; :town :t1 ; :rival :fox .
        :fox a :Shop ; :town :t1 ; :mbox <mailto:fox@example.org> .
        :oak a :Shop ; :town :t1 . :t1 rdfs:label "Leeds" .""",
    )
    towns = {(shop, "town", "Leeds") for shop in ("mill", "fox", "oak")}
    assert found == towns | {("fox", "mbox", "mailto:fox@example.org")}
