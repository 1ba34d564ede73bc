"""A curator's rows are never changed or overruled by a run."""

# ruff: noqa: E501
import pytest
from click.testing import CliRunner

import graphkin
from graphkin import api
from graphkin.cli import cli
from graphkin.errors import GraphkinError
from tests.matching import classes, ids, match, paired, turtle
from tests.sssom_files import content, mapping_set, validate

TOOLS = classes("Anvil", "Tongs", "Bellows", "Crucible", "Swage block", "Quench tub")
CURATED = mapping_set(
    """
    subject_id ; predicate_id ; predicate_modifier ; object_id ; mapping_justification ; author_id ; confidence ; comment
    s:c0 ; skos:closeMatch ; ; t:c0 ; semapv:ManualMappingCuration ; orcid:1 ; 0.70 ; NOT exact
    s:c1 ; skos:relatedMatch ; ; t:c2 ; semapv:MappingReview ; ; ;
    s:c2 ; owl:equivalentClass ; ; t:c2 ; semapv:ManualMappingCuration ; orcid:2 ; 0.6 ;
    s:c2 ; owl:equivalentClass ; ; t:c2 ; semapv:StructuralMatching ; ; ;
    s:c3 ; skos:exactMatch ; Not ; t:c3 ; semapv:ManualMappingCuration ; ; ; Ours is of clay
    t:c4 ; skos:broadMatch ; ; s:c4 ; semapv:ManualMappingCuration ; ; ;
    s:gone ; skos:exactMatch ; ; t:c5 ; semapv:ManualMappingCuration ; ; ;
    """,
    "mapping_set_confidence: 0.8",
)


def saved(folder, text, name="known.sssom.tsv"):
    (folder / name).write_text(text, encoding="utf-8")
    return folder / name


def written(folder, alignment):
    graphkin.write_alignment(alignment, folder / "out.sssom.tsv")
    return content(folder / "out.sssom.tsv")


@pytest.fixture(scope="module")
def curated(tmp_path_factory):
    folder = tmp_path_factory.mktemp("curated")
    return folder, match(folder, TOOLS, TOOLS, known=saved(folder, CURATED))


def test_every_row_and_header_entry_is_written_back(curated):
    folder, found = curated
    (header, rows), (own_header, own_rows) = written(folder, found), content(folder / "known.sssom.tsv")
    assert rows[: len(own_rows)] == own_rows
    assert all(header[name] == value for name, value in own_header.items() if name != "curie_map")
    new = {(row["subject_id"], row["object_id"], row["mapping_tool"]) for row in rows[len(own_rows) :]}
    assert new == {("s:c1", "t:c1", "graphkin"), ("s:c5", "t:c5", "graphkin")}
    validate(folder / "out.sssom.tsv")


def test_the_result_holds_each_stated_pair_once_and_no_refusal(curated):
    frame = curated[1].frame.sort("source", "target")
    assert frame["relation"].to_list() == ["?", "=", "?", "=", ">", "="]
    assert frame.row(0)[3:8] == (0.7, "class", "Anvil", "Anvil", "NOT exact")
    assert "lack: http://s.example/gone" in " ".join(curated[1].notes)


def test_a_result_that_is_given_back_as_known_comes_out_the_same(curated):
    folder, found = curated
    before = written(folder, found)
    assert written(folder, match(folder, TOOLS, TOOLS, known=folder / "out.sssom.tsv")) == before


def test_a_predicate_in_a_plain_table_settles_its_pair_and_a_question_mark_does_not(tmp_path):
    rows = "".join(
        f"http://s.example/c{n},http://t.example/c{n},{word}\n" for n, word in enumerate(["closeMatch", "?"])
    )
    frame = match(
        tmp_path, TOOLS, TOOLS, known=saved(tmp_path, "source,target,relation\n" + rows, "known.csv")
    ).frame
    assert frame.sort("source")["relation"].to_list() == ["?", *"====="]


@pytest.mark.parametrize(("searched", "holds"), [("t:onto", True), ("", True), ("s:elsewhere", False)])
def test_no_term_found_holds_only_for_its_object_source(tmp_path, searched, holds):
    table = f"""
        subject_id ; predicate_id ; object_id ; mapping_justification ; object_source
        s:c0 ; skos:exactMatch ; sssom:NoTermFound ; semapv:MappingReview ; {searched}
        """
    found = match(
        tmp_path, TOOLS, TOOLS + ":onto a owl:Ontology .", known=saved(tmp_path, mapping_set(table))
    )
    assert (("c0", "c0") not in ids(found)) == holds
    assert written(tmp_path, found)[1][0]["object_id"] == "sssom:NoTermFound"


def test_the_rows_of_a_second_file_keep_their_licence_and_their_meaning(tmp_path):
    table = "subject_id ; predicate_id ; object_id ; mapping_justification\n{} ; skos:exactMatch ; {} ; semapv:MappingReview"
    other = (
        mapping_set(table.format("t:c1", "s:c1"))
        .replace("l.example/1", "l.example/2")
        .replace("tools", "more")
    )
    other = other.replace("s: http://s.", "s: http://t.").replace("t: http://t.", "t: http://s.")
    files = [
        saved(tmp_path, mapping_set(table.format("s:c0", "t:c0"))),
        saved(tmp_path, other, "b.sssom.tsv"),
    ]
    header, rows = written(tmp_path, match(tmp_path, TOOLS, TOOLS, known=files))
    assert (header["license"], header["mapping_set_source"]) == (
        "https://l.example/1",
        ["https://sets.example/more"],
    )
    assert [(row["subject_id"], row.get("license")) for row in rows[:2]] == [
        ("s:c0", None),
        ("s:c1", "https://l.example/2"),
    ]


