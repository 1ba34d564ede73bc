"""The wheel is whole, and works away from the checkout without any extra."""

import os
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest

from tests.matching import classes, turtle

ROOT = Path(__file__).parent.parent
OPTIONAL = ["torch", "sentence_transformers", "transformers", "starlette", "uvicorn", "jinja2", "multipart"]
OPTIONAL += ["dask", "distributed", "pandas", "pyarrow", "openpyxl", "rdflib", "sklearn"]
# Python takes a module that is None here for one that is not installed.
WITHOUT_EXTRAS = f"""
import os, sys
sys.modules.update(dict.fromkeys({OPTIONAL}))
import graphkin.cli
assert graphkin.cli.__file__.startswith(os.environ["PYTHONPATH"])
graphkin.cli.main()
"""


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The folder that the wheel is unpacked in."""
    folder = tmp_path_factory.mktemp("wheel")
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", folder]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    with ZipFile(next(folder.glob("*.whl"))) as wheel:
        wheel.extractall(folder / "site")
    return folder / "site"


@pytest.fixture
def graphkin(installed, tmp_path):
    def run(*arguments):
        command = [sys.executable, "-c", WITHOUT_EXTRAS, *arguments]
        environment = os.environ | {"PYTHONPATH": str(installed)}
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done

    return run


def test_the_wheel_holds_every_file_of_the_package(installed):
    def files(folder):
        paths = (folder / "graphkin").rglob("*")
        return {path.relative_to(folder) for path in paths if path.is_file() and path.suffix != ".pyc"}

    assert Path("graphkin/py.typed") in files(installed)
    assert files(installed) == files(ROOT / "src")


def test_a_table_matches_an_ontology(graphkin, tmp_path):
    (tmp_path / "terms.csv").write_text("term\nanvils\ntrout\n")
    output = graphkin("match", "terms.csv", turtle(tmp_path, "t", classes("Anvil", "Tongs"))).stdout
    assert [line.split("\t")[:2] for line in output.splitlines()[1:]] == [["anvils", "http://t.example/c0"]]


def test_two_languages_match_by_spelling_and_the_summary_names_the_extra(graphkin, tmp_path):
    english = turtle(tmp_path, "s", classes("horse", "spoon", "hammer", language="en"))
    german = turtle(tmp_path, "t", classes("Hammer", "Pferd", "Löffel", language="de"))
    done = graphkin("match", english, german)
    assert "hammer\tHammer" in done.stdout
    assert "[neural]" in done.stderr


def test_help_lists_the_commands_of_the_extras_too(graphkin):
    assert "serve" in graphkin("--help").stdout
