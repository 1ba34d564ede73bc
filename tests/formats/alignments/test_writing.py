"""What is written reads back the same, in graphkin and in other tools."""

import csv
import io
import subprocess
import sys
from pathlib import Path

import polars as pl
import pytest
import rdflib
from hypothesis import given, settings
from hypothesis import strategies as st
from rdflib.namespace import SKOS

from graphkin.alignment import CORRESPONDENCES, RELATIONS, Alignment
from graphkin.errors import GraphkinError
from graphkin.formats.alignments import SUFFIXES, alignment_bytes, read_alignment, write_alignment

OBO = "http://purl.obolibrary.org/obo/"
PAIRS = Alignment.of(
    pl.DataFrame(
        [
            (
                f"{OBO}MA_01",
                "http://b.example/kit#Saw",
                "=",
                0.9,
                "class",
                'a "saw" & <b>',
                "Säge",
                'same name "saw; values"',
            ),
            ("007", "no 7/a#b", "=", 0.5, "instance", "=1+1", None, "similar names 0.8; values price"),
            (
                "http://a.example/x/",
                "http://go.example/GO#é",
                "<",
                0.25,
                "class",
                None,
                None,
                "similar meaning",
            ),
            ("GO:1", "http://c.example/kit#Saw_(tool)", ">", 1.0, None, None, None, None),
            ("http://a.example/skos/a", "-5", "!=", 1.0, "property", None, None, None),
        ],
        schema=CORRESPONDENCES,
        orient="row",
    ),
    source="/private/folder/shop list.csv",
    target="http://b.example/kit",
)


def round_trip(alignment, path):
    write_alignment(alignment, path)
    return read_alignment(path).frame


def sssom_rows(alignment):
    return pl.read_csv(alignment_bytes(alignment, ".sssom.tsv"), separator="\t", comment_prefix="#")


@pytest.mark.parametrize("suffix", sorted(set(SUFFIXES) - {".owl"}))
def test_every_format_keeps_the_columns_and_the_ranks(tmp_path, suffix):
    ranked = Alignment(PAIRS.frame.with_columns(rank=pl.int_range(1, 6)))
    assert round_trip(ranked, tmp_path / f"a{suffix}")[ranked.frame.columns].rows() == ranked.frame.rows()


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_an_empty_alignment_is_written_and_read(tmp_path, suffix):
    assert round_trip(Alignment.of(), tmp_path / f"a{suffix}").is_empty()


@pytest.mark.parametrize("suffix", [".tsv", ".parquet", ".xlsx", ".sssom.tsv", ".ttl"])
def test_having_no_partner_is_kept(tmp_path, suffix):
    alone = Alignment.of({"source": ["a"], "target": [None], "relation": ["!="]})
    assert round_trip(alone, tmp_path / f"a{suffix}").row(0)[:3] == ("a", None, "!=")


PIECES = ["http://a.example/", "urn:graphkin:source:", OBO, "%20", *"a1é_ =-+@'\"<>&#/:;,|\\\t\n\r{"]
TEXT = st.lists(st.sampled_from(PIECES), min_size=1, max_size=4).map("".join).filter(str.strip)
ROW = st.tuples(
    TEXT, TEXT, st.sampled_from(RELATIONS), st.floats(0, 1), st.none(), st.none() | TEXT, st.none(), st.none()
)


@pytest.mark.parametrize("suffix", sorted(set(SUFFIXES) - {".xml", ".owl"}))
@settings(derandomize=True, deadline=None, max_examples=30)
@given(rows=st.lists(ROW, min_size=1, max_size=8))
def test_any_ids_and_labels_survive(tmp_path_factory, suffix, rows):
    frame = pl.DataFrame(rows, schema=CORRESPONDENCES, orient="row")
    found = round_trip(Alignment(frame), tmp_path_factory.getbasetemp() / f"any{suffix}")
    if suffix == ".sssom.tsv":
        frame = frame.with_columns(pl.col("source_label").str.replace_all(r"[\t\r\n]+", " "))
    if suffix == ".xlsx":  # Its reader gives nine decimals.
        assert found["confidence"].to_list() == pytest.approx(frame["confidence"].to_list(), abs=1e-9)
        frame = frame.drop("confidence")
    assert found[frame.columns].rows() == frame.rows()


def test_no_cell_or_header_of_a_plain_table_is_a_formula(tmp_path):
    texts = ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", " =1", "=", "'=1"]
    pairs = Alignment.of({"source": ["-5"] * 8, "target": texts, "=kept": texts})
    header, *rows = csv.reader(io.StringIO(alignment_bytes(pairs, ".csv").decode()))
    assert header[-1] == "'=kept"
    assert [(*row[:3], row[-1]) for row in rows] == [("-5", f"'{text}", "=", f"'{text}") for text in texts]
    assert round_trip(pairs, tmp_path / "a.csv").equals(pairs.frame)


