"""Why one pair was matched, or which stage lost it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import polars as pl

from graphkin.alignment import PAIR
from graphkin.blocking.search import propose
from graphkin.compare.attributes import agreements
from graphkin.compare.context import Context
from graphkin.compare.fields.required import broken_requirements
from graphkin.compare.measure import measure
from graphkin.explanation.lookup import find
from graphkin.graph import Graph
from graphkin.index.vectors import id_pairs
from graphkin.model.fellegi_sunter import ColumnFit, column_signals
from graphkin.model.propagation import anchors
from graphkin.model.saved import saved_columns
from graphkin.model.signals import SIGNALS
from graphkin.results.evidence import LEAST_SHARE, evidence, signal_shares
from graphkin.results.run import Run

MOST_RIVALS = 5
PLACINGS = {"<": "The target is the broader.", ">": "The target is the narrower.", "?": "The two overlap."}


@dataclass(frozen=True)
class Entity:
    """One end of a pair. `iri` is a table's id as typed."""

    iri: str
    label: str
    kind: str

    @classmethod
    def of(cls, graph: Graph, entity: int) -> Self:
        return cls(graph.entities["iri"][entity], graph.labels[entity], graph.entities["kind"][entity])

    def __str__(self) -> str:
        return f'"{self.label}"' if self.label else self.iri


@dataclass(frozen=True)
class Signal:
    """One kind of evidence, and its `share` of the log odds, which only the default method has."""

    name: str
    value: float
    share: float | None


@dataclass(frozen=True)
class Rival:
    """Another partner that was weighed; `lost` is None if it was kept."""

    entity: Entity
    confidence: float
    lost: str | None


@dataclass(frozen=True)
class Explanation:
    """What a run made of one pair.

    `lost` is None for a matched pair, and else the stage: "read", "same IRI", "kind", "refused", "require",
    "propose", "shortlist", "threshold", "rival", "tie" or "repair". `verdict` says the same in a sentence.
    """

    source: Entity
    target: Entity | None
    lost: str | None
    verdict: str
    relation: str = "="
    confidence: float | None = None
    evidence: str | None = None
    signals: tuple[Signal, ...] = ()
    """The strongest for the pair first."""
    base: float | None = None
    """The log odds of any pair of this kind before its signals. Their shares add to it."""
    other_targets: tuple[Rival, ...] = ()
    other_sources: tuple[Rival, ...] = ()


def explain(run: Run, source_id: str, target_id: str | None = None) -> Explanation:
    """Explain a pair; without `target_id`, the source's match or else its best candidate.

    An id is an IRI, a CURIE, a table's id, or a local name or label that only one entity has.

    >>> from graphkin import api
    >>> tools = pl.DataFrame({"name": ["Coping saw", "Spirit level"]})
    >>> stock = pl.DataFrame({"name": ["spirit levels", "Garden hose"]})
    >>> explained = explain(api.run(api.prepare(tools, stock)), "Spirit level")
    >>> explained.target.label, explained.lost
    ('spirit levels', None)
    """
    graphs = run.task.source.graph, run.task.target.graph
    source = find(graphs[0], source_id)
    target = _best_target(run, source) if target_id is None else find(graphs[1], target_id)
    if target is None:
        lost, verdict = _barred(run, "source", source) or (
            "propose",
            "No target came close enough to be weighed.",
        )
        return Explanation(Entity.of(graphs[0], source), None, lost, verdict)

    row = run.candidates.filter(source=source, target=target)
    stated = run.task.subsumptions.filter(source=source, target=target).with_columns(confidence=1.0)
    weighed = next(iter(stated.to_dicts() + row.to_dicts()), {})
    explanation = Explanation(
        Entity.of(graphs[0], source),
        Entity.of(graphs[1], target),
        *_outcome(run, source, target, weighed),
        relation=weighed.get("relation") or "=",
        confidence=weighed.get("confidence"),
        other_targets=_rivals(run, "source", source, target),
        other_sources=_rivals(run, "target", target, source),
    )
    if explanation.relation != "=":
        # The signals measure equivalence, and had no part in this confidence.
        return replace(explanation, evidence=weighed.get("evidence"))
    if row.is_empty() and run.fit and explanation.lost not in (None, "read", "same IRI"):
        row = _measured(run, run.fit.columns, source, target)
    return _with_signals(explanation, run, row) if len(row) else explanation


