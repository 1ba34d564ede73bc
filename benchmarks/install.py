"""Checks that graphkin installs without a compiler on every platform, and how large it is there."""

import subprocess
import sys
import tomllib
from dataclasses import dataclass
from pathlib import Path
from zipfile import ZipFile

import click
from packaging.requirements import Requirement

from benchmarks.harness import print_table, work_option
from benchmarks.harness.options import ROOT
from benchmarks.harness.processes import MEGABYTE

PYTHONS = ("3.11", "3.12", "3.13", "3.14")


@dataclass(frozen=True)
class Platform:
    system: str
    machine: str
    tags: tuple[str, ...]


def _linux(machine: str) -> Platform:
    """With glibc 2.28, as Debian 10 and RHEL 8 have it. pip does not add the older tags by itself."""
    tags = (f"manylinux_2_{minor}_{machine}" for minor in range(28, 16, -1))
    return Platform("linux", machine, (*tags, f"manylinux2014_{machine}"))


PLATFORMS = {
    "Linux x86-64": _linux("x86_64"),
    "Linux ARM": _linux("aarch64"),
    "macOS ARM": Platform("darwin", "arm64", ("macosx_14_0_arm64",)),
    "macOS x86-64": Platform("darwin", "x86_64", ("macosx_14_0_x86_64",)),
    "Windows x86-64": Platform("win32", "AMD64", ("win_amd64",)),
}


@click.command()
@click.option("--python", "pythons", type=click.Choice(PYTHONS), multiple=True, help="Default: all.")
@work_option
def command(pythons: tuple[str, ...], work: Path) -> None:
    """Download the wheels of a plain install for each platform and version of Python, with `pip download`."""
    rows, failures = [], []
    for name, platform in PLATFORMS.items():
        row: dict[str, object] = {"platform": name}
        for python in pythons or PYTHONS:
            try:
                row[f"Python {python}"] = f"{unpacked_bytes(download(platform, python, work)) / MEGABYTE:.0f}"
            except subprocess.CalledProcessError as error:
                row[f"Python {python}"] = "fails"
                failures.append(f"{name}, Python {python}: {error.stderr.strip().splitlines()[-1]}")
        rows.append(row)
    print_table(rows, "MB of a plain install, before Python compiles it")
    if failures:
        raise click.ClickException("\n".join(failures))


def requirements(platform: Platform, python: str) -> list[str]:
    """graphkin's requirements there. pip would judge their markers by the machine that it runs on.

    >>> ["sparse-dot-topn" in str(requirements(PLATFORMS[name], "3.14")) for name in list(PLATFORMS)[:2]]
    [True, False]
    """
    there = {"sys_platform": platform.system, "platform_machine": platform.machine, "python_version": python}
    listed = map(Requirement, tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"])
    return [
        f"{each.name}{each.specifier}" for each in listed if not each.marker or each.marker.evaluate(there)
    ]


def download(platform: Platform, python: str, work: Path) -> list[Path]:
    """The wheels that pip picks. They share one folder, so that none is fetched twice."""
    folder = work / "wheels"
    options = ["--only-binary=:all:", f"--python-version={python}", f"--dest={folder}"]
    tags = [f"--platform={tag}" for tag in platform.tags]
    pip = [sys.executable, "-m", "pip", "download", *options, *tags, *requirements(platform, python)]
    said = subprocess.run(pip, check=True, capture_output=True, text=True).stdout
    return [wheel for wheel in folder.glob("*.whl") if wheel.name in said]


def unpacked_bytes(wheels: list[Path]) -> int:
    """With graphkin's own files."""
    own = (ROOT / "src").rglob("*")
    size = sum(path.stat().st_size for path in own if path.is_file() and path.suffix != ".pyc")
    for wheel in wheels:
        with ZipFile(wheel) as archive:
            size += sum(member.file_size for member in archive.infolist())
    return size
