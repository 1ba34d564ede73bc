"""Two alignments differ in what they state, whatever their formats."""

import polars as pl
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

import graphkin
from graphkin import diff
from graphkin.cli import cli
from graphkin.formats.alignments import SUFFIXES
from tests.matching import classes, examples, known, turtle
from tests.sssom_files import mapping_set


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_file_does_not_differ_from_what_it_was_converted_from(tmp_path, suffix):
    pairs = known("a = x", "b < y", "c > z")
    graphkin.write_alignment(pairs, tmp_path / "first.sssom.tsv")
    graphkin.write_alignment(pairs, tmp_path / f"second{suffix}")
    assert diff(tmp_path / "first.sssom.tsv", tmp_path / f"second{suffix}").is_empty()


def test_the_command_lists_each_change_with_labels(tmp_path):
    old, new, out = (str(tmp_path / name) for name in ("old.rdf", "new.tsv", "diff.csv"))
    graphkin.write_alignment(known("c0 = c0", "c1 = c1", "c2 = c2"), old)
    graphkin.write_alignment(known("c0 = c0", "c1 < c1", "c3 = c2"), new)
    source = turtle(tmp_path, "s", classes("Anvil", "Tongs", "Bellows", "Blower"))
    done = CliRunner().invoke(cli, ["diff", old, new, "--source", str(source), "-o", out])
    assert "1 added, 1 removed, 1 changed" in done.output
    assert pl.read_csv(out).select("change", "source_label", "relation", "old_relation").rows() == [
        ("added", "Blower", "=", None),
        ("changed", "Tongs", "<", "="),
        ("removed", "Bellows", "=", None),
    ]


def test_a_new_predicate_is_a_change_and_a_pair_that_was_turned_round_is_none(tmp_path):
    head = "subject_id ; predicate_id ; object_id ; mapping_justification\n"
    for name, rows in (
        ("old", ["s:1 ; skos:closeMatch ; t:1", "s:2 ; skos:broadMatch ; t:2"]),
        ("new", ["s:1 ; skos:relatedMatch ; t:1", "t:2 ; skos:narrowMatch ; s:2"]),
    ):
        table = head + "".join(f"{row} ; semapv:MappingReview\n" for row in rows)
        (tmp_path / f"{name}.sssom.tsv").write_text(mapping_set(table))
    found = diff(tmp_path / "old.sssom.tsv", tmp_path / "new.sssom.tsv")
    assert found.select("change", "source").rows() == [("changed", "http://s.example/1")]


def test_only_a_marked_shift_of_confidence_is_a_change():
    found = diff([("a", "x", 0.9), ("b", "y", 0.9)], [("a", "x", 0.91), ("b", "y", 0.6)])
    assert found.select("source", "confidence", "old_confidence").rows() == [("b", 0.6, 0.9)]


ROWS = st.dictionaries(st.tuples(*[st.sampled_from("abc")] * 2), st.sampled_from(["=", "<", "!=", "?"]))


@examples(30)
@given(ROWS, ROWS)
def test_the_differences_turn_the_old_into_the_new(old, new):
    found = diff(*([(*pair, relation) for pair, relation in rows.items()] for rows in (old, new)))
    patched = old | {(row[1], row[2]): row[3] * (row[0] != "removed") for row in found.rows()}
    assert {pair: relation for pair, relation in patched.items() if relation} == new
    assert len(found) == sum(old.get(pair) != new.get(pair) for pair in old | new)
