"""Matches that names alone cannot decide."""

import random

import pytest

from tests.matching import ids, known, labels, paired, term

PORT = ":Ship a owl:Class . :Port a owl:Class . :Sailor a owl:Class .\n"


def attribute(name, label, domain):
    return f':{name} rdfs:label "{label}" ; rdfs:domain :{domain} ; rdfs:range xsd:string .'


def members(**groups):
    return "".join(
        f':{group}{place} a :{group} ; rdfs:label "{name}" .\n'
        for group, names in groups.items()
        for place, name in enumerate(names.split(", "))
    )


def test_parents_tell_homonyms_apart(match):
    def basses(first, second):
        tops = term("Fish", "Fish") + term("Instrument", "Instrument")
        return (
            tops
            + term("1", "Bass", f"rdfs:subClassOf :{first}")
            + term("2", "Bass", f"rdfs:subClassOf :{second}")
        )

    found = ids(match(basses("Fish", "Instrument"), basses("Instrument", "Fish")))
    assert found == paired("Fish=Fish Instrument=Instrument 1=2 2=1")


def test_classes_tell_homonymous_instances_apart(match):
    planets = members(Planet="Mercury", Element="Mercury")
    assert ids(match(planets, planets, kinds=["instance"])) == paired("Planet0=Planet0 Element0=Element0")


@pytest.mark.parametrize("ends", ["", "; rdfs:domain :Ship", "; rdfs:domain :Ship ; rdfs:range xsd:token"])
def test_a_property_matches_its_namesake_that_says_less_or_has_another_datatype(match, ends):
    source = PORT + attribute("1", "call sign", "Ship")
    target = PORT + f':2 a owl:DatatypeProperty ; rdfs:label "call sign" {ends} .'
    assert ids(match(source, target, kinds=["property"])) == paired("1=2")


def test_domains_tell_properties_of_one_name_apart(match):
    source = PORT + attribute("1", "name", "Ship") + attribute("2", "name", "Port")
    target = PORT + attribute("1", "name", "Port") + attribute("2", "name", "Ship")
    assert ids(match(source, target, kinds=["property"])) == paired("1=2 2=1")


def test_a_relation_does_not_match_its_inverse(match):
    source = PORT + ":owns a owl:ObjectProperty ; rdfs:domain :Sailor ; rdfs:range :Ship ."
    target = PORT + ":ownedBy a owl:ObjectProperty ; rdfs:domain :Ship ; rdfs:range :Sailor ."
    assert not ids(match(source, target, kinds=["property"]))


def test_classes_without_names_match_through_shared_instances(match):
    rivers, peaks = "Danube, Rhine, Loire, Tagus", "Eiger, Olympus, Etna, Triglav"
    found = match(members(Q1=rivers, Q2=peaks), members(Q1=peaks, Q2=rivers), kinds=["class"])
    assert ids(found) == paired("Q1=Q2 Q2=Q1")


def test_classes_rank_first_where_their_instances_are_only_alike(match):
    source = members(Q1="Lake Garda, Lake Como, Lake Geneva", Q2="Oslo Airport, Riga Airport, Graz Airport")
    target = members(Q1="Lima Airport, Doha Airport, Perth Airport", Q2="Lake Erie, Lake Huron, Lake Chad")
    assert ids(match(source, target, kinds=["class"], top=1)) == paired("Q1=Q2 Q2=Q1")


def test_entities_described_only_through_blank_nodes_match(match):
    places = [("12 Birch Street", "Tromso"), ("7 Mill Lane", "Gdansk"), ("45 Harbour Road", "Lagos")]
    ours = ':{} a :Bakery ; :address [ :street "{}" ; :town [ :called "{}" ] ] .'
    theirs = ':{} a :Bakery ; :at [ :road "{}" ; :city [ :title "{}" ] ] .'
    source = "".join(ours.format(n, *place) for n, place in enumerate(places))
    target = "".join(theirs.format((n + 1) % 3, *place) for n, place in enumerate(places))
    assert ids(match(source, target, kinds=["instance"])) == paired("0=1 1=2 2=0")


