"""Making and showing an alignment."""

from graphkin.alignment import CORRESPONDENCES, Alignment


def test_missing_columns_are_filled_and_other_columns_follow():
    frame = Alignment.of({"rank": [2], "target": ["b"], "source": [1]}).to_polars()
    assert frame.columns == [*CORRESPONDENCES, "rank"]
    assert frame.row(0) == ("1", "b", "=", 1.0, None, None, None, None, 2)


def test_pandas_gets_the_same_cells():
    frame = Alignment.of({"source": ["007"], "target": ["b"], "confidence": [0.5]}).to_pandas()
    assert frame.iloc[0, :4].tolist() == ["007", "b", "=", 0.5]


def test_a_notebook_gets_a_table_in_which_text_stays_text():
    html = Alignment.of(
        {"source": ["<script>"], "target": ["b"], "<script>": [1]}, notes=("<script>",)
    )._repr_html_()
    assert "<table" in html
    assert html.count("&lt;script&gt;") == 3
