"""The network matching of Santos and Mello (2022): its setups, strategies and baselines."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations, product
from pathlib import Path

import click
import numpy as np
import polars as pl
from scipy.stats import mannwhitneyu

from benchmarks.harness import Case, print_table, read_track, score_cells, total, tracks_option
from benchmarks.network import Row, inputs_of, network_scores
from graphkin import api
from graphkin.alignment import PAIR
from graphkin.api.networks import match_network
from graphkin.formats import read
from graphkin.graph import Graph
from graphkin.index import Index
from graphkin.methods.networks.relevance import Relevance, Setup
from graphkin.results.evaluation import Scores
from graphkin.settings import Settings

SETUPS = [
    Setup(window, shift, quartile)
    for window in range(1, 6)
    for shift in range(1, window + 1)
    for quartile in (1, 2, 3)
]
# The first is the paper's own example; it does not list the members of the others.
NETWORKS = [
    ("sigkdd confOf", "conference confOf"),
    ("sigkdd ekaw confOf", "conference edas confOf"),
    ("sigkdd iasted ekaw confOf", "conference edas ekaw confOf"),
    ("sigkdd iasted cmt ekaw confOf", "conference edas cmt ekaw confOf"),
]
PAIRWISE = "sub-rw-fis-pairwise"
# By the name of a row, its strategy and its table of parameters.
Strategies = Mapping[str, tuple[str, Mapping[str, object]]]
STRATEGIES: Strategies = {
    **{name: (name, {}) for name in ("all", "naive", "subinternm", "sub-rw-fis", PAIRWISE)},
    **{nodes: (PAIRWISE, {"nodes": nodes}) for nodes in ("random-nodes", "random-draws")},
}
AT_SIZE: Strategies = {
    **{name: STRATEGIES[name] for name in ("all", PAIRWISE, "random-nodes")},
    "semantic check alone": (PAIRWISE, {"support": 0}),
}
# Where Cliff's δ stops being negligible, small and medium.
EFFECTS = {0.147: "negligible", 0.33: "small", 0.474: "medium", 2: "large"}


@click.command()
@tracks_option
@click.option("--part", type=click.Choice(["nodes", "setups", "strategies", "size"]), help="Only this part.")
def command(tracks: Path, part: str | None) -> None:
    """Relevant nodes, the paper's 45 setups, its five strategies and two baselines, and large ontologies."""
    conference = read_track(tracks, "conference")
    if part in (None, "nodes"):
        _report_nodes(conference, "conference")
        _report_nodes([*read_track(tracks, "species"), *read_track(tracks, "tissues")], "species and tissues")
    if part in (None, "setups"):
        _report_setups(conference)
    if part in (None, "strategies"):
        print_table(list(_small_networks(conference)), "Strategies on conference")
    if part in (None, "size"):
        print_table(list(_large_networks(tracks)), "The species against the tissues, which share Uberon")


def _scorer(cases: Sequence[Case]) -> tuple[Callable[[Setup], list[Scores]], int]:
    """What scores a setup's relevant nodes in each case, and the number of classes that they come from."""
    indexes = {path: Index(read(path)) for path in inputs_of(cases)}
    classes = {
        path: set(index.graph.entities.filter("matchable", pl.col("kind") == "class")["iri"])
        for path, index in indexes.items()
    }
    # For each case and side: the ontology, the one it faces, and its classes in the reference.
    sides = [
        [
            (own, other, classes[own] & set(case.expected().frame[side]))
            for side, own, other in (
                ("source", case.source, case.target),
                ("target", case.target, case.source),
            )
        ]
        for case in cases
    ]
    size = sum(len(classes[own]) for both in sides for own, _, _ in both)

    def scores(setup: Setup) -> list[Scores]:
        relevance = Relevance(setup, Settings())

        def side(own: Path, other: Path, expected: set[str]) -> Scores:
            found = set(relevance.nodes(indexes[own], indexes[other]))
            return Scores(len(found & expected), len(found), len(expected))

        return [total(side(*each) for each in both) for both in sides]

    return scores, size


def _row(name: str, each: Sequence[Scores], size: int) -> Row:
    return {"setup": name, **score_cells(total(each)), "share of classes kept": total(each).judged / size}


