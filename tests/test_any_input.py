"""Any two small inputs give a well-formed alignment."""

import json

import polars as pl
from hypothesis import given
from hypothesis import strategies as st

from tests.matching import examples

AWKWARD = [
    "Anvil",
    "anvils",
    "left tongs",
    "C++",
    "the",
    "?!",
    "🎻",
    "北京",
    "0",
    "-1e999",
    "NaN",
    "31/02/2024",
]
TEXTS = st.sampled_from([*AWKWARD, "", " ", "a; b", "KX-4410", "&amp;", "1,5", "2024-03-14"]) | st.text(
    max_size=5
)
NODES = st.sampled_from([":1", ":2", ":Anvil", ":hasPart", "_:x", "_:y", "obo:SHARED_1"])
LINKS = [
    "a",
    "rdfs:subClassOf",
    "rdfs:domain",
    "rdfs:range",
    "owl:inverseOf",
    "owl:disjointWith",
    "skos:broader",
]
SORTS = ["owl:Class", "owl:ObjectProperty", "owl:DatatypeProperty", "skos:Concept", "owl:NamedIndividual"]
WORDINGS = ["rdfs:label", "skos:altLabel", "rdfs:comment", "oio:hasDbXref", ":weight"]
LITERALS = st.builds(
    lambda text, tag: json.dumps(text, ensure_ascii=False) + tag, TEXTS, st.sampled_from(["", "@en"])
)
TRIPLES = st.one_of(
    st.tuples(NODES, st.just("a"), st.sampled_from(SORTS)),
    st.tuples(NODES, st.sampled_from([*LINKS, "owl:sameAs", ":hasPart"]), NODES),
    st.tuples(NODES, st.sampled_from(WORDINGS), LITERALS),
)
GRAPHS = st.builds(
    lambda sort, triples: f":1 a {sort} .\n" + "".join(f"{' '.join(triple)} .\n" for triple in triples),
    st.sampled_from(SORTS),
    st.lists(TRIPLES, max_size=14),
)
OPTIONS = st.fixed_dictionaries(
    {"model": st.sampled_from(["auto", "none"])},
    optional={
        "cardinality": st.sampled_from(["1:1", "1:n", "n:1", "n:m"]),
        "threshold": st.sampled_from([0, 0.5, 1]),
        "top": st.just(2),
    },
)


@st.composite
def tables(draw):
    height = draw(st.integers(1, 5))
    headers = draw(st.lists(st.sampled_from(["name", "code", "date", "price"]), max_size=3, unique=True))
    cells = st.lists(st.none() | TEXTS, min_size=height, max_size=height)
    columns = {header: pl.Series(draw(cells), dtype=pl.String) for header in headers}
    return pl.DataFrame({"id": range(height), "note": "in stock", **columns})


@examples(30)
@given(source=GRAPHS | tables(), target=GRAPHS | tables(), options=OPTIONS)
def test_any_two_inputs_give_distinct_explained_pairs(match, source, target, options):
    frame = match(source, target, **options).frame
    assert frame.select("source", "target").is_unique().all()
    assert frame["confidence"].is_between(0, 1).all(ignore_nulls=False)
    assert (frame["evidence"] != "").all(ignore_nulls=False)
    if options.get("cardinality") == "1:1" and "top" not in options:
        assert frame["source"].is_unique().all() and frame["target"].is_unique().all()
