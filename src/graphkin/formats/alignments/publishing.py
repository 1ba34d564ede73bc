"""The header and the predicate that a user gives, and the headers of several files as one."""

import difflib
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import Any, TypeVar

import polars as pl

from graphkin.alignment import RECORD, Alignment
from graphkin.errors import GraphkinError
from graphkin.formats.alignments import curies
from graphkin.formats.alignments.predicates import EXACT, meaning, optional
from graphkin.formats.alignments.slots import HEADER_SLOTS, REFERENCE_LISTS
from graphkin.formats.alignments.sssom import header as headers
from graphkin.formats.alignments.terms import IRI
from graphkin.formats.files import as_utf8, read_bytes

Header = Mapping[str, Any]
Result = TypeVar("Result", bound=Alignment)

ADDRESSES = (
    "mapping_set_id",
    "license",
    "mapping_provider",
    "issue_tracker",
    "mapping_set_source",
    "see_also",
)
LISTS = (*REFERENCE_LISTS, "creator_label", "curation_rule_text", "cardinality_scope", *ADDRESSES[-2:])


def given_header(metadata: str | Path | Header) -> dict[str, Any]:
    """The entries of a YAML file or a mapping, checked so that the set which they head is valid."""
    if isinstance(metadata, Mapping):
        origin, header = "metadata", dict(metadata)
    else:
        origin, text = str(metadata), as_utf8(read_bytes(Path(metadata)), Path(metadata)).decode()
        header = headers.parse(text, origin, "this is")
        if not header:
            raise GraphkinError(f'{origin}: holds no entries. Write lines such as "license: https://…".')
    header = {name: value for name, value in header.items() if value not in (None, "", [], {})}
    definitions = header.get("extension_definitions", ())
    extensions = [each.get("slot_name") for each in definitions if isinstance(each, Mapping)]
    for name, value in header.items():
        if name not in (*HEADER_SLOTS, *extensions):
            near = difflib.get_close_matches(str(name), HEADER_SLOTS, n=1)
            remedy = f"Did you mean {near[0]}?" if near else "Declare it under extension_definitions."
            raise GraphkinError(f'{origin}: SSSOM has no header entry "{name}". {remedy}')
        if name not in ("curie_map", "extension_definitions"):
            for each in value if isinstance(value, list) and name in LISTS else [value]:
                if wanted := _fault(name, each):
                    raise GraphkinError(f"{origin}: {name} is {each!r}, but must be {wanted}.")
    prefixes = dict(header.get("curie_map", {}))
    for curie in headers.references(header):
        prefixes |= _declaration(curie, prefixes, origin)
    return header | ({"curie_map": prefixes} if prefixes else {})


def _fault(name: str, value: Any) -> str | None:
    """What a value should have been, if it is not."""
    if isinstance(value, list | Mapping):
        return "one value"
    if name in ADDRESSES and not re.fullmatch(r"[A-Za-z][\w+.-]*:\S+", str(value)):
        return "an address that starts with https:// or the like"
    try:
        if name.endswith("_date"):
            date.fromisoformat(str(value))
    except ValueError:
        return "a date such as 2025-12-31"
    if name == "mapping_set_confidence" and not re.fullmatch(r"0?\.\d+|0|1(\.0*)?", str(value)):
        return "a number from 0 to 1"
    return None


def _declaration(curie: str, declared: Mapping[str, str], origin: str) -> dict[str, str]:
    """The entry of curie_map that a CURIE still needs. Only well-known prefixes may go without one."""
    prefix, colon, _ = curie.partition(":")
    if pl.Series([curie]).str.contains(IRI).all() or (colon and prefix in {**declared, **curies.BUILT_IN}):
        return {}
    if not colon:
        raise GraphkinError(f'{origin}: "{curie}" is no CURIE. Write it as PREFIX:NAME, or as a full IRI.')
    if prefix not in curies.USUAL:
        raise GraphkinError(
            f'{origin}: the prefix of "{curie}" is not declared. '
            "Add it under curie_map in the file of --metadata, or give the full IRI."
        )
    return {prefix: curies.USUAL[prefix]}


def predicate_iri(curie: str, header: Header) -> str:
    """The IRI of a predicate that is to stand for `=`."""
    prefixes = headers.prefixes_of(header)
    iri = curies.expand(pl.Series([curie]), prefixes | _declaration(curie, prefixes, "--predicate"))
    if iri.to_frame("iri").select(meaning(pl.col("iri"))).item() == "!=":
        raise GraphkinError(f"--predicate: {curie} says that the two differ. Choose one that relates them.")
    return str(iri[0])


def published(
    alignment: Result, metadata: str | Path | Header, predicate: str | None, stated_too: bool = False
) -> Result:
    """With the user's header over its own, and their predicate for `=`.

    A row that was read from SSSOM keeps skos:exactMatch, unless `stated_too`.
    """
    given = given_header(metadata)
    header = {**alignment.metadata, **_under(given, alignment.metadata)}
    if "curie_map" in given:  # The alignment's own prefixes win, since its cells are written with them.
        header["curie_map"] = {**given["curie_map"], **header.get("curie_map", {})}
    if not predicate:
        return replace(alignment, metadata=header)
    iri, frame = predicate_iri(predicate, header), alignment.frame
    own = optional(frame, "predicate")
    usual = (pl.col("relation") == "=") & (own.fill_null(EXACT) == EXACT)
    usual &= optional(frame, RECORD).is_null() | stated_too
    frame = frame.with_columns(predicate=pl.when(usual).then(pl.lit(iri)).otherwise(own))
    return replace(alignment, frame=frame, metadata=header, predicate=iri)


def _under(header: Header, first: Header) -> dict[str, Any]:
    """The entries of a header, in terms that mean the same under the prefixes of another."""
    clash = any(
        first.get("curie_map", {}).get(name, iri) != iri for name, iri in header.get("curie_map", {}).items()
    )
    entries = headers.expanded(header) if clash else header
    return {name: value for name, value in entries.items() if name != "curie_map"}


def joint_header(some: Sequence[Header]) -> dict[str, Any]:
    """One header for the rows of several sets. The first to state an entry wins, and the others are cited."""
    joint: dict[str, Any] = {}
    for header in some:
        entries = _under(header, joint)
        if prefixes := {**header.get("curie_map", {}), **joint.get("curie_map", {})}:
            joint["curie_map"] = prefixes
        for name, value in entries.items():
            if name not in joint or (
                headers.is_placeholder(joint[name]) and not headers.is_placeholder(value)
            ):
                joint[name] = value
            elif name == "mapping_set_id" and value != joint[name] and not headers.is_placeholder(value):
                joint["mapping_set_source"] = _united(joint.get("mapping_set_source", []), value)
            elif name in ("mapping_set_source", "extension_definitions", "see_also"):
                joint[name] = _united(joint[name], value)
    return joint


def _united(first: Any, second: Any) -> list[Any]:
    these, those = (each if isinstance(each, list) else [each] for each in (first, second))
    return [*these, *(each for each in those if each not in these)]
