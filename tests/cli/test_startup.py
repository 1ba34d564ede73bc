"""How a process of the command line is set up."""

import subprocess
import sys

import pytest

SCRIPT = """
import sys
from graphkin.cli import cli
cli(["match", *sys.argv[1:], "--model", "none"], standalone_mode=False)
"""


@pytest.mark.parametrize(("rows", "limit"), [(2, "1"), (30_000, "None")])
def test_only_small_inputs_get_a_single_thread(tmp_path, monkeypatch, rows, limit):
    monkeypatch.delenv("POLARS_MAX_THREADS", raising=False)
    small, table = tmp_path / "small.csv", tmp_path / "tools.csv"
    small.write_text("name\nCoping saw\n")
    table.write_text("name\n" + "".join(f"Spirit level {number}\n" for number in range(rows)))
    script = SCRIPT + "import os; print(os.environ.get('POLARS_MAX_THREADS'))"
    done = subprocess.run([sys.executable, "-c", script, small, table], capture_output=True, text=True)
    assert done.stdout.splitlines()[-1] == limit, done.stderr
