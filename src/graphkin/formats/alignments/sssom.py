"""SSSOM/TSV 1.0: a YAML header behind `#`, then a table whose ids are CURIEs."""

import datetime
import hashlib
import re
import uuid
from itertools import islice
from pathlib import Path
from typing import Any

import polars as pl

from graphkin.alignment import PAIR, Alignment
from graphkin.errors import GraphkinError
from graphkin.formats.alignments.curies import BUILT_IN, compress, expand
from graphkin.formats.alignments.plain import guarded, unguarded
from graphkin.formats.alignments.terms import (
    CANDIDATE,
    INPUT,
    INPUTS,
    IRI,
    NO_TERM,
    PREDICATES,
    SSSOM,
    alignment_from_text,
    as_ids,
    input_iri,
    input_iris,
    predicate_of,
    relation_of,
    side_iris,
)
from graphkin.formats.files import as_utf8, read_bytes
from graphkin.formats.tables.delimited import HEAD_BYTES, read_delimited
from graphkin.formats.tables.sheet import HEAD_ROWS, Sheet, header_words

ROLES = {"source": "subject", "target": "object"}
# SSSOM 1.0 has no justification for structure or instances, so these count as composite.
JUSTIFICATIONS = {
    "same IRI": "LogicalReasoning",
    "known pair": "UnspecifiedMatching",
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
}
ALLOWED = {*JUSTIFICATIONS.values(), "ManualMappingCuration", "MappingReview"}
KINDS = {"class$": "class", "property$": "property", "individual$": "instance"}
# A spreadsheet quotes the lines of the block that hold a quote.
COMMENT = (b"#", b'"#')
# A real header nests three deep.
MAX_DEPTH = 10
# Kept as key=value pairs in the column "other".
# SSSOM has no escape for formulas, so a row whose text was guarded says so, and no other row is unguarded.
OTHER = ("kind", "rank", "guarded")
TEXTS = ("source_label", "target_label", "evidence")


def lines_above_header(text: bytes) -> list[bytes] | None:
    """The `#` block of an SSSOM table, and any titles around it; None if the text is no such table."""
    lines = text[:HEAD_BYTES].splitlines(keepends=True)
    rows = (at for at, line in enumerate(lines) if not line.startswith(COMMENT) and re.search(rb"\w", line))
    for titles, at in enumerate(islice(rows, HEAD_ROWS)):
        words = "_".join(header_words(lines[at].decode(errors="ignore")))
        if "subject_id" in words and "object_id" in words:
            described = any(line.startswith(COMMENT) for line in lines[:at])
            return lines[:at] if described or ("predicate_id" in words and not titles) else None
    return None


def write(alignment: Alignment) -> bytes:
    import yaml

    frame = alignment.frame
    iris = frame.select(
        *(side_iris(frame, side).fill_null(NO_TERM) for side in PAIR),
        *(input_iris(frame[name]) for name in INPUTS if name in frame),
        predicate=predicate_of(frame),
    )
    names = {"source": alignment.source, "target": alignment.target}
    inputs = {f"{ROLES[side]}_source": input_iri(side, name) for side, name in names.items() if name}
    every_iri = pl.concat([*iris, pl.Series(inputs.values(), dtype=pl.String)]).drop_nulls()
    curies, prefixes = compress(every_iri, alignment.metadata.get("curie_map", {}))
    short = pl.all().replace_strict(curies["iri"], curies["curie"], return_dtype=pl.String)
    body = _table(frame.with_columns(iris.select(short))).write_csv(separator="\t")
    header = {
        "curie_map": prefixes,
        **_provenance(alignment, body),
        **{name: curies.filter(iri=iri)["curie"][0] for name, iri in inputs.items()},
        **{key: value for key, value in alignment.metadata.items() if key != "curie_map"},
    }
    text = yaml.dump(header, Dumper=yaml.CSafeDumper, allow_unicode=True, sort_keys=False, width=2**30)
    return ("".join(f"#{line}\n" for line in text.splitlines()) + body).encode()


