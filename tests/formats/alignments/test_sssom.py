"""Whatever a curator put into an SSSOM file is written back."""

# ruff: noqa: E501

import csv
import io
from dataclasses import replace

import polars as pl
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from graphkin.alignment import Alignment
from graphkin.formats.alignments import alignment_bytes, read_alignment, write_alignment
from tests.matching import examples
from tests.sssom_files import content, mapping_set, validate

SETS = {
    "provenance": mapping_set(
        """
        subject_id ; predicate_id ; object_id ; mapping_justification ; author_id ; license ; confidence ; comment
        s:1 ; skos:exactMatch ; t:1 ; semapv:StructuralMatching ; orcid:1|orcid:2 ; https://l.example/2 ; 0.80 ; - seen
        s:1 ; skos:exactMatch ; t:1 ; semapv:ManualMappingCuration ; orcid:1 ; ; ; a "b"
        s:2 ; skos:closeMatch ; t:2 ; semapv:MappingReview ; ; ; 1 ; NOT exact
        """,
        """
        mapping_set_confidence: 0.8
        mapping_set_version: '1.10'
        mapping_date: 2024-05-01
        creator_id: [orcid:1,
          orcid:2]
        mapping_set_description: |
          Saws,
          and planes;
        """,
    ),
    "negations": mapping_set(
        """
        subject_id ; predicate_id ; predicate_modifier ; object_id ; mapping_justification ; object_source
        s:1 ; owl:equivalentClass ; Not ; t:1 ; semapv:MappingReview ;
        s:2 ; skos:broadMatch ; Not ; t:2 ; semapv:MappingReview ;
        s:3 ; owl:differentFrom ; ; t:3 ; semapv:MappingReview ;
        s:4 ; skos:broadMatch ; ; sssom:NoTermFound ; semapv:MappingReview ; t:all
        sssom:NoTermFound ; skos:exactMatch ; ; sssom:NoTermFound ; semapv:MappingReview ; t:all
        """
    ),
    "literals": mapping_set(
        """
        subject_label ; predicate_id ; object_id ; mapping_justification ; subject_type
        fret saw ; skos:exactMatch ; t:1 ; semapv:LexicalMatching ; rdfs literal
        """
    ),
    "extensions": mapping_set(
        """
        record_id ; subject_id ; predicate_id ; object_id ; mapping_justification ; ext_shelf ; source ; other ; author_label
        s:r1 ; s:1/(a:'b') ; t:partOf ; t:1 ; semapv:LexicalMatching ; 007 ; a book ; kind=odd|x=1 ; Ann\\|Bo|Cy
        """,
        """
        sssom_version: "1.1"
        extension_definitions:
          - slot_name: ext_shelf
            property: t:shelf
        ext_room: 4
        """,
    ),
}


def converted(folder, text):
    (folder / "in.sssom.tsv").write_text(text, encoding="utf-8")
    write_alignment(read_alignment(folder / "in.sssom.tsv"), folder / "out.sssom.tsv")
    return folder / "out.sssom.tsv"


@pytest.mark.parametrize("name", SETS)
def test_a_valid_set_is_written_back_valid_and_equal(tmp_path, name):
    path = converted(tmp_path, SETS[name])
    assert content(path) == content(tmp_path / "in.sssom.tsv")
    validate(path)


@pytest.mark.parametrize("name", ["provenance", "negations", "literals"])
def test_the_plain_table_holds_a_curators_columns_and_gives_them_back(tmp_path, name):
    first = read_alignment(converted(tmp_path, SETS[name]))
    write_alignment(first, tmp_path / "pairs.csv")
    write_alignment(read_alignment(tmp_path / "pairs.csv"), tmp_path / "again.sssom.tsv")
    again = read_alignment(tmp_path / "again.sssom.tsv").to_polars()
    assert again.select(first.to_polars().columns).equals(first.to_polars())


def test_a_changed_cell_is_written_anew_and_the_rest_as_it_was(tmp_path):
    read = read_alignment(converted(tmp_path, SETS["provenance"]))
    frame = read.frame.with_columns(target=pl.lit("http://t.example/9"), relation=pl.lit("<"))
    write_alignment(replace(read, frame=frame), tmp_path / "changed.sssom.tsv")
    changes = {"object_id": "t:9", "predicate_id": "skos:broadMatch"}
    before = content(tmp_path / "in.sssom.tsv")[1]
    assert content(tmp_path / "changed.sssom.tsv")[1] == [row | changes for row in before]


def test_what_the_header_says_of_old_rows_is_not_said_of_new_ones(tmp_path):
    read = read_alignment(converted(tmp_path, SETS["provenance"]))
    new = Alignment.of({"source": ["http://s.example/7"], "target": ["7"], "evidence": ["same name"]})
    frame = pl.concat([new.frame, read.frame], how="diagonal")
    write_alignment(replace(read, frame=frame), tmp_path / "more.sssom.tsv")
    header, rows = content(tmp_path / "more.sssom.tsv")
    assert [row.get("mapping_tool") for row in rows] == [None, None, None, "graphkin"]
    assert [row["mapping_date"] == "2024-05-01" for row in rows] == [True, True, True, False]
    assert "mapping_tool" not in header


def test_a_set_from_before_version_1_gets_its_justification(tmp_path):
    old = mapping_set(
        "subject_id ; predicate_id ; object_id ; match_type\ns:1 ; skos:exactMatch ; t:1 ; HumanCurated"
    )
    assert content(converted(tmp_path, old))[1][0]["mapping_justification"] == "semapv:ManualMappingCuration"


TEXT = st.text("a1 '\"=-+|#:,;é\t\n", min_size=1, max_size=6).filter(str.strip)


@examples(25)
@given(st.lists(st.tuples(TEXT, TEXT, TEXT), min_size=1, max_size=3), TEXT | st.floats(0, 1) | st.lists(TEXT))
def test_any_text_in_rows_and_header_is_written_back(tmp_path_factory, rows, entry):
    table = io.StringIO()
    names = ["subject_id", "predicate_id", "object_id", "mapping_justification"]
    pair = ["s:1", "skos:exactMatch", "t:1", "semapv:MappingReview"]
    lines = [[*names, "subject_label", "comment", "reviewer_label"], *([*pair, *row] for row in rows)]
    csv.writer(table, delimiter="\t", lineterminator="\n").writerows(lines)
    folder = tmp_path_factory.getbasetemp()
    text = mapping_set("", yaml.dump({"comment": entry})) + table.getvalue()
    assert content(converted(folder, text)) == content(folder / "in.sssom.tsv")


def test_a_stated_predicate_is_asserted_in_turtle_and_a_negated_one_is_not(tmp_path):
    texts = [alignment_bytes(read_alignment(converted(tmp_path, SETS[name])), ".ttl") for name in SETS]
    assert b"<http://s.example/2> skos:closeMatch <http://t.example/2> ." in texts[0]
    assert b"<http://s.example/2> skos:broadMatch" not in texts[1]
