"""Commands and methods as whole processes, and the requests that the servers answer."""

import shlex
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path

from benchmarks import generate
from benchmarks.harness import GRAPHKIN, Cost, run_process
from benchmarks.interfaces.inputs import property_ontologies
from benchmarks.methods.skewed import skewed_graphs
from graphkin.formats import read

# On ontologies, unless the name says otherwise. The later ones read what the first wrote.
COMMANDS = {
    "match": "match {source} {target} -o {pairs}",
    "match tables": "match {tables.source} {tables.target} -o {out}.tsv",
    "match graphs": "match {graphs.source} {graphs.target} -o {out}.tsv",
    "match --model none": "match {source} {target} --model none -o {out}.tsv",
    "match --background": "match {source} {target} --background {third} -o {out}.tsv",
    "match --top 5": "match {source} {target} --top 5 -o {out}.tsv",
    "match --broader": "match {source} {target} --broader -o {out}.tsv",
    "match -o report.html": "match {source} {target} -o {out}.html",
    "dedupe tables": "dedupe {tables.source} {tables.target} -o {out}.csv",
    "join tables": "join {tables.source} {tables.target} -o {out}.csv",
    "update": "update {source} {target} {pairs} -o {out}.sssom.tsv",
    "diff": "diff {reference} {pairs} -o {out}.tsv",
    "merge": "merge {source} {target} --pairs {pairs} -o {out}.ttl",
    "evaluate": "evaluate {pairs} {reference}",
    "convert": "convert {pairs} -o {out}.sssom.tsv",
    "inspect": "inspect {source}",
    "explain": "explain {source} {target} {entity}",
    "repair": "repair {source} {target} {pairs} -o {out}.tsv",
    "tune": "tune {source} {target} -o {out}.toml",
    "network of three": "network {source} {target} {third} -o {out}.tsv",
}
METHODS = {
    "domainea: rows": "match {tables.source} {tables.target} --method domainea -o {out}.tsv",
    "kgmatcher: instances": "match {skewed.source} {skewed.target} --method kgmatcher -o {out}.tsv",
    "propmatch: properties": "match {properties[0]} {properties[1]} --method propmatch -o {out}.tsv",
    "SA-GAN: classes": "tune {source} {target} --reference {reference} -o {out}.toml",
    **{
        f"{strategy}: classes": f"network {{source}} {{third}} --with {{target}} --strategy {strategy} "
        "-o {out}.tsv"
        for strategy in ("thorough", "all", "naive", "subinternm", "sub-rw-fis", "sub-rw-fis-pairwise")
    },
}
QUERIES = 500
# OpenRefine's usual batch, and what a program may send.
BATCHES = (10, 100)


def commands(work: Path, size: int, folder: Path) -> Iterator[tuple[str, Cost]]:
    return _processes(COMMANDS, work, size, folder, graphs=generate.graphs(work, size))


def methods(work: Path, size: int, folder: Path) -> Iterator[tuple[str, Cost]]:
    """Each published method and each strategy of networks, on the kind of input that it is for."""
    inputs = {"skewed": skewed_graphs(work, size), "properties": property_ontologies(size, folder)}
    return _processes(METHODS, work, size, folder, **inputs)


def _processes(
    lines: Mapping[str, str], work: Path, size: int, folder: Path, **inputs: object
) -> Iterator[tuple[str, Cost]]:
    first, second, _ = generate.ontology_network(work, size, 3)
    fields = {
        **vars(first),
        **inputs,
        "third": second.target,
        "entity": first.expected().frame["source"][0],
        "tables": generate.tables(work, size),
        "pairs": folder / "pairs.tsv",
        "out": folder / "out",
    }
    for name, line in lines.items():
        yield name, run_process([*GRAPHKIN, *(word.format(**fields) for word in shlex.split(line))])[0]


def endpoints(work: Path, size: int, folder: Path) -> Iterator[tuple[str, Cost]]:
    """`serve` and `review` on ontologies, as a client on the same machine sees them."""
    from benchmarks.harness.servers import reconcile, served

    case = generate.ontology_network(work, size, 3)[0]
    labels = read(case.source).labels.replace("", None).drop_nulls()
    queries = labels.sample(QUERIES, with_replacement=True, seed=0).to_list()
    uploads = {
        side: (path.name, path.read_bytes())
        for side, path in (("source", case.source), ("target", case.target))
    }
    with served("serve", case.target) as server, server.client() as client:
        yield "serve, until ready", Cost(server.startup, server.megabytes())
        for batch in BATCHES:
            name = f"/reconcile, {QUERIES} queries in batches of {batch}"
            yield name, server.cost(partial(reconcile, server, queries, batch))
        for name in ("/match, first", "/match, again"):
            yield name, server.cost(lambda: client.post("/match", files=uploads).raise_for_status())
    inputs = case.source, case.target, case.reference, "--decisions", folder / "decisions.sssom.tsv"
    with served("review", *inputs) as server, server.client() as client:
        yield "review, until ready", Cost(server.startup, server.megabytes())
        yield "review, first list", server.cost(lambda: client.get("/api/queue").raise_for_status())
