"""Entities that give the id of their partner."""

import polars as pl
import pytest

from graphkin.api.matching import prepare
from graphkin.blocking.search import propose
from graphkin.compare.measure import measure
from tests.matching import term, turtle

OBO = "http://purl.obolibrary.org/obo/"
TARGET = "".join(
    f'<{OBO}EXT_000012{n}> a owl:Class ; rdfs:label "{label}" .\n'
    for n, label in enumerate(["anvil", "bellows", "crucible"])
)


@pytest.fixture
def cited(tmp_path):
    """How surely the source cites each target that it does."""

    def cited(source):
        source = turtle(tmp_path, "s", source) if isinstance(source, str) else source
        task = prepare(source, turtle(tmp_path, "t", TARGET), model="none")
        found = measure(task, propose(task)).drop_nulls("cited")
        return dict(zip(task.target.graph.labels.gather(found["target"]), found["cited"], strict=True))

    return cited


@pytest.mark.parametrize(
    "statement",
    [
        'oio:hasDbXref "EXT:0000121"',
        f"skos:exactMatch <{OBO}EXT_0000121>",
        f"skos:closeMatch <{OBO}EXT_0000121>",
        f"owl:sameAs <{OBO}EXT_0000121>",
    ],
)
def test_a_cross_reference_cites(cited, statement):
    assert cited(term("a", "air pump", statement)) == {"bellows": 1}


@pytest.mark.parametrize(
    "cell",
    [
        "EXT:0000121",
        "ext:0000121",
        "EXT_0000121",
        f"{OBO}EXT_0000121",
        "air pump (EXT:0000121)",
        "EXT:0000121 pump",
    ],
)
def test_a_pasted_id_cites(cited, cell):
    assert cited(pl.DataFrame({"id": ["r1", "r2", "r3"], "name": ["anvil", cell, "tongs"]})) == {"bellows": 1}


def test_whoever_cites_several_singles_out_none(cited):
    found = cited(term("a", "forge", 'oio:hasDbXref "EXT:0000120", "EXT:0000121"'))
    assert found.keys() == {"anvil", "bellows"}
    assert max(found.values()) < 1
