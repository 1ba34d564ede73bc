"""What each term is: its kind by declaration or by use, and whether it may be matched."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from graphkin.formats import vocabulary as v
from graphkin.formats.graphs import axioms
from graphkin.formats.graphs.releases import REPLACED_BY
from graphkin.formats.graphs.statements import Mask, Statements
from graphkin.formats.vocabulary import OWL, RDF, RDFS, SKOS, iris

NAME_PROPERTIES = tuple(iri for some in v.NAMES.values() for iri in some)
FACTUAL_PROPERTIES = tuple(iri for some in v.FACTUAL_NAMES.values() for iri in some)
TEXT_PROPERTIES = (*NAME_PROPERTIES, *v.DEFINITIONS, *v.XREFS)


@dataclass(frozen=True)
class Kinds:
    """One flag for each term."""

    classes: Mask
    concepts: Mask
    properties: Mask
    annotations: Mask
    """Properties that only describe records."""
    builtin: Mask
    headers: Mask
    """Ontologies, concept schemes and collections."""
    lists: Mask
    scaffolding: Mask
    """Nodes that are no entity: lists, carriers of texts, class expressions, annotated axioms and rules."""
    deprecated: Mask

    @property
    def instances(self) -> Mask:
        return ~(self.classes | self.properties | self.headers | self.scaffolding)


def classify(st: Statements, links: pl.DataFrame) -> Kinds:
    """Tell the terms apart. A declaration outweighs use, and a class outweighs anything else."""
    language = st.within(*v.BUILTIN)
    declared_class = st.members(st.below(st.terms(v.CLASS_TYPES), v.SUBCLASS)) & ~st.blank
    declared_property = st.members(st.below(st.terms(v.PROPERTY_TYPES), v.SUBCLASS)) & ~st.blank
    declared_concept = st.members(st.below(st.terms([SKOS + "Concept"]), v.SUBCLASS)) & ~st.blank
    declared = declared_class | declared_property | declared_concept

    headers = st.members(st.below(st.terms(v.HEADER_TYPES + v.COLLECTION_TYPES), v.SUBCLASS))
    headers |= st.objects(*iris(SKOS, "inScheme topConceptOf")) | st.subjects(SKOS + "hasTopConcept")
    headers &= ~declared

    used_class, used_property, used_concept = _uses(st, links)
    datatypes = st.typed(RDFS + "Datatype") | st.within(v.XSD)
    properties = ~declared_class & ~st.blank & (declared_property | used_property & ~declared_concept)
    concepts = (declared_concept | used_concept & ~used_class & ~declared_class) & ~properties & ~headers
    concepts &= ~st.blank
    classes = (declared_class | concepts | used_class | datatypes) & ~properties & ~headers & ~st.blank
    schema = classes | properties | headers

    lists = (
        st.mask(st.subject[st.item_rows]) | st.subjects(RDF + "rest") | st.terms([RDF + "nil"])
    ) & ~schema
    text_nodes = st.objects(*TEXT_PROPERTIES, *v.NOTES) & (st.subjects(*v.NODE_TEXTS) | st.blank)
    text_nodes &= ~st.members(~language)
    scaffolding = lists | text_nodes | st.members(st.terms(v.SCAFFOLD_TYPES) | st.within(v.SWRL))
    scaffolding |= st.subjects(OWL + "annotatedSource", v.SKOSXL + "literalForm")
    scaffolding |= st.blank & st.subjects(
        *axioms.CONSTRUCTORS, *iris(OWL, "inverseOf onDatatype"), v.SUBCLASS
    )
    scaffolding |= st.blank & st.typed(*v.CLASS_TYPES, OWL + "Restriction", RDFS + "Datatype")
    scaffolding |= st.blank & st.subjects(*(iri for iri in st.predicates if iri.startswith(v.XSD)))

    known = st.terms((*TEXT_PROPERTIES, *FACTUAL_PROPERTIES, *v.MAPPINGS, *axioms.PREDICATES, REPLACED_BY))
    defined_here = declared & st.subjects(v.LABEL)
    return Kinds(
        classes=classes,
        concepts=concepts,
        properties=properties,
        annotations=properties & _annotation_properties(st, declared_property, schema, schema | scaffolding),
        builtin=language | datatypes | (st.within(*v.BOOKKEEPING) | known) & ~defined_here,
        headers=headers,
        lists=lists,
        scaffolding=scaffolding & ~schema,
        deprecated=_deprecated(st, classes | properties) & ~language & ~scaffolding,
    )


def _uses(st: Statements, links: pl.DataFrame) -> tuple[Mask, Mask, Mask]:
    """Which terms are used as a class, as a property and as a concept."""

    def ends(*predicates: str) -> Mask:
        return st.subjects(*predicates) | st.objects(*predicates)

    property_links = [iri for some in axioms.PROPERTY_LINKS.values() for iri in some]
    properties = ends(*property_links) | st.subjects(*axioms.DOMAIN_RANGE) | st.objects(OWL + "onProperty")
    properties |= st.mask(list(st.predicates.values()))
    concepts = ends(*axioms.BROADER, *axioms.NARROWER, SKOS + "related") | st.objects(SKOS + "hasTopConcept")
    concepts |= st.subjects(SKOS + "topConceptOf")

    subject, predicate, target = (links[end].to_numpy() for end in ("subject", "property", "object"))
    about_classes = ~st.terms((*property_links, *axioms.BROADER, *axioms.NARROWER))[predicate]
    between_classes = about_classes & links["role"].is_in(["parent", "disjoint", "equivalent"]).to_numpy()
    to_class = about_classes & links["quantifier"].ne_missing("value").to_numpy()
    to_class &= predicate != st.id(v.MEMBERS)
    classes = st.mask(subject[between_classes], target[to_class])
    return (
        classes | st.subjects(v.SUBCLASS, OWL + "equivalentClass", *axioms.CONSTRUCTORS),
        properties,
        concepts,
    )


def _annotation_properties(st: Statements, declared: Mask, schema: Mask, records: Mask) -> Mask:
    """Those declared so, and undeclared ones that neither describe an instance nor join two terms."""
    stated = st.typed(*iris(OWL, "AnnotationProperty OntologyProperty"))
    stated &= ~st.typed(*iris(OWL, "ObjectProperty DatatypeProperty"))
    factual = st.mask(st.predicate[~records[st.subject] | schema[st.object]])
    factual |= st.subjects(*axioms.DOMAIN_RANGE) | st.objects(OWL + "onProperty")
    used = st.mask(list(st.predicates.values()))
    annotations: Mask = stated | used & ~declared & ~factual | st.terms(iris(RDFS, "seeAlso isDefinedBy"))
    return annotations


def _deprecated(st: Statements, terms: Mask) -> Mask:
    found = st.saying(r"(?i)^\s*(true|1)\s*$", OWL + "deprecated", v.OBO_IN_OWL + "is_obsolete")
    found |= st.typed(*iris(OWL, "DeprecatedClass DeprecatedProperty"))
    found |= st.saying("^(Retired|Obsolete)_Concept$", v.NCIT + "P310")
    found |= st.below(st.terms([v.OBO_IN_OWL + "ObsoleteClass"]), v.SUBCLASS)
    found |= terms & (
        st.saying("^(OBSOLETE[:.]? |obsolete_)", v.LABEL) | st.subjects(*v.schema("supersededBy"))
    )
    # Outside OBO, "obsolete equipment" may be a live term.
    return np.logical_or(found, st.saying("^obsolete ", v.LABEL) & st.within(v.OBO))
