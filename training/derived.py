"""Tasks made from a track's own: smaller, lopsided, with fewer partners, or with flaws.

The tracks are a few among all possible inputs, and a scorer that saw only those would learn their accidents.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np
import polars as pl
from numpy.random import Generator
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from benchmarks.generate.words import mixed
from graphkin import Graph, Settings, read
from graphkin.alignment import PAIR
from training import decoys, graphs
from training.examples import Example

# Budgets: the most answers of a task that is used whole, and the range of those in a small one.
MOST_PAIRS = 3000
SMALL = 5, 400
# An entity is as near to another as a walk of so many steps makes it.
STEPS = 4


def variants(rng: Generator, example: Example, small: int) -> Iterator[Example]:
    """The task, the same with half of the partners gone, and so many `small` ones with random flaws."""
    if example.background:
        yield replace(example, variant="background")
        yield replace(orphaned(rng, example, 0.5), name=f"{example.name}/orphans", variant="background")
        example = replace(example, background=())
    cut = Cutter(example)
    whole = cut(rng, MOST_PAIRS, MOST_PAIRS, seeds=30) if len(example.expected) > 2 * MOST_PAIRS else example
    yield whole
    yield replace(orphaned(rng, whole, 0.5), variant="orphans")
    for number in range(small):
        size = _log_uniform(rng, *SMALL)
        sizes = rng.permutation([size, size * _log_uniform(rng, 1, 10) if rng.random() < 0.5 else size])
        part = cut(rng, *sizes, seeds=_log_uniform(rng, size // 5 + 1, size))
        if part.expected.is_empty():
            continue
        for change, share in CHANGES:
            part = change(rng, part) if rng.random() < share else part
        yield replace(part, name=f"{example.name}/{number}", variant="small")


class Cutter:
    """Cuts out the entities around some answers, so that neighbours and near misses stay together."""

    def __init__(self, example: Example) -> None:
        self._example, graphs = example, (example.source, example.target)
        self._starts = 0, len(example.source)
        self._pairs = np.column_stack(
            [
                graph.ids(example.expected[side]).to_numpy() + start
                for graph, side, start in zip(graphs, PAIR, self._starts, strict=True)
            ]
        )
        words = pl.concat(
            graph.labels.str.to_lowercase()
            .str.extract_all(r"\w+")
            .to_frame("word")
            .with_row_index("entity", start)
            .explode("word")
            .drop_nulls()
            for graph, start in zip(graphs, self._starts, strict=True)
        )
        entities = sum(map(len, graphs))
        edges = [
            graph.links.select("subject", "object").to_numpy() + start
            for graph, start in zip(graphs, self._starts, strict=True)
        ]
        edges += [words.select("entity", pl.col("word").rank("dense") + entities).to_numpy(), self._pairs]
        if example.known is not None:
            edges.append(
                np.column_stack(
                    [
                        graph.ids(example.known[side]).to_numpy() + start
                        for graph, side, start in zip(graphs, PAIR, self._starts, strict=True)
                    ]
                )
            )
        ends = np.concatenate(edges).astype(np.int32)
        steps = csr_array((np.ones(len(ends)), ends.T), shape=(entities + len(words) + 1,) * 2)
        self._steps = steps + steps.T

    def __call__(self, rng: Generator, sources: int, targets: int, seeds: int) -> Example:
        near = np.zeros(self._steps.shape[0])
        near[rng.permutation(self._pairs)[:seeds].ravel()] = 1
        degrees = self._steps.sum(axis=0).clip(1)
        for _ in range(STEPS):
            near += self._steps @ (near / degrees) / 2
        near = (near + 1e-12) * rng.lognormal(0, 1, len(near))
        # Partners go or stay together; `orphaned` parts them.
        near[self._pairs[:, 0]] = near[self._pairs[:, 1]] = near[self._pairs].max(axis=1)
        source, target = (
            _nearest(graph, near[start : start + len(graph)], count)
            for graph, start, count in zip(
                (self._example.source, self._example.target), self._starts, (sources, targets), strict=True
            )
        )
        return replace(self._example, source=source, target=target)


def orphaned(rng: Generator, example: Example, share: float | None = None) -> Example:
    """This share of the answers lose their target or, in some tasks, either entity. All may."""
    share = share or rng.choice([0.15, 0.3, 0.5, 0.8, 1.0])
    expected, of_sources = example.expected, rng.choice([0, 0.5])
    gone = expected.filter(rng.random(len(expected)) < share)
    is_source = rng.random(len(gone)) < of_sources
    return replace(
        example,
        source=graphs.without(example.source, gone["source"].filter(is_source)),
        target=graphs.without(example.target, gone["target"].filter(~is_source)),
    )


def as_lists(rng: Generator, example: Example) -> Example:
    """Only labels are left of the source, or of both inputs."""

    def listed(graph: Graph) -> Graph:
        members = (graph.entities["matchable"] & (graph.entities["kind"] != "property")).to_numpy()
        return graphs.as_list(graph, members) if (graph.labels.filter(members) != "").any() else graph

    if not example.pools - {"property"} or example.source.local_ids:
        return example
    target = listed(example.target) if rng.random() < 0.6 else example.target
    return replace(
        example, source=listed(example.source), target=target, pools=frozenset(["class", "instance"])
    )


def repeated(rng: Generator, example: Example) -> Example:
    """Some rows of a table of sources occur several times, a little mistyped; in some tasks, targets too."""
    example = _repeated(rng, example, "source")
    return _repeated(rng, example, "target") if rng.random() < 0.4 else example


def _repeated(rng: Generator, example: Example, side: str) -> Example:
    graph = getattr(example, side)
    rows = (graph.entities["detail"] == "row").arg_true().to_numpy()
    if not len(rows):
        return example
    originals = rng.permutation(rows)[
        (len(rows) * rng.random(_log_uniform(rng, len(rows) // 10 + 1, 2 * len(rows))) ** 2).astype(int)
    ]
    graph, copies = graphs.with_copies(rng, graph, originals, rng.choice([0, 0.2]))
    again = example.reference.join(copies, left_on=side, right_on="original").with_columns(
        pl.col("copy").alias(side)
    )
    scope = example.scope
    if scope is not None:
        scope = pl.concat([scope, copies.filter(pl.col("original").is_in(scope.implode()))["copy"]])
    reference = pl.concat([example.reference, again.drop("copy")])
    return replace(example, reference=reference, scope=scope, **{side: graph})


def cited(rng: Generator, example: Example) -> Example:
    """Some sources cite their partner, and a few another target."""
    pairs = example.expected.filter(rng.random(len(example.expected)) < rng.choice([0.15, 0.5, 0.9]))
    if example.source.local_ids or example.target.local_ids or pairs.is_empty():
        return example
    others = example.expected["target"].gather(rng.integers(0, len(example.expected), len(pairs)))
    targets = mixed(rng, pairs["target"], others, rng.choice([0, 0, 0.1]))
    example = replace(example, source=graphs.citing(example.source, pairs["source"], targets))
    return nameless(rng, example) if rng.random() < 0.5 else example


def stacked(rng: Generator, example: Example) -> Example:
    """Two tables with the same columns as one, whose duplicates are sought."""
    if example.partial or not (example.source.local_ids and example.target.local_ids):
        return example
    frames = [graphs.as_frame(getattr(example, side)).with_columns(id=side + pl.col("id")) for side in PAIR]
    if set(frames[0].columns) != set(frames[1].columns) or frames[0].width < 3:
        return example
    table = read(pl.concat(frames, how="diagonal"), id_column="id")
    ends = pl.DataFrame({side: table.ids(side + example.expected[side]) for side in PAIR}).drop_nulls()
    _, things = connected_components(
        csr_array((np.ones(len(ends)), ends.to_numpy().T), shape=(len(table),) * 2)
    )
    rows = pl.DataFrame({"source": table.entities["iri"], "thing": things})
    pairs = rows.join(rows, on="thing").select("source", target="source_right", relation=pl.lit("="))
    reference = pairs.filter(pl.col("source") != pl.col("target"))
    return replace(example, source=table, target=table, reference=reference, scope=None, known=None)


def mistyped(rng: Generator, example: Example) -> Example:
    return replace(example, source=graphs.with_slips(rng, example.source, rng.choice([0.1, 0.4, 1.0])))


def nameless(rng: Generator, example: Example) -> Example:
    """Some or all targets have only their links or their other values to be known by."""
    values = example.target.values.filter(role="attribute")
    if example.target.links.is_empty() and values["property"].n_unique() < 3:
        return example
    share = rng.choice([0.2, 0.5, 0.8, 1.0] if len(values) else [0.2, 0.5, 0.8])
    return replace(example, target=graphs.nameless(rng, example.target, share, rng.random() < 0.5))


def copied(rng: Generator, example: Example) -> Example:
    """The source against a later release of itself, under other IRIs."""
    source = example.source
    own = source.entities.filter("matchable", pl.col("detail").ne_missing("column"))["iri"]
    moved = pl.when(pl.col("iri").is_in(own.implode())).then("copy:" + pl.col("iri")).otherwise("iri")
    target = replace(source, entities=source.entities.with_columns(iri=moved))
    reference = pl.DataFrame({"source": own, "target": "copy:" + own, "relation": "="})
    pools = {"instance"} if source.local_ids else {"class", "instance", "property"}
    copy = replace(
        example,
        target=target,
        reference=reference,
        pools=frozenset(pools),
        partial=False,
        scope=None,
        known=None,
    )
    return nameless(rng, copy) if rng.random() < 0.7 else copy


def without_model(rng: Generator, example: Example) -> Example:
    return replace(example, settings=Settings(model="none"))


# Each change, in order, and the share of the small tasks that get it.
CHANGES: list[tuple[Callable[[Generator, Example], Example], float]] = [
    (copied, 0.12),
    (as_lists, 0.25),
    (decoys.crossed, 0.85),
    (decoys.renamed, 0.4),
    (orphaned, 0.2),
    (cited, 0.08),
    (repeated, 0.3),
    (mistyped, 0.15),
    (nameless, 0.12),
    (without_model, 0.1),
    (stacked, 0.3),
]


def _nearest(graph: Graph, nearness: np.ndarray, count: int) -> Graph:
    """With so many of its matchable entities, and the blank nodes and built-in terms near them."""
    matchable = (graph.entities["matchable"] & graph.entities["detail"].ne_missing("column")).to_numpy()
    kept = ~matchable & ((nearness > 1e-9) | graph.entities["detail"].ne_missing("blank").to_numpy())
    kept[np.argsort(-nearness * matchable)[: min(count, matchable.sum())]] = True
    return graphs.subgraph(graph, kept)


def _log_uniform(rng: Generator, low: int, high: int) -> int:
    return round(np.exp(rng.uniform(np.log(low), np.log(max(high, low)))))
