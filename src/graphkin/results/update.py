"""Carries a curator's rows over to new releases of their inputs, and says what became of each."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import polars as pl

from graphkin import text
from graphkin.alignment import PAIR, RECORD, Alignment, is_candidate
from graphkin.formats.alignments.predicates import GRAPHKIN, IS_PAIR, optional
from graphkin.formats.alignments.publishing import Header
from graphkin.formats.alignments.slots import ROLES
from graphkin.formats.alignments.sssom.header import expanded
from graphkin.formats.alignments.sssom.justifications import is_matched
from graphkin.formats.alignments.terms import input_iri
from graphkin.graph import Graph
from graphkin.index.known import DENIES, turned
from graphkin.index.releases import is_obsolete, successors
from graphkin.index.scope import said_of_another
from graphkin.results.stated import PEOPLE, is_signed

CHANGES = ("doubtful", "obsolete", "missing", "replaced", "new", "kept")
# The summary spells out this many rows of each change; the table of changes has them all.
MOST_TOLD = 5
# What `followed` adds to the rows. A curator's own columns may have any plainer name.
CHANGE, REASON, TURNED, FOREIGN = "_change", "_reason", "_turned", "_foreign"
OLD = {side: f"_old_{side}" for side in PAIR}
WORKING = (CHANGE, REASON, TURNED, FOREIGN, *OLD.values())
STANDS = pl.col(CHANGE).is_in(["kept", "replaced", "doubtful"])
# The names that mean an entity itself. A label that lives on as a mere related synonym has changed.
OWN_NAMES = ("label", "exact", "synonym", "local", "abbreviation")
OWN_EVIDENCE = "(?:^|; )(?:same |similar names|values agree|background)"


@dataclass(frozen=True, eq=False, repr=False)
class Update(Alignment):
    """The mappings for the new releases."""

    changes: pl.DataFrame = field(default_factory=pl.DataFrame)
    """Every old row and every new one, with its `change` and the `reason` for it."""


def followed(mappings: Alignment, source: Graph, target: Graph) -> pl.DataFrame:
    """The rows from source to target, with each retired term's successor in its place, and their change."""
    rows = mappings.frame.with_columns(said_of_another(mappings, source, target).alias(FOREIGN))
    rows = rows.filter(~is_candidate(rows)).drop("rank", strict=False)
    forward, backward = (
        _has(one, rows["source"]) & _has(other, rows["target"])
        for one, other in ((source, target), (target, source))
    )
    backward &= ~forward & (not (source.local_ids or target.local_ids))
    # A file that was renamed for its release is still the same input.
    foreign = pl.col(FOREIGN) & ~forward & ~backward & (forward.any() or backward.any())
    rows = turned(rows.with_columns(backward.alias(TURNED), foreign), pl.col(TURNED))
    fates = [_fates(rows[side], graph) for side, graph in zip(PAIR, (source, target), strict=True)]
    either = [
        pl.when(pl.any_horizontal(fate["change"] == change for fate in fates)).then(pl.lit(change))
        for change in ("missing", "obsolete", "replaced")
    ]
    change = pl.when(~pl.col(FOREIGN)).then(pl.coalesce(either)).fill_null("kept")
    reason = pl.concat_str((fate["reason"] for fate in fates), separator="; ", ignore_nulls=True)
    rows = rows.with_columns(change.alias(CHANGE), pl.when(change != "kept").then(reason).alias(REASON))
    moves = {side: fate["successor"] for side, fate in zip(PAIR, fates, strict=True)}
    clash = pl.col(REASON) + ", of which another row says otherwise"
    rows = _marked(rows, pl.lit(_is_contradicted(rows, moves)), "obsolete", clash)
    for (side, successor), graph in zip(moves.items(), (source, target), strict=True):
        rows = _moved(rows, side, successor, graph, mappings.metadata)
    return rows


def without_overruled(rows: pl.DataFrame, origin: str, known: Alignment) -> pl.DataFrame:
    """Set aside the equivalences that a file of later decisions denies, and the denials that it lifts."""
    denials = known.frame.filter(DENIES)
    alone = [pl.col(side).is_in(denials.filter(~IS_PAIR)[side].implode()) for side in PAIR]
    denied = pl.any_horizontal(_is_among(denials), *alone) & (pl.col("relation") == "=")
    lifted = _is_among(known.frame.filter(relation="=")) & ~_is_among(denials) & DENIES
    return _marked(rows, (denied | lifted) & STANDS, "obsolete", pl.lit(f"{origin} says otherwise"))


def _is_among(pairs: pl.DataFrame) -> pl.Expr:
    return pl.struct(PAIR).is_in(pairs.select(PAIR).to_struct().implode())


def _marked(rows: pl.DataFrame, where: pl.Expr, change: str, reason: pl.Expr) -> pl.DataFrame:
    return rows.with_columns(
        pl.when(where).then(pl.lit(change)).otherwise(CHANGE).alias(CHANGE),
        pl.when(where).then(reason).otherwise(REASON).alias(REASON),
    )


