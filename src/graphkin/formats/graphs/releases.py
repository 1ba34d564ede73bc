"""What a graph says of its own releases: its version, and the terms that it has retired."""

import numpy as np
import polars as pl

from graphkin.formats import vocabulary as v
from graphkin.formats.graphs.statements import Mask, Statements
from graphkin.graph import RETIRED

REPLACED_BY = v.OBO + "IAO_0100001"
# From a retired term to its successor, and the other way round.
FORWARD = (REPLACED_BY, v.DCTERMS + "isReplacedBy", *v.schema("supersededBy"))
BACKWARD = (v.OBO_IN_OWL + "hasAlternativeId", v.DCTERMS + "replaces")
# The first that an ontology has names its release.
VERSIONS = (*v.iris(v.OWL, "versionIRI versionInfo"), "http://purl.org/pav/version", *v.schema("version"))


def obo_namespace(prefix: pl.Expr, local: pl.Expr) -> pl.Expr:
    """What comes before the local part in the IRI of an OBO id.

    Section 5.9.2 of the syntax, as the OWL API reads it. It makes the published OWL of OBO files.
    """
    joint = pl.when(local.str.contains("_", literal=True)).then(pl.lit("#_")).otherwise(pl.lit("_"))
    return v.OBO + prefix + joint


def version(triples: pl.DataFrame, ontology: str | None) -> str | None:
    """The release of this ontology or concept scheme."""
    if ontology is None:
        return None
    said = triples.filter(pl.col("subject") == ontology, pl.col("predicate").is_in(VERSIONS))
    value = pl.coalesce(pl.col("object").cast(pl.String), pl.col("text").str.strip_chars())
    said = said.select(pl.col("predicate").cast(pl.String).cast(pl.Enum(VERSIONS)), value=value)
    found: list[str] = said.sort(pl.all())["value"].to_list()
    return next(filter(None, found), None)


def retired(st: Statements, deprecated: Mask) -> pl.DataFrame:
    """Each IRI that is no longer to be used, once for each `successor` that it has, or with none."""
    named = [_named(st, FORWARD), _named(st, BACKWARD).select(iri="successor", successor="iri")]
    replaced = pl.concat(named).filter(pl.col("iri") != pl.col("successor"))
    alone = st.iris.gather(np.flatnonzero(deprecated & ~st.blank)).to_frame("iri")
    frames = [RETIRED.to_frame(), replaced, alone.join(replaced, on="iri", how="anti")]
    return pl.concat(frames, how="diagonal").unique().sort(pl.all())


def _named(st: Statements, predicates: tuple[str, ...]) -> pl.DataFrame:
    """The subjects of these predicates, and the terms that they name by an IRI or by an id as text."""
    if not len(rows := st.rows(*predicates)):
        return RETIRED.to_frame()
    named = st.texts(rows).str.strip_chars().fill_null(st.iris.gather(st.object[rows]))
    frame = pl.DataFrame({"iri": st.iris.gather(st.subject[rows]), "name": named})
    name, owner = pl.col("name"), pl.col("iri")
    prefix, local = (name.str.extract(r"^([^:\s]+):(\S+)$", part) for part in (1, 2))
    namespace = owner.str.extract(r"^(.*[/#])")
    # An id such as GO:1 becomes an IRI in the way that the id of the term which names it did.
    iri = (
        pl.when(name.str.contains(r"^(?:\w+://|urn:)"))
        .then(name)
        .when(~name.str.contains(":"))
        .then(namespace + name)
        .when(owner.str.starts_with(v.OBO))
        .then(obo_namespace(prefix, local) + local)
        .when(owner.str.starts_with(namespace + prefix + "_"))
        .then(namespace + prefix + "_" + local)
        .when(owner.str.starts_with(namespace + prefix + ":"))
        .then(namespace + name)
        .otherwise(namespace + local)
    )
    return (
        frame.select("iri", successor=iri)
        .drop_nulls()
        .filter(~pl.any_horizontal(pl.all().str.starts_with("_:")))
    )
