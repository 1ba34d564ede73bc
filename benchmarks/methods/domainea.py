"""DomainEA on its paper's recipes, without their names, scored on the pairs that it was not given."""

import dataclasses
import random
import zlib
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from benchmarks.harness import print_table, read_track, score_cells
from graphkin import api
from graphkin.alignment import PAIR, Alignment
from graphkin.index import Task
from graphkin.index.dense import dense_nearest
from graphkin.index.vectors import Bag, Space, id_pairs
from graphkin.methods.domainea.attributes import renumbered, split_attributes
from graphkin.methods.domainea.filtering import embed_tuples
from graphkin.methods.domainea.parameters import Parameters
from graphkin.methods.neural import seeded
from graphkin.results.evaluation import evaluate
from graphkin.results.run import Run

KNOWN, SPLITS, TOP = 0.3, 3, 100
# The share of the seasonings that the copy in another vocabulary lacks.
LOST = 0.2
SIZES = (10, 20, 50, 100, 200)
ABLATIONS: dict[str, dict[str, Any]] = {
    "no filter": {"candidates": 1_000},
    "filter on single values": {"filter_attributes": "single"},
    **{f"GCN layers: {count}": {"layers": count} for count in (1, 2, 4, 5)},
    "GCN only": {"aggregators": "structure"},
    "attention only": {"aggregators": "attention"},
    "bare loss": {"loss": "bare"},
    "printed adjacency": {"adjacency": "printed"},
    "values weigh the same": {"balance": False},
    "no mapping": {"mapping": False},
    "no training, no mapping": {"epochs": 0, "mapping": False},
}
FILTERS: dict[str, dict[str, Any]] = {
    "autoencoder": {},
    "CTT": {"embedding": "ctt"},
    "hybrid": {"embedding": "hybrid"},
    "autoencoder, single values": {"filter_attributes": "single"},
    "autoencoder, sif = 0.01": {"sif": 0.01},
}


def report(tracks: Path) -> None:
    (case,) = read_track(tracks, "recipes")
    named = [pl.read_csv(path, infer_schema=False) for path in (case.source, case.target)]
    tables, reference = [table.drop("name") for table in named], case.expected()

    def measured(
        split: int, name: str, table: dict[str, Any] | None, given: bool = True
    ) -> dict[str, object]:
        known, rest = split_reference(reference, split)
        options = {} if table is None else {"method": "domainea", "parameters": {"domainea": table}}
        run = api.run(api.prepare(*tables, known=known if given else None, top=TOP, **options))
        undecided = dataclasses.replace(run.task, settings=dataclasses.replace(run.task.settings, top=None))
        # DomainEA weighs TOP candidates anyway, but the default method would decide among other ones.
        decided = (
            (api.run(undecided) if table is None else dataclasses.replace(run, task=undecided))
            .alignment()
            .frame
        )
        scores = evaluate(Alignment(decided.join(rest.frame, on="source", how="semi")), rest)
        return {"split": split, "run": name, **_rank_cells(run.alignment(), rest), **score_cells(scores)}

    baselines = {"character TF-IDF": tables, "character TF-IDF, with names": named}
    ranked = {name: _by_characters(*pair) for name, pair in baselines.items()}
    rows = []
    for split in range(SPLITS):
        rows += [measured(split, "default method", None), measured(split, "domainea", {})]
        rest = split_reference(reference, split)[1]
        rows += [{"split": split, "run": name, **_rank_cells(found, rest)} for name, found in ranked.items()]
    print_table(rows, f"DomainEA on recipes without names, {KNOWN:.0%} of the matched sources known")
    rows = [
        measured(0, "default method, no known pairs", None, False),
        measured(0, "no known pairs", {}, False),
    ]
    print_table(rows + [measured(0, *ablation) for ablation in ABLATIONS.items()], "DomainEA's ablations")
    task = api.prepare(*tables, known=reference)
    rows = [
        {"embedding": name, **_filter_cells(task, Parameters(**table))} for name, table in FILTERS.items()
    ]
    print_table(rows, "Recall of DomainEA's filter, with K candidates for each source")
    report_vocabularies(tracks)


