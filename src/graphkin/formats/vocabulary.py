"""The standard vocabularies, and what their terms mean to a matcher."""

RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
OWL = "http://www.w3.org/2002/07/owl#"
XSD = "http://www.w3.org/2001/XMLSchema#"
SKOS = "http://www.w3.org/2004/02/skos/core#"
SKOSXL = "http://www.w3.org/2008/05/skos-xl#"
SWRL = "http://www.w3.org/2003/11/swrl"
OBO = "http://purl.obolibrary.org/obo/"
OBO_IN_OWL = "http://www.geneontology.org/formats/oboInOwl#"
DC = "http://purl.org/dc/elements/1.1/"
DCTERMS = "http://purl.org/dc/terms/"
FOAF = "http://xmlns.com/foaf/0.1/"
NCIT = "http://ncicb.nci.nih.gov/xml/owl/EVS/Thesaurus.owl#"


def iris(namespace: str, names: str) -> tuple[str, ...]:
    """Several terms of one namespace."""
    return tuple(namespace + name for name in names.split())


def schema(names: str) -> tuple[str, ...]:
    """Terms of schema.org, which is written with either scheme."""
    return iris("http://schema.org/", names) + iris("https://schema.org/", names)


TYPE = RDF + "type"
LABEL = RDFS + "label"
MEMBERS = OWL + "members"
THING = OWL + "Thing"
SUBCLASS = RDFS + "subClassOf"
SUBPROPERTY = RDFS + "subPropertyOf"
# OBO's synonym type for abbreviations, which the OBO readers also use as a name property.
ABBREVIATION = OBO + "OMO_0003000"
ABBREVIATION_TYPE = r"(?i)abbrev|acronym|initialism|OMO[_:]00030(00|12)"

# The languages that ontologies are written in: never the subject of a match.
BUILTIN = (RDF, RDFS, OWL, XSD, SKOS, SKOSXL, SWRL, OBO_IN_OWL, "http://www.w3.org/XML/1998/namespace")
# Vocabularies for bookkeeping: matched only in a file that defines them.
BOOKKEEPING = (DC, DCTERMS, "http://purl.org/vocab/vann/", "http://protege.stanford.edu/plugins/owl/protege#")

# Names that are also facts about the thing, and so are kept as values too.
FACTUAL_NAMES = {
    "label": (FOAF + "name", DC + "title", DCTERMS + "title", *schema("name")),
    "synonym": (DCTERMS + "alternative", *schema("alternateName")),
}
NAMES = {
    "label": (LABEL, SKOS + "prefLabel", SKOSXL + "prefLabel", NCIT + "P108", OBO + "IAO_0000111"),
    "exact": (OBO_IN_OWL + "hasExactSynonym",),
    "synonym": (
        *(SKOS + "altLabel", SKOSXL + "altLabel", OBO_IN_OWL + "hasSynonym", OBO + "IAO_0000118"),
        *("http://www.ebi.ac.uk/efo/alternative_term", *iris(NCIT, "P90 FULL_SYN Synonym")),
        *iris("http://purl.org/sig/ont/fma/", "synonym non-English_equivalent"),
    ),
    "related": (OBO_IN_OWL + "hasRelatedSynonym",),
    "narrow": (OBO_IN_OWL + "hasNarrowSynonym",),
    "broad": (OBO_IN_OWL + "hasBroadSynonym",),
    "hidden": (SKOS + "hiddenLabel", SKOSXL + "hiddenLabel"),
    "abbreviation": (ABBREVIATION,),
}
DEFINITIONS = (
    *(RDFS + "comment", OBO + "IAO_0000115", OBO_IN_OWL + "hasDefinition", NCIT + "P97"),
    *(*iris(SKOS, "definition scopeNote"), "http://www.ebi.ac.uk/efo/definition"),
    *(DC + "description", DCTERMS + "description", *schema("description")),
)
NOTES = iris(SKOS, "note changeNote editorialNote historyNote example")
XREFS = (*iris(OBO_IN_OWL, "hasDbXref hasAlternativeId"), SKOS + "notation")
MAPPINGS = (*iris(SKOS, "exactMatch closeMatch"), OWL + "sameAs", *schema("sameAs"))
# Where a node that stands for a name, a definition or a cross-reference keeps its text.
NODE_TEXTS = (LABEL, SKOSXL + "literalForm", RDF + "value")

CLASS_TYPES = (RDFS + "Class", *iris(OWL, "Class DeprecatedClass"))
CHARACTERISTICS = iris(
    OWL, "FunctionalProperty InverseFunctionalProperty TransitiveProperty SymmetricProperty"
)
PROPERTY_TYPES = (
    *(RDF + "Property", *CHARACTERISTICS),
    *iris(OWL, "ObjectProperty DatatypeProperty AnnotationProperty OntologyProperty DeprecatedProperty"),
    *iris(OWL, "AsymmetricProperty ReflexiveProperty IrreflexiveProperty"),
)
HEADER_TYPES = (OWL + "Ontology", SKOS + "ConceptScheme")
COLLECTION_TYPES = iris(SKOS, "Collection OrderedCollection")
# Nodes that are part of how a statement is written down.
SCAFFOLD_TYPES = (
    *(RDF + "Statement", SKOSXL + "Label"),
    *iris(OWL, "Axiom Annotation AllDifferent AllDisjointClasses AllDisjointProperties"),
    OWL + "NegativePropertyAssertion",
    *iris(OBO_IN_OWL, "Synonym Definition DbXref Subset SynonymType"),
)