def test_repair_writes_back_every_row_that_it_keeps(curated):
    folder = curated[0]
    repaired = graphkin.repair(folder / "s.ttl", folder / "t.ttl", folder / "known.sssom.tsv")
    assert written(folder, repaired) == content(folder / "known.sssom.tsv")


def test_the_header_names_the_inputs_their_releases_and_what_the_user_gave(tmp_path):
    source = turtle(tmp_path, "s", TOOLS + ":onto a owl:Ontology ; owl:versionIRI :v2 .")
    target = saved(
        tmp_path, "data-version: 1.10\nontology: kit\n\n[Term]\nid: KIT:1\nname: anvil\n", "kit.obo"
    )
    yaml = "license: https://l.example/3\ncreator_id:\n  - orcid:1\nmapping_set_confidence: 0.9\n"
    arguments = [
        source,
        target,
        "--metadata",
        saved(tmp_path, yaml, "header.yml"),
        "-o",
        tmp_path / "a.sssom.tsv",
    ]
    done = CliRunner().invoke(cli, ["match", *map(str, arguments), "--predicate", "owl:equivalentClass"])
    assert done.exit_code == 0, done.output
    header, rows = content(tmp_path / "a.sssom.tsv")
    assert {
        "license": "https://l.example/3",
        "creator_id": ["orcid:1"],
        "mapping_set_confidence": 0.9,
        "mapping_tool": "graphkin",
        "subject_source_version": "http://s.example/v2",
        "object_source": "obo:kit.owl",
        "object_source_version": "1.10",
    }.items() <= header.items()
    assert [row["predicate_id"] for row in rows] == ["owl:equivalentClass"]
    validate(tmp_path / "a.sssom.tsv")


def test_a_chosen_predicate_spares_a_curators_rows(tmp_path):
    table = "subject_id ; predicate_id ; object_id ; mapping_justification\ns:c0 ; skos:exactMatch ; t:c0 ; semapv:MappingReview"
    found = match(
        tmp_path, TOOLS, TOOLS, known=saved(tmp_path, mapping_set(table)), predicate="skos:closeMatch"
    )
    assert [row["predicate_id"] for row in written(tmp_path, found)[1]] == ["skos:exactMatch"] + [
        "skos:closeMatch"
    ] * 5


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"metadata": {"licence": "https://l.example/"}}, "Did you mean license"),
        ({"metadata": {"license": "CC BY"}}, "must be an address"),
        ({"metadata": {"mapping_date": "May"}}, "must be a date"),
        ({"metadata": {"creator_id": ["staff:1"]}}, '"staff:1" is not declared'),
        ({"predicate": "ours:same"}, "not declared"),
        ({"predicate": "owl:differentFrom"}, "differ"),
    ],
)
def test_a_header_or_predicate_that_would_be_invalid_is_refused_before_any_reading(options, cause):
    with pytest.raises(GraphkinError, match=cause):
        graphkin.match("absent.owl", "absent.obo", **options)


@pytest.mark.parametrize(("imports", "name"), [("", None), ("; owl:imports :b", "http://s.example/a")])
def test_a_folder_is_named_only_by_a_module_that_imports_the_others(tmp_path, imports, name):
    turtle(tmp_path, "s", f":a a owl:Ontology {imports} . :x a owl:Class .").rename(tmp_path / "a.ttl")
    turtle(tmp_path, "s", ":b a owl:Ontology . :y a owl:Class .").rename(tmp_path / "b.ttl")
    assert graphkin.read(tmp_path).iri == name


def test_two_releases_of_one_ontology_give_the_replacements(tmp_path):
    def stanzas(*terms):
        return "".join(f"[Term]\nid: KIT:{term}\n\n" for term in terms)

    old = stanzas("1\nname: anvil", "2\nname: pincers", "3\nname: stithy")
    new = stanzas(
        "1\nname: anvil\nalt_id: KIT:3", "2\nis_obsolete: true\nreplaced_by: KIT:4", "4\nname: grip"
    )
    found = graphkin.match(saved(tmp_path, old, "old.obo"), saved(tmp_path, new, "new.obo"))
    assert ids(found) == paired("KIT_1=KIT_1 KIT_2=KIT_4 KIT_3=KIT_1")


def test_a_review_writes_back_what_it_did_not_decide_and_adds_to_what_a_person_signed(curated):
    from graphkin.web.review.changes import Change, Decision
    from graphkin.web.review.decisions import DecisionFile
    from graphkin.web.review.session import Review

    folder = curated[0]
    task, given = (
        api.prepare(folder / "s.ttl", folder / "t.ttl"),
        graphkin.read_alignment(folder / "known.sssom.tsv"),
    )
    review = Review(task, given, DecisionFile(folder / "decisions.sssom.tsv"), "known")
    header, rows = content(folder / "known.sssom.tsv")
    assert written(folder, review.alignment())[1] == rows
    review.decide([Change("http://s.example/c2", "http://t.example/c2", None, Decision("=", "Seen"))])
    after, decided = written(folder, review.alignment())
    assert after["mapping_set_id"] == header["mapping_set_id"]
    assert decided[:3] + decided[4:] == rows[:3] + rows[4:]
    assert (decided[3]["comment"], decided[3]["mapping_justification"]) == (
        "Seen",
        "semapv:ManualMappingCuration",
    )