def _report_nodes(cases: Sequence[Case], title: str) -> None:
    (scores, size), default = _scorer(cases), Setup()
    variants = {
        "default": default,
        "no semantic check": replace(default, similarity=0),
        "semantic check alone": replace(default, support=0),
        **{f"relative support {value}": replace(default, relative_support=value) for value in (0.5, 1)},
        "support 0.005": replace(default, support=0.005),
        **{f"similarity {value}": replace(default, similarity=value) for value in (0.8, 0.9)},
        **{nodes: replace(default, nodes=nodes) for nodes in ("random-nodes", "random-draws")},
    }
    varied = {name: scores(setup) for name, setup in variants.items()}
    print_table([_row(name, each, size) for name, each in varied.items()], f"Relevant nodes on {title}")
    print_table(
        [_tested(f"default : {name}", varied["default"], varied[name]) for name in list(varied)[1:]],
        "The default against its variants, over the cases",
    )


def _report_setups(cases: Sequence[Case]) -> None:
    scores, size = _scorer(cases)
    swept = {setup: scores(setup) for setup in SETUPS}
    print_table(
        [_row(f"{at.window}, {at.shift}, {at.quartile}", each, size) for at, each in swept.items()],
        "The 45 setups: window, shift, quartile",
    )
    tests = []
    for factor in ("window", "shift", "quartile"):
        groups: dict[int, list[Scores]] = {}
        for setup, each in swept.items():
            groups.setdefault(getattr(setup, factor), []).extend(each)
        tests += [_tested(f"{factor} {a} : {b}", groups[a], groups[b]) for a, b in combinations(groups, 2)]
    print_table(tests, "Setups against each other")


def _tested(name: str, these: Sequence[Scores], those: Sequence[Scores]) -> Row:
    row: Row = {"compared": name}
    for label, measure in (("P", "precision"), ("R", "recall"), ("F1", "f1")):
        p, delta = difference(*([getattr(each, measure) for each in side] for side in (these, those)))
        effect = next(word for limit, word in EFFECTS.items() if abs(delta) < limit)
        row |= {f"{label}: p": p, f"{label}: δ": f"{delta:+.3f} {effect}"}
    return row


def difference(these: Sequence[float], those: Sequence[float]) -> tuple[float, float]:
    """The two-sided p of the Mann–Whitney U test, and Cliff's δ, which is positive if these are larger.

    >>> difference([3, 4, 5], [1, 2, 3.5])
    (0.2, 0.7777777777777777)
    """
    test = mannwhitneyu(these, those)
    return float(np.nan_to_num(test.pvalue, nan=1)), float(2 * test.statistic / (len(these) * len(those)) - 1)


def _small_networks(cases: Sequence[Case]) -> Iterator[Row]:
    graphs = {path.stem: read(path) for path in inputs_of(cases)}
    for first, second in ((these.split(), those.split()) for these, those in NETWORKS):
        facing = [set(pair) for pair in product(first, second)]
        judged = [case for case in cases if {case.source.stem, case.target.stem} in facing]
        these, those = ([graphs[name] for name in side] for side in (first, second))
        yield from (row for row, _ in _strategies(these, those, judged, STRATEGIES))


def _large_networks(tracks: Path) -> Iterator[Row]:
    """Both references lead through the shared ontology, so pruning alone finds none of their pairs."""
    (fly,), (tissue,) = read_track(tracks, "species/fly-uberon"), read_track(tracks, "tissues/uberon-bto")
    (frog,), (cell,) = read_track(tracks, "species/frog-zebrafish"), read_track(tracks, "tissues/cl-bto")
    shared = read(fly.target)
    species = [*map(read, (fly.source, frog.target)), shared]
    tissues = [*map(read, (cell.source, cell.target)), shared]
    every = None
    for row, found in _strategies(species, tissues, [fly, tissue], AT_SIZE):
        every = found if every is None else every
        yield row | {"share of all's pairs": len(every.join(found, on=PAIR, how="semi")) / len(every)}


def _strategies(
    first: Sequence[Graph], second: Sequence[Graph], cases: Sequence[Case], strategies: Strategies
) -> Iterator[tuple[Row, pl.DataFrame]]:
    """Every call of the matcher starts from two graphs, one after another, as an outside matcher's would."""
    api.match(first[0], second[0])  # Loads the encoder, so that the first row does not pay for it.
    for name, (strategy, table) in strategies.items():
        start, busy = time.perf_counter(), time.process_time()
        result = match_network(
            first, second, strategy=strategy, matcher=api.match, parameters={"network": table}
        )
        costs = {"seconds": time.perf_counter() - start, "CPU seconds": time.process_time() - busy}
        row: Row = {"networks": f"{len(first)} × {len(second)}", "strategy": name}
        row |= score_cells(network_scores(cases, result.frame)) | {"comparisons": result.comparisons}
        yield row | {column: f"{cost:.2f}" for column, cost in costs.items()}, result.frame