def report_vocabularies(tracks: Path) -> None:
    """The source's recipes against a copy that has a code for each ingredient, and lacks some seasonings."""
    (case,) = read_track(tracks, "recipes")
    source = pl.read_csv(case.source, infer_schema=False).select("id", "mainFood", "subFood")
    source = source.unique(["mainFood", "subFood"], keep="first", maintain_order=True)
    draw = random.Random(0)

    def recoded(cell: str, lost: float) -> str:
        kept = (item for item in cell.strip("[]").split(",") if draw.random() >= lost)
        return f"[{','.join(f'x{zlib.crc32(item.encode()):x}' for item in kept)}]"

    target = pl.DataFrame(
        {"id": f"t{number}", "first": recoded(main, 0), "second": recoded(seasonings, LOST)}
        for number, (_, main, seasonings) in enumerate(source.fill_null("").rows())
    )
    known, rest = split_reference(Alignment.of({"source": source["id"], "target": target["id"]}), 0)
    rows = []
    for name, table in {"domainea": {}, "no training, no mapping": {"epochs": 0, "mapping": False}}.items():
        options: dict[str, Any] = {"method": "domainea", "parameters": {"domainea": table}}
        run = api.run(api.prepare(source, target, known=known, **options))
        ranking = dataclasses.replace(run.task, settings=dataclasses.replace(run.task.settings, top=TOP))
        ranked = dataclasses.replace(run, task=ranking).alignment()
        scores = evaluate(Alignment(run.alignment().frame.join(rest.frame, on="source", how="semi")), rest)
        rows.append({"run": name, **_rank_cells(ranked, rest), **score_cells(scores)})
    print_table(rows, f"DomainEA on {len(source):,} recipes in two vocabularies, {KNOWN:.0%} known")


def split_reference(reference: Alignment, seed: int) -> tuple[Alignment, Alignment]:
    """The known pairs and the rest. Pairs that are joined through any entity stay together."""
    sources, targets = (reference.frame[side].rank("dense").to_numpy() for side in PAIR)
    size = 2 * len(sources) + 1
    links = csr_array((np.ones(len(sources)), (sources, targets + len(sources))), shape=(size, size))
    groups = connected_components(links, directed=False)[1][sources]
    order = np.random.default_rng(seed).permutation(np.unique(groups))
    reached = np.cumsum([len(np.unique(sources[groups == group])) for group in order])
    known = np.isin(groups, order[reached <= KNOWN * reached[-1]])
    return Alignment(reference.frame.filter(known)), Alignment(reference.frame.filter(~known))


def _rank_cells(ranked: Alignment, reference: Alignment) -> dict[str, object]:
    result = evaluate(ranked, reference)
    return {"Hits@1": result.hits[1], "Hits@10": result.hits[10], "MRR": result.mrr}


def _by_characters(source: pl.DataFrame, target: pl.DataFrame) -> Alignment:
    """Ranked by the TF-IDF cosine of the characters in all cells."""
    task = api.prepare(source, target, top=TOP)

    def bag(cells: pl.DataFrame, height: int) -> Bag:
        letters = (
            cells.select("entity", pl.col("text").str.extract_all(r"\p{L}")).explode("text").drop_nulls()
        )
        counts = letters.group_by("entity", "text").len()
        return Bag.of(counts["entity"], counts["text"], height, counts["len"])

    space = Space.of(*(bag(index.cells.frame, len(index.graph)) for index in task.indexes)).tfidf()
    cosines = (space.source @ space.target.T).tocoo()
    pairs = id_pairs(*cosines.coords).with_columns(
        confidence=cosines.data.clip(0, 1), lost=pl.lit(None, pl.String)
    )
    return Run(task, pairs).alignment()


def _filter_cells(task: Task, parameters: Parameters) -> dict[str, object]:
    """The share of the true pairs among the candidates. The filter itself never sees `task.known`."""
    source, target = split_attributes(task, parameters)
    with seeded(task.settings.seed):
        vectors = embed_tuples(source, target, parameters, task.settings.model)
    cells: dict[str, object] = {}
    for size in SIZES:
        pairs = renumbered(id_pairs(*dense_nearest(*vectors, size)), source, target, "tuple", "entity")
        recall = len(pairs.join(task.known, on=PAIR)) / len(task.known)
        share = len(pairs) / len(source.entities) / len(target.entities)
        cells[f"K = {size}"] = f"{recall:.3f} at {share:.1%}"
    return cells