def test_no_cell_of_sssom_is_a_formula_and_its_text_reads_back(tmp_path):
    texts = ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "'=1"]
    columns = dict.fromkeys(["source_label", "target_label", "evidence"], (*texts, "-5"))
    pairs = Alignment.of(
        {"source": ["http://a.example/x"] * 7, "target": columns["evidence"], **columns},
        metadata={"curie_map": {"=A1&": "http://a.example/"}},
    )
    rows = sssom_rows(pairs)
    assert set(rows["subject_id"]) == {"example:x"}
    for name in ("subject_label", "object_label", "comment"):
        assert rows[name].to_list() == [*(f"'{text}" for text in texts), "-5"]
    assert round_trip(pairs, tmp_path / "a.sssom.tsv")[pairs.frame.columns].equals(pairs.frame)


def test_an_apostrophe_in_sssom_from_elsewhere_stays(tmp_path):
    path = tmp_path / "a.sssom.tsv"
    path.write_text(
        "subject_id\tsubject_label\tpredicate_id\tobject_id\nurn:a:1\t'-itis\tskos:exactMatch\turn:b:1\n"
    )
    assert read_alignment(path).frame["source_label"][0] == "'-itis"


def test_lists_and_categories_are_guarded_too():
    pairs = Alignment.of(
        {
            "source": ["a"],
            "target": ["b"],
            "tags": [["=1", "x"]],
            "type": pl.Series(["@x"], dtype=pl.Categorical),
        }
    )
    assert alignment_bytes(pairs, ".csv").endswith(b",'=1|x,'@x\n")


def test_sssom_passes_its_validator_and_loses_no_row(tmp_path):
    from sssom.parsers import parse_sssom_table

    path = tmp_path / "a.sssom.tsv"
    alone = Alignment.of({"source": ["9"], "target": [None], "relation": ["!="]})
    odd = Alignment.of(
        {"source": [f"http://a.example/{name}" for name in ("北京", "a[1]", "5%")], "target": ["1"] * 3}
    )
    write_alignment(
        Alignment(pl.concat([PAIRS.frame, alone.frame, odd.frame]), PAIRS.source, PAIRS.target), path
    )
    done = subprocess.run(
        [Path(sys.executable).with_name("sssom"), "validate", path], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    parsed = parse_sssom_table(path)
    assert len(parsed.df) == len(PAIRS) + 4
    assert {f"{OBO}MA_01", "http://a.example/x/", *odd.frame["source"]} <= set(
        map(parsed.converter.expand, parsed.df["subject_id"])
    )
    assert set(parsed.df["mapping_tool"]) == {"graphkin"}
    assert "private" not in path.read_text()


def test_sssom_justifications_follow_the_evidence_unless_given():
    given = PAIRS.frame.with_columns(justification=pl.Series([None] * 4 + ["ManualMappingCuration"]))
    rows = sssom_rows(Alignment(given))
    assert rows["mapping_justification"].str.strip_prefix("semapv:").to_list() == [
        "LexicalMatching",
        "CompositeMatching",
        "SemanticSimilarityThresholdMatching",
        "UnspecifiedMatching",
        "ManualMappingCuration",
    ]
    assert rows["subject_id"][0] == "MA:01"
    assert rows["predicate_id"][2:4].to_list() == ["skos:broadMatch", "skos:narrowMatch"]
    assert rows["predicate_modifier"].to_list() == [None] * 4 + ["Not"]


def test_turtle_loads_in_rdflib_and_asserts_no_refused_pair():
    graph = rdflib.Graph().parse(data=alignment_bytes(PAIRS, ".ttl"), format="turtle")
    assert {tuple(map(str, pair)) for pair in graph.subject_objects(SKOS.exactMatch)} == {
        (f"{OBO}MA_01", "http://b.example/kit#Saw"),
        ("urn:graphkin:source:007", "urn:graphkin:target:no%207%2Fa%23b"),
    }


def test_alignment_xml_is_valid_rdf():
    graph = rdflib.Graph().parse(data=alignment_bytes(PAIRS, ".rdf"), format="xml")
    measure = rdflib.URIRef("http://knowledgeweb.semanticweb.org/heterogeneity/alignmentmeasure")
    assert sorted(value.toPython() for _, value in graph.subject_objects(measure)) == [0.25, 0.5, 0.9, 1, 1]


def test_an_unknown_suffix_is_refused_with_the_known_ones(tmp_path):
    with pytest.raises(GraphkinError, match=r"a\.docx.*\.sssom\.tsv"):
        write_alignment(PAIRS, tmp_path / "a.docx")
    assert not list(tmp_path.iterdir())
