"""The built-in encoder, and the default model when it cannot be had."""

import os
import subprocess
import sys

import pytest

from graphkin.index.encoders import load_encoder
from tests.matching import classes, turtle


def test_the_built_in_vectors_are_those_of_wordllama():
    violin, *others = load_encoder("auto").encode(["Violin", "fiddle", "cello"])
    # The cosines by WordLlama's own weights, in 16 bits.
    assert others @ violin == pytest.approx([0.285, 0.101], abs=0.002)


def test_offline_two_languages_match_by_spelling_as_they_do_without_the_extra(tmp_path):
    english = turtle(tmp_path, "s", classes("horse", "spoon", "hammer", language="en"))
    german = turtle(tmp_path, "t", classes("Hammer", "Pferd", "Löffel", language="de"))
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path / "empty")}
    command = [sys.executable, "-m", "graphkin", "match", english, german]
    done = subprocess.run(command, env=offline, capture_output=True, text=True)
    assert (done.returncode, "hammer\tHammer" in done.stdout) == (0, True), done.stderr
    assert "LaBSE could not be loaded" in done.stderr
