"""Results as Markdown tables, ready for the docs."""

from collections.abc import Mapping, Sequence

import click

from benchmarks.harness.processes import Cost
from graphkin.results.evaluation import Scores


def print_table(rows: Sequence[Mapping[str, object]], title: str | None = None) -> None:
    """Print rows whose keys are the column names. A float gets three decimals, and a missing cell is blank.

    >>> print_table([{"task": "a", "F1": 0.5}, {"task": "b", "pairs": 1200}])
    | task | F1    | pairs |
    |------|-------|-------|
    | a    | 0.500 |       |
    | b    |       | 1,200 |
    <BLANKLINE>
    """
    names = list(dict.fromkeys(name for row in rows for name in row))
    header, *body = [names, *([_cell(row.get(name)) for name in names] for row in rows)]
    widths = [max(map(len, column)) + 2 for column in zip(header, *body, strict=True)]
    lines = [[f" {cell}".ljust(n) for cell, n in zip(line, widths, strict=True)] for line in [header, *body]]
    lines.insert(1, ["-" * width for width in widths])
    click.echo((f"### {title}\n\n" if title else "") + "".join(f"|{'|'.join(line)}|\n" for line in lines))


def score_cells(scores: Scores) -> dict[str, object]:
    return {"P": scores.precision, "R": scores.recall, "F1": scores.f1}


def cost_cells(cost: Cost) -> dict[str, object]:
    return {"seconds": f"{cost.seconds:.2f}", "MB": round(cost.megabytes)}


def by_size(heading: str, costs: Mapping[int, Mapping[str, Cost]]) -> list[dict[str, object]]:
    """A row for each piece of work, with its cost at each size side by side."""
    rows: dict[str, dict[str, object]] = {}
    for size, pieces in costs.items():
        for name, cost in pieces.items():
            cells = {f"{size:,}: {column}": cell for column, cell in cost_cells(cost).items()}
            rows.setdefault(name, {heading: name}).update(cells)
    return list(rows.values())


def target_cells(targets: Mapping[str, bool]) -> dict[str, object]:
    """The names of the targets that are met, and of those that are missed."""
    return {
        column: ", ".join(name for name, met in targets.items() if met == wanted)
        for column, wanted in (("meets", True), ("misses", False))
    }


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.3f}"
    if isinstance(value, int):
        return f"{value:,}"
    return "" if value is None else str(value).replace("|", "\\|")
