"""Triples as a Graph: the one place where statements become entities, names, values and links."""

import numpy as np
import polars as pl

from graphkin.formats import vocabulary as v
from graphkin.formats.graphs import axioms
from graphkin.formats.graphs.canonical import renumbered
from graphkin.formats.graphs.kinds import FACTUAL_PROPERTIES, Kinds, classify
from graphkin.formats.graphs.links import NULL, LinkList, code, column
from graphkin.formats.graphs.local_names import local_names
from graphkin.formats.graphs.releases import retired
from graphkin.formats.graphs.statements import Ids, Mask, Statements, matches
from graphkin.formats.vocabulary import OWL, SKOS
from graphkin.graph import ENTITIES, NAMES, VALUES, Detail, Graph, Kind, NameRole, ValueRole

# They place a term in its file, which the rest of the Graph already says.
IGNORED = (*v.iris(SKOS, "inScheme topConceptOf hasTopConcept"), v.OBO_IN_OWL + "id")
# Terms that a link may need though the input does not mention them.
IMPLIED = (v.THING, v.SUBCLASS, v.TYPE, v.MEMBERS, OWL + "disjointWith", SKOS + "broader")


def build_graph(triples: pl.DataFrame) -> Graph:
    """The Graph that these triples describe."""
    st = Statements(triples, always=IMPLIED)
    logic = axioms.read_axioms(st)
    kinds = classify(st, logic.links)

    subject, predicate, row = _descriptions(st, kinds)
    is_fact = _is_fact(st, kinds, subject, predicate, row)
    links = _links(st, kinds, logic.links, subject[is_fact], predicate[is_fact], st.object[row[is_fact]])
    names, values = _texts(st, kinds, logic, subject[~is_fact], predicate[~is_fact], row[~is_fact])
    entities = _entities(st, kinds, values, links)
    names = pl.concat([names, _local_names(st, kinds, entities, names, links)])

    deprecated = int(kinds.deprecated[entities["id"].to_numpy()].sum())
    note = f"{deprecated:,} deprecated term{' was' if deprecated == 1 else 's were'} left out."
    frames = renumbered(entities, names, values, links)
    return Graph(
        *frames,
        iri=_header_iri(st),
        notes=(note,) if deprecated else (),
        retired=retired(st, kinds.deprecated),
    )


