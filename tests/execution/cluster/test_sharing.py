"""Runs in which the client and each worker hold both inputs whole."""

import dataclasses
import os
import signal
import socket
import sys
import time
from itertools import count
from types import ModuleType

import polars as pl
import pytest
from click.testing import CliRunner
from polars.testing import assert_frame_equal

from benchmarks.cluster import loopback_cluster, parquet_tables
from benchmarks.generate import ontologies, ontology_network
from graphkin import GraphkinError, api, find_duplicates, match, match_network, pipeline, tune
from graphkin.cli import cli
from graphkin.execution.cluster import connect, connection, software, whole_copies, worker
from graphkin.index.translator import Translator


@pytest.fixture(scope="module")
def tables(tmp_path_factory):
    return parquet_tables(tmp_path_factory.mktemp("tables"), 300)


@pytest.fixture(scope="module")
def alone(tables):
    return api.run(api.prepare(*tables))


@pytest.fixture
def closed():
    with socket.socket() as bound:
        bound.bind(("127.0.0.1", 0))
        yield f"tcp://127.0.0.1:{bound.getsockname()[1]}"


def assert_same(run, other):
    assert len(run.kept) > 50
    assert_frame_equal(run.candidates, other.candidates, check_exact=True)
    assert_frame_equal(run.alignment().frame, other.alignment().frame, check_exact=True)


def in_session(task):
    """The run, the task that the client used, and how many inputs it had to send."""
    with whole_copies(task.cluster) as session:
        return pipeline.run(task, session), task, len(session.sent)


def test_workers_read_parquet_themselves_and_the_client_builds_no_search_space(address, tables, alone):
    run, task, sent = in_session(api.prepare(*tables, cluster=address))
    assert sent == 0
    spaces = {"letters", "words", "word_cosines", "values", "definitions", "instance_words", "lexicon"}
    assert spaces & vars(alone.task.statistics).keys()
    assert not spaces & vars(task.statistics).keys()
    assert_same(run, alone)


def test_ontologies_with_a_background_and_known_pairs_give_the_local_result(address, tmp_path):
    case = ontologies(tmp_path, 300)
    known = tmp_path / "known.tsv"
    pl.read_csv(case.reference, separator="\t").head(5).write_csv(known, separator="\t")
    options = {"known": known, "background": [ontologies(tmp_path, 100).source]}
    runs = (api.run(api.prepare(case.source, case.target, cluster=at, **options)) for at in (address, None))
    assert_same(*runs)


def test_duplicates_say_when_the_workers_held_the_whole_table(address, tmp_path):
    tools = pl.DataFrame({"id": [1, 2, 3], "name": ["Coping saw", "Spirit level", "coping saws"]})
    found = find_duplicates(tools, cluster=address, save_settings=tmp_path / "fit.toml")
    assert "Each worker held both inputs whole, because saved settings need them." in found.notes


def test_frames_are_sent(address, tables, alone):
    run, _, sent = in_session(api.prepare(pl.read_parquet(tables[0]), tables[1], cluster=address))
    assert sent == 1
    assert_same(run, alone)


def test_files_that_workers_lack_or_see_otherwise_are_sent(address, tables, alone, tmp_path):
    source, target = copies = [tmp_path / path.name for path in tables]
    for copy, path in zip(copies, tables, strict=True):
        copy.write_bytes(path.read_bytes())
    task = api.prepare(source, target, cluster=address)
    source.unlink()
    pl.read_parquet(target).with_columns(pl.col("name").reverse()).write_parquet(target)
    run, _, sent = in_session(task)
    assert sent == 2
    assert_same(run, alone)


def test_a_worker_prepares_inputs_once_for_all_jobs_and_variants_of_a_task(address, tables):
    def look(task, number):
        task.source.visits = getattr(task.source, "visits", 0) + 1
        return number, os.getpid(), task.source.visits, task.translator and task.translator.model

    task, jobs = api.prepare(*tables, cluster=address), [(number,) for number in range(8)]
    translated = dataclasses.replace(
        task, translator=Translator("other", (pl.Series(),) * 2, (pl.DataFrame(),) * 2)
    )
    with whole_copies(task.cluster) as session:
        seen = session.run(task, look, jobs) + session.run(translated, look, jobs)
    seen = pl.DataFrame(seen, ["number", "process", "visit", "model"], orient="row")
    assert seen["number"].to_list() == [*range(8)] * 2
    assert seen["model"].to_list() == [None] * 8 + ["other"] * 8
    assert seen["process"].n_unique() == 2
    assert seen.group_by("process").agg(once=pl.col("visit").max() == pl.len())["once"].all()


def test_a_run_leaves_no_connection_and_no_inputs_behind(client, address, tables):
    def clients():
        return set(client.run_on_scheduler(lambda dask_scheduler: list(dask_scheduler.clients)))

    before = clients()
    assert api.run(api.prepare(*tables, cluster=address)).task.cluster is None
    assert set(client.run(lambda: len(worker.CACHES)).values()) == {0}
    deadline = time.monotonic() + 10
    while clients() - before and time.monotonic() < deadline:
        time.sleep(0.05)
    assert not clients() - before


def test_a_network_gives_the_local_result(address, tmp_path):
    inputs = sorted({path for c in ontology_network(tmp_path, 80, 3) for path in (c.source, c.target)})
    shared, local = (match_network(inputs, cluster=at).frame for at in (address, None))
    assert len(local) > 50
    assert_frame_equal(shared, local, check_exact=True)


