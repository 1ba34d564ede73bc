"""How relations, confidences and ids are spelled in the files of other tools."""

import io
from collections.abc import Callable
from pathlib import PurePath
from urllib.parse import quote, unquote

import polars as pl

from graphkin.alignment import PAIR, RELATIONS, Alignment, is_candidate
from graphkin.errors import GraphkinError
from graphkin.formats.vocabulary import SKOS
from graphkin.text.edits import rewritten

SSSOM = "https://w3id.org/sssom/"
NO_TERM = f"{SSSOM}NoTermFound"
# Holds the ids that are no IRIs, and the columns that a format has no place for.
GRAPHKIN = "urn:graphkin:"
INPUT = f"{GRAPHKIN}input:"
# Unlike any property of SKOS, it claims no relation between its two entities.
CANDIDATE = f"{GRAPHKIN}candidate"
INPUTS = ("source_input", "target_input")

# A refusal is a negated equivalence.
PREDICATES = {
    "=": f"{SKOS}exactMatch",
    "!=": f"{SKOS}exactMatch",
    "<": f"{SKOS}broadMatch",
    ">": f"{SKOS}narrowMatch",
    "?": f"{SKOS}mappingRelation",
}
SPELLINGS = {
    "=": "== ≡ exactmatch equivalentclass equivalentproperty sameas equivalent equivalence same exact match "
    "yes y true 1 1.0",
    "<": "<= ⊑ broadmatch subclassof subpropertyof",
    ">": ">= ⊒ narrowmatch",
    "!=": "<> ≠ % differentfrom disjointwith different not no n false 0 0.0",
    "?": "unknown unsure maybe mappingrelation closematch relatedmatch hasdbxref close related",
}
MEANINGS = {word: sign for sign in RELATIONS for word in (sign, *SPELLINGS[sign].split())}
# The columns that XML and Turtle carry as annotations.
ANNOTATIONS = ("kind", "source_label", "target_label", "evidence", "rank", "justification", *INPUTS)

# An id such as "GO:1" or "12:30" has the shape of an IRI, but is none.
IRI_START = r"^(?:[A-Za-z][A-Za-z0-9+.-]*://|(?:urn|tag|mailto|file|info):)"
IRI = IRI_START + r'[^\s\p{Cc}\x{FFFE}\x{FFFF}<>"{}|^`\\]+$'
MOST_CONFIDENCE = 1.4
# The text of a row is several times its size, and so is each step towards it.
ROWS_AT_ONCE = 10_000


def relation_of(text: pl.Expr) -> pl.Expr:
    """The relation that a sign, a word or a predicate means; null if it is not known."""
    word = text.str.replace(r"^.*[#/:]", "").str.replace_all(r"[\s_']", "").str.to_lowercase()
    return word.replace_strict(MEANINGS, default=None, return_dtype=pl.String)


def predicate_of(frame: pl.DataFrame) -> pl.Expr:
    """Each row's predicate as an IRI: the one that it was read with, if that still states its relation."""
    usual = pl.col("relation").replace_strict(PREDICATES, default=PREDICATES["?"], return_dtype=pl.String)
    usual = pl.when(is_candidate(frame)).then(pl.lit(CANDIDATE)).otherwise(usual)
    if "predicate" not in frame:
        return usual
    own = pl.col("predicate")
    fits = own.str.contains(IRI) & (relation_of(own).fill_null("?") == pl.col("relation"))
    # A refusal is written with a negation, which would turn owl:differentFrom into its opposite.
    return pl.when(fits, pl.col("relation") != "!=").then(own).otherwise(usual)


def as_iris(ids: pl.Series, iri: str = IRI, inputs: pl.Series | None = None) -> pl.Series:
    """Put the ids that are no IRIs under the namespace that is named for their input, or else their column.

    >>> as_iris(pl.Series("source", ["no 7", "http://example.org/7"])).to_list()
    ['urn:graphkin:source:no%207', 'http://example.org/7']
    """
    local = ~ids.str.contains(iri) | ids.str.starts_with(GRAPHKIN)
    own = f"{GRAPHKIN}{ids.name}:"
    namespace = own if inputs is None else (input_iris(inputs) + ":").fill_null(own)
    return (namespace + _quoted(ids, local)).zip_with(local.fill_null(False), ids).alias(ids.name)


