"""The Alignment format of OAEI, read as plain XML since real files are often not valid RDF."""

import io
from functools import lru_cache
from typing import Any
from urllib.parse import urljoin

import polars as pl

from graphkin.alignment import PAIR, Alignment
from graphkin.errors import GraphkinError
from graphkin.formats.alignments.predicates import GRAPHKIN, IS_PAIR, meaning, optional, to_state
from graphkin.formats.alignments.terms import (
    ANNOTATIONS,
    IRI,
    IRI_START,
    alignment_from_text,
    as_ids,
    document,
    input_iri,
    relation_of,
    side_iris,
)
from graphkin.formats.markup import element
from graphkin.formats.vocabulary import RDF, XSD

# Without the final "#" of the specification, as in most references and in what MELT writes.
NAMESPACE = "http://knowledgeweb.semanticweb.org/heterogeneity/alignment"
FLOAT = XSD + "float"
# Evaluation compares IRIs as text, so even a faulty one is written as its ontology has it.
ANY_IRI = IRI_START + r"[^\p{Cc}\x{FFFE}\x{FFFF}]*[^\s\p{Cc}\x{FFFE}\x{FFFF}]$"
NOTES = (*ANNOTATIONS, "predicate", "predicate_modifier")
COLUMNS = {"entity1": "source", "entity2": "target", "relation": "relation", "measure": "confidence"}


def write(alignment: Alignment) -> bytes:
    """The format has no way to say that an entity has no partner, so such rows are left out."""
    frame = _with_relations(alignment.frame.filter(IS_PAIR), alignment.predicate)
    equal = frame.filter(relation="=")
    arity = "".join("*" if equal[side].is_duplicated().any() else "?" for side in PAIR)
    notes = [element(f"      <gk:{name}>{{}}</gk:{name}>\n", pl.col(name)) for name in NOTES if name in frame]
    cell = pl.concat_str(
        element('  <map>\n    <Cell>\n      <entity1 rdf:resource="{}"/>\n', pl.col("source")),
        element('      <entity2 rdf:resource="{}"/>\n', pl.col("target")),
        element("      <relation>{}</relation>\n", pl.col("relation")),
        element(f'      <measure rdf:datatype="{FLOAT}">{{}}</measure>\n', pl.col("confidence")),
        *notes,
        pl.lit("    </Cell>\n  </map>\n"),
        ignore_nulls=True,
    )
    head = (
        '<?xml version="1.0" encoding="utf-8"?>\n'
        f'<rdf:RDF xmlns="{NAMESPACE}"\n         xmlns:rdf="{RDF}"\n         xmlns:gk="{GRAPHKIN}">\n'
        f"<Alignment>\n  <xml>yes</xml>\n  <level>0</level>\n  <type>{arity}</type>\n"
        f"{_ontology('onto1', 'source', alignment.source)}{_ontology('onto2', 'target', alignment.target)}"
    )
    frame = frame.with_columns(side_iris(frame, side, ANY_IRI) for side in PAIR)
    return document(head, frame, cell, "</Alignment>\n</rdf:RDF>\n")


def _with_relations(frame: pl.DataFrame, chosen: str | None) -> pl.DataFrame:
    """With the format's sign for each relation. Where it has none, the predicate stands in its place."""
    own, relation = optional(frame, "predicate"), pl.col("relation")
    predicate, negated = to_state(frame, chosen)
    fitting = pl.when(predicate == own).then(own)
    named = pl.when(relation == "?", ~negated).then(fitting)
    return frame.with_columns(
        relation=pl.coalesce(named, relation.replace("!=", "%")),
        predicate=pl.when(named.is_null()).then(fitting),
        predicate_modifier=pl.when(negated, relation == "?").then(pl.lit("Not")),
    )


def _ontology(tag: str, side: str, name: str | None) -> str:
    if not name:
        return ""
    template = f'  <{tag}><Ontology rdf:about="{{}}"/></{tag}>\n'
    return str(pl.select(element(template, pl.lit(input_iri(side, name)))).item())


def read(data: bytes, origin: str) -> Alignment:
    from lxml import etree

    rows, lines, inputs, is_alignment = [], [], {}, False
    tags = [f"{{*}}{name}" for name in ("Cell", "Alignment", "onto1", "onto2", "uri1", "uri2")]
    try:
        for _, node in etree.iterparse(io.BytesIO(data), tag=tags, resolve_entities="internal"):
            name = _name(node.tag)
            if name == "Cell":
                rows.append(_cell(node, origin))
                lines.append(node.sourceline)
                node.clear()
            elif name == "Alignment":
                is_alignment = True
            elif value := _reference(node) or (node.text or "").strip():
                inputs[PAIR[name.endswith("2")]] = as_ids(pl.Series([value]))[0]
    except etree.XMLSyntaxError as error:
        raise GraphkinError(
            f"{origin}: the XML is cut off or faulty: {error.msg}. Fetch the file again."
        ) from error
    if not is_alignment:
        raise GraphkinError(f"{origin}: this XML has no Alignment element. Is it an ontology or a web page?")
    used = set().union(*rows)
    names = [*COLUMNS.values(), *(name for name in NOTES if name in used)]
    frame = pl.DataFrame(rows, schema=dict.fromkeys(names, pl.String))
    # The format lets a tool invent relations, such as InstanceOf. Those are kept as they are.
    typed = pl.col("relation").fill_null("=")
    sign = pl.when(typed.str.contains(IRI)).then(meaning(typed)).otherwise(relation_of(typed)).fill_null("?")
    invented = pl.when(sign == "?", typed != "?", ~typed.str.ends_with(".Unknown")).then(typed)
    frame = frame.with_columns(relation=sign, predicate=pl.coalesce(optional(frame, "predicate"), invented))
    frame = frame.drop(name for name in NOTES if name in frame and not frame[name].count())
    return alignment_from_text(frame, lambda row: f"{origin}: the cell on line {lines[row]}", **inputs)


def _cell(cell: Any, origin: str) -> dict[str, str | None]:
    row = {}
    for child in cell.iterchildren("{*}*"):
        column = _column(child.tag)
        if column in PAIR:
            row[column] = _reference(child) or (child.text or "").strip()
            if not row[column] and len(child):
                raise GraphkinError(
                    f"{origin}: the cell on line {cell.sourceline} holds a complex (EDOAL) expression. "
                    "graphkin reads only pairs of named entities; remove such cells."
                )
        elif column in NOTES:
            row[column] = child.text
        elif column:
            row[column] = (child.text or "").strip() or None
    return row


@lru_cache
def _column(tag: str) -> str | None:
    name = _name(tag)
    return name if name in NOTES and tag.startswith(f"{{{GRAPHKIN}}}") else COLUMNS.get(name)


@lru_cache
def _name(tag: str) -> str:
    return tag.rpartition("}")[2]


def _reference(parent: Any) -> str | None:
    """The IRI that an element, or the node inside it, points at."""
    for node in (parent, *parent.iterchildren("{*}*")) if len(parent) else (parent,):
        for key, value in node.items():
            if _name(key) in ("resource", "about"):
                return str(value.strip() if ":" in value else urljoin(node.base or "", value))
    return None
