"""The five strategies of Santos and Mello (2022): prune what two networks share, restore some, and match."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from functools import partial

import polars as pl

from graphkin.alignment import PAIR, Alignment
from graphkin.formats.alignments.terms import INPUTS
from graphkin.graph import Graph
from graphkin.index import Index, Task
from graphkin.methods.networks.relevance import Relevance, Setup
from graphkin.methods.parameters import read_parameters
from graphkin.network import pairwise
from graphkin.network.algebra import difference, intersection, projection, qualified, union, vocabulary
from graphkin.network.inputs import Network, Pair
from graphkin.network.pairwise import Matcher, Method, Outcome
from graphkin.network.result import NetworkAlignment, finished, gathered, with_verdicts, without_shared
from graphkin.network.scheduling import map_pairs

Side = Sequence[str]
"""The names of the inputs of one network."""


def match_by_strategy(
    network: Network, strategy: str, method: Method, matcher: Matcher | None, executor: Executor | None
) -> NetworkAlignment:
    """Run one of the paper's strategies, with `matcher` or else `method` as the pairwise matcher."""
    job: Callable[[Task], Outcome] = (
        partial(pairwise.by_matcher, matcher) if matcher else partial(pairwise.by_method, method)
    )
    parts = _Parts(network, strategy)
    by_pairs = strategy in ("all", "sub-rw-fis-pairwise")
    inputs = dict(parts.fragments() if by_pairs else parts.wholes())
    calls = {
        pair: (Task(source, target, network.settings, network.background),)
        for pair, (source, target) in inputs.items()
    }
    outcomes = map_pairs(job, calls, executor)
    found = {pair: outcome.rows for pair, outcome in outcomes.items()}
    if by_pairs:
        rows = gathered(network, {pair: found.get(pair, Alignment.of().frame) for pair in network.pairs})
    else:
        rows = without_shared(
            network, parts.traced(pl.concat([Alignment.of().frame, *found.values()], how="diagonal"))
        )
    return finished(network, with_verdicts(network, rows), outcomes, ())


class _Parts:
    """What a strategy hands to the matcher."""

    def __init__(self, network: Network, strategy: str) -> None:
        self._network, self._strategy = network, strategy
        self._relevance = Relevance(read_parameters(Setup, network.settings, "network"), network.settings)
        self._graphs = {name: self._qualified(name, index.graph) for name, index in network.indexes.items()}

    def wholes(self) -> Iterator[tuple[Pair, tuple[Index, Index]]]:
        """For one call of the matcher, each network as one graph."""
        for first, second in self._rounds():
            source, target = self._remainders(first, second)
            if len(vocabulary(source)) and len(vocabulary(target)):
                yield (first[0], "the other network"), (Index(source), Index(target))

    def fragments(self) -> Iterator[tuple[Pair, tuple[Index, Index]]]:
        """For each pair of inputs, what is left of both."""
        pairs, indexes = set(self._network.pairs), self._network.indexes
        for first, second in self._rounds():
            sources, targets = ({name: indexes[name] for name in side} for side in (first, second))
            if self._strategy != "all":
                sources, targets = map(self._left_of, (sources, targets), self._remainders(first, second))
            for source in sources:
                for target in targets:
                    if (source, target) in pairs:
                        yield (source, target), (sources[source], targets[target])

    def traced(self, rows: pl.DataFrame) -> pl.DataFrame:
        """Correspondences between whole networks, for each pair of inputs that holds their entities."""
        held = pl.concat(
            pl.DataFrame({"iri": vocabulary(graph), "input": name}).with_columns(
                own=vocabulary(self._network.indexes[name].graph)
            )
            for name, graph in self._graphs.items()
        )
        for side, column in zip(PAIR, INPUTS, strict=True):
            rows = rows.join(held, left_on=side, right_on="iri").rename({"input": column})
            rows = rows.with_columns(pl.col("own").alias(side)).drop("own")
        pairs = pl.DataFrame(self._network.pairs, schema=list(INPUTS), orient="row")
        surest = rows.join(pairs, on=INPUTS).sort("confidence", descending=True)
        return surest.unique([*INPUTS, *PAIR], keep="first")

    def _rounds(self) -> list[tuple[Side, Side]]:
        """The networks that face each other. All against all is each input against those after it."""
        first, second = self._network.first, self._network.second
        return (
            [(first, second)] if second else [([name], first[at + 1 :]) for at, name in enumerate(first[:-1])]
        )

    def _remainders(self, first: Side, second: Side) -> tuple[Graph, Graph]:
        source, target = (union(*(self._graphs[name] for name in side)) for side in (first, second))
        if self._strategy == "naive":
            return source, target
        shared = intersection(source, target)
        source, target = difference(source, shared), difference(target, shared)
        if self._strategy == "subinternm":
            return source, target
        return (
            union(source, *self._saved(first, second, shared)),
            union(target, *self._saved(second, first, shared)),
        )

    def _saved(self, side: Side, others: Side, shared: Graph) -> Iterator[Graph]:
        """The relevant nodes of each input that is pruned, for each input that it faces."""
        indexes = self._network.indexes
        for name in side:
            if vocabulary(self._graphs[name]).is_in(vocabulary(shared).implode()).any():
                for other in others:
                    if other != name:
                        nodes = self._relevance.nodes(indexes[name], indexes[other])
                        yield self._qualified(name, projection(indexes[name].graph, nodes))

    def _left_of(self, indexes: Mapping[str, Index], remainder: Graph) -> dict[str, Index]:
        """Each input projected on the remainder of its network, unless nothing is left of it."""
        left = {}
        for name, index in indexes.items():
            stays = vocabulary(self._graphs[name]).is_in(vocabulary(remainder).implode())
            if stays.all():
                left[name] = index
            elif stays.any():
                left[name] = Index(projection(index.graph, vocabulary(index.graph).filter(stays)))
        return left

    def _qualified(self, name: str, graph: Graph) -> Graph:
        # Of this form, the id is never taken for an identifier that another input could share.
        return qualified(graph, f"input://{list(self._network.indexes).index(name)}/id=")
