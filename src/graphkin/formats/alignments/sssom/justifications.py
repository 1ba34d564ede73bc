"""Between graphkin's evidence and the justifications of SEMAPV."""

import polars as pl

from graphkin.alignment import KNOWN, SAME_IRI
from graphkin.formats.alignments.curies import BUILT_IN
from graphkin.formats.alignments.predicates import optional
from graphkin.formats.alignments.terms import IRI

SEMAPV = BUILT_IN["semapv"]
UNSPECIFIED = "UnspecifiedMatching"
BY_HAND = ("ManualMappingCuration", "MappingReview")
# SSSOM 1.0 has no justification for structure or instances, so these count as composite.
JUSTIFICATIONS = {
    SAME_IRI: "LogicalReasoning",
    "replacement": "LogicalReasoning",
    KNOWN: "UnspecifiedMatching",
    "same name": "LexicalMatching",
    "same identifier": "LexicalMatching",
    "similar names": "LexicalSimilarityThresholdMatching",
    "similar descriptions": "LexicalSimilarityThresholdMatching",
    "similar meaning": "SemanticSimilarityThresholdMatching",
    "background": "MappingChaining",
    "closes a triangle": "MappingChaining",
    "values": "CompositeMatching",
    "instances": "CompositeMatching",
    "neighbours": "CompositeMatching",
    "domain and range": "CompositeMatching",
    "the judge": "CompositeMatching",
}
ADDED_LATER = (
    "MappingInversion",
    "StructuralMatching",
    "InstanceBasedMatching",
    "BackgroundKnowledgeBasedMatching",
)
ALLOWED = {*JUSTIFICATIONS.values(), *BY_HAND, *ADDED_LATER}
# What files from before SSSOM 1.0 have in their column match_type.
MATCH_TYPES = {
    "Lexical": "LexicalMatching",
    "Logical": "LogicalReasoning",
    "HumanCurated": "ManualMappingCuration",
    "Complex": "CompositeMatching",
    "SemanticSimilarity": "SemanticSimilarityThresholdMatching",
}


def justification_read(iri: pl.Expr, match_type: pl.Expr) -> pl.Expr:
    """A term of SEMAPV by its name, and any other by its IRI."""
    older = match_type.replace_strict(MATCH_TYPES, default=None, return_dtype=pl.String)
    return pl.coalesce(iri.str.strip_prefix(SEMAPV), older)


def justification_written(frame: pl.DataFrame) -> pl.Expr:
    """The IRI of each row's own justification, or else of the one that its evidence stands for."""
    given = optional(frame, "justification").str.strip_prefix("semapv:")
    derived = (
        pl.when(_clauses().list.len() > 1)
        .then(pl.lit("CompositeMatching"))
        .otherwise(_clauses().list.first())
    )
    name = pl.coalesce(pl.when(given.is_in(ALLOWED)).then(given), derived, pl.lit(UNSPECIFIED))
    return pl.when(given.str.contains(IRI)).then(given).otherwise(SEMAPV + name)


def is_matched(frame: pl.DataFrame) -> pl.Expr:
    """Whether a row's evidence is graphkin's, and nobody has vouched for it."""
    found = _clauses().list.eval(pl.element() != UNSPECIFIED).list.any()
    return (found & ~optional(frame, "justification").is_in(BY_HAND).fill_null(False)).fill_null(False)


def _clauses() -> pl.Expr:
    """The distinct justifications that the clauses of each row's evidence stand for."""
    unquoted = pl.col("evidence").str.replace_all('"[^"]*"', "")
    openings = unquoted.str.extract_all(f"(?:^|; )(?:{'|'.join(JUSTIFICATIONS)})")
    return openings.list.eval(pl.element().str.strip_prefix("; ").replace(JUSTIFICATIONS)).list.unique()
