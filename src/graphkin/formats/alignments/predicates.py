"""Between an alignment's relations and the predicates of SSSOM and RDF."""

import polars as pl

from graphkin.alignment import PAIR, is_candidate
from graphkin.formats.vocabulary import OBO_IN_OWL, OWL, RDFS, SKOS, iris, schema

# Holds the ids that are no IRIs, and the columns that a format has no place for.
GRAPHKIN = "urn:graphkin:"
# Unlike any property of SKOS, it claims no relation between its two entities.
CANDIDATE = f"{GRAPHKIN}candidate"
EXACT, CLOSE, UNKNOWN = iris(SKOS, "exactMatch closeMatch mappingRelation")
# A refusal is a negated equivalence.
USUAL = {"=": EXACT, "!=": EXACT, "<": f"{SKOS}broadMatch", ">": f"{SKOS}narrowMatch", "?": UNKNOWN}
_STATING = {
    "=": (EXACT, *iris(OWL, "equivalentClass equivalentProperty sameAs"), *schema("sameAs")),
    "<": (USUAL["<"], *iris(RDFS, "subClassOf subPropertyOf")),
    ">": (USUAL[">"],),
    "!=": iris(OWL, "differentFrom disjointWith"),
    "?": (UNKNOWN, CLOSE, f"{SKOS}relatedMatch"),
}
MEANINGS = {iri: relation for relation, some in _STATING.items() for iri in some}
# The words in a column of relations that state a predicate, though none of the relations.
WORDS = {
    **dict.fromkeys(["close", "closematch"], CLOSE),
    **dict.fromkeys(["related", "relatedmatch"], f"{SKOS}relatedMatch"),
    "hasdbxref": f"{OBO_IN_OWL}hasDbXref",
}
IS_PAIR = pl.all_horizontal(pl.col(PAIR).is_not_null())


def optional(frame: pl.DataFrame, name: str) -> pl.Expr:
    """A column as text, or nulls where the frame lacks it."""
    return pl.col(name).cast(pl.String) if name in frame else pl.lit(None, pl.String).alias(name)


def meaning(predicate: pl.Expr) -> pl.Expr:
    """The relation that an IRI stands for. A name that only resembles a known one is `?`."""
    return predicate.replace_strict(MEANINGS, default="?", return_dtype=pl.String)


def stated(predicate: pl.Expr, negated: pl.Expr, literal: pl.Expr) -> dict[str, pl.Expr]:
    """The `relation` of each row, and its `predicate` and `predicate_modifier` where they say more.

    A side is null where no term was found, or where it is a `literal`.
    """
    alone = (pl.col("source").is_null() != pl.col("target").is_null()) & ~literal
    equal = meaning(predicate) == "="
    relation = (
        pl.when(IS_PAIR & ~negated)
        .then(meaning(predicate))
        .when(IS_PAIR & equal | alone & ~negated & (equal | (predicate == CLOSE)))
        .then(pl.lit("!="))
        .otherwise(pl.lit("?"))
    )
    unusual = (predicate != relation.replace_strict(USUAL)) | (relation == "?")
    return {
        "relation": relation,
        "predicate": pl.when(unusual, predicate != CANDIDATE).then(predicate),
        "predicate_modifier": pl.when(negated, relation == "?").then(pl.lit("Not")),
    }


def to_state(frame: pl.DataFrame, chosen: str | None = None) -> tuple[pl.Expr, pl.Expr]:
    """Each row's predicate, and whether it is negated.

    A row keeps its own predicate while that still states its relation. `chosen` also counts as `=`.
    """
    own, relation = optional(frame, "predicate"), pl.col("relation")
    modified = optional(frame, "predicate_modifier").is_not_null() & (relation == "?")
    refuses = (meaning(own) == "=") | ~IS_PAIR & (own == CLOSE)
    fits = pl.any_horizontal(
        meaning(own) == relation,
        (relation == "!=") & refuses,
        (relation == "?") & (modified | ~IS_PAIR),
        (relation == "=") & (own == pl.lit(chosen, pl.String)),
    )
    usual = relation.replace_strict(USUAL, default=UNKNOWN, return_dtype=pl.String)
    predicate = pl.coalesce(
        pl.when(fits).then(own), pl.when(is_candidate(frame)).then(pl.lit(CANDIDATE)), usual
    )
    return predicate, modified | IS_PAIR & (relation == "!=") & (meaning(predicate) != "!=")
