from collections import defaultdict

import numpy as np
import polars as pl
from hypothesis import given, settings
from hypothesis import strategies as st

from graphkin.index.edges import ANY, Fans

SIZE = 5
IDS = st.integers(0, SIZE - 1)
EDGES = st.dictionaries(
    st.tuples(IDS, IDS, st.integers(1, 3)), st.tuples(st.sampled_from([0.5, 1.0]), st.booleans())
)
SCHEMA = dict.fromkeys(["node", "neighbour", "relation"], pl.UInt32) | {"weight": pl.Float32, "mirror": bool}


@settings(max_examples=50, deadline=None, derandomize=True)
@given(EDGES, st.booleans())
def test_a_fan_holds_each_node_that_reaches_its_neighbour_at_its_greatest_weight(edges, mirrors):
    expected = defaultdict(float)
    for (node, neighbour, relation), (weight, mirror) in edges.items():
        for via in (relation, ANY) if mirrors or not mirror else ():
            expected[neighbour, via, node] = max(expected[neighbour, via, node], weight)
    fans = Fans(pl.DataFrame([(*ends, *rest) for ends, rest in edges.items()], SCHEMA, orient="row"), SIZE)
    found = fans.nodes.toarray()[fans.at(np.arange(SIZE), np.full(SIZE, mirrors)).toarray()]
    assert {place: weight for place, weight in np.ndenumerate(found) if weight} == expected