def _has(graph: Graph, iris: pl.Series) -> pl.Series:
    return graph.ids(iris).is_not_null() | iris.is_in(graph.retired["iri"].implode()).fill_null(False)


def _fates(iris: pl.Series, graph: Graph) -> pl.DataFrame:
    """For each id of one side: its `change` if any, the `reason`, and its one `successor`."""
    heirs = successors(graph, iris).group_by("iri").agg(heirs="successor")
    frame = iris.to_frame("iri").join(heirs, on="iri", how="left", maintain_order="left")
    count, listed, side = pl.col("heirs").list.len(), pl.col("heirs").list.join(" and "), iris.name
    retired, absent = is_obsolete(graph, iris), iris.is_not_null() & graph.ids(iris).is_null()
    cases = [
        (count == 1, "replaced", f"the {side} was replaced by " + listed),
        (count > 1, "obsolete", f"the {side} was split into " + listed),
        (pl.lit(retired), "obsolete", pl.lit(f"the {side} is obsolete, and has no successor")),
        (pl.lit(absent), "missing", pl.lit(f"the {side} is not in this release")),
    ]
    return frame.with_columns(
        change=pl.coalesce(pl.when(holds).then(pl.lit(change)) for holds, change, _ in cases),
        reason=pl.coalesce(pl.when(holds).then(reason) for holds, _, reason in cases),
        successor=pl.when(count == 1).then(pl.col("heirs").list.first()),
    )


def _is_contradicted(rows: pl.DataFrame, moves: dict[str, pl.Series]) -> pl.Series:
    """Whether a replaced row would overrule what the curator has said of the successor itself."""
    after = rows.with_columns(pl.coalesce(moves[side], side).alias(side) for side in PAIR)
    kept, equal = pl.col(CHANGE) == "kept", pl.col("relation") == "="
    clashes = [(kept & equal).any().over(PAIR) & ~equal & (pl.col("relation") != "?")]
    clashes.append((kept & ~equal).any().over(PAIR) & equal & ~(kept & equal).any().over(PAIR))
    for side, other in (PAIR, PAIR[::-1]):
        alone = pl.col(other).is_null() & (pl.col("relation") == "!=")
        clashes += [(kept & equal).any().over(side) & alone, (kept & alone).any().over(side) & equal]
    return after.select((pl.col(CHANGE) == "replaced") & pl.any_horizontal(clashes)).to_series()


def _moved(rows: pl.DataFrame, side: str, successor: pl.Series, graph: Graph, header: Header) -> pl.DataFrame:
    moved = (pl.col(CHANGE) == "replaced") & successor.is_not_null()
    new: dict[str, pl.Expr | pl.Series] = {
        OLD[side]: pl.col(side),
        side: successor,
        f"{side}_label": graph.labels.gather(graph.ids(successor)),
    }
    if graph.version and (slot := f"{ROLES[side]}_source_version") in (*rows.columns, *header):
        new[slot] = pl.when(TURNED).then(optional(rows, slot)).otherwise(pl.lit(graph.version))
    return rows.with_columns(
        pl.when(moved).then(value).otherwise(optional(rows, name)).alias(name) for name, value in new.items()
    )


def with_doubts(
    rows: pl.DataFrame,
    source: Graph,
    target: Graph,
    decided: Sequence[Alignment],
    fresh: Callable[[], pl.DataFrame],
) -> pl.DataFrame:
    """Mark the kept rows whose entity has changed, and that a run without any known pair does not bear out.

    A change shows in the labels that the rows have. A row without labels is doubted if a matcher once
    found it, or if one of its entities now has another partner. `fresh` gives the pairs of that run.
    A pair that has been `decided` since, or that another row states under today's labels, is not doubted.
    """
    renamings = [_renaming(rows, side, graph) for side, graph in zip(PAIR, (source, target), strict=True)]
    renamed = pl.concat_str(renamings, separator="; ", ignore_nulls=True).replace("", None)
    relation = pl.col("relation")
    unlabelled = pl.any_horizontal(pl.col("source_label", "target_label").is_null()) & (relation == "=")
    alone = ~IS_PAIR & (relation == "!=")
    suspect = (pl.col(CHANGE) == "kept") & ~pl.col(FOREIGN) & (renamed.is_not_null() | unlabelled | alone)
    marked = rows.with_columns(is_current=renamed.is_null() & ~unlabelled & IS_PAIR)
    settled = [marked.filter("is_current"), *(each.frame for each in decided)]
    suspect &= ~pl.any_horizontal(map(_is_among, settled))
    if rows.filter(suspect).is_empty():
        return rows
    found = fresh().filter(relation="=")
    # An entity keeps its place in the hierarchy when it is renamed, so its neighbours prove nothing.
    by_content = found.filter(pl.col("evidence").str.contains(OWN_EVIDENCE))
    is_found = pl.when(renamed.is_null()).then(_is_among(found)).otherwise(_is_among(by_content))
    others = found.join(rows.filter(STANDS), on=PAIR, how="anti")
    rivals = []
    for side, other in (PAIR, PAIR[::-1]):
        best = others.unique(side, keep="first", maintain_order=True)
        partner = pl.format(f'the {side} now looks like "{{}}" ({{}})', f"{other}_label", other)
        words = best.select(partner).to_series()
        rivals.append(pl.col(side).replace_strict(best[side], words, default=None, return_dtype=pl.String))
    rival = pl.coalesce(rivals)
    by_matcher = (is_matched(rows) | optional(rows, "justification").str.contains("Lexical")) & ~is_signed(
        rows
    )
    lapsed = pl.when(unlabelled & by_matcher).then(pl.lit("it is no longer found"))
    reason = pl.concat_str(pl.coalesce(renamed, lapsed), rival, separator="; ", ignore_nulls=True)
    # That the two are now found alike bears out an equivalence, and puts a refusal in doubt.
    holds = (
        pl.when(relation == "!=")
        .then(~is_found & (IS_PAIR | rival.is_null()))
        .otherwise(is_found & (relation == "="))
    )
    return _marked(rows, suspect & ~holds & (reason != ""), "doubtful", reason)


