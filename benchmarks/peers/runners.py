"""Runs each peer on one task, as a whole process that stays off the network."""

import dataclasses
import gzip
import re
import tempfile
from pathlib import Path

import click

from benchmarks.harness import Case, Cost, time_process
from benchmarks.peers.install import LOGMAP_JAR
from graphkin.alignment import Alignment
from graphkin.formats.alignments import read_alignment

JAVA = ("java", "-Xmx12g", "-DentityExpansionLimit=100000000", "--add-opens=java.base/java.lang=ALL-UNNAMED")
# Unless parameters.txt in its working folder turns these off, LogMap may call online services.
TURNED_OFF = (
    "allow_bioportal",
    "allow_multilingual",
    "call_online_translator",
    "allow_interactivity",
    "print_output",
)
# That file also replaces LogMap's own list of the properties that hold names.
NAME_PROPERTIES = (
    "http://www.w3.org/2000/01/rdf-schema#label",
    "http://www.w3.org/2004/02/skos/core#prefLabel",
    "http://www.w3.org/2004/02/skos/core#altLabel",
    "http://www.geneontology.org/formats/oboInOwl#hasExactSynonym",
    "http://www.geneontology.org/formats/oboInOwl#hasRelatedSynonym",
    "http://www.ebi.ac.uk/efo/alternative_term",
)
# An import in RDF, OBO, OWL/XML, or functional or Manchester syntax.
IMPORTS = re.compile(rb"[:#<]imports\b|^\s*[Ii]mport\s*[:(]|<(?:\w+:)?Import>", re.MULTILINE)


def run_peer(peer: str, folder: Path, case: Case, runs: int) -> tuple[Cost, Alignment]:
    """The cost and the alignment of LogMap, LogMapLt, pyJedAI or Splink, as installed in `folder`."""
    with tempfile.TemporaryDirectory() as scratch:
        if peer.startswith("LogMap"):
            return _logmap(peer, _installed(folder / LOGMAP_JAR), case, runs, Path(scratch))
        python, output = _installed(folder / peer.lower() / "bin/python"), Path(scratch, "alignment.tsv")
        script = Path(__file__).with_name(f"run_{peer.lower()}.py")
        return time_process([python, "-I", script, case.source, case.target, output], runs), read_alignment(
            output
        )


def dedupe_command(peer: str, folder: Path) -> list[object]:
    """What runs Splink or GoldenMatch, as installed in `folder`, when a table and an output are added."""
    python = _installed(folder.absolute() / peer.lower() / "bin/python")
    # GoldenMatch has optional online services, so it gets a network of its own with nothing on it.
    offline = ["unshare", "--map-root-user", "--net"] * (peer == "GoldenMatch")
    return [*offline, python, "-I", Path(__file__).with_name(f"run_{peer.lower()}_dedupe.py")]


def _logmap(peer: str, jar: Path, case: Case, runs: int, scratch: Path) -> tuple[Cost, Alignment]:
    inputs = case.source, case.target
    for path in inputs:
        if IMPORTS.search(path.read_bytes()):
            raise click.ClickException(f"{path} has imports, which LogMap would download. Remove them.")
    lines = [f"{name}|false" for name in TURNED_OFF] + [f"annotation_URI|{iri}" for iri in NAME_PROPERTIES]
    (jar.parent / "parameters.txt").write_text("\n".join(lines) + "\n")
    files = [*(path.as_uri() for path in inputs), f"{scratch}/"]
    arguments = ["LITE", *files] if peer == "LogMapLt" else ["MATCHER", *files, "false"]
    cost = time_process([*JAVA, "-jar", jar, *arguments], runs, cwd=jar.parent)
    written = sorted(scratch.glob("logmap*mappings.rdf"))
    if not written:
        raise click.ClickException(f"{peer} ended without an alignment for {case.name}.")
    return cost, read_alignment(written[0])


def _installed(path: Path) -> Path:
    if not path.exists():
        raise click.ClickException(f"{path} is missing. Install the peers with the option --install.")
    return path


def unzipped(case: Case, work: Path) -> Case:
    """The peers cannot read gzip, and both sides should read the same files."""

    def plain(path: Path) -> Path:
        if path.suffix != ".gz":
            return path
        copy = work / "unzipped" / case.name / path.stem
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(gzip.decompress(path.read_bytes()))
        return copy

    return dataclasses.replace(case, source=plain(case.source), target=plain(case.target))
