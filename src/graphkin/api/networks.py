"""Reads the inputs of a network, picks the strategy, and runs it."""

import dataclasses
import os
from collections.abc import Hashable, Mapping, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import polars as pl

from graphkin import api
from graphkin.alignment import CORRESPONDENCES, Alignment
from graphkin.errors import GraphkinError
from graphkin.execution.cluster import check_reachable, connect
from graphkin.execution.threads import THREADS
from graphkin.formats import read
from graphkin.formats.alignments import GivenAlignment, known_alignments
from graphkin.formats.alignments.terms import INPUTS
from graphkin.formats.input_names import input_names
from graphkin.formats.tables.sources import split_sheet_name
from graphkin.graph import Graph
from graphkin.index import Index
from graphkin.index.rules import indexed_by_rules
from graphkin.network.default import match_by_default
from graphkin.network.inputs import Network
from graphkin.network.known import with_known
from graphkin.network.pairwise import Matcher
from graphkin.network.result import NetworkAlignment
from graphkin.network.scheduling import local_workers
from graphkin.progress import stage
from graphkin.results.kept_columns import with_columns
from graphkin.settings import STRATEGIES, Settings

Inputs = Sequence[api.Input] | Mapping[str, api.Input]
"""Paths, Graphs or data frames; in a mapping, under the names that the result is to call them."""


def match_network(
    inputs: Inputs,
    others: Inputs = (),
    *,
    strategy: str = "auto",
    matcher: Matcher | None = None,
    executor: Executor | None = None,
    cluster: str | None = None,
    keep: str | Sequence[str] = (),
    **options: Any,
) -> NetworkAlignment:
    """Match all `inputs` with each other, or each of them with each of the `others`.

    `matcher` takes two Graphs and gives an Alignment, in place of graphkin's own matching. Pairs run on
    `executor` or the Dask `cluster`, else in worker processes if that pays. `read_network` has more options.

    >>> names = {"shop": "Spirit level", "stock": "spirit levels", "orders": "SPIRIT LEVEL"}
    >>> tables = {table: pl.DataFrame({"name": [name]}) for table, name in names.items()}
    >>> match_network(tables).frame.select("source_input", "target_input").rows()
    [('shop', 'stock'), ('shop', 'orders'), ('stock', 'orders')]
    """
    if strategy not in STRATEGIES:
        raise GraphkinError(f'unknown strategy "{strategy}". Choose from: {", ".join(STRATEGIES)}.')
    if cluster is not None:
        check_reachable(cluster)
    network, keep = read_network(inputs, others, **options), [keep] if isinstance(keep, str) else keep
    _check_columns(network, keep)
    with ExitStack() as stack:
        if cluster is not None:
            executor = stack.enter_context(connect(cluster))
        elif not executor and not matcher:  # The user's matcher may not survive a change of process.
            executor = stack.enter_context(local_workers(network))
        if strategy in ("auto", "thorough"):
            result = match_by_default(network, api.run, matcher, executor, thorough=strategy == "thorough")
        else:
            from graphkin.methods.networks.strategies import match_by_strategy

            result = match_by_strategy(network, strategy, api.run, matcher, executor)
    return _with_columns(result, keep) if keep and len(result) else result


def read_network(
    inputs: Inputs,
    others: Inputs = (),
    *,
    known: GivenAlignment | Sequence[GivenAlignment] | None = None,
    background: api.Input | Sequence[api.Input] = (),
    settings: Settings | str | Path | None = None,
    source_id: str | None = None,
    target_id: str | None = None,
    encoding: str | None = None,
    **overrides: Any,
) -> Network:
    """Read every input, each once. `overrides` are fields of `Settings`, and win over `settings`.

    `source_id` is the id column of the tables among `inputs`, and `target_id` of those among `others`.
    With no others, a `target_id` holds for every input but the first.
    """
    settings = api.resolve_settings(settings, **overrides)
    if settings.judge is not None:
        raise GraphkinError("a network takes no judge. Leave out --judge, or match the inputs in pairs.")
    first, second = _distinct(inputs), _distinct(others)
    given = {**second, **first}
    if not first or len(given) < 2:
        raise GraphkinError("a network needs at least two different inputs. Name more files.")
    columns = dict.fromkeys(second, target_id) | dict.fromkeys(first, source_id)
    if target_id and not second:
        columns |= dict.fromkeys(list(first)[1:], target_id)
    stated = known_alignments(known, encoding)
    background = background if isinstance(background, list | tuple) else [background]
    with stage("read"), ThreadPoolExecutor(THREADS) as threads:
        keys = list({**first, **second})
        graphs = threads.map(lambda key: read(given[key][1], id_column=columns[key], encoding=encoding), keys)
        extras = threads.map(lambda extra: Index(read(extra, encoding=encoding)), background)
        as_read, sources = list(map(Index, graphs)), len(first) if second else 1
        indexes = dict(
            zip(keys, indexed_by_rules(settings, as_read[:sources], as_read[sources:]), strict=True)
        )
        origins = [index.graph.origin for index in indexes.values()]
        names = dict(zip(keys, input_names(origins, [given[key][0] for key in keys]), strict=True))
        network = Network(
            {names[key]: index for key, index in indexes.items()},
            tuple(names[key] for key in first),
            tuple(names[key] for key in second),
            settings,
            tuple(extras),
        )
    return with_known(network, stated)


def _distinct(inputs: Inputs) -> dict[Hashable, tuple[str | None, api.Input]]:
    """Each input and any name given to it, under a key that is the same for one file by any path."""
    if isinstance(inputs, str | Path | Graph) or hasattr(inputs, "columns"):
        inputs = [inputs]
    distinct: dict[Hashable, tuple[str | None, api.Input]] = {}
    for name, item in inputs.items() if isinstance(inputs, Mapping) else ((None, item) for item in inputs):
        key: Hashable = id(item)
        if isinstance(item, str | os.PathLike):
            path, sheet = split_sheet_name(Path(item))
            key = (os.path.normcase(os.path.realpath(path)), sheet)
        distinct.setdefault(key, (name, item))
    return distinct


def _check_columns(network: Network, columns: Sequence[str]) -> None:
    """Refuse, before any long work, a column to keep that no input has."""
    for column in columns:
        copies = (with_columns(Alignment.of(), network.task(pair), [column]) for pair in network.pairs)
        if all(copy.frame.width == len(CORRESPONDENCES) for copy in copies):
            raise GraphkinError(f'none of the inputs has a column "{column}" to keep.')


def _with_columns(result: NetworkAlignment, columns: Sequence[str]) -> NetworkAlignment:
    frames = (
        with_columns(Alignment(rows), result.network.task((source, target)), columns).frame
        for (source, target), rows in result.frame.partition_by(INPUTS, as_dict=True).items()
    )
    return dataclasses.replace(result, frame=pl.concat(frames, how="diagonal"))