def side_iris(frame: pl.DataFrame, side: str, iri: str = IRI) -> pl.Series:
    """One side's ids as IRIs. In a network, row 1 of one table must not become row 1 of another."""
    return as_iris(frame[side], iri, frame.get_column(f"{side}_input", default=None))


def input_iris(names: pl.Series) -> pl.Series:
    """The IRI for each name of an input of a network."""
    distinct = names.drop_nulls().unique()
    iris = INPUT + _quoted(distinct, distinct.is_not_null())
    return names.replace_strict(distinct, iris, default=None, return_dtype=pl.String)


def _quoted(texts: pl.Series, where: pl.Series) -> pl.Series:
    return rewritten(texts, where & texts.str.contains(r"[^A-Za-z0-9_.-]"), lambda text: quote(text, safe=""))


def input_iri(side: str, name: str) -> str:
    """The IRI of an input, or one made from its file name. The folders are nobody else's business."""
    is_iri = pl.Series([name]).str.contains(IRI).all()
    return str(as_iris(pl.Series(side, [name if is_iri else PurePath(name).name or name]))[0])


def as_ids(iris: pl.Series) -> pl.Series:
    """Undo `as_iris` or `input_iris`."""
    ids = iris.str.replace(f"^(?:{GRAPHKIN}(?:source|target):|{INPUT}(?:[^:]*:)?)", "")
    return rewritten(ids, (ids != iris) & ids.str.contains("%", literal=True), unquote)


def document(head: str, frame: pl.DataFrame, row: pl.Expr, foot: str = "") -> bytes:
    """The text of each row, between a head and a foot.

    >>> document("(", pl.DataFrame({"id": ["a", "b"]}), pl.col("id") + ";", ")")
    b'(a;b;)'
    """
    buffer = io.BytesIO()
    buffer.write(head.encode())
    for rows in frame.iter_slices(ROWS_AT_ONCE):
        rows.select(row).write_csv(buffer, include_header=False, line_terminator="", quote_style="never")
    buffer.write(foot.encode())
    return buffer.getvalue()


def alignment_from_text(
    frame: pl.DataFrame, place: Callable[[int], str], iris: bool = True, **fields: object
) -> Alignment:
    """Check and convert columns of text. `place` names the file and the line of a row."""

    def refuse(wrong: pl.Series, fault: str, values: pl.Series) -> None:
        if wrong.any():
            row = wrong.arg_true()[0]
            raise GraphkinError(f"{place(row)} {fault.format(values[row])}")

    frame = frame.with_columns(pl.col(pl.String).replace("", None))
    if iris:
        frame = frame.with_columns(as_ids(frame[side]) for side in PAIR)
    for name, dtype, most, rule in (
        ("confidence", pl.Float64, 1, "a number from 0 to 1"),
        ("rank", pl.UInt32, 2**32 - 1, "a whole number"),
    ):
        if name in frame:
            numbers = _numbers(frame[name]).cast(dtype, strict=False)
            if name == "confidence":
                # Some matchers add bonuses that carry a confidence a little past 1.
                numbers = numbers.clip(upper_bound=1).zip_with(numbers <= MOST_CONFIDENCE, numbers)
            valid = numbers.is_between(0, most).fill_null(False) | frame[name].is_null()
            refuse(~valid, f'has the {name} "{{}}". It must be {rule}.', frame[name])
            frame = frame.with_columns(numbers)
    if "relation" in frame:
        typed = frame["relation"].str.strip_chars().replace("", None)
        frame = frame.with_columns(relation_of(pl.lit(typed)).alias("relation"))
        unknown = frame["relation"].is_null() & typed.is_not_null()
        refuse(unknown, f'has the relation "{{}}". Use one of {" ".join(RELATIONS)}.', typed)
    alignment = Alignment.of(frame, **fields)
    for side, other in (PAIR, PAIR[::-1]):
        allowed = (alignment.frame["relation"] == "!=") & frame[other].is_not_null()
        fault = f"has no {side}. Add it, or give the relation != to say that the {other} has no partner."
        refuse(frame[side].is_null() & ~allowed, fault, frame[other])
    return alignment


def _numbers(texts: pl.Series) -> pl.Series:
    texts = texts.str.strip_chars().str.replace(",", ".", literal=True)
    numbers = texts.str.strip_chars_end("% ").cast(pl.Float64, strict=False)
    return (numbers / 100).zip_with(texts.str.ends_with("%").fill_null(False), numbers)
