"""A library call leaves the process as it was."""

import os
import subprocess
import sys
from pathlib import Path

from tests.matching import turtle

PROGRAM = """
import csv, gc, logging, os, signal, sys, warnings
import graphkin

def state():
    handlers = signal.getsignal(signal.SIGTERM), list(logging.root.handlers), sys.stdout
    limits = csv.field_size_limit(), sys.getrecursionlimit(), gc.get_threshold()
    return dict(os.environ), list(warnings.filters), handlers, limits

before = state()
ontologies, table = sys.argv[1:3], sys.argv[3]
found = graphkin.match(*ontologies)
graphkin.write_alignment(found, table + ".sssom.tsv")
graphkin.evaluate(graphkin.read_alignment(table + ".sssom.tsv"), found)
graphkin.repair(*ontologies, found)
graphkin.match_network([*ontologies, table])
graphkin.join(table, table)
graphkin.dedupe(table)
graphkin.match(*sys.argv[4:], method="propmatch")
for was, now in zip(before, state()):
    assert was == now, [each for each in now if each not in was] or now
"""


def test_the_limits_filters_and_environment_of_the_process_stay(tmp_path):
    table = tmp_path / "stock.csv"
    table.write_text("id,name,phone,note\n1,Oboe,+44 20 7946 0958,\n2,Tuba,+44 20 7946 0011," + "x" * 200_000)
    examples = Path(__file__).parents[1] / "examples"
    inputs = [examples / "orchestra.ttl", examples / "instruments.obo", table]
    inputs += [turtle(tmp_path, side, ":playedBy a owl:ObjectProperty .") for side in "st"]
    # Not with the variables that this process got from the same libraries.
    clean = {name: value for name, value in os.environ.items() if not name.startswith(("KMP_", "_RJEM"))}
    done = subprocess.run([sys.executable, "-c", PROGRAM, *inputs], env=clean, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
