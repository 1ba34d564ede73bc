"""The network matching of Santos and Mello (2022): its setups, strategies and baselines on conference."""

import time
from collections.abc import Iterator, Mapping, Sequence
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
STRATEGIES = [
    *((name, "walks") for name in ("all", "naive", "subinternm", "sub-rw-fis", PAIRWISE)),
    (PAIRWISE, "random-nodes"),
    (PAIRWISE, "random-draws"),
]
# Where Cliff's δ stops being negligible, small and medium.
EFFECTS = {0.147: "negligible", 0.33: "small", 0.474: "medium", 2: "large"}


@click.command()
@tracks_option
@click.option("--part", type=click.Choice(["nodes", "strategies"]), help="Only this part.")
def command(tracks: Path, part: str | None) -> None:
    """Relevant nodes under the paper's 45 setups, and its five strategies and two baselines."""
    cases = read_track(tracks, "conference")
    graphs = {path: read(path) for path in inputs_of(cases)}
    if part != "strategies":
        _report_nodes(cases, {path: Index(graph) for path, graph in graphs.items()})
    if part != "nodes":
        print_table(list(_strategies(cases, graphs)), "Strategies")


def _report_nodes(cases: Sequence[Case], indexes: Mapping[Path, Index]) -> None:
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

    def row(name: str, each: Sequence[Scores]) -> Row:
        return {"setup": name, **score_cells(total(each)), "share of classes kept": total(each).judged / size}

    default = Setup()
    variants = {
        "default": default,
        "no semantic check": replace(default, similarity=0),
        "support 0.01": replace(default, support=0.01),
        **{f"similarity {value}": replace(default, similarity=value) for value in (0.8, 0.9)},
        **{nodes: replace(default, nodes=nodes) for nodes in ("random-nodes", "random-draws")},
    }
    varied = {name: scores(setup) for name, setup in variants.items()}
    print_table([row(name, each) for name, each in varied.items()], "Relevant nodes")
    print_table(
        [_tested(f"default : {name}", varied["default"], varied[name]) for name in list(varied)[1:]],
        "The default against its variants, over the cases",
    )
    swept = {setup: scores(setup) for setup in SETUPS}
    print_table(
        [row(f"{setup.window}, {setup.shift}, {setup.quartile}", each) for setup, each in swept.items()],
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


def _strategies(cases: Sequence[Case], graphs: Mapping[Path, Graph]) -> Iterator[Row]:
    """Every call of the matcher starts from two graphs, one after another, as an outside matcher's would."""
    by_stem = {path.stem: graph for path, graph in graphs.items()}
    api.match(*list(graphs.values())[:2])  # Loads the encoder, so that the first row does not pay for it.
    for first, second in ((these.split(), those.split()) for these, those in NETWORKS):
        facing = [set(pair) for pair in product(first, second)]
        judged = [case for case in cases if {case.source.stem, case.target.stem} in facing]
        for strategy, nodes in STRATEGIES:
            start = time.perf_counter()
            result = match_network(
                [by_stem[name] for name in first],
                [by_stem[name] for name in second],
                strategy=strategy,
                matcher=api.match,
                parameters={"network": {"nodes": nodes}},
            )
            seconds = time.perf_counter() - start
            yield {
                "networks": f"{len(first)} × {len(second)}",
                "strategy": strategy if nodes == "walks" else nodes,
                **score_cells(network_scores(judged, result.frame)),
                "comparisons": result.comparisons,
                "seconds": f"{seconds:.2f}",
            }
