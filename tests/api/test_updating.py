"""Mappings are carried over to new releases, and no row goes without a word."""

# ruff: noqa: E501
import polars as pl
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

import graphkin
from graphkin import update
from graphkin.cli import cli
from graphkin.errors import GraphkinError
from tests.matching import classes, examples, ids, known, paired, table, term, turtle
from tests.sssom_files import content, mapping_set, validate

NAMES = ("Anvil", "Pincers", "Bellows", "Crucible", "Swage block", "Quench tub", "Chisel")
REPLACED_BY = "<http://purl.obolibrary.org/obo/IAO_0100001>"
RETIRED = "owl:deprecated true"
NEXT_RELEASE = (
    ':onto a owl:Ontology ; owl:versionInfo "2" .'
    + term("c0", "anvils")
    + term("c1", "Pincers", f"{RETIRED} ; {REPLACED_BY} :n0")
    + term("n0", "Nippers", f'{RETIRED} ; {REPLACED_BY} "n1"')
    + term("n1", "Tongs")
    + term("c2", "Bellows", RETIRED)
    + term("c4", "Leather apron")
    + term("c5", "Quench tub")
    + term("c6", "Chisel")
)
CURATED = mapping_set(
    """
    subject_id ; predicate_id ; predicate_modifier ; object_id ; object_label ; mapping_justification ; author_id ; confidence ; comment
    s:c0 ; owl:equivalentClass ; ; t:c0 ; Anvil ; semapv:ManualMappingCuration ; orcid:1 ; 0.80 ; Seen
    s:c1 ; skos:closeMatch ; ; t:c1 ; Pincers ; semapv:ManualMappingCuration ; orcid:2 ; ; NOT exact
    s:c2 ; skos:exactMatch ; ; t:c2 ; Bellows ; semapv:MappingReview ; ; ;
    s:c3 ; skos:exactMatch ; ; t:c3 ; Crucible ; semapv:MappingReview ; ; ;
    s:c4 ; skos:exactMatch ; ; t:c4 ; Swage block ; semapv:MappingReview ; ; ;
    s:c6 ; skos:exactMatch ; Not ; t:c6 ; Chisel ; semapv:MappingReview ; ; ; Ours is for stone
    """,
    "mapping_set_confidence: 0.8\nobject_source_version: '1'",
)


def changed(updated):
    ends = pl.col("source", "target").str.extract(r"([^/]*)$")
    return {
        f"{change} {source} {target}"
        for change, source, target in updated.changes.select("change", ends).rows()
    }


def carried(folder, source, target, mappings, **options):
    if isinstance(mappings, str):
        (folder / "old.sssom.tsv").write_text(mappings, encoding="utf-8")
        mappings = folder / "old.sssom.tsv"
    return update(turtle(folder, "s", source), turtle(folder, "t", target), mappings, **options)


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    folder = tmp_path_factory.mktemp("release")
    updated = carried(folder, classes(*NAMES), NEXT_RELEASE, CURATED)
    graphkin.write_alignment(updated, folder / "new.sssom.tsv")
    return folder, updated


def test_every_row_has_its_change(release):
    assert changed(release[1]) == {
        *("kept c0 c0", "replaced c1 n1", "obsolete c2 c2", "missing c3 c3"),
        *("doubtful c4 c4", "new c5 c5", "kept c6 c6"),
    }
    notes = " ".join(release[1].notes)
    assert "Missing: http://s.example/c3" in notes and 'now called "Leather apron"' in notes


def test_the_rows_that_stand_keep_every_cell_and_the_release_that_they_were_made_for(release):
    (old_header, old), (header, rows) = (content(release[0] / f"{name}.sssom.tsv") for name in ("old", "new"))
    assert [row.pop("object_source_version") for row in rows] == list("12112")
    assert rows[:4] == [old[0], old[1] | {"object_id": "t:n1", "object_label": "Tongs"}, old[4], old[5]]
    assert (rows[4]["subject_id"], rows[4]["mapping_tool"]) == ("s:c5", "graphkin")
    assert (
        old_header | {"object_source_version": "2", "curie_map": header["curie_map"]}
    ).items() <= header.items()
    validate(release[0] / "new.sssom.tsv")


