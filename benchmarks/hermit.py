"""Asks the HermiT reasoner, as shipped in owlready2, which classes an alignment leaves unsatisfiable."""

import gzip
import os
import re
import tempfile
from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path

import pyoxigraph as ox

from benchmarks.harness import run_process
from graphkin.formats.vocabulary import OWL, RDFS, TYPE

Triples = list[ox.Triple]


def load(path: Path) -> Triples:
    """The triples of an RDF file, without the imports that the reasoner would fetch."""
    text = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    syntax = ox.RdfFormat.TURTLE if ".ttl" in path.suffixes else ox.RdfFormat.RDF_XML
    quads = ox.parse(text, syntax, base_iri=path.as_uri(), lenient=True, rename_blank_nodes=True)
    return [quad.triple for quad in quads if quad.predicate.value != OWL + "imports"]


def unsatisfiable(triples: Triples, pairs: Iterable[tuple[str, str]] = ()) -> set[str]:
    """The IRIs of the unsatisfiable classes, once each pair is declared equivalent."""
    home = Path(find_spec("owlready2").origin).with_name("hermit")  # type: ignore[arg-type, union-attr]
    with tempfile.TemporaryDirectory() as folder:
        merged = Path(folder, "merged.nt")
        ox.serialize([*triples, *_equivalences(triples, pairs)], merged, ox.RdfFormat.N_TRIPLES)
        java = ["java", "-XX:TieredStopAtLevel=1", "-cp", f"{home}{os.pathsep}{home / 'HermiT.jar'}"]
        options = ["--unsatisfiable", "--no-prefixes", "--ignoreUnsupportedDatatypes"]
        _, output = run_process([*java, "org.semanticweb.HermiT.cli.CommandLine", *options, merged.as_uri()])
    if "Nothing" not in output:
        raise RuntimeError(f"HermiT gave no answer: {output}")
    return {iri for iri in re.findall(r"^\s+<?([^\s<>]+)>?$", output, re.MULTILINE) if "Nothing" not in iri}


def _equivalences(triples: Triples, pairs: Iterable[tuple[str, str]]) -> Triples:
    declared = {OWL + name: name for name in ("Class", "ObjectProperty", "DatatypeProperty")}
    kinds = {
        subject.value: declared[named.value]
        for subject, predicate, named in triples
        if predicate.value == TYPE and named.value in declared
    }
    anything = {"ObjectProperty": OWL + "Thing", "DatatypeProperty": RDFS + "Literal"}
    lines = [f"@prefix owl: <{OWL}> ."]
    for pair in pairs:
        one, other = (kinds.get(iri) for iri in pair)
        if one == other and one:
            lines.append(
                f"<{pair[0]}> owl:equivalent{'Class' if one == 'Class' else 'Property'} <{pair[1]}> ."
            )
        elif one in anything and other in anything:
            # OWL cannot equate an object with a datatype property, but it can equate their subjects.
            subjects = (
                f"[ a owl:Restriction ; owl:onProperty <{iri}> ; "
                f"owl:someValuesFrom <{anything[kinds[iri]]}> ]"
                for iri in pair
            )
            lines.append(" owl:equivalentClass ".join(subjects) + " .")
    return [quad.triple for quad in ox.parse("\n".join(lines), ox.RdfFormat.TURTLE)]