def test_explain_and_tune_see_the_local_run(address, tables, alone):
    source = alone.alignment().frame["source"][0]
    shared, local = (
        CliRunner().invoke(cli, ["explain", *map(str, tables), source, *option])
        for option in (["--cluster", address], [])
    )
    assert "Matched" in local.stdout
    assert shared.stdout == local.stdout
    shared, local = (tune(*tables, evaluations=20, cluster=at) for at in (address, None))
    assert (shared.settings, shared.tuned) == (local.settings, local.tuned)


@pytest.mark.parametrize("library", ["polars", "rapidfuzz", "pystemmer", "pyoxigraph", "anyascii"])
def test_a_worker_with_another_version_of_a_library_is_refused(address, tables, monkeypatch, library):
    version = software.version
    monkeypatch.setattr(software, "version", lambda name: "0.1" if name == library else version(name))
    with pytest.raises(GraphkinError, match=rf"has {library} \S+, and this machine 0\.1\. Install"):
        match(*tables, cluster=address)


@pytest.mark.parametrize("file", ["model/weights.npz", "text/words.py"])
def test_any_file_of_the_package_is_part_of_its_version(tmp_path, monkeypatch, file):
    assert (software._PACKAGE / "pipeline.py").is_file()
    monkeypatch.setattr(software, "_PACKAGE", tmp_path)
    (path := tmp_path / file).parent.mkdir()
    digests = []
    for content in (b"one\n", b"one\r\n", b"two\n"):
        path.write_bytes(content)
        digests.append(software.software([])["graphkin"])
    assert digests[0] == digests[1] != digests[2]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({}, "source.parquet has fewer than 40,000 rows"),
        ({"top": 2}, "--top needs them"),
        ({"background": pl.DataFrame({"name": ["saw"]})}, "--background needs them"),
    ],
)
def test_the_summary_says_why_workers_held_whole_inputs(address, tables, options, cause):
    shared, local = (match(*tables, cluster=at, **options).notes for at in (address, None))
    [note] = set(shared) - set(local)
    assert note.startswith("Each worker held both inputs whole, because ")
    assert note.endswith(f"{cause}.")


def test_a_worker_that_cannot_import_the_code_is_refused(address, tables, monkeypatch):
    absent = ModuleType("only_on_this_machine")
    exec("def software(names): return {}", vars(absent))
    monkeypatch.setitem(sys.modules, absent.__name__, absent)
    monkeypatch.setattr(connection, "software", absent.software)
    with pytest.raises(GraphkinError, match="cannot load graphkin"):
        match(*tables, cluster=address)


@pytest.mark.parametrize("as_frames", [False, True])
def test_a_worker_killed_half_way_changes_nothing(client, address, tables, alone, monkeypatch, as_frames):
    victim, waits, result = min(client.run(os.getpid).values()), count(), connection.Pending.result

    def kill_once_prepared(pending):
        if next(waits) == (4 if as_frames else 2):  # The jobs of the second search are under way.
            os.kill(victim, signal.SIGKILL)
        return result(pending)

    monkeypatch.setattr(connection.Pending, "result", kill_once_prepared)
    inputs = map(pl.read_parquet, tables) if as_frames else tables
    assert_same(api.run(api.prepare(*inputs, cluster=address)), alone)
    assert victim not in client.run(os.getpid, on_error="ignore").values()


def test_a_scheduler_without_workers_is_an_error(tables, monkeypatch):
    monkeypatch.setattr(connection, "WORKER_TIMEOUT", 0.1)
    with loopback_cluster(0) as idle, pytest.raises(GraphkinError, match="has had no worker"):
        match(*tables, cluster=idle.scheduler.address)


def test_a_scheduler_that_goes_away_is_an_error(monkeypatch):
    monkeypatch.setattr(connection, "HANDSHAKE_TIMEOUT", 2)
    monkeypatch.setattr(connection, "_check_software", lambda connection: None)
    with (
        loopback_cluster(0) as idle,
        pytest.raises(GraphkinError, match="went away"),
        connect(idle.scheduler.address) as opened,
    ):
        pending = opened.submit(os.getpid)
        idle.cluster.close()
        pending.result()


@pytest.mark.parametrize("command", ["match", "network"])
def test_an_unreachable_scheduler_is_an_error(command, closed, tables):
    result = CliRunner().invoke(cli, [command, *map(str, tables), "--cluster", closed])
    assert result.exit_code == 1
    assert result.stderr.startswith(f"error: {closed}: cannot reach a Dask scheduler (Connection refused).")


def test_the_address_is_tried_before_any_input_is_read(closed):
    with pytest.raises(GraphkinError, match="cannot reach"):
        match("absent.csv", "absent.csv", cluster=closed)


@pytest.mark.parametrize("text", ["", "127.0.0.1", "127.0.0.1:port", "ftp://"])
def test_a_malformed_address_is_an_error(text, tables):
    with pytest.raises(GraphkinError, match="tcp://HOST:PORT"):
        match(*tables, cluster=text)


def test_a_published_method_refuses_a_cluster(closed, tables):
    with pytest.raises(GraphkinError, match="kgmatcher runs on one machine only"):
        match(*tables, cluster=closed, method="kgmatcher")