def test_a_second_update_to_the_same_releases_changes_nothing(release):
    folder = release[0]
    again = update(folder / "s.ttl", folder / "t.ttl", folder / "new.sssom.tsv")
    graphkin.write_alignment(again, folder / "again.sssom.tsv")
    assert content(folder / "again.sssom.tsv") == content(folder / "new.sssom.tsv")


def test_the_command_writes_the_mappings_and_the_changes(release):
    files = [str(release[0] / name) for name in ("s.ttl", "t.ttl", "old.sssom.tsv", "out.rdf", "changes.csv")]
    done = CliRunner().invoke(cli, ["update", *files[:3], "-o", files[3], "--changes", files[4]])
    assert done.exit_code == 0, done.output
    assert ids(graphkin.read_alignment(files[3])) == ids(release[1])
    assert pl.read_csv(files[4])["change"].equals(release[1].changes["change"])


def test_an_alt_id_with_an_underscore_leads_to_its_term(tmp_path):
    (tmp_path / "kit.obo").write_text(
        "[Term]\nid: K:1\nname: anvil\nalt_id: K:a_b\n\n[Term]\nid: K:c_d\nname: tongs\nalt_id: K:2\n"
    )
    obo = "http://purl.obolibrary.org/obo/"
    assert graphkin.read(tmp_path / "kit.obo").retired.rows() == [
        (obo + "K#_a_b", obo + "K_1"),
        (obo + "K_2", obo + "K#_c_d"),
    ]


def test_an_alt_id_leads_to_its_term_and_a_split_term_to_none(tmp_path):
    stanzas = (
        "1\nname: anvil\nalt_id: K:7",
        "2\nis_obsolete: true\nreplaced_by: K:3\nreplaced_by: K:4",
        "3\nname: flat tongs",
        "4\nname: bolt tongs",
    )
    (tmp_path / "kit.obo").write_text("".join(f"[Term]\nid: K:{each}\n\n" for each in stanzas))
    old = [(row, f"http://purl.obolibrary.org/obo/K_{number}") for row, number in ("a7", "b2")]
    updated = update(table("id | name\na | Stithy\nb | Grips"), tmp_path / "kit.obo", old)
    assert changed(updated) == {"replaced a K_1", "obsolete b K_2"}
    assert "split into" in updated.changes["reason"][0]


def test_a_replacement_neither_repeats_nor_overrules_another_row(tmp_path):
    target = classes("Anvil", "Tongs") + "".join(
        term(f"o{n}", "Old", f"{RETIRED} ; {REPLACED_BY} :c{n}") for n in (0, 1)
    )
    updated = carried(
        tmp_path, classes("Anvil", "Tongs"), target, known("c0 = o0", "c0 = c0", "c1 = o1", "c1 != c1")
    )
    assert changed(updated) == {"replaced c0 c0", "kept c0 c0", "obsolete c1 o1", "kept c1 c1"}
    assert updated.frame["relation"].to_list() == ["=", "!="]


def test_rows_about_other_inputs_and_rows_written_backwards_stay_as_they_are(tmp_path):
    mappings = mapping_set(
        """
        subject_id ; predicate_id ; object_id ; mapping_justification ; object_source
        t:c0 ; skos:broadMatch ; s:c0 ; semapv:MappingReview ;
        s:c1 ; skos:exactMatch ; orcid:7 ; semapv:MappingReview ; orcid:all
        s:c1 ; skos:exactMatch ; t:c1 ; semapv:MappingReview ; t:onto
        """
    )
    graphkin.write_alignment(
        carried(tmp_path, classes(*NAMES[:2]), classes(*NAMES[:2]), mappings), tmp_path / "new.sssom.tsv"
    )
    assert content(tmp_path / "new.sssom.tsv")[1] == content(tmp_path / "old.sssom.tsv")[1]


def test_later_decisions_win_and_the_row_that_they_refuse_is_listed(tmp_path):
    tools = classes(*NAMES[:2])
    updated = carried(tmp_path, tools, tools, known("c0 = c0", "c1 = c1"), known=known("c0 != c0"))
    assert changed(updated) == {"obsolete c0 c0", "kept c1 c1"}
    assert ids(updated) == paired("c1=c1")