def _renaming(rows: pl.DataFrame, side: str, graph: Graph) -> pl.Expr:
    """In words, where a row's label is no longer a name of its entity. Case and plurals make no change."""
    ids, old = graph.ids(rows[side]), rows[f"{side}_label"]
    names = graph.names.filter(pl.col("role").is_in(OWN_NAMES), pl.col("entity").is_in(ids.implode()))
    now = pl.DataFrame({"entity": names["entity"], "key": _keys(names["text"])})
    then = pl.DataFrame({"entity": ids, "key": _keys(old.fill_null(""))})
    lives_on = then.select(pl.struct(pl.all()).is_in(now.to_struct().implode())).to_series()
    new = graph.labels.gather(ids)
    changed = (old.is_not_null() & (new != "") & (new != old) & ~lives_on).fill_null(False)
    return pl.when(changed).then(f'the {side} "' + old + '" is now called "' + new + '"')


def _keys(names: pl.Series) -> pl.Series:
    words = text.words(text.fold(names)).group_by("row").agg(key=pl.col("word").sort().str.join(" "))
    return pl.repeat("", len(names), eager=True).scatter(words["row"], words["key"])


def as_written(rows: pl.DataFrame) -> pl.DataFrame:
    """The rows that still stand, each in its own direction. A replacement repeats no other row."""
    rows, replaced = rows.filter(STANDS), pl.col(CHANGE) == "replaced"
    # SSSOM has a row for each person or method that vouches for a pair.
    vouching = ["justification", "evidence", *PEOPLE] * (RECORD in rows)
    said = [
        name for name in (*PAIR, "relation", "predicate", "predicate_modifier", *vouching) if name in rows
    ]
    repeats = replaced & ((~replaced).any().over(said) | ~pl.struct(said).is_first_distinct())
    return turned(rows.filter(~repeats), pl.col(TURNED)).drop(WORKING)


def release_entries(alignment: Alignment) -> dict[str, str]:
    """The header's entries that the new releases outdate. The old rows keep the old ones in a column."""
    header, entries = expanded(alignment.metadata), {}
    for side, name in zip(PAIR, (alignment.source, alignment.target), strict=True):
        slot = f"{ROLES[side]}_source"
        if name and str(header.get(slot)).startswith(GRAPHKIN):
            entries[slot] = input_iri(side, name)
        if side in alignment.versions and f"{slot}_version" in header:
            entries[f"{slot}_version"] = alignment.versions[side]
    return {slot: value for slot, value in entries.items() if header[slot] != value}


def changes(rows: pl.DataFrame, new: pl.DataFrame, source: Graph, target: Graph) -> pl.DataFrame:
    """The plain table of all rows, those that need a look first."""
    rows = pl.concat([rows, new.with_columns(pl.lit("new").alias(CHANGE))], how="diagonal_relaxed")
    rows = rows.with_columns(
        pl.coalesce(f"{side}_label", graph.labels.gather(graph.ids(rows[side])))
        for side, graph in zip(PAIR, (source, target), strict=True)
    ).sort(pl.col(CHANGE).cast(pl.Enum(CHANGES)), maintain_order=True)
    own = {name: name.removeprefix("_") for name in (CHANGE, REASON, *OLD.values())}
    table = Alignment(rows.drop(TURNED, FOREIGN, *own.values(), strict=False)).to_polars().rename(own)
    return table.select(
        "change", *table.columns[:8], "reason", pl.exclude("change", "reason", *table.columns[:8])
    )


def summary(table: pl.DataFrame) -> list[str]:
    """Sentences about a table of changes."""
    notes = [
        "{}: {source} {relation} {target}: {reason}.".format(change.capitalize(), **row)
        for change in ("doubtful", "obsolete", "missing")
        for row in table.filter(change=change).head(MOST_TOLD).fill_null("nothing").to_dicts()
    ]
    counts = dict(table["change"].value_counts().rows())
    notes.append(f"Rows: {', '.join(f'{counts.get(change, 0):,} {change}' for change in CHANGES)}.")
    if counts.keys() & {"obsolete", "missing"}:
        notes.append("Obsolete and missing rows were left out. --changes lists them whole.")
    return notes
