"""Everything about one pair: both entities, the decision, the rivals and the evidence."""

from collections.abc import Mapping
from dataclasses import asdict

import polars as pl

from graphkin.alignment import PAIR
from graphkin.explanation import Signal, explain
from graphkin.explanation.duplicates import explain_duplicates
from graphkin.model.signals import SIGNALS
from graphkin.results.cards import Cards, Json, paired_fields
from graphkin.results.clustering import Clustering
from graphkin.results.run import Run
from graphkin.web.review.changes import decision_on, is_pair
from graphkin.web.review.pairs import ids, single_sides
from graphkin.web.review.session import Snapshot

# For each side. Both lists together then fit the digit keys.
MOST_RIVALS = 4
# A new pair is measured among all the candidates, which beyond this many would hold up the page.
MOST_REMEASURED = 100_000

Pair = Mapping[str, str | None]


def detail(snapshot: Snapshot, inputs: Mapping[str, Cards], fields: dict[str, str], pair: Pair) -> Json:
    """One side of `pair` may be None, for an entity on its own. A card is None if the input lacks it."""
    found = _ids(snapshot, pair)
    cards = {side: None if entity is None else inputs[side].card(entity) for side, entity in found.items()}
    rivals = [
        rival
        for side, entity in found.items()
        if entity is not None
        for rival in _rivals(snapshot, pair, side, entity)
    ]
    return {
        **_state(snapshot, pair, found),
        "cards": cards,
        "fields": paired_fields(cards["source"], cards["target"], fields),
        "rivals": rivals,
        "alone": {side: _decision(snapshot, {side: pair[side]}) for side in PAIR},
        "matched": _matched_neighbours(snapshot, cards),
    }


def consequences(snapshot: Snapshot, pair: Pair, origin: Pair) -> Json:
    """The other pairs that a decision on this one bears on. The curator came to it from `origin`.

    Accepting it `displaces` some, and is barred by the accepted ones that are `blocking`. Withdrawing its
    acceptance `releases` the pairs that only it had displaced.
    """
    shares = {side: pl.col(side).eq_missing(pl.lit(pair[side], pl.String)) for side in PAIR}
    others = snapshot.pairs.filter(shares["source"] ^ shares["target"], None not in pair.values())
    own = snapshot.pairs.filter(is_pair(**pair))
    single = single_sides(snapshot.run.task, snapshot.pairs)
    competing = pl.any_horizontal(False, *(shares[side] for side in single))
    standing = (pl.coalesce("verdict", "relation") == "=") & ("=" not in own["decision"])
    proposed = pl.col("included") & pl.col("verdict").is_null() & (not own["included"].any())
    left = is_pair(**origin)
    accepted = snapshot.pairs.filter(~is_pair(**pair), decision="=")
    still_displaced = (pl.col(side).is_in(accepted[side].implode()) for side in single)
    lists = {
        "displaces": others.filter(standing, left | competing & proposed),
        "blocking": others.filter(standing, competing, ~left, decision="="),
        "releases": others.filter(
            "implied", "=" in own["decision"], ~pl.any_horizontal(False, *still_displaced)
        ),
    }
    return {
        name: [
            {**row, "decision": _decision(snapshot, row)}
            for row in rows.select(*PAIR, "source_label", "target_label").to_dicts()
        ]
        for name, rows in lists.items()
    }


def reasons(snapshot: Snapshot, pair: Pair) -> Json:
    """The run's account of a pair. Asked for apart, since one that was no candidate is measured first."""
    found = _ids(snapshot, pair)
    if None in found.values():
        return {"verdict": None, "evidence": None, "signals": []}
    run = _untold(snapshot, found)
    weighed = any(len(rows.filter(is_pair(**found))) for rows in (run.candidates, run.task.shared))
    if not weighed and len(run.candidates) > MOST_REMEASURED:
        return {"verdict": "It was not among the candidates.", "evidence": None, "signals": []}
    ends = str(pair["source"]), pair["target"]
    told = explain_duplicates(run, *ends) if isinstance(run, Clustering) else explain(run, *ends)
    signals = [
        {"name": signal.name, "meaning": _in_words(signal), "share": signal.share}
        for signal in told.signals
        if signal.share
    ]
    return {"verdict": told.verdict, "evidence": told.evidence, "signals": signals}


def _in_words(signal: Signal) -> str:
    """A signal also counts by being absent, and its meaning must then not read as a finding."""
    direction, _, meaning = SIGNALS[signal.name]
    is_absent = signal.value <= 0 or (signal.value < 0.5 and direction * (signal.share or 0) < 0)
    return f"Little or no sign that {meaning[0].lower()}{meaning[1:]}" if is_absent else meaning


def _untold(snapshot: Snapshot, found: Mapping[str, int | None]) -> Run:
    """The latest run that was told of no decision on these entities, which it would only repeat."""
    told = pl.any_horizontal(pl.col(side) == pl.lit(entity, pl.UInt32) for side, entity in found.items())
    return snapshot.first_run if len(snapshot.run.task.known.filter(told)) else snapshot.run


def _ids(snapshot: Snapshot, pair: Pair) -> dict[str, int | None]:
    return ids(snapshot.run.task, pl.DataFrame([dict(pair)], dict.fromkeys(PAIR, pl.String))).row(
        0, named=True
    )


def _decision(snapshot: Snapshot, pair: Pair) -> Json | None:
    decision = decision_on(snapshot.decisions, pair.get("source"), pair.get("target"))
    return asdict(decision) if decision else None


def _state(snapshot: Snapshot, pair: Pair, found: Mapping[str, int | None]) -> Json:
    row = snapshot.pairs.filter(is_pair(pair["source"], pair["target"]))
    weighed = _untold(snapshot, found).candidates.filter(is_pair(**found))["confidence"]
    state: Json = {
        "relation": "=",
        "confidence": weighed.first(),
        "evidence": None,
        "verdict": None,
        "included": False,
    }
    if len(row):
        state = row.select(*state).row(0, named=True)
    return {**pair, **state, "decision": _decision(snapshot, pair)}


def _rivals(snapshot: Snapshot, pair: Pair, side: str, entity: int) -> list[Json]:
    """The other pairs of one entity: those under review first, then the run's best."""
    run, other = _untold(snapshot, {side: entity}), PAIR[side == "source"]
    columns = [*PAIR, f"{other}_label", "confidence"]
    reviewed = snapshot.pairs.filter(pl.col(side) == pair[side])
    weighed = run.candidates.filter(pl.col(side) == entity).sort("confidence", descending=True)
    rows = pl.concat(
        [
            reviewed.sort("included", "confidence", descending=True).select(
                *columns, "relation", "verdict", "included"
            ),
            run.correspondences(weighed.head(MOST_RIVALS + 1)).select(columns),
        ],
        how="diagonal_relaxed",
    ).unique(PAIR, keep="first", maintain_order=True)
    rows = rows.filter(pl.col(other).ne_missing(pair[other])).rename({f"{other}_label": "label"})
    return [
        {**row, "of": side, "decision": _decision(snapshot, row)} for row in rows.head(MOST_RIVALS).to_dicts()
    ]


def _matched_neighbours(snapshot: Snapshot, cards: Mapping[str, Json | None]) -> Json:
    """For each side, the neighbours on its card whose partner is on the other card."""
    rows = snapshot.pairs.select(*PAIR, "included")
    for side, card in cards.items():
        lists = [*card["ancestors"], card["children"], card["links"]] if card else []
        rows = rows.filter("included", pl.col(side).is_in([each["iri"] for items in lists for each in items]))
    return rows.select(PAIR).to_dict(as_series=False)
