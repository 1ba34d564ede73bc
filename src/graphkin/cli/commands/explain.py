"""`graphkin explain`."""

import shutil
import sys
import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from graphkin.cli.console import format_table, printable, showing_progress
from graphkin.cli.duplicates import duplicate_options, prepare_task
from graphkin.cli.options import FILE, MatchOptions, match_options

if TYPE_CHECKING:
    from graphkin.explanation import Explanation, Rival

# The longest bar, in characters; and the widest that a sentence is still easy to read.
BAR, TEXT_WIDTH = 16, 100


@click.command()
@click.argument("source", type=FILE)
@click.argument("target", type=FILE)
@click.argument("source_entity", metavar="SOURCE_ID")
@click.argument("target_entity", metavar="[TARGET_ID]", required=False)
@duplicate_options
@match_options
def command(
    source: Path,
    target: Path,
    source_entity: str,
    target_entity: str | None,
    dedupe: bool,
    also: tuple[Path, ...],
    options: MatchOptions,
) -> None:
    """Show why a pair was matched, or why not.

    Prints each signal's share, the rivals on both sides, and the stage that lost the pair. An id is an IRI,
    a CURIE, a table's id, or a label that only one entity has. Without TARGET_ID, the pair is the source's
    match or else its best candidate. Give the options that you gave to match.

    \b
    Examples:
      graphkin explain ours.owl theirs.obo Violin
      graphkin explain shop.csv catalogue.csv 1042 B-77 --source-id sku
      graphkin explain customers.csv customers.csv 17 230
    """
    with showing_progress():
        from graphkin import api
        from graphkin.explanation import explain
        from graphkin.explanation.duplicates import explain_duplicates
        from graphkin.explanation.lookup import find
        from graphkin.results.clustering import Clustering

        task = prepare_task(source, target, dedupe, also, options)
        # A mistyped id should not cost a whole run.
        for index, entity in zip(task.indexes, (source_entity, target_entity), strict=True):
            if entity is not None:
                find(index.graph, entity)
        run, ids = api.run(task), (source_entity, target_entity)
        explanation = explain_duplicates(run, *ids) if isinstance(run, Clustering) else explain(run, *ids)
    click.echo("\n\n".join(filter(None, _blocks(explanation))))


def _blocks(explanation: "Explanation") -> list[str]:
    ends = {"source": explanation.source, "target": explanation.target}
    lost, confidence = explanation.lost, explanation.confidence
    outcome = f"Not matched (stage: {lost})" if lost else f"Matched ({explanation.relation})"
    outcome += "" if confidence is None else f", confidence {confidence:.3f}"
    headline = click.style(outcome, fg="yellow" if lost else "green", bold=True)
    return [
        format_table((side, end.label, end.iri, end.kind) for side, end in ends.items() if end),
        f"{headline}\n{_wrapped(explanation.verdict)}",
        _wrapped(f"Evidence: {explanation.evidence}") if explanation.evidence else "",
        _signals(explanation),
        _rivals("other targets for the source", explanation.other_targets),
        _rivals("other sources for the target", explanation.other_sources),
    ]


def _signals(explanation: "Explanation") -> str:
    signals, base = explanation.signals, explanation.base
    if base is None:
        return _table(("signal", "value"), [(signal.name, f"{signal.value:5.2f}") for signal in signals])
    shares = [(signal.name, f"{signal.value:5.2f}", signal.share) for signal in signals if signal.share]
    scale = BAR / max([1.0, *(abs(share) for *_, share in shares)])
    rows = [
        (name, value, f"{share:+6.2f}", "-+"[share > 0] * round(abs(share) * scale))
        for name, value, share in shares
    ]
    total = base + sum(share for *_, share in shares)
    sums = [("base", "", f"{base:+6.2f}", ""), ("log odds", "", f"{total:+6.2f}", "before rivals compete")]
    return _table(("signal", "value", " share", ""), rows + sums)


def _rivals(title: str, rivals: "tuple[Rival, ...]") -> str:
    rows = [
        (rival.entity.label, f"{rival.confidence:.3f}", rival.lost or "matched", rival.entity.iri)
        for rival in rivals
    ]
    return _table((title, "confidence", "outcome", "id"), rows)


def _table(header: tuple[str, ...], rows: Sequence[Sequence[str]]) -> str:
    if not rows:
        return ""
    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else None
    first, _, rest = format_table([header, *rows], width).partition("\n")
    return f"{click.style(first, bold=True)}\n{rest}"


def _wrapped(text: str) -> str:
    if not sys.stdout.isatty():
        return printable(text)
    return textwrap.fill(printable(text), min(shutil.get_terminal_size().columns, TEXT_WIDTH))
