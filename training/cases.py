"""Small, hard tasks of the kinds that people try first. They are model-written and model-labelled.

Each is a table in a file of `written/`. Its `source` and `target` name the columns, and each line of its
`rows` is one thing: its cells in the source, `==`, and its cells in the target. Either side may be empty.
An input with the column `class` or `property` is an ontology, and may have those of `PREDICATES`.
"""

import tomllib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl
from numpy.random import Generator
from pyoxigraph import Literal, NamedNode, RdfFormat, Triple, serialize

from graphkin import Graph, read
from graphkin.alignment import PAIR
from training.examples import Example

FILES = {f"written {path.stem}": path for path in sorted(Path(__file__).with_name("written").glob("*.toml"))}

TYPE = NamedNode("http://www.w3.org/1999/02/22-rdf-syntax-ns#type")
OWL, RDFS = "http://www.w3.org/2002/07/owl#", "http://www.w3.org/2000/01/rdf-schema#"
KINDS = {"class": OWL + "Class", "property": OWL + "ObjectProperty"}
PREDICATES = {
    "synonyms": "http://www.geneontology.org/formats/oboInOwl#hasExactSynonym",
    "related": "http://www.geneontology.org/formats/oboInOwl#hasRelatedSynonym",
    "definition": RDFS + "comment",
    "parent": RDFS + "subClassOf",
    "domain": RDFS + "domain",
    "range": RDFS + "range",
}
# These give the label of a class.
LINKS = ("parent", "domain", "range")


def read_cases(rng: Generator, track: str) -> Iterator[Example]:
    for name, case in tomllib.loads(FILES[track].read_text(encoding="utf-8")).items():
        lines = [[side.strip() for side in line.split("==")] for line in case["rows"].strip().splitlines()]
        graphs, ids = [], []
        for side, written in zip(PAIR, zip(*lines, strict=True), strict=True):
            rows = rng.permutation(sorted(set(written) - {""})).tolist()
            graph, own = _input(rng, side, _cells(case[side]), list(map(_cells, rows)))
            graphs.append(graph)
            ids.append([dict(zip(rows, own, strict=True)).get(row, "") for row in written])
        reference = pl.DataFrame(dict(zip(PAIR, ids, strict=True))).with_columns(relation=pl.lit("="))
        of_properties = not graphs[0].local_ids and case["source"].startswith("property")
        pools = frozenset(["property"] if of_properties else ["class", "instance"])
        yield Example(track, name, *graphs, reference, pools, partial=True, variant="written")


def _input(
    rng: Generator, side: str, columns: Sequence[str], rows: Sequence[Sequence[str]]
) -> tuple[Graph, list[str]]:
    """The input, and the id of each row."""
    ids = [f"{side[0]}{number}" for number in rng.choice(10**6, len(rows), replace=False) + 10**6]
    records = [dict(zip(columns, row, strict=True)) for row in rows]
    if columns[0] not in KINDS or not PREDICATES.keys() >= set(columns[1:]):
        return read(pl.DataFrame(records).insert_column(0, pl.Series("id", ids)), id_column="id"), ids
    base = f"https://example.org/{side}/"
    ids = [base + each for each in ids]
    with TemporaryDirectory() as folder:
        path = Path(folder, f"{side}.nt")
        serialize(_triples(base, columns[0], dict(zip(ids, records, strict=True))), path, RdfFormat.N_TRIPLES)
        return read(path), ids


def _triples(base: str, kind: str, records: Mapping[str, Mapping[str, str]]) -> list[Triple]:
    nodes = {(kind, record[kind]): NamedNode(iri) for iri, record in records.items()}
    declared = [(NamedNode(iri), kind, record[kind]) for iri, record in records.items()]
    triples = []
    for iri, record in records.items():
        for column in sorted(record.keys() - {kind}):
            for text in filter(None, map(str.strip, record[column].split(";"))):
                if column in LINKS and ("class", text) not in nodes:
                    nodes["class", text] = NamedNode(f"{base}n{len(nodes)}")
                    declared.append((nodes["class", text], "class", text))
                value = nodes["class", text] if column in LINKS else Literal(text)
                triples.append(Triple(NamedNode(iri), NamedNode(PREDICATES[column]), value))
    for node, its_kind, label in declared:
        triples.append(Triple(node, TYPE, NamedNode(KINDS[its_kind])))
        triples.append(Triple(node, NamedNode(RDFS + "label"), Literal(label)))
    return triples


def _cells(row: str) -> list[str]:
    return [cell.strip() for cell in row.split("|")]