def _graph(run: Run, side: str) -> Graph:
    return run.task.indexes[PAIR.index(side)].graph


def _other(side: str) -> str:
    return PAIR[1 - PAIR.index(side)]


def _ranked(run: Run, side: str, entity: int) -> pl.DataFrame:
    """The candidates of one entity: those kept first, then by falling confidence."""
    rows = run.candidates.filter(pl.col(side) == entity)
    labels = _graph(run, _other(side)).labels.gather(rows[_other(side)])
    odds = pl.col("odds") if "odds" in rows else pl.col("confidence")
    return rows.sort(pl.col("lost").is_not_null(), -pl.col("confidence").round(4), -odds.round(3), labels)


def _certain(run: Run) -> pl.DataFrame:
    """The pairs that are matched without being weighed."""
    task = run.task
    return pl.concat([task.shared.filter("matchable").select(PAIR), task.known.filter("known").select(PAIR)])


def _best_target(run: Run, source: int) -> int | None:
    targets = [
        *_certain(run).filter(source=source)["target"].drop_nulls(),
        *_ranked(run, "source", source)["target"],
    ]
    return targets[0] if targets else None


def _rivals(run: Run, side: str, entity: int, partner: int) -> tuple[Rival, ...]:
    other = _other(side)
    rows = _ranked(run, side, entity).filter(pl.col(other) != partner).head(MOST_RIVALS)
    return tuple(
        Rival(Entity.of(_graph(run, other), rival), confidence, lost)
        for rival, confidence, lost in rows.select(other, "confidence", "lost").rows()
    )


def _outcome(run: Run, source: int, target: int, weighed: Mapping[str, Any]) -> tuple[str | None, str]:
    """The stage that lost the pair, if any, and the verdict."""
    task = run.task
    verdicts = task.known.filter(source=source, target=target)["known"]
    if len(task.shared.filter("matchable", source=source, target=target)):
        return None, "Both inputs have this IRI."
    if len(verdicts) and (placing := PLACINGS.get(weighed.get("relation", "="))):
        return None, f"It is a known pair. {placing}"
    if len(verdicts):
        return (None, "It is a known pair.") if verdicts[0] else ("refused", "The known pairs refuse it.")
    if required := broken_requirements(task, id_pairs(np.array([source]), np.array([target])))[0]:
        return "require", f'They differ in "{required}", which is required to agree.'
    kinds = Entity.of(task.source.graph, source).kind, Entity.of(task.target.graph, target).kind
    if weighed and weighed["lost"] is None:
        if set(kinds).isdisjoint(task.kinds):
            return (
                "kind",
                f"It was accepted, but the kind {kinds[0]} is not reported. Ask for it with --kind.",
            )
        return None, PLACINGS.get(
            weighed.get("relation", "="), "Its evidence is enough, and no rival beats it."
        )
    if weighed:
        return _defeat(run, weighed)
    if barred := _barred(run, "source", source) or _barred(run, "target", target):
        return barred
    if task.pools[0][source] != task.pools[1][target]:
        return "kind", f"Kinds match their own kind, and these are {kinds[0]} and {kinds[1]}."
    if run.fit and len(propose(task).filter(source=source, target=target)):
        return "shortlist", "It was proposed, but both entities have several better candidates."
    return "propose", "No search put it among the closest candidates of either entity."