@pytest.fixture
def nameless():
    """One random graph under two numberings, and the right pairs."""
    rng = random.Random(1)
    links = sorted({(rng.randrange(120), rng.randrange(4), rng.randrange(120)) for _ in range(420)})
    twin = rng.sample(range(120), 120)
    source = "".join(f":{one} :{1000 + by} :{other} .\n" for one, by, other in links)
    target = "".join(f":{twin[one]} :{1003 - by} :{twin[other]} .\n" for one, by, other in links)
    return source, target, [(str(one), str(other)) for one, other in enumerate(twin)]


def test_graphs_without_names_grow_from_known_pairs(match, nameless):
    source, target, right = nameless
    found = ids(match(source, target, known=known(*map(" = ".join, right[:20])), kinds=["instance"]))
    assert found <= set(right)
    assert len(found) > 110


def test_without_known_pairs_the_numbers_of_entities_say_nothing(match, nameless):
    source, target, right = nameless
    assert ids(match(source, target, kinds=["instance"])) <= set(right)


def test_a_class_never_matches_a_property(match):
    assert not labels(match(":Anchor a owl:Class .", ":anchor a owl:ObjectProperty ."))


@pytest.mark.parametrize("length", [1, 2, 200])
def test_a_cyclic_hierarchy_is_matched(match, length):
    cycle = "".join(term(n, f"stage {n}", f"rdfs:subClassOf :{(n + 1) % length}") for n in range(length))
    assert ids(match(cycle, cycle)) == {(str(n), str(n)) for n in range(length)}


def test_a_node_with_many_links_matches_and_its_nameless_neighbours_stay_undecided(match):
    hub = ':0 rdfs:label "Central depot" .\n' + "".join(f":0 :holds :{n} .\n" for n in range(1, 20_000))
    assert ids(match(hub, hub, kinds=["instance"])) == paired("0=0")


def test_having_is_not_being_had(match):
    assert not ids(match(":hasParent a owl:ObjectProperty .", ":isParentOf a owl:ObjectProperty ."))


def test_a_domain_and_range_do_not_outweigh_names_that_differ(match):
    dated = PORT + ":{} rdfs:domain :Sailor ; rdfs:range xsd:date ."
    assert not ids(match(dated.format("dateOfBirth"), dated.format("dateOfDeath"), kinds=["property"]))


def test_entities_that_are_the_same_as_a_third_match(match):
    linked = ':1 rdfs:label "{}" ; owl:sameAs <http://atlas.example/Q1899> .'
    assert ids(match(linked.format("Kyiv"), linked.format("Capital of Ukraine"))) == paired("1=1")


@pytest.mark.parametrize(
    "link", [":{}", "[ a owl:Restriction ; owl:onProperty :partOf ; owl:someValuesFrom :{} ]"]
)
def test_distant_ancestors_tell_homonyms_apart(match, link):
    def below(top, *steps):
        chain = zip((*steps, "Bass" + steps[0]), (*steps, "Bass"), (top, *steps), strict=True)
        return term(top, top) + "".join(
            term(name, label, "rdfs:subClassOf " + link.format(above)) for name, label, above in chain
        )

    source = below("Lake", "Shoal", "Perch") + below("Orchestra", "Viol", "Fiddle")
    target = below("Lake", "Fauna", "Game") + below("Orchestra", "Section", "Desk")
    found = ids(match(source, target, kinds=["class"], model="none"))
    assert {pair for pair in found if "Bass" in pair[0]} == paired("BassShoal=BassFauna BassViol=BassSection")


def test_having_is_not_being_had_between_things_of_one_class(match):
    nested = PORT + ":{} a owl:ObjectProperty ; rdfs:domain :Ship ; rdfs:range :Ship ."
    assert not ids(match(nested.format("hasPart"), nested.format("isPartOf"), kinds=["property"]))
