"""Small charts as SVG text, which stand alone or inside a page, light or dark."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from html import escape

import numpy as np

Range = tuple[float, float]
Points = Iterable[tuple[float, float]]

WIDTH, HEIGHT = 520, 300
LEFT, RIGHT, TOP, BOTTOM = 62, 504, 34, 254
# Told apart with any colour vision, and legible on white and on black.
COLOURS = ("#2f7fd1", "#e08a1e", "#1fa187", "#c0569e", "#8a7be0", "#a8893a", "#d9534f", "#7a8794")
INK = "#78828f"
# Of a character in the legend, on average.
LETTER_WIDTH = 6.6
LEGEND_ROW = 18
BINS = 20


def line_chart(
    lines: Mapping[str, Points],
    *,
    x_label: str,
    y_label: str,
    x_range: Range | None = None,
    y_range: Range | None = None,
    labels: Iterable[tuple[float, float, str]] = (),
) -> str:
    """One line for each name, through its (x, y) points. The axes fit the points unless given.

    `labels` are points with a text. One that would cover an earlier one is left out.

    >>> line_chart({"best": [(1, 0.5), (2, 0.8)]}, x_label="trial", y_label="F1").count("<polyline")
    1
    """
    points = {name: list(line) for name, line in lines.items()}
    every = [point for line in points.values() for point in line] or [(0, 0)]
    x, y = (
        _Axis.around(given or (min(values), max(values)), *ends)
        for given, values, ends in zip(
            (x_range, y_range), zip(*every, strict=True), ((LEFT, RIGHT), (BOTTOM, TOP)), strict=True
        )
    )
    marks = []
    for index, line in enumerate(points.values()):
        # The first point twice, so that a line of one point shows as a dot.
        path = " ".join(f"{x.at(across):.1f},{y.at(up):.1f}" for across, up in line[:1] + line)
        marks.append(
            f'<polyline points="{path}" fill="none" stroke="{_colour(index)}" '
            f'stroke-width="{2 if len(line) > 1 else 9}" stroke-linejoin="round" stroke-linecap="round"/>'
        )
    marks += _labelled((x.at(across), y.at(up), text) for across, up, text in labels)
    return _chart(marks, list(points), x, y, x_label, y_label)


def histogram(groups: Mapping[str, Sequence[float] | np.ndarray], *, x_label: str) -> str:
    """The confidences of each group of pairs, counted in equal bins and stacked.

    >>> "<title>kept: 2</title>" in histogram({"kept": [0.99, 1.0]}, x_label="confidence")
    True
    """
    edges = np.linspace(0, 1, BINS + 1)
    counts = np.array([np.histogram(values, edges)[0] for values in groups.values()]).reshape(-1, BINS)
    tops = counts.cumsum(axis=0)
    x = _Axis.around((0, 1), LEFT, RIGHT)
    y = _Axis.around((0, max(tops.max(initial=0), 5)), BOTTOM, TOP)
    names, marks = list(groups), []
    for group, place in zip(*counts.nonzero(), strict=True):
        left, count, top = x.at(edges[place]), counts[group, place], tops[group, place]
        height = max(y.at(0) - y.at(count), 1)
        marks.append(
            f'<rect x="{left + 1:.1f}" y="{y.at(top - count) - height:.1f}" height="{height:.1f}" '
            f'width="{x.at(edges[place + 1]) - left - 2:.1f}" fill="{_colour(group)}">'
            f"<title>{escape(names[group])}: {count:,}</title></rect>"
        )
    return _chart(marks, names, x, y, x_label, "pairs")


@dataclass(frozen=True)
class _Axis:
    ticks: list[float]
    start: float
    end: float

    @classmethod
    def around(cls, values: Range, start: float, end: float) -> "_Axis":
        """At most six steps of a round size, which cover the values."""
        low, high = values if values[1] > values[0] else (values[0] - 0.5, values[0] + 0.5)
        power = 10 ** math.floor(math.log10((high - low) / 6))
        step = next(power * factor for factor in (1, 2, 5, 10) if (high - low) / (power * factor) <= 6)
        first, last = math.floor(round(low / step, 6)), math.ceil(round(high / step, 6))
        return cls([index * step for index in range(first, last + 1)], start, end)

    def at(self, value: float) -> float:
        share = (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        return self.start + share * (self.end - self.start)


def _colour(index: int) -> str:
    return COLOURS[index % len(COLOURS)]


def _labelled(points: Iterable[tuple[float, float, str]]) -> list[str]:
    shown: list[tuple[float, float, str]] = []
    for x, y, text in points:
        width = LETTER_WIDTH * (len(text) + 2)
        if all(abs(x - other[0]) > width or abs(y - other[1]) > LEGEND_ROW for other in shown):
            shown.append((x, y, text))
    return [
        f'<circle cx="{x:.1f}" cy="{y:.1f}" r="3.5" fill="{_colour(0)}"/>'
        f'<text class="label" x="{x:.1f}" y="{y - 8:.1f}" text-anchor="middle">{escape(text)}</text>'
        for x, y, text in shown
    ]


def _chart(marks: list[str], names: list[str], x: _Axis, y: _Axis, x_label: str, y_label: str) -> str:
    grid = "".join(f"M{LEFT} {y.at(tick):.1f}H{RIGHT}" for tick in y.ticks)
    legend, rise = _legend(names) if len(names) > 1 else ([], 0)
    parts = [
        f'<path d="{grid}" stroke="{INK}" stroke-opacity=".25"/>',
        *(
            f'<text x="{LEFT - 8}" y="{y.at(at) + 4:.1f}" text-anchor="end">{at:,.9g}</text>'
            for at in y.ticks
        ),
        '<g text-anchor="middle">',
        *(f'<text x="{x.at(at):.1f}" y="{BOTTOM + 18}">{at:,.9g}</text>' for at in x.ticks),
        f'<text x="{(LEFT + RIGHT) / 2}" y="{HEIGHT - 8}">{escape(x_label)}</text>',
        f'<text transform="translate(12 {(TOP + BOTTOM) / 2}) rotate(-90)">{escape(y_label)}</text></g>',
        *marks,
        f'<g transform="translate(0 {-rise})">{"".join(legend)}</g>',
    ]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 {-rise} {WIDTH} {HEIGHT + rise}" role="img" '
        f'aria-label="{escape(y_label)} by {escape(x_label)}" font-family="system-ui, sans-serif" '
        f'font-size="12" fill="{INK}">{"".join(parts)}</svg>'
    )


def _legend(names: list[str]) -> tuple[list[str], int]:
    """Its marks, and the height of its rows after the first."""
    marks, left, down = [], float(LEFT), 0
    for index, name in enumerate(names):
        width = 28 + LETTER_WIDTH * len(name)
        if left > LEFT and left + width > WIDTH:
            left, down = LEFT, down + LEGEND_ROW
        marks.append(
            f'<rect x="{left:.0f}" y="{down + 8}" width="10" height="10" rx="2" fill="{_colour(index)}"/>'
            f'<text x="{left + 15:.0f}" y="{down + 17}">{escape(name)}</text>'
        )
        left += width
    return marks, down