def _barred(run: Run, side: str, entity: int) -> tuple[str, str] | None:
    """Why an entity takes no part in matching, if it does not."""
    task, graph = run.task, _graph(run, side)
    if not graph.entities["matchable"][entity]:
        causes = {
            "blank": "a blank node",
            "builtin": "a built-in term",
            "annotation": "an annotation property",
        }
        cause = causes.get(graph.entities["detail"][entity], "deprecated, or only describes the file")
        if within := getattr(task.settings, f"{side}_within"):
            cause = f"outside {' and '.join(within)}, or else {cause}"
        return "read", f"The {side} is never matched: it is {cause}."
    if entity in task.shared[side]:
        return "same IRI", f"The other input has the {side}'s IRI too, so no other partner is sought for it."
    if entity in task.known.filter(pl.col(_other(side)).is_null())[side]:
        return "refused", f"The known pairs say that the {side} has no partner."
    return None


def _defeat(run: Run, weighed: Mapping[str, Any]) -> tuple[str, str]:
    """Why a candidate was not kept, with the pairs that were kept in its place."""
    lost, taken = weighed["lost"], ""
    for side in PAIR:
        kept = _ranked(run, side, weighed[side]).filter(pl.col("lost").is_null())
        kept = kept.filter(relation="=") if "relation" in kept else kept
        if len(kept):
            taken += (
                f" The {side} is matched to {Entity.of(_graph(run, _other(side)), kept[_other(side)][0])}."
            )
    # Rivals press a confidence down, so a pair that was likely on its own fell to them.
    if lost == "threshold" and taken and (weighed.get("odds") or 0) > 0 and weighed["confidence"] < 0.5:
        lost = "rival"
    sentences = {
        "threshold": "Its confidence is below the threshold.",
        "rival": "A better pair took one of its entities.",
        "tie": "Another pair is exactly as good, and only an id could choose between them.",
        "repair": f"It was dropped to keep the alignment coherent: {weighed.get('conflict_with')}.",
    }
    return lost, sentences.get(lost, "The method dropped it.") + taken


def _measured(run: Run, columns: ColumnFit | None, source: int, target: int) -> pl.DataFrame:
    """A pair that is no candidate, measured as if it were one."""
    task = run.task
    pool = task.pools[0][source] or task.source.graph.entities["kind"][source]
    schema = run.candidates.select(*PAIR, "pool").schema
    row = measure(task, pl.DataFrame([(source, target, pool)], schema, orient="row"))
    # Some signals are learnt from the candidates as a whole, so the pair is measured among them.
    others = run.candidates.filter(relation="=") if "relation" in run.candidates else run.candidates
    contextual = [name for name in SIGNALS if name not in row]
    rows = pl.concat([others.drop(contextual, strict=False), row], how="diagonal_relaxed")
    likely = anchors(task, others)
    rows = Context(task, likely).measure(rows.with_columns(pl.col("confidence").fill_null(0)))
    if columns:
        compared = agreements(columns.fields, task, rows, likely)
        fitted = task.settings.fitted
        rows = rows.with_columns(
            saved_columns(task, fitted, compared)[0]
            if fitted
            else column_signals(columns, compared, task.described_sizes)
        )
    return rows.filter(source=source, target=target)


def _with_signals(explanation: Explanation, run: Run, row: pl.DataFrame) -> Explanation:
    values = row.row(0, named=True)
    fit = run.fit if values.get("pool") else None
    signals = [
        Signal(name, values[name], share if fit else None)
        for name, share in signal_shares(run.task, row, run.fit).row(0, named=True).items()
        if values.get(name) is not None
    ]
    if not run.fit:
        scores = row.select(pl.selectors.float()).drop("confidence", *SIGNALS, strict=False)
        signals += [Signal(score.name, score[0], None) for score in scores if score[0] is not None]
    said = values.get("evidence")
    if not said and (not explanation.lost or any((signal.share or 0) > LEAST_SHARE for signal in signals)):
        said = evidence(run.task, row, run.fit, run.kept)[0]
    return replace(
        explanation,
        evidence=said,
        signals=tuple(sorted(signals, key=lambda signal: -(signal.share or 0))),
        base=fit.scorer.base(values["pool"]) if fit else None,
    )
