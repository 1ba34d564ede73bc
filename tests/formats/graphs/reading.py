"""Graphs as plain sets, with IRIs cut down to their ends."""

import re

from graphkin.formats import vocabulary as v

PREFIXES = {
    **{
        "": "http://example.org/zoo#",
        "rdf": v.RDF,
        "rdfs": v.RDFS,
        "owl": v.OWL,
        "xsd": v.XSD,
        "skos": v.SKOS,
    },
    **{"xl": v.SKOSXL, "oio": v.OBO_IN_OWL, "obo": v.OBO, "dc": v.DCTERMS, "foaf": v.FOAF},
    "schema": "https://schema.org/",
}
HEADER = "".join(f"@prefix {name}: <{iri}> .\n" for name, iri in PREFIXES.items())


def short(graph):
    return [re.split("[/#]", iri)[-1] for iri in graph.entities["iri"]]


def matchable(graph):
    """The detail, or else the kind, of each matchable entity."""
    rows = zip(short(graph), graph.entities.rows(), strict=True)
    return {name: detail or kind for name, (_, _, kind, detail, is_matchable) in rows if is_matchable}


def names(graph, local=False):
    at = short(graph)
    return {
        (at[entity], text, role) for entity, text, _, role in graph.names.rows() if (role == "local") == local
    }


def values(graph):
    at = short(graph)
    return {
        (at[entity], at[property], text, role) for entity, property, text, _, _, role in graph.values.rows()
    }


def links(graph, *roles):
    """Each link as a sentence, and the members of a group as one."""
    at, sentences = short(graph), {}
    frame = graph.linked(*roles) if roles else graph.links
    for row, (subject, property, target, role, quantifier, number, group) in enumerate(frame.rows()):
        verb = at[property] if role in ("fact", "restriction") else role
        start = " ".join(str(word) for word in (at[subject], verb, quantifier, number) if word is not None)
        sentences.setdefault((start, -1 - row if group is None else group), []).append(at[target])
    return {f"{start} {'|'.join(sorted(members))}" for (start, _), members in sentences.items()}


def content(graph):
    return [frame.rows() for frame in (graph.entities, graph.names, graph.values, graph.links)]