def _texts(
    st: Statements, kinds: Kinds, logic: axioms.Axioms, subject: Ids, predicate: Ids, row: Ids
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The names and the values among these descriptions. A name that is also a fact is both."""
    name_role, value_role = _roles(st)
    is_name = (name_role[predicate] != NULL) & st.is_literal[row]
    names = _names(st, subject[is_name], name_role[predicate[is_name]], row[is_name])

    factual = st.terms(FACTUAL_PROPERTIES) | st.typed(OWL + "DatatypeProperty") & ~kinds.builtin
    is_value = ~is_name | factual[predicate]
    subject, predicate, row = subject[is_value], predicate[is_value], row[is_value]
    is_attribute = kinds.instances[subject] & st.is_literal[row]
    is_attribute |= factual[predicate] & ~kinds.headers[subject]
    by_subject = np.where(is_attribute, code(ValueRole, "attribute"), code(ValueRole, "annotation"))
    role = np.where(value_role[predicate] == NULL, by_subject, value_role[predicate])
    owner, on, literal = logic.class_values
    role = np.append(role, np.full(len(owner), code(ValueRole, "attribute")))
    values = _values(st, np.append(subject, owner), np.append(predicate, on), np.append(row, literal), role)
    return names, values


def _local_names(
    st: Statements, kinds: Kinds, entities: pl.DataFrame, names: pl.DataFrame, links: pl.DataFrame
) -> pl.DataFrame:
    """Of the built-in terms only ranges get one, so that datatypes can be compared."""
    ids = entities["id"].to_numpy()
    ranges = st.mask(links.filter(role="range")["object"].to_numpy())
    nameless = st.blank | kinds.headers | kinds.builtin & ~ranges
    labelled = pl.Series(st.mask(names["entity"].to_numpy())[ids])
    local = local_names(entities.with_columns(entity="id", labelled=labelled).filter(~nameless[ids]))
    return local.with_columns(language=pl.lit(None, pl.String), role=pl.lit("local", NameRole))


def _descriptions(st: Statements, kinds: Kinds) -> tuple[Ids, Ids, Ids]:
    """The subject, the predicate and the triple that ends it, for all that is said of entities.

    A list stands for each of its items, and a text node for its texts.
    """
    skipped = st.terms((*axioms.PREDICATES, *IGNORED))
    row = np.flatnonzero(~kinds.scaffolding[st.subject] & ~skipped[st.predicate]).astype(np.int32)
    subject, predicate = st.subject[row], st.predicate[row]

    def follow(nodes: Mask, at: Ids, ends: Ids) -> tuple[Ids, Ids, Ids]:
        kept = np.append(np.flatnonzero(~nodes), np.flatnonzero(nodes)[at])
        return subject[kept], predicate[kept], np.append(row[~nodes], ends)

    if (lists := kinds.lists[st.object[row]]).any():
        subject, predicate, row = follow(lists, *st.items(st.object[row[lists]]))
    if (nodes := kinds.scaffolding[st.object[row]]).any():
        texts = st.rows(*v.NODE_TEXTS)
        texts = texts[st.is_literal[texts]]
        at, text = matches(st.object[row[nodes]], st.subject[texts])
        subject, predicate, row = follow(nodes, at, texts[text])
    return subject, predicate, row


def _roles(st: Statements) -> tuple[Ids, Ids]:
    """The role of each predicate as a name and as a value, which its subproperties inherit."""
    names, values = np.full((2, st.nothing + 1), NULL, np.int32)
    tables = [
        (names, NameRole, [*v.FACTUAL_NAMES.items(), *v.NAMES.items()]),
        (values, ValueRole, [("definition", v.DEFINITIONS), ("xref", v.XREFS + v.MAPPINGS)]),
    ]
    for roles, enum, table in tables:
        stated = [(code(enum, role), st.terms(predicates)) for role, predicates in table]
        # Most name properties are below rdfs:label, so the weakest inherited role is the nearest.
        for number, predicates in sorted(stated, key=lambda entry: entry[0]):
            roles[st.below(predicates, v.SUBPROPERTY)] = number
        for number, predicates in stated:
            roles[predicates] = number
    return names, values


def _is_fact(st: Statements, kinds: Kinds, subject: Ids, predicate: Ids, row: Ids) -> Mask:
    """Whether each description leads to an entity, and not to a text or a mere address."""
    target = st.object[row]
    described = st.mask(st.subject) | kinds.classes | kinds.properties
    pointers = kinds.annotations | st.terms(v.MAPPINGS) | st.within(SKOS)
    introduces = kinds.instances[subject] & ~pointers[predicate]
    # A term that an instance points at is an entity wherever else it is mentioned.
    described |= st.mask(target[introduces]) | st.objects(OWL + "hasValue")
    is_xref = st.terms((*v.XREFS, SKOS + "exactMatch"))[predicate]
    return described[target] & ~is_xref & ~kinds.headers[subject]  # type: ignore[no-any-return]


def _links(st: Statements, kinds: Kinds, logic: pl.DataFrame, *fact: Ids) -> pl.DataFrame:
    subject, target = logic["subject"].to_numpy(), logic["object"].to_numpy()
    role, alone = logic["role"], logic["group"].is_null().to_numpy()
    language = st.within(*v.BUILTIN) & ~st.terms(v.CHARACTERISTICS)
    trivial = role.is_in(["type", "parent"]).to_numpy() & language[target]
    trivial |= role.is_in(["domain", "range"]).to_numpy() & (target == st.id(v.THING))
    to_set = logic["property"].to_numpy() == st.id(v.MEMBERS)
    keep = ~(trivial & alone) & ~kinds.scaffolding[subject] & (to_set | ~kinds.scaffolding[target])
    same = fact[1] == st.id(OWL + "sameAs")
    facts = LinkList()
    facts.add("fact", fact[0][~same], fact[1][~same], fact[2][~same])
    facts.add("equivalent", fact[0][same], fact[1][same], fact[2][same])
    return pl.concat([logic.filter(keep), facts.frame()])


def _language() -> pl.Expr:
    return pl.col("language").cast(pl.String).str.extract(r"^\s*([A-Za-z]+)").str.to_lowercase()


def _names(st: Statements, entity: Ids, role: Ids, row: Ids) -> pl.DataFrame:
    names = st.literals[row].select(
        pl.Series("entity", entity, pl.UInt32),
        pl.col("text").str.strip_chars(),
        _language(),
        column(NameRole, role).alias("role"),
    )
    if any(iri.startswith(v.NCIT) for iri in st.predicates):
        wrapped = pl.col("text").str.extract(r"<(?:\w+:)?term-name>([^<]*)<")
        names = names.with_columns(text=pl.coalesce(wrapped, "text"))
    abbreviations = _abbreviations(st)
    if abbreviations.height:
        is_short = pl.col("short").is_not_null() & pl.col("role").ne("label")
        role_now = pl.when(is_short).then(pl.lit("abbreviation", NameRole)).otherwise("role")
        names = names.join(abbreviations, on=["entity", "text"], how="left").with_columns(role=role_now)
    return names.filter(pl.col("text") != "").select(NAMES.names())


def _abbreviations(st: Statements) -> pl.DataFrame:
    """The synonyms that an annotated axiom gives the type of an abbreviation."""
    typed = st.arcs(v.OBO_IN_OWL + "hasSynonymType")
    if not len(typed):
        return pl.DataFrame()
    kind = st.object[typed]
    is_short = st.iris.gather(kind).str.contains(v.ABBREVIATION_TYPE).to_numpy()
    axiom = st.subject[typed[is_short | st.saying(v.ABBREVIATION_TYPE, v.LABEL)[kind]]]
    sources, targets = st.arcs(OWL + "annotatedSource"), st.rows(OWL + "annotatedTarget")
    sources = sources[st.mask(axiom)[st.subject[sources]]]
    source, target = matches(st.subject[sources], st.subject[targets])
    entity = pl.Series("entity", st.object[sources[source]], pl.UInt32)
    return pl.DataFrame([entity, st.texts(targets[target]).str.strip_chars()]).with_columns(short=True)


def _values(st: Statements, entity: Ids, predicate: Ids, row: Ids, role: Ids) -> pl.DataFrame:
    address = np.where(st.blank[st.object[row]], st.nothing, st.object[row])
    datatype = pl.col("datatype").cast(pl.String)
    values = st.literals[row].with_columns(
        pl.col("text").fill_null(st.iris.gather(address)).str.strip_chars(),
        _language(),
        entity=pl.Series(entity, dtype=pl.UInt32),
        property=pl.Series(predicate, dtype=pl.UInt32),
        datatype=pl.when(datatype != v.XSD + "string").then(datatype),
        role=column(ValueRole, role),
    )
    return values.filter(pl.col("text") != "").select(VALUES.names())


def _entities(st: Statements, kinds: Kinds, values: pl.DataFrame, links: pl.DataFrame) -> pl.DataFrame:
    ends = [values["entity"], values["property"], links["subject"], links["property"], links["object"]]
    present = st.mask(*(end.to_numpy() for end in ends))
    present |= st.mask(st.subject) & ~kinds.scaffolding | (kinds.classes | kinds.properties) & ~kinds.builtin
    detail = {
        "blank": st.blank,
        "builtin": kinds.builtin,
        "annotation": kinds.annotations,
        "concept": kinds.concepts,
        **_property_details(st, kinds, links),
    }
    details = np.select(list(detail.values()), [code(Detail, name) for name in detail], NULL)
    is_property = kinds.properties | st.mask(links["property"].to_numpy()) & ~kinds.classes
    codes = [code(Kind, name) for name in ("class", "property")]
    kind = np.select([kinds.classes, is_property], codes, code(Kind, "instance"))
    unmatchable = st.blank | kinds.builtin | kinds.annotations | kinds.headers | kinds.deprecated
    unmatchable |= kinds.scaffolding
    ids = np.flatnonzero(present)
    columns = [
        ids,
        st.iris.gather(ids),
        column(Kind, kind[ids]),
        column(Detail, details[ids]),
        ~unmatchable[ids],
    ]
    return pl.DataFrame(dict(zip(ENTITIES, columns, strict=True))).cast(ENTITIES)


def _property_details(st: Statements, kinds: Kinds, links: pl.DataFrame) -> dict[str, Mask]:
    """Object or datatype property: as declared, else by range, else by most of its uses."""
    lead = 2 * np.bincount(st.predicate[st.is_literal], minlength=len(st.uses)) - st.uses
    ranges = links.filter(pl.col("role") == "range")
    subject, target = ranges["subject"].to_numpy(), ranges["object"].to_numpy()
    is_data = st.within(v.XSD, v.RDF) | st.terms([v.RDFS + "Literal"]) | st.typed(v.RDFS + "Datatype")
    lead[subject] = -1
    lead[subject[is_data[target]]] = 1
    lead[st.typed(OWL + "DatatypeProperty")] = 1
    lead[st.typed(OWL + "ObjectProperty")] = -1
    return {"datatype": kinds.properties & (lead > 0), "object": kinds.properties}


def _header_iri(st: Statements) -> str | None:
    """The ontology that no other imports, or else the concept scheme."""
    imported = st.objects(OWL + "imports", OWL + "versionIRI")
    for header in v.HEADER_TYPES:
        found = np.flatnonzero(st.typed(header) & ~st.blank & ~imported)
        if len(found):
            return str(st.iris[int(found[0])])
    return None
