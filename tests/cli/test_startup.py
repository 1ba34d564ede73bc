"""What a process of the command line leaves out, and that it leaves numpy whole."""

import subprocess
import sys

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
