"""What accepted pairs say about the pairs around them, before any score is given."""

import polars as pl
import pytest

from graphkin.api.matching import prepare
from graphkin.blocking.search import propose
from graphkin.compare.analogy import analogy
from graphkin.compare.context import Context
from graphkin.compare.measure import measure
from tests.matching import classes, term, turtle

PORT = ":Ship a owl:Class . :Port a owl:Class . :Ketch rdfs:subClassOf :Ship .\n"


@pytest.fixture
def around(tmp_path):
    """The signals of the pair :x and :x, once the terms of these names are accepted as partners."""

    def around(source, target, accepted):
        task = prepare(turtle(tmp_path, "s", source), turtle(tmp_path, "t", target), model="none")

        def pairs(names):
            iris = ([f"http://{side}.example/{name}" for name in names] for side in "st")
            ours, theirs = (
                index.graph.ids(pl.Series(each)) for index, each in zip(task.indexes, iris, strict=True)
            )
            return pl.DataFrame({"source": ours, "target": theirs}).with_columns(
                confidence=pl.lit(1, pl.Float32)
            )

        candidates = measure(task, propose(task)).with_columns(odds=0.0, confidence=pl.lit(0, pl.Float32))
        found = Context(task, pairs(accepted)).measure(candidates)
        return found.join(pairs(["x"]), on=["source", "target"], how="semi").row(0, named=True)

    return around


def test_a_parent_does_not_vouch_for_a_child_of_its_own_name(around):
    def support(ours, theirs):
        source = term("top", ours) + term("x", "Growing of rice", "rdfs:subClassOf :top")
        target = term("top", theirs) + term("x", "Growing of maize", "rdfs:subClassOf :top")
        return around(source, target, ["top"])["support"] or 0

    assert support("Growing of rice", "Growing of maize") == 0
    assert support("Farming", "Agriculture") > 0


def test_only_a_domain_with_another_partner_speaks_against_a_property(around):
    def ends(domain):
        stated = ':x a owl:DatatypeProperty ; rdfs:label "draught" ; rdfs:domain :{} .'
        found = around(PORT + stated.format("Ship"), PORT + stated.format(domain), ["Ship", "Port", "Ketch"])
        return found["signature"] or 0, found["mismatch"] or 0

    same, narrower, unmatched, other = map(ends, ["Ship", "Ketch", "Thingamy", "Port"])
    assert same[0] > narrower[0] > unmatched[0] == other[0] == 0
    assert (same[1], narrower[1], unmatched[1], other[1]) == (0, 0, 0, 1)


def test_a_property_fits_a_namesake_that_is_as_specific_better(around):
    stated = PORT + ':x a owl:DatatypeProperty ; rdfs:label "code" ; rdfs:domain :Ship .'
    general = stated + ":y a owl:DatatypeProperty ; rdfs:subPropertyOf :x ."
    assert around(stated, stated, ["Ship"])["signature"] > around(stated, general, ["Ship"])["signature"]


def test_a_property_conflicts_with_its_passive(around):
    def conflict(label):
        stated = PORT + ':x a owl:ObjectProperty ; rdfs:label "{}" .'
        return around(stated.format("owned by"), stated.format(label), ["Ship"])["conflict"]

    assert conflict("owns") > 0.5
    assert conflict("owners") == 0


def test_a_swap_of_several_words_is_trusted_where_it_recurs(tmp_path):
    def trust(*parts):
        source, target = (
            turtle(tmp_path, side, classes(*(f"{part} {words}" for part in parts)))
            for side, words in (("s", "plating"), ("t", "steel skin"))
        )
        task = prepare(source, target, model="none")
        candidates = measure(task, propose(task)).with_columns(odds="words")
        return analogy(task, candidates).max()

    assert trust("aft hull") == 0
    assert trust("aft hull", "fore deck", "main funnel", "spare rudder") > 0.5
