"""The overlap between the inputs of a network, as an SVG grid."""

import re
from html import escape

import polars as pl

CELL, LETTER_WIDTH, MARGIN = 38, 7, 12
# Longer names keep their end, where the file name is.
LONGEST_NAME = 40
_NOT_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


def overlap_picture(overlap: pl.DataFrame) -> str:
    """A cell for each row of `overlap`, which shows its count and is as dark as its `share`."""
    rows, columns = (
        {name: place for place, name in enumerate(overlap[side].unique(maintain_order=True))}
        for side in ("source_input", "target_input")
    )
    left, top = (
        2 * MARGIN + LETTER_WIDTH * min(max(map(len, names), default=0), LONGEST_NAME)
        for names in (rows, columns)
    )
    marks = [
        f'<text x="{left - 6}" y="{top + (place + 0.6) * CELL:.0f}" text-anchor="end">{_label(name)}</text>'
        for name, place in rows.items()
    ] + [
        f'<text transform="translate({left + (place + 0.6) * CELL:.0f} {top - 6}) rotate(-90)">'
        f"{_label(name)}</text>"
        for name, place in columns.items()
    ]
    for source, target, matched, shared, share in overlap.iter_rows():
        marks.append(
            f'<g transform="translate({left + columns[target] * CELL} {top + rows[source] * CELL})">'
            f"<title>{_label(source)} and {_label(target)}: {matched:,} matched, {shared:,} shared, "
            f"{share:.0%} of the smaller input</title>"
            f'<rect width="{CELL - 2}" height="{CELL - 2}" fill="#2f7fd1" '
            f'fill-opacity="{0.05 + 0.75 * share**0.5:.2f}"/>'
            f'<text x="{CELL // 2 - 1}" y="{CELL // 2 + 3}" text-anchor="middle" font-size="10">'
            f"{_short(matched + shared)}</text></g>"
        )
    width, height = left + len(columns) * CELL + MARGIN, top + len(rows) * CELL + MARGIN
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" role="img" '
        f'viewBox="0 0 {width} {height}" font-family="system-ui, sans-serif" font-size="12">'
        '<title>Entities that two inputs have in common</title><rect width="100%" height="100%" fill="#fff"/>'
        f"{''.join(marks)}</svg>\n"
    )


def _label(name: str) -> str:
    shown = name if len(name) <= LONGEST_NAME else "…" + name[1 - LONGEST_NAME :]
    return escape(_NOT_XML.sub(" ", shown))


def _short(count: int) -> str:
    return f"{count:,}" if count < 10_000 else f"{count / 1000:,.0f}k"
