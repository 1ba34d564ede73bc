"""Decisions on disk, and what matching again makes of them."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx
import polars as pl
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.harness.threaded import serving
from graphkin import api
from graphkin.alignment import Alignment
from graphkin.cli import cli
from graphkin.errors import GraphkinError
from graphkin.web.review.changes import Change, ConflictError, Decision, decision_on
from graphkin.web.review.decisions import DecisionFile
from graphkin.web.review.detail import reasons
from graphkin.web.review.queue import Query, page
from graphkin.web.review.server import review_app
from graphkin.web.review.session import Review
from tests.matching import turtle


def decide(review, pair, relation, before=None):
    review.decide([Change(*pair, before and Decision(before), relation and Decision(relation))])


def relations(alignment):
    return {(source, target): sign for source, target, sign in alignment.frame[:, :3].rows()}


def save(file, source, target, decision):
    pair = pl.DataFrame({"source": [source], "target": [target]})
    file.apply([Change(source, target, None, decision)], pair)


def test_a_signal_that_a_pair_lacks_is_not_worded_as_a_finding(files):
    pair = dict(zip(("source", "target"), files.pair("03", "Violin"), strict=True))
    said = {each["name"]: each["meaning"] for each in reasons(files.review().snapshot(), pair)["signals"]}
    assert said["exact"].startswith("Two names are equal")
    assert said["conflict"].startswith("Little or no sign that the names differ")


def test_matching_again_obeys_every_kind_of_decision_and_so_does_known(files):
    review, pair = files.review(), files.pair
    decide(review, pair("03", "Violin"), "!=")
    decide(review, pair("07", "Oboe"), "<")
    decide(review, pair("04", None), "!=")
    decide(review, pair("09", "Timpani"), "=")
    review.rematch()
    found = relations(review.alignment())
    assert found[pair("07", "Oboe")] == "<"
    for each in (
        found,
        relations(api.match(files.source, files.target, known=files.decisions, model="none")),
    ):
        equal = {pair for pair, sign in each.items() if sign == "="}
        assert pair("09", "Timpani") in equal
        assert not equal & {pair("03", "Violin"), pair("07", "Oboe"), pair("04", "Cello")}


def test_undoing_after_a_rematch_restores_the_pair(files):
    review, violin = files.review(), files.pair("03", "Violin")
    decide(review, violin, "!=")
    review.rematch()
    decide(review, violin, None, before="!=")
    assert review.alignment().frame.filter(source=violin[0])["confidence"].to_list() == [0.98]


def test_decisions_outlast_a_version_that_lacks_their_entities(files):
    decide(files.review(), files.pair("09", "Timpani"), "=")
    original = files.target.read_text()
    files.target.write_text(original.replace(":Timpani", ":Gong"))
    review = files.review()
    review.rematch()
    decide(review, files.pair("03", "Violin"), "!=")
    assert files.pair("09", "Timpani") not in relations(review.alignment())
    files.target.write_text(original)
    found = relations(files.review().alignment())
    assert files.pair("09", "Timpani") in found
    assert files.pair("03", "Violin") not in found


def test_an_entity_cannot_have_both_a_partner_and_none(files):
    review = files.review()
    decide(review, files.pair("03", "Violin"), "=")
    with pytest.raises(ConflictError, match="violin"):
        decide(review, files.pair("03", None), "!=")
    assert files.saved() == {("03", "=", "Violin")}


def test_an_export_keeps_the_other_columns_of_the_alignment(files):
    pairs = api.match(files.source, files.target, model="none").frame
    pairs.with_columns(comment=pl.lit("mine")).write_csv(files.alignment)
    assert files.review().alignment().frame["comment"].to_list() == ["mine"] * len(pairs)


def test_writers_that_share_only_the_file_lose_nothing(files):
    def write(name):
        file = DecisionFile(files.decisions)
        for number in range(8):
            save(file, name, str(number), Decision("="))

    with ThreadPoolExecutor() as threads:
        list(threads.map(write, "abc"))
    assert len(DecisionFile(files.decisions).read()) == 24


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.text(min_size=1), st.sampled_from(["=", "<", ">", "!="]), st.text())
def test_a_decision_reads_back_as_it_was_made(tmp_path_factory, name, relation, comment):
    path = tmp_path_factory.mktemp("decisions") / "d.sssom.tsv"
    save(DecisionFile(path), name, "b", Decision(relation, comment))
    assert decision_on(DecisionFile(path).read(), name, "b") == Decision(relation, comment)


def test_a_file_with_rows_that_would_be_lost_is_refused(files):
    files.decisions.write_text("subject_id\tpredicate_id\tobject_id\n\tskos:exactMatch\towl:Thing\n")
    with pytest.raises(GraphkinError, match="line 2 has no subject_id"):
        DecisionFile(files.decisions)


def test_a_confirmed_decision_survives_a_kill(files):
    command = [sys.executable, "-m", "graphkin", "review", files.source, files.target, files.alignment]
    with subprocess.Popen([*command, "--model", "none"], stderr=subprocess.PIPE, text=True) as server:
        try:
            url = next(line for line in server.stderr if "http://127.0.0.1:" in line).split()[2]
            source, target = files.pair("03", "Violin")
            change = {"source": source, "target": target, "before": None, "after": {"relation": "!="}}
            httpx.post(f"{url}api/decide", json=[change], trust_env=False, timeout=30).raise_for_status()
        finally:
            server.kill()
    decide(files.review(), files.pair("07", "Oboe"), "=")
    assert files.saved() == {("03", "!=", "Violin"), ("07", "=", "Oboe")}


def test_bad_and_foreign_requests_change_nothing(serve, files):
    good = {"source": "a", "target": "b", "before": None, "after": {"relation": "="}}
    faults = [
        {"target": None},
        {"source": 1},
        {"after": {"relation": "~"}},
        {"after": {"relation": "=", "comment": 1}},
    ]
    with httpx.Client(base_url=f"{serve()}/api/", trust_env=False, timeout=30) as client:
        for body in [1, [1], [good, good], *([good | fault] for fault in faults)]:
            assert client.post("decide", json=body).status_code == 400
        for path in ["queue?show=x", "queue?threshold=nan", "queue?position=-1", "export?format=.exe"]:
            assert client.get(path).status_code == 400
        assert client.post("decide", json=[good], headers={"Origin": "http://example.org"}).status_code == 403
    assert not files.decisions.exists()


def test_swapped_inputs_are_named(files):
    result = CliRunner().invoke(cli, ["review", *map(str, (files.target, files.source, files.alignment))])
    assert result.exit_code == 1
    assert "swapped" in result.output


@pytest.mark.parametrize("options", [{"top": 3}, {"broader": True}, None], ids=["ranked", "broader", "empty"])
def test_any_alignment_can_be_listed_shown_and_matched_again(files, options):
    alignment = (
        Alignment.of() if options is None else api.match(files.source, files.target, model="none", **options)
    )
    task = api.prepare(files.source, files.target, model="none", **options or {})
    review = Review(task, alignment, DecisionFile(files.decisions), "pairs")
    first = alignment.frame.filter(rank=1, relation="=") if "rank" in alignment.frame else alignment.frame
    assert relations(review.alignment()) == relations(Alignment(first))
    with (
        serving(review_app(review)) as url,
        httpx.Client(base_url=f"{url}/api/", trust_env=False, timeout=30) as client,
    ):
        for show in ("open", "target"):
            row = client.get("queue", params={"show": show}).json()["rows"][0]
            pair = {side: row[side] for side in ("source", "target") if row[side]}
            assert client.get("pair", params=pair).json()["cards"]["target"]["label"] == row["target_label"]
            assert client.get("reasons", params=pair).is_success
        assert client.post("rematch").is_success
    assert files.pair("03", "Violin") in relations(review.alignment())


def test_a_published_methods_run_can_be_reviewed(files, tmp_path):
    owner = ":{} a owl:ObjectProperty ; rdfs:domain :Person ; rdfs:range :Pet ."
    inputs = (
        turtle(tmp_path, side, owner.format(name)) for side, name in [("s", "ownsPet"), ("t", "hasPet")]
    )
    task = api.prepare(*inputs, method="propmatch", model="none")
    review = Review(task, api.run(task).alignment(), DecisionFile(files.decisions), "pairs")
    decide(review, ("http://s.example/ownsPet", "http://t.example/hasPet"), "!=")
    assert page(review.snapshot(), Query(show="rejected"))["total"] == 1


def test_rows_of_tables_show_their_cells_and_are_exported_with_kept_columns(files):
    shop = pl.DataFrame({"id": ["007", "a b"], "name": ["Coping saw", "Spirit level"], "price": ["9", "12"]})
    stock = pl.DataFrame({"id": ["1", "2"], "name": ["coping saw", "Garden hose"]})
    alignment = Alignment.of({"source": ["007"], "target": ["1"]})
    review = Review(api.prepare(shop, stock, model="none"), alignment, DecisionFile(files.decisions), "pairs")
    decide(review, ("a b", "2"), "=")
    with (
        serving(review_app(review, ["price"])) as url,
        httpx.Client(base_url=f"{url}/api/", trust_env=False, timeout=30) as client,
    ):
        card = client.get("pair?source=007&target=1").json()["cards"]["source"]
        assert {"role": "attribute", "text": "9", "property": "price"} in card["values"]
        exported = pl.read_csv(client.get("export?format=.csv").content, infer_schema=False)
    assert exported.select("source", "target", "source_price").rows() == [
        ("007", "1", "9"),
        ("a b", "2", "12"),
    ]


def test_decisions_that_the_last_release_saved_stay_whole_and_are_obeyed(files):
    manual = "semapv:ManualMappingCuration\t1.0\tkind=class"
    files.decisions.write_text(
        "#curie_map:\n#  INS: https://example.org/instruments/INS_\n"
        "#  orchestra: https://example.org/orchestra#\n#mapping_set_id: https://w3id.org/sssom/mappings/1\n"
        "#license: https://w3id.org/sssom/license/unspecified\n"
        "subject_id\tpredicate_id\tpredicate_modifier\tobject_id\t"
        "mapping_justification\tconfidence\tother\tcomment\n"
        f"INS:09\tskos:exactMatch\t\torchestra:Timpani\t{manual}\t\n"
        f"INS:09\tskos:exactMatch\tNot\torchestra:BassClarinet\t{manual}\tAnother partner was chosen.\n"
        f"INS:07\tskos:narrowMatch\t\torchestra:Oboe\t{manual}\t\n"
        f"INS:07\tskos:exactMatch\tNot\torchestra:Oboe\t{manual}\t\n"
    )
    saved, review = files.saved(), files.review()
    decide(review, files.pair("03", "Violin"), "!=")
    review.rematch()
    assert len(saved) == 4
    assert files.saved() == saved | {("03", "!=", "Violin")}
    assert "Another partner was chosen." in files.decisions.read_text()
    found = relations(review.alignment())
    assert (found[files.pair("09", "Timpani")], found[files.pair("07", "Oboe")]) == ("=", ">")


def test_the_list_turns_away_from_a_kind_that_decisions_have_settled(files):
    stems = [
        f"{first}{second}{third}" for first in ("ba", "ko") for second in "dmrst" for third in ("el", "us")
    ]
    endings = ["case"] * 10 + ["pack"] * 10
    shop, stock = (
        pl.DataFrame({"id": stems, "name": names})
        for names in (stems, list(map(" ".join, zip(stems, endings, strict=True))))
    )
    alignment = Alignment.of({"source": stems, "target": stems, "confidence": [0.3] * 20})
    review = Review(api.prepare(shop, stock, model="none"), alignment, DecisionFile(files.decisions), "pairs")
    for stem in stems[:4]:
        decide(review, (stem, stem), "=")
    assert {row["target_label"][-4:] for row in page(review.snapshot(), Query())["rows"][:5]} == {"pack"}
