"""The benchmarks, on tiny inputs."""

import numpy as np
import polars as pl
import pytest
from click.testing import CliRunner
from scipy.sparse import csr_array

from benchmarks.calibration import binned
from benchmarks.harness import Cost
from benchmarks.harness.discovery import Benchmarks
from benchmarks.interfaces.processes import COMMANDS, METHODS
from benchmarks.peers.install import LOGMAP_JAR
from benchmarks.peers.main import COMPARISONS, compared
from benchmarks.scale.recall import nearest_found
from graphkin.cli import cli
from graphkin.index.vectors import Space, id_pairs
from graphkin.results.evaluation import Scores

TASKS = "task\tsource\ttarget\treference\trule\tscope\tknown\none\t{}\t{}\treference.tsv\tcomplete\t\t\n"


def run(*words):
    return CliRunner().invoke(Benchmarks(), [str(word) for word in words])


@pytest.fixture
def tracks(tmp_path):
    """One track, on which two of three expected pairs can be found: F1 0.8."""
    folder = tmp_path / "tools"
    folder.mkdir()
    (folder / "tasks.tsv").write_text(TASKS.format("a.csv", "b.csv"))
    (folder / "a.csv").write_text("id,name\n1,Coping saw\n2,Spirit level\n3,Mallet\n")
    (folder / "b.csv").write_text("id,name\n7,spirit level\n8,coping saw\n9,Garden hose\n")
    (folder / "reference.tsv").write_text("source\ttarget\trelation\n1\t8\t=\n2\t7\t=\n3\t9\t=\n")
    return tmp_path


def hold(tracks, rows, *words):
    (tracks / "floors.tsv").write_text("name\toptions\tfloor\n" + rows)
    return run("tracks", "--tracks", tracks, "--floors", tracks / "floors.tsv", *words)


def test_a_track_passes_at_its_floor_and_fails_below_it(tracks):
    assert hold(tracks, "tools\t\t0.800\n").exit_code == 0
    failed = hold(tracks, "tools\t\t0.801\n")
    assert failed.exit_code == 1
    assert "below the floor: tools" in failed.stderr


def test_the_options_of_a_row_reach_the_matcher(tracks):
    result = hold(tracks, "tools/one\t--known {track}/reference.tsv --model none\t1.000\n", "tools")
    assert result.exit_code == 0
    assert "| 1.000 | 1.000 | 1.000 | 1.000 |" in result.stdout


def test_rewriting_changes_only_the_chosen_floors(tracks):
    assert hold(tracks, "tools\t\t0.990\nother\t\t0.500\n", "tools", "--rewrite").exit_code == 0
    assert pl.read_csv(tracks / "floors.tsv", separator="\t")["floor"].to_list() == [0.461, 0.5]


def test_a_mistyped_track_is_refused_rather_than_passed(tracks):
    assert hold(tracks, "tools\t\t0.800\n", "tols").exit_code == 2


def test_calibration_counts_every_judged_pair(tracks):
    assert "100% of 2" in run("calibration", "tools", "--tracks", tracks).stdout


def test_the_gap_is_between_confidence_and_the_share_of_right_pairs():
    cells = binned(pl.DataFrame({"confidence": [0.8, 0.8, 1.0, 1.0], "right": [True, False, True, True]}))
    assert (cells["0.7 to 0.9"], cells["0.97 to 1.0"]) == ("50% of 2", "100% of 2")
    assert cells["gap"] == pytest.approx(0.15)


def test_a_comparison_names_the_targets_met_and_missed():
    row = compared(COMPARISONS["anatomy"], (Cost(2, 600), Scores(1, 1, 1)), (Cost(9, 1_200), Scores(1, 2, 2)))
    assert (row["speed"], row["meets"], row["misses"]) == ("4.50×", "4× speed, under 700 MB", "0.33× memory")


def test_a_peer_that_is_not_installed_is_named(tmp_path):
    result = run("peers", "splink", "--rows", 100, "--peers", tmp_path, "--work", tmp_path)
    assert result.exit_code == 1
    assert "--install" in result.stderr


def test_logmap_is_never_started_on_an_input_with_imports(tmp_path):
    for path in (tmp_path / LOGMAP_JAR, tmp_path / "conference/tasks.tsv"):
        path.parent.mkdir(parents=True)
        path.write_text(TASKS.format("a.ttl", "a.ttl"))
    (tmp_path / "conference/a.ttl").write_text("<a> <http://www.w3.org/2002/07/owl#imports> <b.ttl> .")
    result = run("peers", "conference", "--tracks", tmp_path, "--peers", tmp_path)
    assert "a.ttl has imports" in result.stderr


def test_recall_notices_a_nearest_row_that_the_search_missed():
    rows, both = csr_array(np.array([[1, 0], [0.6, 0.8]], np.float32)), np.arange(2)
    sample = nearest_found(Space(rows, rows, both), both, both, id_pairs(both, np.array([0, 0])))
    assert sorted(sample["found"]) == [False, True]


def test_scale_reports_growth_stages_and_recall(tmp_path):
    result = run("scale", "tables", "--size", 100, "--size", 200, "--work", tmp_path)
    assert result.exit_code == 0
    for expected in ("growth 2.6×", "| propose ", "| 200: MB ", "| worst ", "| all proposers "):
        assert expected in result.stdout


def test_answers_gives_a_curve_and_the_effect_of_each_judge(tracks):
    result = run("answers", "tools", "--tracks", tracks, "--seeds", 1)
    assert result.exit_code == 0
    for expected in ("| removed by 50 ", "| tools ", "| guesses: change of F1 "):
        assert expected in result.stdout


def test_help_imports_no_heavy_library():
    rows = run("interfaces", "help").stdout.strip().splitlines()[4:]
    assert {row.split("|")[-2].strip() for row in rows} == {"none"}


def test_interfaces_leave_out_no_command_or_method():
    lines = [*COMMANDS.values(), *METHODS.values()]
    servers = {"serve", "review"}
    assert {line.split()[0] for line in lines} | servers == set(cli.list_commands(None))
    for command, option in (("match", "--method"), ("network", "--strategy")):
        (choice,) = (each.type for each in cli.get_command(None, command).params if option in each.opts)
        timed = {line.partition(option)[2].split()[0] for line in lines if option in line}
        assert timed | {"auto"} == set(choice.choices)


def test_endpoints_are_timed_at_two_sizes(tmp_path, monkeypatch):
    monkeypatch.setattr("benchmarks.interfaces.processes.QUERIES", 20)
    result = run("interfaces", "endpoints", "--size", 100, "--work", tmp_path)
    assert result.exit_code == 0
    for expected in ("| 100: MB ", "| 1,000: seconds ", "| growth ", "| /match, again ", "batches of 10 "):
        assert expected in result.stdout


def test_all_runs_the_others_with_its_folders_and_names_those_that_fail(tracks):
    others = set(Benchmarks().list_commands(None)) - {"calibration"}
    result = run("all", "--tracks", tracks, *(f"--skip={name}" for name in others))
    assert (result.exit_code, result.stdout.split()) == (1, ["##", "calibration"])
    assert "failed: calibration" in result.stderr


def test_generated_duplicates_are_scored(tmp_path):
    result = run("duplicates", "--size", 200, "--work", tmp_path)
    assert result.exit_code == 0
    assert "| 200 customers |" in result.stdout


def test_a_batch_of_all_rows_is_decided_alike(tracks):
    result = run("batches", "tools", "--batches", 1, "--tracks", tracks)
    assert result.exit_code == 0
    assert result.stdout.count("1.000") == 4
