"""How relations, confidences and ids are spelled in the files of other tools."""

import io
from collections.abc import Callable, Mapping
from pathlib import PurePath
from urllib.parse import quote, unquote

import polars as pl

from graphkin.alignment import PAIR, RELATIONS, Alignment
from graphkin.errors import GraphkinError
from graphkin.formats.alignments.predicates import GRAPHKIN, WORDS, optional, to_state
from graphkin.formats.alignments.slots import FURTHER, ROLES
from graphkin.text.edits import rewritten

SSSOM = "https://w3id.org/sssom/"
NO_TERM = f"{SSSOM}NoTermFound"
INPUT = f"{GRAPHKIN}input:"
# Holds the relations that other tools invent, such as InstanceOf.
RELATION = f"{GRAPHKIN}relation:"
INPUTS = ("source_input", "target_input")

# With the names that the Alignment API has for its relations.
SPELLINGS = {
    "=": "== ≡ exactmatch equivalentclass equivalentproperty sameas equivalent equivalence same exact match "
    "yes y true 1 1.0 equivrelation classmapping",
    "<": "<= ⊑ broadmatch subclassof subpropertyof subsumedrelation subsumedby",
    ">": ">= ⊒ narrowmatch subsumerelation subsumes",
    "!=": "<> ≠ % differentfrom disjointwith different not no n false 0 0.0 incompatrelation disjoint "
    "disjointfrom incompatible ><",
    "?": f"unknown unsure maybe mappingrelation {' '.join(WORDS)}",
}
MEANINGS = {word: sign for sign in RELATIONS for word in (sign, *SPELLINGS[sign].split())}
# The columns that XML and Turtle carry as annotations.
ANNOTATIONS: tuple[str, ...] = (
    "kind",
    "source_label",
    "target_label",
    "evidence",
    "rank",
    "justification",
    *INPUTS,
)
ANNOTATIONS += tuple(slot for slot in FURTHER if slot != "predicate_modifier")

# An id such as "GO:1" or "12:30" has the shape of an IRI, but is none.
IRI_START = r"^(?:[A-Za-z][A-Za-z0-9+.-]*://|(?:urn|tag|mailto|file|info):)"
IRI = IRI_START + r'[^\s\p{Cc}\x{FFFE}\x{FFFF}<>"{}|^`\\]+$'
MOST_CONFIDENCE = 1.4
# The text of a row is several times its size, and so is each step towards it.
ROWS_AT_ONCE = 10_000


def relation_of(text: pl.Expr) -> pl.Expr:
    """The relation that a sign, a word or a predicate means; null if it is not known."""
    return _word(text).replace_strict(MEANINGS, default=None, return_dtype=pl.String)


def _word(text: pl.Expr) -> pl.Expr:
    local = text.str.replace(r"^.*[#/:]|^(?:[a-z]+\.)+", "")
    return local.str.replace_all(r"[\s_']", "").str.to_lowercase()


def statements(frame: pl.DataFrame, chosen: str | None) -> tuple[pl.Series, pl.Series]:
    """The IRI of each row's predicate, and whether it is negated."""
    predicate, negated = to_state(frame, chosen)
    said = frame.with_columns(predicate=predicate, negated=negated)
    words = ~said["predicate"].str.contains(IRI)
    iris = (RELATION + _quoted(said["predicate"], words)).zip_with(words, said["predicate"])
    return iris.alias("predicate"), said["negated"]


def entity_types(frame: pl.DataFrame, types: Mapping[str, str]) -> dict[str, pl.Expr]:
    """For each side, the SSSOM type that a row states or that `Alignment.types` has."""
    return {
        side: pl.coalesce(
            optional(frame, f"{role}_type"),
            pl.col(side).replace_strict(dict(types), default=None, return_dtype=pl.String),
        )
        for side, role in ROLES.items()
    }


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
    ids = iris.str.replace(f"^(?:{GRAPHKIN}(?:source|target|relation):|{INPUT}(?:[^:]*:)?)", "")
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
        frame = frame.with_columns(as_ids(frame[name]) for name in (*PAIR, "predicate") if name in frame)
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
        worded = pl.select(_word(pl.lit(typed)).replace_strict(WORDS, default=None)).to_series()
        if worded.count():
            frame = frame.with_columns(predicate=pl.coalesce(optional(frame, "predicate"), worded))
    if "predicate_modifier" in frame:
        modifiers = frame["predicate_modifier"].str.strip_chars()
        fault = 'has the predicate_modifier "{}". Only Not is known, and only with the relation ?.'
        refuse(
            (modifiers.str.to_lowercase() != "not") | modifiers.is_not_null() & (frame["relation"] != "?"),
            fault,
            modifiers,
        )
    alignment = Alignment.of(frame, **fields)
    for side, other in (PAIR, PAIR[::-1]):
        allowed = (alignment.frame["relation"] == "!=") & frame[other].is_not_null()
        if "predicate" in frame:  # Such as a literal, or "nothing is broader".
            allowed |= (alignment.frame["relation"] == "?") & frame["predicate"].is_not_null()
        fault = f"has no {side}. Add it, or give the relation != to say that the {other} has no partner."
        refuse(frame[side].is_null() & ~allowed, fault, frame[other])
    return alignment


def _numbers(texts: pl.Series) -> pl.Series:
    texts = texts.str.strip_chars().str.replace(",", ".", literal=True)
    numbers = texts.str.strip_chars_end("% ").cast(pl.Float64, strict=False)
    return (numbers / 100).zip_with(texts.str.ends_with("%").fill_null(False), numbers)
