import pytest

PREFIXES = """@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix common: <http://example.org/common#> .
"""


@pytest.fixture
def ontology(tmp_path):
    """Writes NAME.ttl, with a class for each word and any further Turtle."""

    def write(name, classes, more=""):
        declared = "".join(f"{'' if ':' in word else ':'}{word} a owl:Class .\n" for word in classes.split())
        path = tmp_path / f"{name}.ttl"
        path.write_text(f"{PREFIXES}@prefix : <http://example.org/{name}#> .\n{declared}{more}")
        return path

    return write


@pytest.fixture
def pairs():
    """The rows of an alignment as "a#Flute b#Flute"."""
    return lambda alignment: {
        f"{source} {target}".replace("http://example.org/", "")
        for source, target in alignment.frame.select("source", "target").rows()
    }
