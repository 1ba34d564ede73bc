"""What the summary and the review page say of the columns of two tables."""

import polars as pl

import graphkin
from graphkin import api
from graphkin.results.cards import aligned_fields

CUSTOMERS = pl.read_csv("examples/customers.csv")


def test_the_summary_names_the_compared_columns_that_the_output_lacks():
    other = CUSTOMERS.select("id", "email", first=pl.col("name").str.split(" ").list[0])
    other = other.with_columns(last=CUSTOMERS["name"].str.split(" ").list[1])
    found = graphkin.match(CUSTOMERS, other, kinds="property", threshold=0.95)
    [note] = (each for each in found.notes if each.startswith("Columns"))
    written = set(found.frame.select(pl.format("{} = {}", "source", "target")).to_series())
    listed = set(note.removesuffix(".").split(": ")[1].split(", "))
    assert not listed & written
    assert {"email = email", "name = first", "name = last"} <= listed | written


def test_compared_columns_share_a_line_for_the_reviewer():
    run = api.run(api.prepare("examples/newsletter.csv", CUSTOMERS))
    assert aligned_fields(run) == {"subscriber": "name", "city": "town"}
