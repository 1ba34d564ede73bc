"""Runs in which each worker holds only its own parts of two large tables."""

import os
import signal
from itertools import count

import polars as pl
import pytest
from click.testing import CliRunner
from polars.testing import assert_frame_equal

from benchmarks.generate import tables as generated
from graphkin import Alignment, GraphkinError, api, find_duplicates, join, match, pipeline
from graphkin.cli import cli
from graphkin.execution.cluster import connection, jobs, partitioned
from graphkin.execution.parts import dealing, tiles
from graphkin.execution.parts import jobs as local_jobs
from graphkin.index import prepared, task

ROWS = 4_200
DEALT = "This machine read all rows and dealt them out to the workers, because {}."


@pytest.fixture(scope="module", autouse=True)
def small_tables_are_large():
    """Only the client tells a large table from a small one."""
    with pytest.MonkeyPatch.context() as patch:
        for module in (prepared, task):
            patch.setattr(module, "MANY_ROWS", 2_000)
        patch.setattr(dealing, "MOST_SEARCHED_ROWS", 4_000)
        yield


@pytest.fixture(scope="module")
def frames(tmp_path_factory):
    """With habits that only a whole column shows: days before months, decimal commas, a running number."""
    case = generated(tmp_path_factory.mktemp("csv"), ROWS)
    source, target = (
        pl.read_csv(path).sample(fraction=1, shuffle=True, seed=1) for path in (case.source, case.target)
    )
    day = (pl.col("code").str.extract(r"(\d+)").cast(int) % 9_000).cast(pl.Date)
    tags = pl.col("name").str.to_lowercase().str.split(" ").list.tail(2)
    source = source.with_columns(listed=day, tags=tags).with_row_index("line", offset=500)
    target = target.with_columns(
        pl.col("price").cast(pl.String).str.replace(".", ",", literal=True),
        since=day.dt.to_string("%d/%m/%Y"),
        aliases=pl.when(pl.col("price") > 300).then(pl.col("name").str.head(20)),
    )
    twins = target.head(300).with_columns(pl.col("id") + "b")
    return source, pl.concat([target, twins])


@pytest.fixture(scope="module")
def tables(frames, tmp_path_factory):
    """One file, and a folder of files as Spark writes it."""
    folder = tmp_path_factory.mktemp("parquet")
    source, target = folder / "source.parquet", folder / "target.parquet"
    frames[0].write_parquet(source, row_group_size=500)
    target.mkdir()
    (target / "_SUCCESS").touch()
    for number, some in enumerate(frames[1].iter_slices(1_700)):
        some.write_parquet(target / f"part-{number}.parquet")
    return source, target


@pytest.fixture(scope="module")
def alone(tables):
    alignment = match(*tables, keep="price")
    assert len(alignment) > ROWS / 2
    return alignment


@pytest.fixture
def unread(monkeypatch):
    """The client fails if it reads a table."""
    monkeypatch.delattr(api.matching, "read")


def assert_same(alignment, other):
    assert_frame_equal(alignment.frame, other.frame, check_exact=True)
    assert alignment.notes == other.notes


@pytest.mark.parametrize("part_rows", [jobs.MOST_PART_ROWS, 1_100])
def test_the_output_is_that_of_a_local_run(address, tables, alone, unread, monkeypatch, part_rows):
    monkeypatch.setattr(jobs, "MOST_PART_ROWS", part_rows)
    assert_same(match(*tables, keep="price", cluster=address), alone)


def test_the_command_writes_what_a_local_one_does(address, tables, request):
    command = ["match", *map(str, tables), "--cardinality", "1:1", "--kind", "instance", "--kind", "property"]
    local = CliRunner().invoke(cli, command)
    request.getfixturevalue("unread")
    shared = CliRunner().invoke(cli, [*command, "--cluster", address])
    assert "since" in local.stdout
    assert (shared.stdout, shared.stderr) == (local.stdout, local.stderr)