def _table(frame: pl.DataFrame) -> pl.DataFrame:
    """The columns of SSSOM that are in use, from a frame whose ids and predicates are CURIEs."""
    # Other readers split the file into lines before they look at quotes.
    one_line = pl.col(TEXTS).str.replace_all(r"[\p{Cc}\u2028\u2029]+", " ")
    texts = frame.select(one_line)
    changed = pl.any_horizontal(guarded(column) != column for column in texts)
    frame = frame.with_columns(*map(guarded, texts), guarded=pl.when(changed).then(pl.lit("true")))
    paired = pl.all_horizontal(pl.col(PAIR) != "sssom:NoTermFound")
    other = [
        pl.format(f"{name}={{}}", pl.col(name).cast(pl.String).str.replace_all(r"[|\p{Cc}]", "/"))
        for name in OTHER
        if name in frame
    ]
    table = frame.select(
        subject_id="source",
        subject_label="source_label",
        predicate_id="predicate",
        predicate_modifier=pl.when(paired, pl.col("relation") == "!=").then(pl.lit("Not")),
        object_id="target",
        object_label="target_label",
        mapping_justification="semapv:" + _justification(frame),
        **{f"{role}_source": f"{side}_input" for side, role in ROLES.items() if f"{side}_input" in frame},
        confidence="confidence",
        other=pl.concat_str(other, separator="|", ignore_nulls=True),
        comment="evidence",
    )
    table = table.with_columns(pl.col("other").replace("", None))
    return pl.DataFrame(
        [each for each in table if each.count() or each.name.endswith(("_id", "_justification"))]
    )


def _provenance(alignment: Alignment, body: str) -> dict[str, str]:
    from importlib.metadata import version

    content = uuid.UUID(bytes=hashlib.sha256(body.encode()).digest()[:16], version=5)
    fields = {"mapping_set_id": f"{SSSOM}mappings/{content}", "license": f"{SSSOM}license/unspecified"}
    # A converted file was matched by another tool on another day.
    if not alignment.metadata and alignment.frame.select(_clauses().list.len().sum()).item():
        fields |= {"mapping_tool": "graphkin", "mapping_tool_version": version("graphkin")}
        fields["mapping_date"] = datetime.date.today().isoformat()
    return fields


def _clauses() -> pl.Expr:
    """The distinct justifications that the clauses of each row's evidence stand for."""
    unquoted = pl.col("evidence").str.replace_all('"[^"]*"', "")
    openings = unquoted.str.extract_all(f"(?:^|; )(?:{'|'.join(JUSTIFICATIONS)})")
    return openings.list.eval(pl.element().str.strip_prefix("; ").replace(JUSTIFICATIONS)).list.unique()


def _justification(frame: pl.DataFrame) -> pl.Expr:
    derived = (
        pl.when(_clauses().list.len() > 1)
        .then(pl.lit("CompositeMatching"))
        .otherwise(_clauses().list.first())
    )
    given = pl.col("justification") if "justification" in frame else pl.lit(None, pl.String)
    return pl.coalesce(pl.when(given.is_in(ALLOWED)).then(given), derived, pl.lit("UnspecifiedMatching"))


def read(text: bytes, above: list[bytes], path: Path) -> Alignment:
    """Read a mapping set. A predicate that is neither equivalence nor subsumption becomes `?`."""
    metadata = _read_metadata([line.decode() for line in above if line.startswith(COMMENT)], path)
    table = text[sum(map(len, above)) :]
    sheet = read_delimited(table, str(path), "\t", lambda rows: 0, lines_above=len(above))
    prefixes = {**metadata.get("curie_map", {}), **BUILT_IN}
    frame, undeclared = _columns(sheet, prefixes)
    usable = frame["relation"].is_not_null() & (frame["source"].is_not_null() | frame["target"].is_not_null())
    rows = usable.arg_true()
    notes = []
    if undeclared:
        notes.append(f"{path}: ids were left as they are, since curie_map lacks {', '.join(undeclared)}.")
    if skipped := frame.height - len(rows):
        notes.append(f"{path}: skipped {skipped} rows that name no pair or deny a relation other than =.")
    inputs = {side: metadata.get(f"{role}_source") for side, role in ROLES.items()}
    return alignment_from_text(
        frame.filter(usable),
        lambda row: f"{path}: {sheet.place(rows[row])}",
        notes=tuple(notes),
        metadata=metadata,
        **{
            side: as_ids(expand(pl.Series([name]), prefixes))[0]
            for side, name in inputs.items()
            if isinstance(name, str)
        },
    )


