"""What a process of the command line leaves out, and that it leaves numpy whole."""

import subprocess
import sys

import pytest

SCRIPT = """
import sys
from graphkin.cli import cli
cli(["match", *sys.argv[1:], "--model", "none"], standalone_mode=False)
loaded = {"numpy.f2py", "numpy.testing"} & set(sys.modules)
import numpy
print(sorted(loaded), "testing" in dir(numpy), "f2py" in numpy.__all__, numpy.testing.__name__)
"""


def test_matching_loads_none_of_numpys_tools_and_they_stay_at_hand(tmp_path):
    table = tmp_path / "tools.csv"
    table.write_text("name\nCoping saw\nSpirit level\n")
    done = subprocess.run([sys.executable, "-c", SCRIPT, table, table], capture_output=True, text=True)
    assert done.stdout.splitlines()[-1] == "[] True True numpy.testing", done.stderr


@pytest.mark.parametrize(("rows", "limit"), [(2, "1"), (30_000, "None")])
def test_only_small_inputs_get_a_single_thread(tmp_path, monkeypatch, rows, limit):
    monkeypatch.delenv("POLARS_MAX_THREADS", raising=False)
    small, table = tmp_path / "small.csv", tmp_path / "tools.csv"
    small.write_text("name\nCoping saw\n")
    table.write_text("name\n" + "".join(f"Spirit level {number}\n" for number in range(rows)))
    script = SCRIPT + "import os; print(os.environ.get('POLARS_MAX_THREADS'))"
    done = subprocess.run([sys.executable, "-c", script, small, table], capture_output=True, text=True)
    assert done.stdout.splitlines()[-1] == limit, done.stderr