def test_a_worker_holds_only_its_parts_and_the_client_only_survivors(client, address, tables, monkeypatch):
    seen = {}

    def look(executor, jobs, held):
        seen["rows"] = client.gather(client.map(lambda rows: len(rows.entities), held[0].parts))
        seen["holders"] = {worker for workers in client.who_has(held[0].parts).values() for worker in workers}
        start(executor, jobs, held)

    start, run = tiles.Tiles.__init__, pipeline.run
    monkeypatch.setattr(tiles.Tiles, "__init__", look)
    monkeypatch.setattr(pipeline, "run", lambda *given: seen.setdefault("run", run(*given)))
    match(*tables, cluster=address)
    assert seen["rows"] == [ROWS // 2] * 2
    assert len(seen["holders"]) == 2
    assert len(seen["run"].candidates) < 2 * ROWS
    assert max(each.graph.values["entity"].n_unique() for each in seen["run"].task.indexes) < 2_000


@pytest.fixture
def huge(monkeypatch):
    """Call it, and any table is too large to prepare whole."""

    def from_now_on():
        for module in (api.clusters, api.matching):
            monkeypatch.setattr(module, "MOST_WHOLE_CELLS", 1)
        monkeypatch.setattr(local_jobs, "LOCAL_PART_ROWS", 1_500)

    return from_now_on


def test_one_machine_matches_huge_tables_in_parts_with_the_same_result(tables, alone, huge):
    huge()
    whole = api.prepare(*tables)
    assert_same(api.matching.aligned(whole, ["price"])[1], alone)
    assert not {"names", "cells"} & {part for index in whole.indexes for part in vars(index)}


def test_huge_tables_that_cannot_be_divided_are_named(frames, huge):
    huge()
    notes = match(*(frame.head(50) for frame in frames), top=2).notes
    assert "The tables were prepared whole, because --top needs them." in notes


@pytest.mark.parametrize("waits_before", [4, 16])  # While the tiles are made; while fields are compared.
def test_a_worker_killed_half_way_changes_nothing(
    client, address, tables, alone, unread, monkeypatch, waits_before
):
    victim, waits, result = min(client.run(os.getpid).values()), count(), connection.Pending.result

    def kill_once(pending):
        if next(waits) == waits_before:
            os.kill(victim, signal.SIGKILL)
        return result(pending)

    monkeypatch.setattr(connection.Pending, "result", kill_once)
    assert_same(match(*tables, keep="price", cluster=address), alone)
    assert victim not in client.run(os.getpid, on_error="ignore").values()


def test_a_table_that_the_workers_see_otherwise_is_dealt_out(address, tables, alone, monkeypatch):
    monkeypatch.setattr(partitioned, "signature", lambda path: "as only this machine has it")
    shared = match(*tables, keep="price", cluster=address)
    assert_frame_equal(shared.frame, alone.frame, check_exact=True)
    assert set(shared.notes) - set(alone.notes) == {
        DEALT.format(f"a worker lacks {tables[0]}, or has another file there")
    }


def test_csv_files_with_rules_are_dealt_out(address, frames, tmp_path):
    files = [tmp_path / "source.csv", tmp_path / "target.csv"]
    for frame, file in zip(frames, files, strict=True):
        frame.drop("tags", strict=False).write_csv(file)
    shared, local = (
        match(*files, require="listed=since", ignore="price", cluster=at) for at in (address, None)
    )
    assert len(local) > ROWS / 2
    assert_frame_equal(shared.frame, local.frame, check_exact=True)
    assert set(shared.notes) - set(local.notes) == {
        DEALT.format("rules about fields or classes, such as --ignore, are applied here")
    }


def test_lists_of_names_are_compared_by_meaning_in_parts_too(address, frames):
    lists = [frame.select("id", "name") for frame in frames]
    shared, local = (match(*lists, cluster=at) for at in (address, None))
    assert_frame_equal(shared.frame, local.frame, check_exact=True)
    assert any("dealt them out" in note for note in shared.notes)


def test_a_join_is_that_of_a_local_run_and_the_client_prepares_no_whole_table(address, frames, monkeypatch):
    local, prepare, tasks = join(*frames), api.joining.prepare, []
    monkeypatch.setattr(api.joining, "prepare", lambda *a, **o: tasks.append(prepare(*a, **o)) or tasks[-1])
    assert_frame_equal(join(*frames, cluster=address), local, check_exact=True)
    assert not {"names", "cells"} & {part for index in tasks[0].indexes for part in vars(index)}


def test_duplicates_are_those_of_whole_tables(address, frames, huge):
    table = pl.concat([frames[0].head(2_500), frames[1].head(2_500)], how="diagonal_relaxed")
    table = table.select("name", "code", "aliases", id=pl.int_range(pl.len()))
    whole = find_duplicates(table)
    assert len(whole.pairs()) > ROWS / 10
    huge()
    for at, notes in (address, {DEALT.format("it writes them")}), (None, set()):
        found = find_duplicates(table, cluster=at)
        assert_frame_equal(found.rows(), whole.rows(), check_exact=True)
        assert_frame_equal(found.pairs().frame, whole.pairs().frame, check_exact=True)
        assert set(found.notes) - set(whole.notes) == notes


def test_a_repeated_id_is_named_as_in_a_local_run(address, frames, tables, tmp_path):
    pl.concat([frames[1], frames[1][:1]]).write_parquet(target := tmp_path / "repeats.parquet")
    with pytest.raises(GraphkinError, match=r'repeats.parquet: column "id" repeats .* rows 1 and 4501'):
        match(tables[0], target, cluster=address)


def test_known_pairs_of_every_sort_count_as_in_a_local_run(address, tables, alone, request):
    sources, targets = (alone.frame[side].to_list() for side in ("source", "target"))
    stated = [
        (sources[0], targets[0], "!="),
        (sources[1], targets[2], "="),
        (sources[3], targets[3], "<"),
        (sources[4], None, "!="),
        (sources[4], targets[5], "="),
        (None, targets[6], "!="),
        ("tags", "aliases", "="),
        ("absent", targets[7], "="),
    ]
    known = Alignment.of(pl.DataFrame(stated, ["source", "target", "relation"], orient="row"))
    local = match(*tables, known=known)
    assert {stated[1], stated[2], stated[4]} <= set(local.frame[:, :3].rows())
    assert not {targets[0], targets[6]} & set(local.frame["target"])
    request.getfixturevalue("unread")
    assert_same(match(*tables, known=known, cluster=address), local)
