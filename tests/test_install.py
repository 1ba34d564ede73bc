"""The wheel is whole, and works away from the checkout without any extra."""

import os
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions, requires
from pathlib import Path
from zipfile import ZipFile

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.matching import classes, turtle

ROOT = Path(__file__).parent.parent


def needed(requirements):
    """These packages, and all that pip installs along with them."""
    found, wanted = set(), [(each, "") for each in requirements]
    while wanted:
        text, asked_with = wanted.pop()
        each = Requirement(text)
        if not each.marker or each.marker.evaluate({"extra": asked_with}):
            new = {(canonicalize_name(each.name), extra) for extra in ("", *each.extras)} - found
            found |= new
            wanted += [(more, extra) for name, extra in new for more in requires(name) or ()]
    return {name for name, _ in found}


PLAIN = {"graphkin", *needed(tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"])}
ABSENT = [
    module
    for module, owners in packages_distributions().items()
    if PLAIN.isdisjoint(map(canonicalize_name, owners))
]
# Python takes a module that is None here for one that is not installed.
WITHOUT_EXTRAS = f"""
import os, sys
sys.modules.update(dict.fromkeys({ABSENT}))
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
    def run(*arguments, status=0):
        command = [sys.executable, "-c", WITHOUT_EXTRAS, *arguments]
        environment = os.environ | {"PYTHONPATH": str(installed)}
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert done.returncode == status, done.stderr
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
    assert "[languages]" in done.stderr


@pytest.mark.parametrize(
    "words",
    [
        "match s.ttl t.ttl -o report.html",
        "match s.ttl t.ttl -o pairs.sssom.tsv",
        "network s.ttl t.ttl --broader -o pairs.parquet",
        "tune s.ttl t.ttl -o settings.toml",
    ],
)
def test_the_commands_need_only_what_is_declared(graphkin, tmp_path, words):
    for side in "st":
        turtle(tmp_path, side, classes("Anvil", "鐵砧") + ":heats a owl:ObjectProperty .")
    graphkin(*words.split())
    assert (tmp_path / words.split()[-1]).stat().st_size


def test_help_lists_the_commands_of_the_extras_too(graphkin):
    assert "serve" in graphkin("--help").stdout


@pytest.mark.parametrize("method", ["propmatch", "kgmatcher"])
def test_a_published_method_names_its_extra(graphkin, tmp_path, method):
    both = (turtle(tmp_path, side, classes("Anvil")) for side in "st")
    assert "[methods]" in graphkin("match", *both, "--method", method, status=1).stderr
