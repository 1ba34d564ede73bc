"""graphkin's own way through a network: match each pair, weigh the triangles, and break faulty chains."""

from collections.abc import Mapping
from concurrent.futures import Executor, ThreadPoolExecutor
from functools import partial

import polars as pl

from graphkin import pipeline
from graphkin.index import Index
from graphkin.index.vectors import sides
from graphkin.network import pairwise
from graphkin.network.chains import consistent_clusters
from graphkin.network.inputs import Network, Pair
from graphkin.network.pairwise import Matcher, Method, Outcome
from graphkin.network.result import NetworkAlignment, finished, gathered, with_verdicts
from graphkin.network.scheduling import map_pairs
from graphkin.network.triangles import revisions
from graphkin.network.vocabulary import alike_names, by_vocabulary, in_same_words
from graphkin.progress import stage
from graphkin.results.summary import counted

# From this many pairs of inputs with this many entities each, searching pair by pair is most of the work.
MANY_PAIRS, MANY_ENTITIES = 16, 500


def match_by_default(
    network: Network, method: Method, matcher: Matcher | None, executor: Executor | None, thorough: bool
) -> NetworkAlignment:
    """`method` decides each pair, unless there is a `matcher`. If `thorough`, every pair is searched."""
    notes = []
    if matcher:
        calls = {pair: (matcher, network.task(pair)) for pair in network.pairs}
        outcomes = map_pairs(pairwise.by_matcher, calls, executor)
    else:
        with stage("prepare"), ThreadPoolExecutor() as threads:
            indexes = (*network.indexes.values(), *network.background)
            complete = partial(pairwise.complete, settings=network.settings)
            list(threads.map(complete if executor else Index.prepare, indexes))
        methods = {} if thorough else _by_one_search(network)
        if methods:
            notes.append(
                f"For {counted(len(methods), 'pair')} of inputs, candidates came from one search of all "
                "names. --strategy thorough searches each pair, by structure too."
            )
        outcomes = map_pairs(
            partial(pairwise.by_method, again=network.is_complete),
            {pair: (methods.get(pair, method), network.task(pair)) for pair in network.pairs},
            executor,
        )
        outcomes |= _after_triangles(network, outcomes, executor)
    rows = gathered(network, {pair: outcome.rows for pair, outcome in outcomes.items()})
    rows = with_verdicts(network, rows) if matcher else rows
    with stage("break chains"):
        kept = rows if network.settings.top else _without_faulty_chains(network, rows)
    if dropped := len(rows) - len(kept):
        notes.append(f"Dropped {counted(dropped, 'correspondence')} that would merge entities of one input.")
    return finished(network, kept, outcomes, notes)


def _by_one_search(network: Network) -> dict[Pair, Method]:
    """For the pairs of a large network that it suits, the default method with one search of all names."""
    settings, indexes = network.settings, network.indexes
    large = [
        pair for pair in network.pairs if all(len(indexes[name].graph) >= MANY_ENTITIES for name in pair)
    ]
    if settings.method != "auto" or settings.top or settings.broader or len(large) < MANY_PAIRS:
        return {}
    with stage("compare names"):
        suited = [pair for pair in large if in_same_words(*(indexes[name] for name in pair))]
        if len(suited) < MANY_PAIRS:
            return {}
        alike = alike_names((indexes[name] for name in {name for pair in suited for name in pair}), settings)
    return dict.fromkeys(suited, partial(pipeline.run, blocker=partial(by_vocabulary, alike), grow=False))


def _after_triangles(
    network: Network, outcomes: Mapping[Pair, Outcome], executor: Executor | None
) -> dict[Pair, Outcome]:
    candidates = {pair: each.candidates for pair, each in outcomes.items() if each.candidates is not None}
    with stage("triangles"):
        revised = revisions(network, candidates) if candidates else {}
        calls = {pair: (network.task(pair), outcomes[pair], frame) for pair, frame in revised.items()}
        return map_pairs(pairwise.reconsidered, calls, executor)


def _without_faulty_chains(network: Network, rows: pl.DataFrame) -> pl.DataFrame:
    links, equal = network.located(rows).with_columns(rows["confidence"]), rows["relation"] == "="
    cluster, (source, target) = consistent_clusters(network, links.filter(equal)), sides(links)
    return rows.filter(~equal | pl.Series(cluster[source] == cluster[target]))