def _read_metadata(block: list[str], path: Path) -> dict[str, Any]:
    import yaml

    # A spreadsheet pads these lines with separators.
    lines = [line.rstrip("\t\r\n ,;") for line in block]
    lines = [line[1:-1].replace('""', '"') if line.startswith('"') else line for line in lines]
    text = "\n".join(line[1:] for line in lines)
    beside = path.parent / f"{path.name.partition('.sssom')[0].removesuffix('.tsv')}.sssom.yml"
    if not text.strip() and beside.is_file():
        text = as_utf8(read_bytes(beside), beside).decode()
    try:
        depth = 0
        for event in yaml.parse(text, yaml.CBaseLoader):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if depth > MAX_DEPTH or isinstance(event, yaml.AliasEvent):
                raise yaml.YAMLError(f"SSSOM has no aliases and no nesting deeper than {MAX_DEPTH}")
        metadata = yaml.load(text, yaml.CBaseLoader) or {}
    except yaml.YAMLError as error:
        cause = " ".join(str(error).split())
        raise GraphkinError(f"{path}: the lines that start with # are not valid YAML: {cause}.") from error
    if not isinstance(metadata, dict):
        return {}
    prefixes = metadata.setdefault("curie_map", {}) or {}
    if not isinstance(prefixes, dict) or not all(isinstance(each, str) for each in prefixes.values()):
        raise GraphkinError(f'{path}: curie_map must hold one "prefix: IRI" on each line.')
    return {**metadata, "curie_map": prefixes} if text.strip() else {}


def _columns(sheet: Sheet, prefixes: dict[str, str]) -> tuple[pl.DataFrame, list[str]]:
    """The columns of an alignment, and the prefixes that are used but not declared."""
    cells = {"_".join(header_words(column.name)): column for column in sheet.cells}

    def cell(name: str) -> pl.Expr:
        return pl.lit(cells.get(name, pl.repeat(None, sheet.cells.height, dtype=pl.String, eager=True)))

    def iri(name: str) -> pl.Series:
        return expand(pl.select(cell(name).str.strip_chars().replace("", None)).to_series(), prefixes)

    def other(key: str) -> pl.Expr:
        return cell("other").str.extract(rf"(?:^|\|){key}=([^|]*)")

    def text(name: str) -> pl.Expr:
        written = pl.select(cell(name)).to_series()
        return pl.when(other("guarded") == "true").then(unguarded(written)).otherwise(written)

    def network_input(role: str) -> pl.Expr:
        iris = iri(f"{role}_source")
        return pl.when(iris.str.starts_with(INPUT)).then(as_ids(iris))

    ids = pl.DataFrame(
        {"source": iri("subject_id"), "target": iri("object_id"), "predicate": iri("predicate_id")}
    )
    stated = relation_of(pl.col("predicate").fill_null("=")).fill_null("?")
    denied = cell("predicate_modifier").str.strip_chars().str.to_lowercase().eq_missing("not")
    no_term = pl.any_horizontal(pl.col(PAIR).eq_missing(NO_TERM))
    literal = pl.any_horizontal(pl.col(PAIR).is_null())
    relation = (
        pl.when(~literal & ~denied & ~no_term)
        .then(stated)
        .when(~literal & (denied != no_term) & (stated == "="))
        .then(pl.lit("!="))
    )
    types = [
        pl.when(cell("subject_type").str.contains(end)).then(pl.lit(kind)) for end, kind in KINDS.items()
    ]
    frame = ids.select(
        pl.col(PAIR).replace(NO_TERM, None),
        relation=relation,
        confidence=cell("confidence"),
        kind=pl.coalesce(other("kind"), *types),
        source_label=text("subject_label"),
        target_label=text("object_label"),
        evidence=text("comment"),
        rank=other("rank"),
        **{f"{side}_input": network_input(role) for side, role in ROLES.items()},
        justification=cell("mapping_justification").str.extract(r"(\w+)\s*$"),
        predicate=pl.when(~pl.col("predicate").is_in({*PREDICATES.values(), CANDIDATE})).then("predicate"),
    )
    unexpanded = pl.concat([ids["source"], ids["target"]]).drop_nulls()
    undeclared = unexpanded.filter(~unexpanded.str.contains(IRI)).str.extract(r"^([\w.-]+):").drop_nulls()
    used = [column for column in frame if column.count() or column.name in PAIR or column.name == "relation"]
    return pl.DataFrame(used), undeclared.unique().sort().to_list()
