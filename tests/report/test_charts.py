"""Charts are valid SVG, and show their data inside their frame."""

from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from graphkin.report.charts import BOTTOM, LEFT, RIGHT, TOP, histogram, line_chart

NUMBERS = st.integers(-(10**6), 10**6).map(lambda number: number / 1000)


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.tuples(NUMBERS, NUMBERS), max_size=5))
def test_every_point_lies_within_the_axes(points):
    chart = etree.fromstring(line_chart({"line": points}, x_label="x", y_label="y"))
    drawn = [point.split(",") for point in chart.find("{*}polyline").get("points").split()]
    assert len(drawn) >= len(points)
    assert all(LEFT <= float(x) <= RIGHT and TOP <= float(y) <= BOTTOM for x, y in drawn)


def test_bars_are_as_high_as_their_counts_and_names_stay_text():
    chart = etree.fromstring(histogram({"<b>": [0.1, 0.9, 0.9], "&": []}, x_label='"x"'))
    bars = {bar[0].text: float(bar.get("height")) for bar in chart.findall("{*}rect")}
    assert bars["<b>: 2"] == 2 * bars["<b>: 1"]
