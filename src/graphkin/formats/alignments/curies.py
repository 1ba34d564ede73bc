"""Shortens IRIs to CURIEs, and expands them back to the very same IRIs."""

import re
from collections.abc import Mapping

import polars as pl

from graphkin.formats.alignments.predicates import GRAPHKIN
from graphkin.formats.alignments.terms import SSSOM
from graphkin.formats.vocabulary import OBO, OWL, RDF, RDFS, SKOS, XSD

# SSSOM declares these itself, and forbids other meanings for them.
BUILT_IN = {
    "owl": OWL,
    "rdf": RDF,
    "rdfs": RDFS,
    "skos": SKOS,
    "xsd": XSD,
    "semapv": "https://w3id.org/semapv/vocab/",
    "sssom": SSSOM,
    "linkml": "https://w3id.org/linkml/",
}
# Prefixes that readers know. They only spell CURIEs in SSSOM, and play no part in matching.
USUAL = {
    "dbo": "http://dbpedia.org/ontology/",
    "dbp": "http://dbpedia.org/property/",
    "dbr": "http://dbpedia.org/resource/",
    "dcterms": "http://purl.org/dc/terms/",
    "EFO": "http://www.ebi.ac.uk/efo/EFO_",
    "foaf": "http://xmlns.com/foaf/0.1/",
    "obo": OBO,
    "oboInOwl": "http://www.geneontology.org/formats/oboInOwl#",
    "orcid": "https://orcid.org/",
    "Orphanet": "http://www.orpha.net/ORDO/Orphanet_",
    "ror": "https://ror.org/",
    "schema": "http://schema.org/",
    "wd": "http://www.wikidata.org/entity/",
    "graphkin": GRAPHKIN,
    "source": f"{GRAPHKIN}source:",
    "target": f"{GRAPHKIN}target:",
}
# sssom-py drops a row whose CURIE is no URI, so the last offending character goes into the namespace.
UP_TO_NO_URI = r"^(.*(?:[^!-~]|[\[\]]|%[0-9A-Fa-f]?(?:[^0-9A-Fa-f]|$)|#.*#))"
# Parts of an address that say nothing about whose it is.
FILLERS = {"http", "https", "www", "org", "com", "net", "owl", "rdf", "ttl", "ontology", "resource", "id"}


def compress(iris: pl.Series, declared: Mapping[str, str]) -> tuple[pl.DataFrame, dict[str, str]]:
    """The `curie` of each distinct `iri`, and the prefixes to declare. Those in `declared` are kept.

    >>> curies, prefixes = compress(pl.Series(["http://purl.obolibrary.org/obo/GO_01"]), {})
    >>> curies["curie"][0], prefixes
    ('GO:01', {'GO': 'http://purl.obolibrary.org/obo/GO_'})
    """
    # A CURIE that began with a sign would be a formula to a spreadsheet.
    prefixes = {prefix: iri for prefix, iri in declared.items() if re.match(r"\w", prefix)} | BUILT_IN
    coded = [
        namespace
        for namespace in (*USUAL.values(), *declared.values())
        if not namespace.endswith(("/", "#", GRAPHKIN))
    ]
    starts = "|".join(pl.escape_regex(namespace) for namespace in sorted(coded, key=len, reverse=True))
    patterns = [
        UP_TO_NO_URI,
        f"^({starts}).",
        f"^({pl.escape_regex(OBO)}[A-Za-z][A-Za-z0-9]*_)[^/#]+$",
        r"^(.*[#/]).",
        r"^(.*:).",
    ]
    frame = iris.unique().to_frame("iri")
    frame = frame.with_columns(namespace=pl.coalesce(pl.col("iri").str.extract(each) for each in patterns))
    names = {namespace: prefix for prefix, namespace in prefixes.items()}
    repeats: dict[str, int] = {}
    for namespace in frame["namespace"].unique().sort():
        if namespace not in names:
            prefix = stem = _prefix_for(namespace)
            while prefix in prefixes:
                repeats[stem] = repeats.get(stem, 1) + 1
                prefix = f"{stem}{repeats[stem]}"
            names[namespace], prefixes[prefix] = prefix, namespace
    local = pl.col("iri").str.strip_prefix(pl.col("namespace"))
    curies = frame.select("iri", curie=pl.col("namespace").replace(names) + ":" + local)
    return curies, {prefix: prefixes[prefix] for prefix in sorted(prefixes) if prefix not in BUILT_IN}


def _prefix_for(namespace: str) -> str:
    usual = [prefix for prefix, known in USUAL.items() if known == namespace]
    if usual:
        return usual[0]
    words: list[str] = re.findall(r"[A-Za-z][A-Za-z0-9]+", namespace)
    if namespace.startswith(OBO) and namespace.endswith("_"):
        return namespace.removeprefix(OBO).removesuffix("_") if "/" not in namespace[len(OBO) :] else "ns"
    return next((word.lower() for word in reversed(words) if word.lower() not in FILLERS), "ns")


def expand(curies: pl.Series, prefixes: Mapping[str, str]) -> pl.Series:
    """Expand the CURIEs whose prefix is declared, and leave the rest."""
    parts = curies.str.splitn(":", 2).struct.rename_fields(["prefix", "local"]).struct.unnest()
    namespace = pl.col("prefix").replace_strict(dict(prefixes), default=None, return_dtype=pl.String)
    return parts.select(pl.coalesce(namespace + pl.col("local"), curies)).to_series()