def test_a_doubt_ends_for_good_once_a_reviewer_confirms_the_pair(release):
    folder, inputs = release[0], (release[0] / "s.ttl", release[0] / "t.ttl")
    decisions = """
        subject_id ; subject_label ; predicate_id ; object_id ; object_label ; mapping_justification ; reviewer_id
        s:c4 ; Swage block ; skos:exactMatch ; t:c4 ; Leather apron ; semapv:MappingReview ; orcid:9
        s:c6 ; Chisel ; skos:exactMatch ; t:c6 ; Chisel ; semapv:MappingReview ; orcid:9
        """
    (folder / "decisions.sssom.tsv").write_text(mapping_set(decisions))
    reviewed = update(*inputs, folder / "new.sssom.tsv", known=folder / "decisions.sssom.tsv")
    assert {"kept c4 c4", "obsolete c6 c6", "new c6 c6"} <= changed(reviewed)
    graphkin.write_alignment(reviewed, folder / "reviewed.sssom.tsv")
    assert sum("reviewer_id" in row for row in content(folder / "reviewed.sssom.tsv")[1]) == 2
    assert set(update(*inputs, folder / "reviewed.sssom.tsv").changes["change"]) == {"kept"}


def test_a_judge_is_asked_about_new_pairs_only(tmp_path):
    asked = []

    def judge(pairs):
        asked.extend(pairs["source_label"])
        return [0.5] * len(pairs)

    source, target = classes("Anvil", "Swage", "Tub"), classes("Stithy", "Swage block", "Quench tub")
    carried(tmp_path, source, target, known("c0 = c0"), judge=judge, questions=2)
    assert 0 < len(asked) <= 2 and "Anvil" not in asked


def test_a_row_without_labels_is_doubted_only_if_an_entity_has_a_likelier_partner(tmp_path):
    source, target = (
        classes("Anvil", "Stithy hole", "Bellows"),
        classes("Apron", "Pritchel", "Bellows", "Anvil"),
    )
    updated = carried(tmp_path, source, target, known("c0 = c0", "c1 = c1", "c2 = c2"))
    assert changed(updated) >= {"doubtful c0 c0", "kept c1 c1", "kept c2 c2"}


def test_a_table_of_pairs_keeps_its_own_columns(tmp_path):
    (tmp_path / "old.csv").write_text("source,target,checked by,reason\n007,b,Ann,same maker\n")
    updated = update(
        table("id | name\n007 | Stithy\n8 | Tongs"),
        table("id | name\nb | Anvil\nc | Tongs"),
        tmp_path / "old.csv",
    )
    assert updated.frame.select("source", "checked by", "reason").rows() == [
        ("007", "Ann", "same maker"),
        ("8", None, None),
    ]
    assert changed(updated) == {"kept 007 b", "new 8 c"}


def test_mappings_of_other_inputs_are_refused(tmp_path):
    with pytest.raises(GraphkinError, match="none of its pairs"):
        carried(tmp_path, classes("Anvil"), classes("Anvil"), [("a", "b")])


@examples(8)
@given(
    st.lists(
        st.tuples(st.integers(0, 8), st.sampled_from(["=", "<", "!=", "?"]), st.integers(0, 6)),
        max_size=6,
        unique_by=lambda row: row[0],
    )
)
def test_each_row_is_listed_once_and_is_written_unless_it_was_set_aside(release, rows):
    old = known("c0 = c0", *(f"c{source + 1} {relation} c{target}" for source, relation, target in rows))
    updated = update(release[0] / "s.ttl", release[0] / "t.ttl", old)
    listed = updated.changes.filter(pl.col("change") != "new").with_columns(
        was=pl.coalesce("old_target", "target")
    )
    assert sorted(listed.select("source", "was", "relation").rows()) == sorted(old.frame[:, :3].rows())
    written = updated.changes.filter(~pl.col("change").is_in(["obsolete", "missing"]))
    assert sorted(written[:, 1:4].rows()) == sorted(updated.frame[:, :3].rows())
